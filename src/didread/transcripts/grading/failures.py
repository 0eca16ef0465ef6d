"""Other tools' words for a failure, put as our codes. Many such tools call it a success."""

from __future__ import annotations

import re
from http import HTTPStatus

from didread.content.parsing import judge_text
from didread.content.walls import addresses, prose
from didread.text import tool_names
from didread.transcripts.outputs import Output
from didread.values.codes import Code

_LONGEST_NOTICE = 1500  # a longer text that opens with "Error:" is a page about an error
# One word and a site's name, as in "Security | Acme", is too little to tell a refusal by.
_A_SUBJECT = re.compile(r"(?!Forbidden|Unauthori)[A-Za-z]++ (?:[-–—|·] |\()")
_A_STATUS_BY_NAME = re.compile(r"HTTP \d{3}")
_ACT = r"(?:fetch|retriev|load|read|scrap|crawl|extract|access|open|connect|search|get|visit|reach)"
_NOTICE = re.compile(
    r"(?:# Untitled\s+|\[|<\w*error>|❌ ?)?(?:"
    r"(?:(?:tool|mcp|stream|http|fetch|search|request|network|client|server) )?(?:error|exception)"
    r"(?:\s*[:(\]!-]| \d{3}\b| (?:while|during|occurred|from)\b| \w+ing\b(?<!handling))"
    r"|(?-i:[\w.]*[a-zA-Z](?:Error|Exception))[:(]|traceback \(most recent"
    r"|(?:(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately)\W{1,3}(?:but )?)?"
    r"(?:I(?: was| am|['’]m)? )?"
    rf"(?:failed to|unable to|not able to|could ?n[o']t|cannot) (?:directly )?{_ACT}"
    rf"|an? (?:\w+ )?error (?:has )?occurred"
    r"|(?:the )?(?:\w+ ){0,2}(?:request|fetch|search|call|scrape|connection) (?:failed|timed out)"
    r"|(?:the )?(?:server|site|url|request) (?:returned|responded with) (?:\w+ ){0,3}[45]\d\d\b"
    r"|(?:HTTP(?:/[\d.]+)?|status(?: code)?:?) [45]\d\d\b(?! (?:means|is|indicates|occurs)\b)"
    r"|[45]\d\d (?:client|server) error|timeout of \d|timed out"
    r"|claude code is unable to|no (?:\w+ )?content (?:could|was|found)"
    r"|page failed to be simplified|the site'?s robots\.txt|when fetching robots\.txt"
    r")|<\w*error>",
    re.IGNORECASE,
)
# A service's word on its own limits. A page on such limits, or on a council's, is worded otherwise.
_LONGEST_REFUSAL = 500
_ALLOWANCE = r"\b(?:quota|limits?|credits?|budget|allowance|balance|cap)\b"
_SPENT = re.compile(
    rf"{_ALLOWANCE}.{{0,60}}\b(?:exceeded|reached|exhausted|used up|depleted|too low|spent|hit)\b"
    r"|\b(?:exceed(?:ed|s)|reached|hit|used|exhausted|out of|insufficient|not (?:have )?enough|no"
    rf"|over)\b.{{0,60}}{_ALLOWANCE}|\btoo many (?:requests|searches)|\brate.?limited\b",
    re.IGNORECASE,
)
_OF_A_SERVICE = re.compile(
    r"\b(?:your?|api|usage|rate|requests?|search(?:es)?|fetch(?:es)?|calls?|tool|plan|tier|session"
    r"|credits?|quota|balance|(?:dai|month|hour|week)ly)\b",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(
    r"\b(?:if|when|once|after|until|unless|means|will|may|can|how|never)\b", re.I
)
_REFUSED = re.compile(
    r"\b(?:search|fetch|request|call) was not (?:performed|run|made|sent)"
    r"|\b(?:invalid|missing|expired|no) api.?key|\bapi.?key (?:is )?(?:invalid|missing|not \w+)"
    r"|(?-i:[(\[](?=[A-Z_]{0,40}(?:NOT_|ERROR|FAIL|TIMEOUT|DENIED|BLOCKED|UNAVAIL|EXCEEDED))"
    r"[A-Z]+_[A-Z_]+[)\]])",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!] |\n")
_PHRASES = "|".join(re.escape(f"{s.value} {s.phrase}") for s in HTTPStatus if s.value >= 400)
_STATUS = re.compile(
    r"\b(?:status|code|http|error|returned)\W{0,4}(?:code\W{1,4})?([45]\d\d)\b"
    rf"|(?={_PHRASES}|[45]\d\d (?:client|server) error)(\d+)",
    re.IGNORECASE,
)
_BARE_STATUS = re.compile(rf"(?:{_PHRASES})\.?$", re.IGNORECASE)
_NOTHING = ("None", "null", "undefined", "False")
# An object that has one of these is a tool's report. Any other may be an API's own data.
_OF_A_REPORT = {"error", "message", "detail", "url", "headers", "body", "text", "content"}
_URL = re.compile(r"https?://\S+")
_CAUSES = {
    Code.BUDGET: r"(?-i:\bBUDGET: )|max_uses_exceeded|quota|search budget|usage limit"
    r"|(?:out of|insufficient|enough) credits",
    Code.BLOCKED_DOMAIN: "url_not_allowed",
    Code.UNKNOWN_URL: "url_not_in_prior_context",
    Code.OVER_LIMIT: "content_too_large|maxContentLength",
    Code.BAD_REQUEST: "invalid_(?:tool_)?input|(?:url|query)_too_long|invalid url",
    Code.NEEDS_JS: "not_rendered|needs a browser",
    Code.PRIVATE_ADDRESS: "blocked (?:or private )?host",
    Code.UNSUPPORTED_TYPE: "unsupported.content",
    Code.HTTP_429: "too.many.requests|rate.?limit|too quickly",
    Code.ROBOTS: r"robots\.txt.{0,200}(?:not allowed|disallow)",
    Code.TIMEOUT: "timed? ?out",
    Code.NO_SUCH_HOST: r"\bENOTFOUND|NAME_NOT_RESOLVED|name or service not known|getaddrinfo",
    Code.TLS_ERROR: r"certificate|\bSSL",
    Code.EMPTY_PAGE: r"no (?:\w+ )?content|failed to be simplified",
    Code.UNREACHABLE: "url_not_accessible|ECONN|connection|fetch failed|network",
    Code.PROVIDER_DOWN: "unavailable",
}


def code_in(output: Output) -> Code | None:
    """Why the call failed, if its output says that it did."""
    text = output.text.strip()
    if output.is_error or is_notice(text):
        return code_for(text)
    if text in _NOTHING:
        return Code.EMPTY_PAGE
    return stated_code(output.data) if len(text) < _LONGEST_NOTICE else None


def is_notice(text: str) -> bool:
    if len(text) < _LONGEST_NOTICE and (_NOTICE.match(text) or _BARE_STATUS.match(text)):
        return True
    return is_refusal(text)


def is_refusal(text: str) -> bool:
    """A service's notice that it did not do the work: for a quota, a key or a coded reason."""
    if len(text) > _LONGEST_REFUSAL or text.startswith("#"):
        return False
    return any(
        _REFUSED.search(sentence) or (_SPENT.search(sentence) and _OF_A_SERVICE.search(sentence))
        for sentence in _SENTENCE_END.split(text)[:2]
        if not _SUPPOSED.search(sentence)
    )


def lists_no_page(output: Output) -> bool:
    """For a search that is an answer. For a fetch it is a failure that names no cause."""
    match output.data:
        case {"results": [], **rest}:
            return not any(value for value in rest.values() if isinstance(value, str | list))
    return False


def opens_with_a_status(text: str) -> bool:
    return bool(_STATUS.search(text.strip()[:200].partition(". ")[0]))


def refusal_titled(title: str, url: str = "") -> Code | None:
    """A challenge, a denial or a missing page. Any other notice may be what an agent went for."""
    if _A_SUBJECT.match(title):
        return None
    subject, *rest = prose.parts_of(title) or [""]
    if rest and addresses.spells(url, subject):  # /Status/404 is "404 Not Found | Reference"
        return None
    if rest and _A_STATUS_BY_NAME.fullmatch(subject.strip()):
        title = " ".join(rest)  # a site's name, or what went wrong
    code = judge_text(title, title=title, url="https://site.example/page").code
    return code if code in (Code.BOT_WALL, Code.DENIED, Code.SOFT_404) else None


def refused_a_download(output: Output) -> bool:
    """A command such as `curl` ends well whatever the site said."""
    status = tool_names.status_of(output.text)
    if not status and (title := tool_names.title_of(output.text)):
        return refusal_titled(title) is not None
    return output.is_error or int(status or 0) >= 400 or is_notice(output.text.strip())


def stated_code(data: object) -> Code | None:
    """The failure that an object reports in its own fields."""
    if not isinstance(data, dict):
        return None
    loose = ("status", "code") if len(data) == 1 or _OF_A_REPORT & data.keys() else ()
    for key in ("status_code", "statusCode", "http_status", "httpStatusCode", *loose):
        if re.fullmatch(r"[45]\d\d", status := str(data.get(key))):
            return Code.for_http(int(status))
    refused = any(data.get(key) is False for key in ("success", "ok"))
    if refused or data.get("error") or (loose and data.get("status") in ("error", "failed")):
        return code_for(" ".join(str(data.get(key, "")) for key in ("error", "message", "detail")))
    return None


def code_for(message: str) -> Code:
    said = _URL.sub(" ", message[:_LONGEST_NOTICE])
    if status := _STATUS.search(said):
        return Code.for_http(int(status[1] or status[2]))
    causes = (code for code, sign in _CAUSES.items() if re.search(sign, said, re.IGNORECASE))
    return next(causes, Code.PROVIDER_ERROR)
