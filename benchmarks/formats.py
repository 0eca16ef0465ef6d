"""How `parse` grows with each format: `python -m benchmarks.formats`. It needs the office extra.

Each file is made at a usual size and at ten times that.
Native libraries hold more memory than is shown.
"""

from __future__ import annotations

import io
import json
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from typing import Any

from didread.content.parsing import examine
from didread.testing.pages import pdf, prose
from didread.values.results import Failure, Page

URL = "https://site.example/file"


def parse(body: bytes) -> Page | Failure:
    """In this process, whose time is what is counted. `didread.parse` gives a PDF to another."""
    return examine(body, URL, URL, 200, {}).result


def _sentences(count: int) -> list[str]:
    return [line.removeprefix("<p>").removesuffix("</p>") for line in prose(count).splitlines()]


def _saved(document: Any) -> bytes:
    document.save(file := io.BytesIO())
    return file.getvalue()


def markdown(count: int) -> bytes:
    return "\n\n".join(["# Log", *_sentences(count)]).encode()


def csv(count: int) -> bytes:
    return "".join(f"{n},Köln,{n * 0.37:.2f}\r\n" for n in range(count)).encode("cp1252")


def json_file(count: int) -> bytes:
    return json.dumps([{"id": n, "city": "Köln"} for n in range(count)]).encode()


def feed(count: int) -> bytes:
    item = "<item><title>Week {0}</title><link>/{0}</link><description><![CDATA[{1}]]></description></item>"  # noqa: E501
    items = "".join(item.format(n, prose(3)) for n in range(count))
    return f'<rss version="2.0"><channel><title>Log</title>{items}</channel></rss>'.encode()


def pdf_file(count: int) -> bytes:
    import pypdfium2

    lines = ") Tj 0 -14 Td (".join(sentence[:80] for sentence in _sentences(45))
    document, page = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(pdf(lines))
    document.import_pages(page, [0] * count)
    return _saved(document)


def word(count: int) -> bytes:
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in _sentences(count))
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    return file.getvalue()


def excel(count: int) -> bytes:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for n in range(count):
        sheet.append([n, f"week {n}", n * 0.37, "Köln", n % 7])
    return _saved(book)


def powerpoint(count: int) -> bytes:
    import pptx

    deck = pptx.Presentation()
    for text in _sentences(count):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = text
    return _saved(deck)


FILES: dict[str, tuple[Callable[[int], bytes], int, str]] = {
    "Markdown": (markdown, 500, "paragraphs"),
    "CSV": (csv, 20_000, "rows"),
    "JSON": (json_file, 5000, "records"),
    "RSS": (feed, 50, "entries"),
    "PDF": (pdf_file, 30, "pages"),
    "Word": (word, 500, "paragraphs"),
    "Excel": (excel, 1000, "rows"),
    "PowerPoint": (powerpoint, 30, "slides"),
}


def cost(body: bytes) -> str:
    """CPU time, and the most memory that Python held."""
    tracemalloc.start()
    assert parse(body).status == "ok"
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    start = time.process_time()
    parse(body)
    return f"{(time.process_time() - start) * 1000:,.0f} ms, {peak / 1e6:.1f} MB"


def main() -> None:
    print("| Format | Usual size | Cost | At ten times the size |\n|---|---|---|---|")
    for name, (make, count, unit) in FILES.items():
        parse(make(2))  # imports are not the file's cost
        print(f"| {name} | {count:,} {unit} | {cost(make(count))} | {cost(make(10 * count))} |")


if __name__ == "__main__":
    main()
