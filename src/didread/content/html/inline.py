"""Markdown for what stands within a line: links, emphasis, code, superscripts."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from didread.content.html.codeblocks import longest_backtick_run
from didread.content.html.hidden import visible
from didread.content.html.links import Links

# Stand-ins that outlive the collapsing of white space. Both are gone from a finished block.
BREAK = "\x00"
SEAM = "\x01"  # two elements meet here with no space between them

MARKS = {
    **dict.fromkeys(("b", "strong"), "**"),
    **dict.fromkeys(("i", "em"), "*"),
    **dict.fromkeys(("s", "del", "strike"), "~~"),
    **dict.fromkeys(("code", "kbd", "samp", "tt", "pre"), "`"),
    "a": "[",
    "sup": "^",
    "sub": "_",
    "q": '"',
    "rt": "(",
}

_NOT_AN_EXPONENT = re.compile(r"st|nd|rd|th|er?|re|ème|TM|\W+|\[.*\]")
# Style sheets set such neighbours apart, as in "Price" "$5". Halves of one word stay together.
_SEAM_BETWEEN_WORDS = re.compile(
    r"\x01(?:(?<=[a-zß-ÿ:!?%)]\x01)(?=[A-ZÀ-Þ\d$€£])|(?<=[\dA-Z.,]\x01)(?=[A-ZÀ-Þ][a-z]|[$€£])"
    r"|(?<=\d\d\x01)(?=\d))"
)
_READS_AS_STRUCTURE = re.compile(r"^(?=```|~~~|#{1,6} )", re.MULTILINE)


def tidy(raw: str) -> str:
    """Text with its white space collapsed and its stand-ins settled."""
    if (text := raw.strip()).isprintable() and "  " not in text:
        return text
    if (text := " ".join(text.split())).isprintable():
        return text
    if SEAM in text:
        text = " ".join(_SEAM_BETWEEN_WORDS.sub(" ", text).replace(SEAM, "").split())
        if text.isprintable():
            return text
    lines = (line if line.isprintable() else visible(line) for line in text.split(BREAK))
    return "\n".join(filter(None, map(str.strip, lines)))


def escaped(text: str) -> str:
    """Prose may not open a fence or pose as a heading. All else reads better left as it is."""
    return _READS_AS_STRUCTURE.sub(r"\\", text) if "\n" in text or text[0] in "`~#" else text


def marked(mark: str, raw: str, element: Element, before: str, links: Links) -> str:
    """The content of an inline element with its mark, which hugs the words."""
    text = raw.strip().strip(" \n\t\x00\x01\u200b")
    if not (text[:1].isalnum() or tidy(text)):
        return raw
    match mark:
        case "[":
            written = links.written(text, element.attr("href") or "")
        case "`":
            written = _code(text.replace(SEAM, ""))
        case "^":
            written = _superscript(text, element)
        case "_":
            written = _subscript(text, element, before)
        case "(":
            written = f"({text})"
        case _:
            written = f"{mark}{text}{mark}"
    return raw.replace(text, written, 1)


def _code(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    ticks = "`" * (longest_backtick_run(text) + 1)
    return f"{ticks} {text} {ticks}"


def _superscript(text: str, element: Element) -> str:
    if text.startswith("[") or _NOT_AN_EXPONENT.fullmatch(text):
        return text
    is_footnote = element.select_one("a") or element.closest("a")
    return f"[{text}]" if is_footnote else f"^{_grouped(text, element)}"


def _subscript(text: str, element: Element, before: str) -> str:
    is_chemical = text.isdigit() and before[-1:].isalpha() and not _meets_a_digit(element)
    return text if is_chemical else f"_{_grouped(text, element)}"


def _grouped(text: str, element: Element) -> str:
    return text if re.fullmatch(r"[-−+]?\w+", text) and not _meets_a_digit(element) else f"({text})"


def _meets_a_digit(element: Element) -> bool:
    """Or the logarithm of 8 to base 2 would read as log28."""
    after = element.next_sibling
    return isinstance(after, Text) and after.data[:1].isdigit()


def stand_in(element: Element, tag: str) -> str:
    """What is written where a picture, a control or a block begins within a line."""
    if tag == "img":
        alt = element.attr("alt") or ""
        return alt if 0 < len(alt) <= 2 and not alt.isascii() else " "  # an emoji
    if tag == "input" and element.matches('li [type="checkbox"][disabled]'):
        return "[x] " if element.checked else "[ ] "
    return f"{BREAK}• " if tag == "li" else " "
