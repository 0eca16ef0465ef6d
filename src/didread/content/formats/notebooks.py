"""A Jupyter notebook as Markdown: its prose, its code and what that printed, without pictures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from didread.content.formats import texts
from didread.content.formats.listings import fenced
from didread.content.formats.registry import Body
from didread.content.html.page import fragment_as_markdown
from didread.text import untrusted_json
from didread.text.words import COLOUR_CODE, count, one_line
from didread.values.codes import Code
from didread.values.results import Failure, Page

_INLINE_DATA = re.compile(r"data:[\w.+-]{1,40}/[\w.+-]{1,40};base64,[A-Za-z0-9+/=]{100,}+")
_COLOUR = re.compile(COLOUR_CODE)


def read(body: Body) -> Page | Failure:
    left_out: Counter[str] = Counter()
    try:
        notebook = untrusted_json.loads(texts.decode(body.content, body.charset))
        sheets = notebook["worksheets"] if notebook["nbformat"] < 4 else [notebook]
        language = notebook.get("metadata", {}).get("language_info", {}).get("name", "")
        language = language if re.fullmatch(r"[\w+#]{1,20}", language) else ""
        cells = (cell for sheet in sheets for cell in sheet["cells"])
        blocks = [block for cell in cells for block in _cell(cell, language, left_out)]
        text, pictures = _INLINE_DATA.subn("", "\n\n".join(filter(None, blocks)))
    except (ValueError, LookupError, TypeError, AttributeError):  # it only looked like one
        return texts.read_json(body)
    if not (text := texts.tidy(text)):
        return Failure(code=Code.EMPTY_PAGE)
    left_out["picture"] += pictures
    things = ", ".join(count(number, noun) for noun, number in (+left_out).items())
    heading = re.match("# (.+)", text)
    title = one_line(heading[1]) if heading else ""
    return Page(text=text, title=title, note=things and f"Not read: {things}.")


def _cell(cell: Any, language: str, left_out: Counter[str]) -> Iterator[str]:
    source = "".join(cell.get("source") or cell.get("input") or "")
    left_out["picture"] += len(cell.get("attachments") or ())
    if cell["cell_type"] != "code":
        yield source.strip()
        return
    yield fenced(source, language)
    for output in cell.get("outputs", ()):
        data = output.get("data", output)
        if any(kind.startswith("image/") or kind in ("png", "jpeg", "svg") for kind in data):
            left_out["picture"] += 1
            continue
        plain = "".join(data.get("text/plain") or data.get("text") or "")
        if "ename" in output:
            plain = f"{output['ename']}: {output.get('evalue', '')}"
        rich = "".join(data.get("text/markdown") or data.get("text/latex") or "")
        if rich := rich or fragment_as_markdown("".join(data.get("text/html", "")), ""):
            yield rich
            continue
        left_out["interactive output"] += any(kind.startswith("application/") for kind in data)
        yield fenced(_COLOUR.sub("", plain), "output")
