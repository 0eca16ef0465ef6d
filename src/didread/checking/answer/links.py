"""Every address in an answer, however it is written, and the prose that is left around them."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from didread.checking.answer.layout import CODE, LINK, masked
from didread.text import urls, words


class Form(Enum):
    LINKED = auto()  # Markdown or HTML, with a label
    BARE = auto()
    SCHEMELESS = auto()
    DOI = auto()
    ARXIV = auto()
    IN_CODE = auto()  # never a citation, but a disclosure may name a page this way
    MARKER = auto()  # [1], which stands for the address in a list
    ATTACHED = auto()  # given by an API, beside the text


@dataclass(frozen=True, slots=True)
class Link:
    url: str  # empty for a marker whose entry has no address
    form: Form
    start: int
    end: int
    mark: int  # where its LINK stands in the prose
    label: str = ""  # its own words; for an attached one, those of the source that it cites


_LABEL = r"(?:[^\[\]\\\n]|\\.|\n(?!\s*\n)|\[[^\[\]\n]{0,200}+\]){0,600}+"
# Wider than CommonMark, which allows no spaces: some products leave them in text fragments.
_TARGET = r"(?:[^()\\\n]|\\.|\((?:[^()\n]|\([^()\n]{0,200}+\)){0,500}+\)){0,4000}+"
_STOPS = r"\s<>\"`()\[\]|\\\0，。、；：！？（）【】「」『』《》“”„«»—…"
_ADDRESS = (
    rf"(?:(?![,;]https?://)[^{_STOPS}]|\\[_&#~*%()=./-]|\([^{_STOPS}]{{0,200}}+\)"
    rf"|\[\w{{0,30}}\](?=[=\[]\D|=)|<[\w -]{{1,40}}>(?<!<br>)(?<!<sup>)"
    r"|\[[\da-f:]{3,40}\](?=:\d|/))"
)
_INLINE = re.compile(
    r"(?=[`!\[<hHdDaA1])(?:"
    r"(?P<code>(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<coded>[^\n]{1,1000}?)(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<tag>code|pre|script|style)\b[^<>]{0,200}>(?:[^<]|<(?!/?(?P=tag))){0,20000}+</(?P=tag)>)"
    rf"|(?P<image>!\[{_LABEL}\](?:\({_TARGET}\)|\[[^\[\]\n]{{0,100}}\]))"
    rf"|(?P<markdown>\[(?P<label>(?:!\[{_LABEL}\]\({_TARGET}\))?{_LABEL})\]"
    r"(?!\([^\W\d]{1,20}+(?: [^\W\d]{1,20}+){1,5}+\))"  # [1](not checked) is a marker and a label
    rf"\((?P<target>{_TARGET}|https?://[^\s)]{{1,2000}}+)\))"
    r"|(?P<anchor><a\s[^<>]{0,500}?\bhref\s*=\s*(?P<href>\"[^\"<>]*+\"|'[^'<>]*+'|[^\s<>]++)"
    r"[^<>]{0,500}+>(?:(?P<text>(?:[^<]|<(?!/?a\b)){0,600}+)</a>)?)"
    r"|(?P<angled><https?://[^\s<>]{1,4000}+>)"
    r"|(?P<element></?(?P<name>[a-z][a-z\d]{0,9})(?:\s+[\w-]+=[^<>]{0,2000}+)?\s?/?>)"
    rf"|(?P<bare>https?:(?://|\\/\\/){_ADDRESS}++)"
    rf"|(?P<doi>(?:\bdoi:? ?|(?<![a-z\d./]))10\.\d{{4,9}}/{_ADDRESS}++)"
    r"|(?P<arxiv>(?<![a-z/])arxiv(?: preprint| id)?[: ]{1,2}(?:arxiv:)?"
    r"(?P<paper>\d{4}\.\d{4,5}|[a-z.-]{2,16}/\d{7})(?:v\d+)?))",
    re.IGNORECASE,
)
_SCHEMELESS = re.compile(
    r"(?<![A-Za-z\d_@./\\$~-])(?:[A-Za-z\d][A-Za-z\d-]{0,62}+\.){1,6}(?P<ending>[a-z]{2,12}+)"
    rf"(?![A-Za-z\d_@(-])(?P<path>(?:/|\?(?=\w+=)){_ADDRESS}*+)?"
)
# Any two letters may be a country, except those that far more often end a file's name.
_SITE_ENDING = re.compile(
    r"(?!js|ts|py|md|rs|sh|rb|go|cs|db|gz|ps|pl|cc|mk|tf|ml|so|pm|el|hs|kt|ex|id)[a-z]{2}"
    r"|com|org|net|edu|gov|mil|int|info|biz|dev|app|news|blog|wiki|tech|xyz|site|online|cloud"
)
_FILE_ENDING = re.compile(r"js|ts|py|md|rb|go|cs|db|gz")
_TITLE = re.compile(r"""(?<!\s)\s++(?:"[^"]*"|'[^']*')$""")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_ENTITY = re.compile(r"&(?:amp|#\d+|#x[\da-fA-F]+);")
_RUNS_ON = re.compile(rf"(?<=[A-Za-z\d/])[{words.CJK}]|[ぁ-ん的中上]|['’]s$|[,.;:](?=[^\W\d])|–|--")
_LINE_BREAKS = {"li": "\n- ", "blockquote": "\n>", "tr": "\n|", "td": "|", "th": "|"}
_BLOCK_ELEMENT = re.compile(r"p|br|div|ul|ol|li|tr|table|blockquote|h\d")

