"""Served Markdown, without what its readers never see: comments, hidden HTML and pictures' bytes.

All else stays as written, and code is never touched.
"""

from __future__ import annotations

import re

from didread.text.words import one_line

_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_FIRST_HEADING = re.compile(r"^# (.+)", re.MULTILINE)
_OPENING = 4000  # characters in which a title is looked for
_CODE = (
    r"(?P<code>^[ >]*+(?:(?:[-*+]|\d{1,9}\.) ++)?(?P<fence>`{3,}+(?![^\n`]*+`)|~{3,}+)"
    r".*?(?:^[ >]*+(?P=fence)[`~]*+ *+$|\Z)"
    r"|(?P<ticks>`{1,3}+)(?:(?!(?P=ticks))[^\n])*+(?P=ticks)"
    r"|(?:\A|(?<=\n\n))(?:(?: {4}|\t)[^\n]*+\n?)++|\\<)"
)
_UNSEEN = re.compile(
    rf"{_CODE}|^ *+<!--(?:(?!^ *+<!--).)*?-->"
    r"|<!--(?:(?!\n\n|<!--).)*?-->"  # one that opens within a line ends with its paragraph
    r"|^\[(?://|comment)\]: *+(?:#|<>)[^\n]*+"
    r"|(?<![\w-])data:(?:image|audio|video|font|application)/[\w.+-]{1,40}(?:;[\w=-]{1,40})?;base64,"
    r"[A-Za-z0-9+/=%]{16,}+(?:\n[A-Za-z0-9+/=]++(?=[\n)\"']))*+",
    re.MULTILINE | re.DOTALL,
)
_TAG = re.compile(
    rf"""{_CODE}|</?(?P<name>[a-zA-Z][\w-]*+)(?:\s(?:[^<>"']++|"[^"]{{0,2000}}+"|'[^']{{0,2000}}+')*+)?/?>""",
    re.MULTILINE | re.DOTALL,
)
_MAY_HIDE = re.compile(
    r"<(?:script|style|template|dialog|noscript)|\s(?:style\s*+=|class\s*+=|hidden)", re.I
)
# These hide nothing from a reader of the Markdown, and neither do components, such as `<Tabs>`.
_AS_WRITTEN = ("iframe", "video", "audio", "object", "select", "title", "canvas", "textarea")


def title(text: str) -> str:
    """From the front matter, or else the first heading."""
    opening = text[:_OPENING]
    if opening.startswith("---\n") and (found := _TITLE.search(opening.partition("\n---")[0])):
        return one_line(found[1].strip().strip("\"'"))
    return one_line(found[1]) if (found := _FIRST_HEADING.search(opening)) else ""


def as_shown(text: str) -> str:
    if any(mark in text for mark in ("-->", "[//]:", "[comment]:", ";base64,")):
        text = _UNSEEN.sub(lambda found: found["code"] or "", text).strip()
    return _without_hidden_html(text) if "<" in text and _MAY_HIDE.search(text) else text


def _opens_a_block(tag: re.Match[str], text: str) -> bool:
    return " " in tag[0] and text[tag.start() - 1 : tag.start()] in ("", "\n")


def _without_hidden_html(text: str) -> str:
    """The tags are parsed as a page, with a numbered mark for the text after each.

    Text whose mark is gone when the hidden elements have been taken out was hidden.
    """
    import turbohtml

    from didread.content.html import hidden, sheets
    from didread.content.html.classes import Classes

    tags = [found for found in _TAG.finditer(text) if found["name"]]
    closed = {tag["name"].lower() for tag in tags if tag[0][1] == "/"}
    # `<script>` or `<select>` with no end is a word in a sentence.
    tags = [tag for tag in tags if tag["name"].lower() in closed or _opens_a_block(tag, text)]
    ends = [*(tag.start() for tag in tags[1:]), len(text)]
    markup = ["<body>"]
    for number, (tag, end) in enumerate(zip(tags, ends, strict=False)):
        name, after = tag["name"].lower(), text[tag.end() : end]
        if name in ("style", "script") and name in closed:
            markup += tag[0], after if tag[0][1] != "/" else f"\ue000{number}\ue001"
        else:
            is_inert = name in _AS_WRITTEN or tag["name"][1:2].islower() > tag["name"].islower()
            markup += "" if is_inert else tag[0], f"\ue000{number}\ue001"
    document = turbohtml.parse("".join(markup))
    sheets.apply(document, classes := Classes(document))
    hidden.remove(document, classes)
    shown = set(map(int, re.findall("\ue000(\\d{1,9})\ue001", document.text)))
    pieces, was_shown = [text[: tags[0].start()] if tags else text], True
    for number, (tag, end) in enumerate(zip(tags, ends, strict=False)):
        if is_shown := number in shown:
            pieces.append(text[tag.start() if was_shown else tag.end() : end])
        was_shown = is_shown
    return "".join(pieces).strip()
