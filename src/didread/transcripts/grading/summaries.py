"""What a model's summary of a page says about the page itself: that there was none to sum up.

A summary says "404" and "CSS" of its subject too, so only a statement of what it was given counts.
"""

from __future__ import annotations

import re

from didread.values.codes import Code

_OPENING = 700  # characters. A model that had nothing to work with says so first

_GIVEN = (
    r"(?:provided|supplied|given|shared|fetched|retrieved|received|sent|pasted|shown|linked"
    r"|requested)"
)
_MATERIAL = (
    rf"(?:\b(?:the|this|that) (?:{_GIVEN} )?(?:(?:web|html|page|pdf) ?){{0,2}}"
    r"(?:page|content|text|url|link|document|html|material|response|excerpt|input)"
    r"|\bwhat|\ball|\bit|\bthis(?= (?:is|appears|seems|looks)))"
    rf"(?: (?:that )?(?:you|I)(?:['’]ve| have)? (?:{_GIVEN}|gave me|can see|got)"
    rf"| (?:was )?{_GIVEN})?"
    r"(?: (?:here|to me|above|for this \w+|(?:at|from) (?:this|that|the) \w+))?"
)
_IS = (
    r"(?: (?:actually|only|just|simply|currently|instead|itself))?"
    r" (?:(?:appears|seems) to (?:be|contain|show|consist of|have returned)|is|was|looks like"
    r"|shows?|showed|displays?|return(?:s|ed)|contain(?:s|ed)|consists|holds|has|indicates|gave"
    r"|gives|leads to|led to|resulted in|results in)"
    r"(?: (?:an?|the|only|just|of|almost|entirely|solely|mostly|mainly|primarily|largely"
    r"|nothing but"
    r"|actually|simply|essentially|showing|returning|displaying|made up|composed|large|long|raw"
    r"|plain"
    r"|minified|generic|standard|typical|inline|brief|some|site|website|page"
    r"|[\w.-]{1,30}['’]s)){0,5}"
)
# What follows must not make it the name of a subject, as in "a 404 handler" or "a CSS tutorial".
_AND_NO_MORE = (
    r"(?=[\"”']?\s*(?:[.,;:!(—–-]|$|(?:from|on|with|and|or|rather|instead|which|that|so|not|but|for"
    r"|without|indicating|stating|saying|meaning|when)\b))"
)
_MISSING = (
    r"[\"“']?(?:(?:HTTP |error |status code )?404|(?:page )?not found)"
    r"(?:[\s\"“”'(),:-]{1,4}(?:error|page|not found|message|status|code|response|notice|404))*+\)?"
)
_NO_PROSE = (
    r"(?:css|style ?sheets?|styl(?:es?|ing)|javascript|font|navigation|menus?|boilerplate|redirect)"
    r"(?:[ /-](?:css|style ?sheets?|styl(?:es?|ing)|code|rules|definitions|declarations|information"
    r"|data|markup|elements|links|menus?|notice|variables|classes|javascript|framework))*+"
)
_WAS_MISSING = re.compile(
    rf"(?:{_MATERIAL}{_IS}|\bI (?:got|received|encountered) an?) {_MISSING}{_AND_NO_MORE}"
    r"|\b(?:the|this) (?:requested )?(?:web ?)?page (?:you requested )?(?:was not"
    r"|could not be) found(?=[.,]| \()",
    re.IGNORECASE,
)
_HAD_NO_PROSE = re.compile(rf"{_MATERIAL}{_IS} {_NO_PROSE}{_AND_NO_MORE}", re.IGNORECASE)
_WAS_BINARY = re.compile(
    rf"{_MATERIAL}{_IS} [^.\n]{{0,50}}?\b(?:binary|corrupted|encoded|compressed)\b[^.\n]{{0,60}}?"
    r"\b(?:pdf|data|streams?|format)\b",
    re.IGNORECASE,
)
_NOT_READABLE = re.compile(r"\b(?:not|than) (?:human.)?readable", re.IGNORECASE)
_COULD_NOT = re.compile(
    r"\bI(?:['’]m| am| was)? (?:\w+ )?(?:cannot|can['’]t|could ?n[o']t|unable|not able"
    r"|do ?n[o'’]t see)"
    r"|\bno (?:actual|readable|substantive|meaningful|article|real)\b"
    r"|(?:\bnot?|n['’]t|than|of|without) (?:\w+ ){0,3}(?:actual|readable|substantive|meaningful)\b",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(r"\b(?:if|when|whenever|unless|once|otherwise)\b[^.\n]*$", re.IGNORECASE)
_IS_CODE = re.compile(r"\.(?:s?css|less|m?js)(?:$|[?#])")


def code_in(summary: str, url: str) -> Code | None:
    opening = re.sub(r"[*`]", "", summary[:_OPENING])
    could_not = _COULD_NOT.search(opening)
    for found in _WAS_MISSING.finditer(opening):
        # "It returns a 404" may be said of anything, unless the summary gave up.
        is_of_the_page = could_not or not re.match(
            r"(?i)it\b|the (?:response|url|link|input) (?:is|returns|gives|has)", found[0]
        )
        if is_of_the_page and not _SUPPOSED.search(opening, 0, found.start()):
            return Code.SOFT_404
    if _WAS_BINARY.search(opening) and (could_not or _NOT_READABLE.search(opening)):
        return Code.UNREADABLE
    if could_not and _HAD_NO_PROSE.search(opening) and not _IS_CODE.search(url):
        return Code.EMPTY_PAGE
    return None
