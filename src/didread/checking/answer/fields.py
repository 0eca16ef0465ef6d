"""JSON in an answer, masked so that it reads as prose: an object is a paragraph, a field a line.

Left as it is, every string would stand inside quotation marks.
"""

from __future__ import annotations

import re

from didread.checking.answer.layout import BLANK, masked

_OPENING = re.compile(
    r'(?:^|(?<=: )|(?<=>))[ \t\0]{0,40}+(?:\[\s{0,80}+)?\{\s{0,80}+"[^"\n]{1,80}+" ?:'
    r'|\A[\s\0]{0,80}+\[\s{0,80}+"',
    re.MULTILINE,
)
# More lenient than a parser, so that JSON which was cut short or has a stray comma reads the same.
_TOKEN = re.compile(
    r"(?P<gap>(?:[\s\0,:\[\]{}]|true\b|false\b|null\b)*+)"
    r'(?:"(?P<string>(?:[^"\\]|\\.)*+)"(?P<is_key> ?:)?|(?P<number>-?\d[\d.eE+-]*+))?'
)
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|(.))")
_QUOTED = re.compile(r"(?:\w+ )?(?:quot(?:e|ation)|verbatim)s?")
# The writer's own bookkeeping, which no page could hold.
_OWN = re.compile(r"(?:\w+ )*(?:confidence|score|relevance|id|index|rank|priority|count)")


def as_prose(text: str) -> str:
    masks: list[tuple[int, int, str]] = []
    done = 0
    while opening := _OPENING.search(text, done):
        done = max(_mask_value(text, opening.start(), masks), opening.end())
    return masked(text, masks)


def _mask_value(text: str, at: int, masks: list[tuple[int, int, str]]) -> int:
    """Mask from one value's content to the next, as far as the JSON goes. Returns that place."""
    depth, key, follows_key, done = 0, "", False, at
    while token := _TOKEN.match(text, at):
        gap, part = token["gap"], "number" if token["number"] else "string"
        depth += gap.count("{") + gap.count("[") - gap.count("}") - gap.count("]")
        if depth <= 0 or token[part] is None:
            masks.append((done, token.end("gap"), "\n\n"[: token.end("gap") - done]))
            return token.end("gap")
        (start, end), at = token.span(part), token.end()
        if token["is_key"]:
            key = token[part].replace("_", " ").lower()
            content = key if len(key) == end - start else ""
        elif part == "number":
            content = "" if _OWN.fullmatch(key) else token[part]
        elif _QUOTED.fullmatch(key):
            start, end = start - 1, end + 1
            content = f"“{_ESCAPE.sub(_unescaped, token[part]).replace(chr(34), BLANK)}”"
        else:
            content = _ESCAPE.sub(_unescaped, token[part])
        joint = ";\n" if token["is_key"] or not follows_key else ": "
        if "{" in gap or "}" in gap:
            joint = ":\n\n" if follows_key else "\n\n"
        masks += (done, start, joint[: start - done]), (start, end, content)
        follows_key, done = bool(token["is_key"]), end
    return at


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        point = int(escape[1], 16)
        return ("" if 0xD800 <= point <= 0xF8FF else chr(point)).ljust(6, BLANK)
    if escape[2] == "/":
        return escape[0]  # within an address, where a blank would end it
    return {"n": " \n", "t": "  ", "r": "  "}.get(escape[2], BLANK + escape[2])
