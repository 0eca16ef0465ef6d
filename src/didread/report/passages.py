"""The answer as its user saw it, a block at a time, with the words at fault marked.

The Markdown library keeps no offsets within a block. So places pass through it as private
characters, put only where they cannot change how the text is parsed.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from didread.checking import Citation, Finding, Level
from didread.text.markdown import LINK_TARGET
from didread.text.words import printable

_BEGIN, _END, _CITED, _STOP, _NOTHING = map(chr, range(0xE000, 0xE005))
_PRIVATE = re.compile(f"[{_BEGIN}-{_NOTHING}]")
_PRIVATE_ENTITY = re.compile(r"&#(?:x0*e00[0-4]|0*5734[4-8]);", re.IGNORECASE)
_PIECE = re.compile(f"(<[^>]*>)|([{_BEGIN}-{_CITED}])([0-9]+){_STOP}|([^<{_BEGIN}-{_STOP}]+)")
# What is syntax and not words: a link's target, a block's marker, a fence, a table's rule.
_SYNTAX = re.compile(
    rf"{LINK_TARGET}|\]\[[^\[\]\n]{{0,99}}+\](?![(\[])|&#?\w{{1,32}}+;|\\[^\w\s]"
    r"|^(?:[ >]*+(?:\d{1,9}[.)]|[-*+]|#{1,6}) )++|^[ >]*+(?:```|~~~).*+|^[ |:=-]++$",
    re.MULTILINE,
)
_AUTOLINK = re.compile(r"<(https?://[^\s<>]{1,2000}+)>")
_DELIMITERS = f"{_NOTHING} \t\r\n*_~`|>[]\\!"

Badge = Callable[[Citation], Markup]


@dataclass
class Passage:
    html: Markup
    citations: list[Citation] = field(default_factory=list)
    findings: list[tuple[int, Finding]] = field(default_factory=list)  # each with its number
    marked: set[int] = field(default_factory=set)  # the findings whose words have an anchor here


def passages(
    answer: str,
    findings: Sequence[Finding],
    citations: Sequence[Citation],
    badge: Badge,
    anchor: str,
) -> list[Passage]:
    """The mark of `findings[n]` has the id `{anchor}-f{n}`."""
    # Each of these keeps the text's length, so the verdict's places still hold.
    answer = _PRIVATE_ENTITY.sub(lambda entity: "\ufffd" * len(entity[0]), answer)
    answer = _PRIVATE.sub("\ufffd", answer).replace("\r\n", f"{_NOTHING}\n").replace("\r", "\n")
    environment: dict[str, Any] = {}
    _parser().parse(answer.replace(_NOTHING, ""), environment)  # for its link definitions
    parser = _parser().disable("reference")  # which stay in view, as a list of sources
    tokens = parser.parse(_with_places(answer, findings, citations), environment)
    line_starts = [0, *accumulate(len(line) + 1 for line in answer.split("\n"))]
    starts, found, open_marks = [], [], set[int]()
    for line, block in _blocks(tokens):
        starts.append(line_starts[line])
        found.append(passage := Passage(Markup()))
        html = parser.renderer.render(block, parser.options, environment)
        pieces = _marked(html, passage, open_marks, findings, anchor, lambda n: badge(citations[n]))
        passage.html = Markup("".join(pieces))
    found, starts = found or [Passage(Markup())], [0, *starts[1:]]
    for citation in citations:
        found[bisect_right(starts, citation.start) - 1].citations.append(citation)
    for number, finding in enumerate(findings):
        if finding.start is not None:
            found[bisect_right(starts, finding.start) - 1].findings.append((number, finding))
    return found


def _parser() -> MarkdownIt:
    """The answer is a model's text: it gets no raw HTML, no images and no live links."""
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"]).disable("autolink")

    def link_open(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
        return f'<span class="link" title="{escape(tokens[at].attrs["href"])}">'

    def image(renderer: Any, tokens: Sequence[Token], at: int, *rest: object) -> str:
        return f"[picture: {renderer.renderInline(tokens[at].children or [], *rest)}]"

    parser.add_render_rule("link_open", link_open)
    parser.add_render_rule("link_close", lambda *_: "</span>")
    parser.add_render_rule("image", image)
    return parser


def _with_places(answer: str, findings: Sequence[Finding], citations: Sequence[Citation]) -> str:
    syntax = [found.span() for found in _SYNTAX.finditer(answer)]
    syntax_starts = [start for start, _ in syntax]

    def around(at: int) -> tuple[int, int] | None:
        index = bisect_right(syntax_starts, at) - 1
        return syntax[index] if index >= 0 and at < syntax[index][1] else None

    def is_word(at: int) -> bool:
        return answer[at] not in _DELIMITERS and not around(at)

    inserts: defaultdict[int, str] = defaultdict(str)
    for number, finding in enumerate(findings):
        if finding.start is None or finding.level is Level.NOTE:
            continue
        place = range(finding.start, min(finding.end or 0, len(answer)))
        if (target := around(finding.start)) and not any(map(is_word, place)):
            place = range(answer.rfind("[", max(0, target[0] - 2000), target[0]) + 1, target[0])
        if (first := next(filter(is_word, place), None)) is not None:
            inserts[first] += f"{_BEGIN}{number}{_STOP}"
            inserts[next(filter(is_word, reversed(place))) + 1] += f"{_END}{number}{_STOP}"
    for number, citation in enumerate(citations):
        end = min(citation.end, len(answer))
        while end > citation.start + 1 and answer[end - 1] in f"{_NOTHING} \n*_|":
            end -= 1
        inserts[(around(end - 1) or (0, end))[1]] += f"{_CITED}{number}{_STOP}"
    brackets = {at for link in _AUTOLINK.finditer(answer) for at in (link.start(), link.end() - 1)}
    pieces, reached = [], 0
    for at in sorted({*inserts, *brackets}):
        pieces += [answer[reached:at], inserts[at]]
        reached = at + (at in brackets)
    return printable("".join([*pieces, answer[reached:]]).replace(_NOTHING, ""))


def _blocks(tokens: list[Token]) -> Iterator[tuple[int, list[Token]]]:
    """Each outermost block with its first line. A list's items come singly, still numbered."""
    block: list[Token] = []
    opener, number = None, 1
    for token in tokens:
        if token.level == 0 and token.type.endswith("_list_open"):
            opener, number = token, int(token.attrs.get("start", 1))
        elif token.level == 0 and token.type.endswith("_list_close"):
            opener = None
        else:
            block.append(token)
            if token.level == bool(opener) and token.nesting < 1:
                line = (block[0].map or [0])[0]
                if opener:
                    counted = opener.copy(attrs={"start": number} if opener.tag == "ol" else {})
                    block = [counted, *block, Token("list_close", opener.tag, -1)]
                yield line, block
                block, number = [], number + 1


def _marked(
    html: str,
    passage: Passage,
    open_marks: set[int],
    findings: Sequence[Finding],
    anchor: str,
    badge: Callable[[int], Markup],
) -> Iterator[str]:
    """A mark may cross tags and blocks, so each run of text in it is wrapped by itself."""
    for tag, sign, digits, text in _PIECE.findall(html):
        number = int(digits or 0)
        if tag:
            yield tag
        elif sign == _CITED:
            yield badge(number)
        elif sign == _END:
            open_marks.discard(number)
        elif sign == _BEGIN:
            open_marks.add(number)
            passage.marked.add(number)
            yield f'<span class="place" id="{anchor}-f{number}" tabindex="-1"></span>'
        elif open_marks and not text.isspace():
            yield f'<mark class="{findings[min(open_marks)].level}">{text}</mark>'
        else:
            yield text
