"""Code as its author typed it, whatever a highlighter has made of it."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Document, Element, Text

from didread.content.html.classes import Classes
from didread.content.html.hidden import visible

_TRIMMINGS = (
    "button, .lineno, .linenos, .line-number, .linenumber, .ln, .lnt, .gutter, .hljs-ln-numbers,"
    " .line-numbers-rows, .react-syntax-highlighter-line-number, .copy-button,"
    " .source-line-no"
)
_LINES = "div, p, li, tr, .line, .code-line, .token-line, .cm-line, [data-line]"
_GUTTER_CELLS = (
    "td.linenos, td.gutter, td.rouge-gutter, td.line-numbers, td.line_numbers, td.blob-num,"
    " td.lntd:first-child:not(:last-child), td.crayon-nums"
)
_EDITORS = {
    **dict.fromkeys(("CodeMirror-code", "cm-content", "crayon-pre"), "*"),
    "code": ".syntaxhighlighter td",
    "fragment": "div:has(> div.line)",
}
# The lines of a comparison, whose sign is often only a colour.
_SIGN_CLASSES = {
    "-": ("del", "deleted", "deletion", "remove", "removed"),
    "+": ("ins", "inserted", "addition", "add", "added"),
}
_CHANGED = {
    sign: ", ".join(
        [
            "del, s" if sign == "-" else "ins",
            f'[data-diff="{sign}"], [data-code-marker="{sign}"]',
            *(f'.{name}, [class$="-{name}"], [class*="-{name} "]' for name in names),
        ]
    )
    for sign, names in _SIGN_CLASSES.items()
}
_ANY_CHANGE = ", ".join(_CHANGED.values())
_MAY_DIFFER = re.compile(r"del|diff|<s>|ins|add|remove|marker")
_NAMED_LANGUAGE = re.compile(
    r"(?:\b(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang|src)-"
    r"|\bbrush:\s*|\b(?:sourceCode|hljs|syntaxhighlighter) +(?!\w+-))([\w+#]+)"
)
_NO_LANGUAGE = frozenset(
    {"none", "default", "plain", "plaintext", "undefined", "auto", "wrapper", "container", "en"}
)


def mark_up(document: Document, classes: Classes) -> None:
    """Make a `<pre>` of each listing that is laid out some other way."""
    for cell in document.select("td[class]"):
        if cell.matches(_GUTTER_CELLS):
            cell.extract()
    for name, selector in _EDITORS.items():
        for editor in classes.named(name):
            if editor.matches(selector):
                _relist(editor)
    for table in dict.fromkeys(line.closest("table") for line in classes.named("blob-code")):
        if table:
            _relist(table)
    for code in list(document.iter_elements("code")):
        styled = "pre" in (code.attr("style") or "") and "\n" in code.text.strip()
        if (styled or (len(code) > 1 and code.select_one(f"br, {_LINES}"))) and not (
            code.closest("pre") or code.select_one("pre")
        ):
            code.tag = "pre"


def _relist(editor: Element) -> None:
    _sign_changes(editor.remove(".lineno"))
    lines = editor.select("pre, .blob-code, .line, .cm-line, .crayon-line")
    if lines:
        editor.text = "\n".join(line.text.strip("\n") for line in lines).replace("\xa0", " ")
        editor.tag = "pre"


def source(pre: Element) -> str:
    pre.remove(_TRIMMINGS)
    for line_break in list(pre.iter_elements("br")):
        line_break.replace_with(Text("\n"))
    _sign_changes(pre)
    # Inner lines first, so that a wrapper sees the line break that its last line was given.
    for line in reversed(pre.select(_LINES)):
        after = line.next_sibling
        broken = line.text.endswith("\n") or (isinstance(after, Text) and "\n" in after.data)
        if not broken and (line.tag != "span" or not isinstance(after, Text)):
            line.append(Text("\n"))
    return visible(pre.text).lstrip("\n").rstrip()


def _sign_changes(listing: Element) -> None:
    """Give each added or removed line its sign. Words that are struck within a line get `~~`."""
    # Asking the markup is many times quicker than trying the selectors on every token.
    changes = listing.select(_ANY_CHANGE) if _MAY_DIFFER.search(listing.html) else []
    if all(change.tag == "ins" for change in changes):
        return  # a tutorial points out its new lines, in code that is meant to be copied
    for change in changes:
        if listing not in change.ancestors:  # it went with one around it
            continue
        sign, text = "-" if change.matches(_CHANGED["-"]) else "+", change.text
        if not (change.matches(f"{_LINES}, td") or _opens_a_line(change)):
            if sign == "-" and text.strip():
                change.text = f"~~{text}~~"
        elif not text.lstrip(" ").startswith(sign):
            change.text = "".join(sign + line for line in text.splitlines(keepends=True))


def _opens_a_line(change: Element) -> bool:
    before, after = change.previous_sibling, change.next_sibling
    opens = before is None or before.text.endswith("\n")
    return opens and (after is None or change.text.endswith("\n") or after.text.startswith("\n"))


def fenced(code: str, pre: Element) -> str:
    fence = "`" * max(3, longest_backtick_run(code) + 1)
    return f"{fence}{_language(pre)}\n{code}\n{fence}"


def longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _language(pre: Element) -> str:
    for element in (pre.select_one("code"), pre, *islice(pre.ancestors, 3)):
        if isinstance(element, Element):
            declared = [element.attr(name) for name in ("data-language", "data-lang", "language")]
            declared += _NAMED_LANGUAGE.findall(element.attr("class") or "")
            declared.append(pre.attr("lang"))
            for name in declared:
                if name and re.fullmatch(r"[\w+#.-]{1,20}", name) and name not in _NO_LANGUAGE:
                    return name.lower()
    return ""
