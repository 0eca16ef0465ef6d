"""PDFs with known answers, read by us and by other libraries.

    python -m benchmarks.documents FOLDER [--held-out] [--root /usr/share]

Debian ships some manuals both as HTML and as a typeset PDF, so the HTML says what the PDF holds.
Their tables and prose, and generated accounts, are also printed by Chromium and by LibreOffice in
several styles, into FOLDER. It needs the packages in `MANUALS`, and scores each of `RIVALS` that is
installed. The rules were worked out on the default set, and `--held-out` is another.
"""

from __future__ import annotations

import argparse
import html
import random
import re
import shutil
import subprocess
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import turbohtml

from didread.content.formats import pdf
from didread.content.parsing import examine

Table = list[list[str]]

# From debian-reference-en, r-doc-pdf, r-doc-html, debmake-doc, debian-policy, developers-reference.
MANUALS = {
    False: {
        "debian-reference/debian-reference.en.pdf": "debian-reference/*.en.html",
        "R/doc/manual/R-data.pdf": "R/doc/manual/R-data.html",
        "R/doc/manual/R-intro.pdf": "R/doc/manual/R-intro.html",
    },
    True: {
        "doc/debmake-doc/debmake-doc.en.pdf": "doc/debmake-doc/html/*.en.html",
        "doc/debian-policy/fhs/fhs-3.0.pdf": "doc/debian-policy/fhs/fhs-3.0.html",
        "developers-reference/developers-reference.pdf": "developers-reference/developers-*.html",
        "R/doc/manual/R-lang.pdf": "R/doc/manual/R-lang.html",
        "R/doc/manual/R-admin.pdf": "R/doc/manual/R-admin.html",
    },
}
STYLES = {  # the attributes are for LibreOffice, which reads little CSS
    "grid": ("td,th{border:1px solid;padding:3px 6px}", 'border="1" cellpadding="4"'),
    "rows": ("td,th{border-bottom:1px solid #999;padding:4px 9px}", 'rules="rows" cellpadding="6"'),
    "bare": ("td,th{padding:3px 10px;vertical-align:top}", 'cellpadding="6"'),
    "striped": ("tr:nth-child(odd){background:#eee}td,th{padding:5px 8px}", 'cellpadding="5"'),
}


class Case(NamedTuple):
    group: str
    pdf: Path
    text: str
    tables: list[Table]


def _ours(data: bytes) -> str:
    with mock.patch.object(pdf, "can_recognise", return_value=False):  # as for the others
        return examine(data, "https://site.example/a.pdf", "", 200, {}).result.text


def _liteparse(data: bytes) -> str:
    import liteparse

    options = {"ocr_enabled": False, "quiet": True, "extract_links": False, "max_pages": 5000}
    pages = liteparse.LiteParse(output_format="markdown", **options).parse(data).pages
    return "\n".join(page.markdown for page in pages)


def _pdf_inspector(data: bytes) -> str:
    import pdf_inspector

    return pdf_inspector.process_pdf_bytes(data).markdown or ""


def _pdf_oxide(data: bytes) -> str:
    import pdf_oxide

    return pdf_oxide.PdfDocument.from_bytes(data).to_markdown_all()


def _pdfium(data: bytes) -> str:
    import pypdfium2

    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))
    return "\n".join(pages).replace("\ufffe", "")


RIVALS: dict[str, Callable[[bytes], str]] = {
    "liteparse": _liteparse,
    "pdf_inspector": _pdf_inspector,
    "pdf_oxide": _pdf_oxide,
    "pypdfium2": _pdfium,
}


def words(text: str) -> list[str]:
    plain = re.sub(r"</?(?:br|u|su[bp])>", " ", unicodedata.normalize("NFKC", text))
    return re.findall(r"[^\W_]+", plain.lower())


def row_key(cells: list[str]) -> tuple[str, ...]:
    """Each cell's letters and digits, in its own place."""
    return tuple("".join(words(cell)) for cell in cells)


def rows_in(markdown: str) -> Counter[tuple[str, ...]]:
    lines = (line.strip() for line in markdown.splitlines() if line.startswith("|"))
    return Counter(row_key(re.split(r"(?<!\\)\|", line)[1:-1]) for line in lines)


def manuals(root: Path, held_out: bool) -> Iterator[tuple[Case, list[str]]]:
    for name, pattern in MANUALS[held_out].items():
        trees = [turbohtml.parse(path.read_text()) for path in sorted(root.glob(pattern))]
        tables = [
            [[" ".join(c.text.split()) for c in row.select("td, th")] for row in table.select("tr")]
            for tree in trees
            for table in tree.select("table")
            if table.select_one("thead") and not table.select_one("[colspan], [rowspan], pre")
        ]
        prose = [" ".join(each.text.split()) for tree in trees for each in tree.select("p")]
        blocks = "p, pre, h1, h2, h3, h4, dt, td:not(:has(p, pre)), th"
        text = " ".join(each.text for tree in trees for each in tree.select(blocks))
        yield Case("Typeset manuals", root / name, text, tables), prose


