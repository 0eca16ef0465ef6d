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
    r"\x01(?:(?<=[a-zß-ÿ:!?%)]\x01)(?<![:\d]:\x01)(?=[A-ZÀ-Þ\d$€£])|(?<=[\dA-Z,]\x01)(?=[A-ZÀ-Þ][a-z])"
    r"|(?<=[\dA-Z.,~]\x01)(?=~{0,2}[$€£])|(?<=[\d*~]\x01)(?=[*~]{0,4}\d)|(?<=`\x01)(?=`))"
)
# But `cache.` and `get`, each marked as code, are one name.
_SEAM_IN_A_NAME = re.compile(r"(?<=[.:/(])`\x01`(?!`)|(?<!`)`\x01`(?=[.:(])")
_NOTE_NUMBER = re.compile(r"\d{1,3}")
_SLASHES = ("/", "⁄", "∕")
_READS_AS_STRUCTURE = re.compile(r"^(?=```|~~~|#{1,6} )", re.MULTILINE)


def tidy(raw: str) -> str:
    """Text with its white space collapsed and its stand-ins settled."""
    if (text := raw.strip()).isprintable() and "  " not in text:
        return text
    if (text := " ".join(text.split())).isprintable():
        return text
    if SEAM in text:
        text = _SEAM_IN_A_NAME.sub("", text) if "`" in text else text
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
            href = element.attr("href") or ""
            written = links.written(text, href)
            if written is text and len(text) < 4 and _is_a_note(text, href, before, element):
                written = f"[{text}]"
        case "`":
            written = _code(text.replace(SEAM, ""))
        case "^":
            written = _superscript(text, element, before)
        case "_":
            written = _subscript(text, element, before)
        case "(":
            written = f"({text})"
        case _:
            written = f"{mark}{text}{mark}"
    return written if text is raw else raw.replace(text, written, 1)


def _is_a_note(text: str, href: str, before: str, element: Element) -> bool:
    """Whether a link is the number of a footnote, hard against the word before it."""
    is_a_number = "#" in href and before[-1:].strip(" \n\t\xa0[(") and _NOTE_NUMBER.fullmatch(text)
    return bool(is_a_number) and not element.closest("sup")


def _code(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    ticks = "`" * (longest_backtick_run(text) + 1)
    return f"{ticks} {text} {ticks}"


def _superscript(text: str, element: Element, before: str) -> str:
    if text.isdigit() and _is_over_a_slash(element):
        return f" {text}" if before[-1:].isdigit() else text
    if text.startswith("[") or _NOT_AN_EXPONENT.fullmatch(text):
        return text
    is_footnote = element.select_one("a") or element.closest("a")
    return f"[{text}]" if is_footnote else f"^{_grouped(text, element)}"


def _is_over_a_slash(element: Element) -> bool:
    slash = element.next_sibling
    below = slash.next_sibling if slash else None
    is_a_fraction = isinstance(below, Element) and below.tag == "sub"
    return is_a_fraction and slash is not None and slash.text.strip() in _SLASHES


def _subscript(text: str, element: Element, before: str) -> str:
    if text.isdigit() and _is_below(element):
        return text
    is_chemical = text.isdigit() and before[-1:].isalpha() and not _meets_a_digit(element)
    return text if is_chemical else f"_{_grouped(text, element)}"


def _is_below(element: Element) -> bool:
    above = element.previous_sibling and element.previous_sibling.previous_sibling
    return isinstance(above, Element) and above.tag == "sup" and _is_over_a_slash(above)


def _grouped(text: str, element: Element) -> str:
    return text if re.fullmatch(r"[-−+]?\w+", text) and not _meets_a_digit(element) else f"({text})"


def _meets_a_digit(element: Element) -> bool:
    """Or the logarithm of 8 to base 2 would read as log28."""
    after = element.next_sibling
    return isinstance(after, Text) and after.data[:1].isdigit()
