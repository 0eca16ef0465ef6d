"""Code as its author typed it, whatever a highlighter has made of it."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Document, Element, Text

from didread.content.html.hidden import visible

_TRIMMINGS = (
    "button, .lineno, .linenos, .line-number, .linenumber, .ln, .lnt, .gutter, .hljs-ln-numbers,"
    " .line-numbers-rows, .react-syntax-highlighter-line-number, .copy-button"
)
_LINES = "div, p, li, tr, .line, .code-line, .token-line, .cm-line, [data-line]"
_GUTTER_CELLS = (
    "td.linenos, td.gutter, td.rouge-gutter, td.line-numbers, td.line_numbers, td.blob-num,"
    " td.lntd:first-child:not(:last-child), td.crayon-nums"
)
_EDITORS = ".CodeMirror-code, .cm-content, .syntaxhighlighter td.code, table.highlight, .crayon-pre"
_NAMED_LANGUAGE = re.compile(
    r"(?:\b(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang|src)-"
    r"|\bbrush:\s*|\b(?:sourceCode|hljs|syntaxhighlighter) +(?!\w+-))([\w+#]+)"
)
_NO_LANGUAGE = frozenset(
    {"none", "default", "plain", "plaintext", "undefined", "auto", "wrapper", "container", "en"}
)


def mark_up(document: Document) -> None:
    """Make a `<pre>` of each listing that is laid out some other way."""
    for cell in list(document.iter_elements("td")):
        if cell.attr("class") and cell.matches(_GUTTER_CELLS):
            cell.extract()
    for editor in document.select(_EDITORS):
        if editor.tag != "table" or editor.select_one(".blob-code"):
            _relist(editor)
    for code in list(document.iter_elements("code")):
        styled = "pre" in (code.attr("style") or "") and "\n" in code.text.strip()
        if (styled or (len(code) > 1 and code.select_one(f"br, {_LINES}"))) and not (
            code.closest("pre") or code.select_one("pre")
        ):
            code.tag = "pre"


def _relist(editor: Element) -> None:
    lines = editor.select("pre, .blob-code, .line, .cm-line, .crayon-line")
    if lines:
        editor.text = "\n".join(line.text.strip("\n") for line in lines).replace("\xa0", " ")
        editor.tag = "pre"


def source(pre: Element) -> str:
    pre.remove(_TRIMMINGS)
    for line_break in list(pre.iter_elements("br")):
        line_break.replace_with(Text("\n"))
    # Inner lines first, so that a wrapper sees the line break that its last line was given.
    for line in reversed(pre.select(_LINES)):
        after = line.next_sibling
        broken = line.text.endswith("\n") or (isinstance(after, Text) and "\n" in after.data)
        if not broken and (line.tag != "span" or not isinstance(after, Text)):
            line.append(Text("\n"))
    return visible(pre.text).lstrip("\n").rstrip()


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