def account(chance: random.Random, terms: list[str]) -> Table:
    """Figures under headings, with some cells empty."""

    def label(most: int) -> str:
        return " ".join(chance.sample(terms, chance.randint(1, most))).capitalize()

    looks = ["{:,.2f}", "{:,.0f}", "{:.1f}%", "${:,.0f}", "({:,.0f})"]
    columns = [
        (chance.choice(looks), 10 ** chance.randint(1, 6)) for _ in range(chance.randint(2, 6))
    ]
    rows = [[label(1), *(label(2) for _ in columns)]]
    for _ in range(chance.randint(3, 14)):
        figures = (look.format(chance.uniform(1, most)) for look, most in columns)
        rows.append([label(5), *(each if chance.random() > 0.15 else "" for each in figures)])
    return rows


def markup(parts: list[str | Table], css: str, attributes: str) -> str:
    def row(cells: list[str], tag: str) -> str:
        sides = ("right" if re.fullmatch(r"[\d,.%$()]+", cell) else "left" for cell in cells)
        return "<tr>" + "".join(
            f'<{tag} align="{side}">{html.escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )

    body = "".join(
        f"<p>{html.escape(part)}</p>"
        if isinstance(part, str)
        else f'<table cellspacing="0" {attributes}>{row(part[0], "th")}'
        f"{''.join(row(cells, 'td') for cells in part[1:])}</table>"
        for part in parts
    )
    style = f"body,td,th{{font-size:10pt}}table{{border-collapse:collapse}}{css}"
    return f'<!doctype html><meta charset="utf-8"><style>{style}</style><body>{body}'


def print_with_chromium(source: Path) -> None:
    options = ["--headless", "--no-pdf-header-footer", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options += ["--no-sandbox", "--disable-background-networking", "--disable-component-update"]
    options += [f"--user-data-dir={source.parent / 'profile'}"]
    target = f"--print-to-pdf={source.with_suffix('.pdf')}"
    subprocess.run(["chromium", *options, target, source], check=True, capture_output=True)
    shutil.rmtree(source.parent / "profile", ignore_errors=True)


def print_with_libreoffice(source: Path) -> None:
    options = ["--headless", "--infilter=HTML (StarWriter)", "--convert-to", "pdf", "--outdir"]
    subprocess.run(["soffice", *options, source.parent, source], check=True, capture_output=True)


def cases(folder: Path, root: Path, held_out: bool) -> Iterator[Case]:
    found = list(manuals(root, held_out))
    yield from (case for case, _ in found)
    chance = random.Random(held_out)
    real = [table for case, _ in found for table in case.tables if 2 < len(table) < 25]
    prose = [text for _, texts in found for text in texts if 200 < len(text) < 700]
    terms = sorted({word for text in prose for word in words(text) if 3 < len(word) < 10})
    printers = {"Chromium": print_with_chromium, "LibreOffice": print_with_libreoffice}
    jobs = [(f"{name} tables", name, *style) for name in printers for style in STYLES.values()]
    for css in ("body{columns:2}", "body{columns:3;text-align:justify}"):
        jobs.append(("Chromium columns", "Chromium", css + STYLES["rows"][0], ""))
    for n, (group, printer, css, attributes) in enumerate(jobs):
        tables = [*chance.sample(real, 6), *(account(chance, terms) for _ in range(6))]
        if "columns" in group:
            tables = [[row[:2] for row in table] for table in tables[6:9]]
        between = 12 if "columns" in group else 1
        parts = [part for table in tables for part in (*chance.sample(prose, between), table)]
        source = folder / f"{'held-out' if held_out else 'default'}-{n}.html"
        if not source.with_suffix(".pdf").exists():
            source.write_text(markup(parts, css, attributes))
            printers[printer](source)
        text = " ".join(p if isinstance(p, str) else " ".join(map(" ".join, p)) for p in parts)
        yield Case(group, source.with_suffix(".pdf"), text, tables)


def score(case: Case, read: Callable[[bytes], str]) -> Counter[str]:
    data, start = case.pdf.read_bytes(), time.process_time()
    text = read(data)
    spent = time.process_time() - start
    pairs = Counter(pairwise(words(case.text)))
    rows = Counter(row_key(row) for table in case.tables for row in table)
    return Counter(
        pairs=pairs.total(),
        pairs_found=(pairs & Counter(pairwise(words(text)))).total(),
        rows=rows.total(),
        rows_found=(rows & rows_in(text)).total(),
        microseconds=round(spent * 1e6),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--root", type=Path, default=Path("/usr/share"))
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    found = list(cases(options.folder.resolve(), options.root, options.held_out))
    readers = {"didread": _ours} | {name: read for name, read in RIVALS.items() if find_spec(name)}
    print("| PDFs | Reader | Word pairs in order | Table rows exact | CPU |\n|---|---|---|---|---|")
    for read in readers.values():
        read(found[-1].pdf.read_bytes())  # imports are not a file's cost
    for group in dict.fromkeys(case.group for case in found):
        for name, read in readers.items():
            sums = sum((score(case, read) for case in found if case.group == group), Counter())
            print(
                f"| {group} | {name} | {sums['pairs_found'] / sums['pairs']:.3f} "
                f"| {sums['rows_found']} of {sums['rows']} | {sums['microseconds'] / 1e6:.2f} s |"
            )


if __name__ == "__main__":
    main()