Mask = tuple[int, int, str]


def find_links(text: str, knows: Callable[[str], bool]) -> tuple[list[Link], str]:
    """The links, and the prose. Where an address may end in several places, `knows` decides."""
    links: list[Link] = []
    masks: list[Mask] = []
    taken: list[Mask] = []
    for match in _INLINE.finditer(text):
        taken.append((*match.span(), ""))
        link, its_masks = _read(match, knows)
        links += [link] if link else []
        masks += its_masks
    # A label such as [bbc.com](…) names the link that it is on, and is not another.
    for link in _without_scheme(masked(text, taken), knows):
        links.append(link)
        masks.append((link.start, link.end, LINK))
    return sorted(links, key=lambda link: link.start), masked(text, masks)


def _read(match: re.Match[str], knows: Callable[[str], bool]) -> tuple[Link | None, list[Mask]]:
    start, end = match.span()
    match match.lastgroup:
        case "code" if re.fullmatch(r"https?://\S+", match["coded"] or ""):
            return _whole(match["coded"], Form.IN_CODE, start, end)
        case "code":
            return None, [(start, end, CODE)]
        case "markdown":
            target = _TITLE.sub("", match["target"].strip()).strip("<>")
            return _labelled(target, match, "label")
        case "anchor":
            return _labelled(match["href"].strip("\"'"), match, "text")
        case "angled":
            return _whole(_unescaped(match[0][1:-1]), Form.BARE, start, end)
        case "bare":
            written = _as_far_as_it_goes(match[0], knows)
            return _whole(_unescaped(written), Form.BARE, start, start + len(written))
        case "doi":
            written = _trimmed(match[0])
            url = "https://doi.org/" + _unescaped(written[written.index("10.") :])
            return _whole(url, Form.DOI, start, start + len(written))
        case "arxiv":
            return _whole(f"https://arxiv.org/abs/{match['paper']}", Form.ARXIV, start, end)
        case "element":
            return None, [(start, end, _in_markdown(match["name"].lower(), match[0][1] == "/"))]
    return None, [(start, end, "")]


def _whole(url: str, form: Form, start: int, end: int) -> tuple[Link, list[Mask]]:
    return Link(url, form, start, end, mark=start), [(start, end, LINK)]


def _labelled(target: str, match: re.Match[str], label: str) -> tuple[Link | None, list[Mask]]:
    (start, end), url = match.span(), _unescaped(target)
    is_wording = match[label] and not re.match(r"\W*(?:\d+\W*$|https?://)|!\[", match[label])
    opens, closes = match.span(label) if is_wording else (start, start)
    if not url.lower().startswith(("http://", "https://")):
        address = _SCHEMELESS.match(url.removeprefix("//"))
        if not (address and _names_a_site(address)):
            return None, [(start, opens, ""), (closes, end, "")]  # a file, a heading, a mailbox
        url = "https://" + url.removeprefix("//")
    link = Link(url, Form.LINKED, start, end, closes, (match[label] or "").strip("[]()^\\"))
    return link, [(start, opens, ""), (closes, end, LINK)]


def _in_markdown(element: str, closes: bool) -> str:
    if not closes and element in _LINE_BREAKS:
        return _LINE_BREAKS[element]
    if element == "sup":
        return "]" if closes else "["
    return "\n\n" if _BLOCK_ELEMENT.fullmatch(element) else ""


def _without_scheme(text: str, knows: Callable[[str], bool]) -> Iterator[Link]:
    for match in _SCHEMELESS.finditer(text):
        written = _as_far_as_it_goes(match[0], knows)
        if _names_a_site(match) or knows(written):
            start = match.start()
            yield Link(_unescaped(written), Form.SCHEMELESS, start, start + len(written), start)


def _names_a_site(address: re.Match[str]) -> bool:
    ending = address["ending"]
    if address["path"] and len(ending) == 2:
        return not _FILE_ENDING.fullmatch(ending)
    return address[0].startswith("www.") or _SITE_ENDING.fullmatch(ending) is not None


def _as_far_as_it_goes(written: str, knows: Callable[[str], bool]) -> str:
    """Punctuation may belong to the address, and a sentence may run on from it with no space."""
    usual = _trimmed(written)
    longer = (written[:n] for n in range(len(usual), min(len(written), len(usual) + 3) + 1))
    cuts = [cut.start() for cut in _RUNS_ON.finditer(usual, usual.rfind("/") + 1)]
    if "/" not in usual.partition("//")[2] or usual.endswith("/"):
        cuts = [cut for cut in cuts if not usual[cut].isascii()]
    shorter = [usual[:cut] for cut in cuts[:8] if usual[cut] != "." or usual[cut + 1].isupper()]
    return next((r for r in (*longer, *shorter) if knows(_unescaped(r))), usual)


def _trimmed(written: str) -> str:
    return urls.without_sentence_punctuation(written.rstrip(".,;:!?*_~'’"))


def _unescaped(url: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", url))
