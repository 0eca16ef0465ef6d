"""Debian's `-doc` packages as a corpus. Each generator marks its content, so the labels are free.

    python -m benchmarks.manuals   what is lost from manuals that nothing was fitted to

Packages are unpacked into $DIDREAD_MANUALS, and fetched with `apt-get download` if not yet there.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import platformdirs
import turbohtml
from turbohtml import Document, Element, Text

import didread


@dataclass(frozen=True)
class Manual:
    package: str
    generator: str
    content: str  # selects the elements that hold it
    furniture: str = ""  # and the menus within those
    files: str = "*.html"


_DOCBOOK = "body > div:not(.navheader, .navfooter, .footer, #banner)"
TRAINING = (
    Manual("python3.11-doc", "Sphinx", "div.body"),
    Manual("python-pandas-doc", "Sphinx, PyData theme", "main", ".prev-next-area"),
    Manual("postgresql-doc-15", "DocBook", _DOCBOOK),
    Manual("debian-reference-en", "DocBook", _DOCBOOK),
    Manual("git-doc", "AsciiDoc", "#header, #content"),
    Manual("sqlite3-doc", "its own", "body:has(> .nosearch)", "body > .nosearch:first-of-type"),
    Manual("mkdocs-doc", "MkDocs", "[role=main]"),
)
# The rules were developed with these in view.
DEVELOPMENT = (
    Manual(
        "apache2-doc",
        "its own",
        "#page-content",
        "#quickview, .toplang, .bottomlang",
        "en/**/*.html",
    ),
    Manual("cargo-doc", "rustdoc", "#main-content, #content > main"),
    Manual("libcommons-lang3-java-doc", "Javadoc", "main"),
    Manual("libglib2.0-doc", "GTK-Doc", _DOCBOOK),
    Manual("libjsoncpp-doc", "Doxygen", "div.header, div.contents", ".summary"),
    Manual("maxima-doc", "Texinfo", "body", "div.header"),
    Manual("libghc-aeson-doc", "Haddock", "#description, #interface"),
    Manual("nodejs-doc", "its own", "#apicontent"),
    Manual("python-django-doc", "Sphinx, its own theme", "#yui-main"),
    Manual("erlang-doc", "erl_docgen", "#content", ".footer"),
    Manual("debian-handbook", "Publican", _DOCBOOK, files="*/sect.*.html"),
)
# Nothing was fitted to these, and no rule was written with their results in view.
UNSEEN = (
    Manual("cmake-doc", "Sphinx, classic theme", "div.body"),
    Manual("python-attr-doc", "Sphinx, Read the Docs theme", "[role=main]"),
    Manual("python-markdown-doc", "MkDocs, Nature theme", "div.body"),
    Manual("gnuplot-doc", "LaTeX2HTML", "body", ".navigation"),
    Manual("libpango1.0-doc", "GI-DocGen", "#main"),
    Manual("nim-doc", "nim doc", "h1.title, #content"),
    Manual("postfix-doc", "written as HTML", "body"),
    Manual("qtsvg5-doc-html", "QDoc", ".mainContent", ".sidebar"),
    Manual("yard-doc", "YARD", "#content", "#toc"),
    Manual("zsh-doc", "texi2html", "body > div", "table.header"),
)

FOLDER = Path(os.environ.get("DIDREAD_MANUALS") or platformdirs.user_cache_path("didread-manuals"))
_LARGEST = 400_000  # bytes
_BLOCKS = "p, li, dt, dd, h1, h2, h3, h4, h5, h6, pre, td, th, div, section, summary, caption, body"
# Not text, or not shown: tooltips, line numbers and the signs that link to a heading.
_UNSEEN = (
    "script, style, noscript, template, select, button, svg, math, [hidden], .ttc, .lineno,"
    ' .linenos, .source-line-no, [style*="display:none"], [style*="display: none"]'
)
_MARKUP = re.compile(r"!\[[^\]]*\]\(\)|\]\((?:https?|mailto|ftp):(?:[^()\s]|\([^()\s]*\))*\)")
_NOT_A_LETTER = re.compile(r"[\W_]+")


def unpacked(package: str) -> Path:
    if not (place := FOLDER / package).exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=place.parent) as work:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=work, check=True)
            subprocess.run(["dpkg", "-x", *Path(work).glob("*.deb"), f"{work}/all"], check=True)
            Path(work, "all").rename(place)
    return place


def pages(manual: Manual, count: int) -> Iterator[tuple[str, bytes]]:
    """A seeded sample of the pages that have content, each with an address."""
    root = unpacked(manual.package)
    files = sorted(file for file in root.rglob(manual.files) if not file.is_symlink())
    Random(0).shuffle(files)
    for file in files:
        if count and file.is_file() and file.stat().st_size <= _LARGEST:
            body = file.read_bytes()
            if sum(map(len, blocks(turbohtml.parse(body), manual)[0])) >= 500:
                count -= 1
                yield f"https://manual.example/{file.parent.name}/{file.name}", body


def blocks(document: Document, manual: Manual) -> tuple[list[str], list[str]]:
    """The letters of each block of content, and of each block outside it."""
    document.remove(_UNSEEN)
    inside, outside = [], []
    last = None
    for node in (document.select_one("body") or Element("body")).descendants:
        if isinstance(node, Text) and (text := letters(node.data)):
            block = node.parent.closest(_BLOCKS)
            if block != last:
                is_menu = manual.furniture and block.closest(manual.furniture)
                found = inside if block.closest(manual.content) and not is_menu else outside
                found.append("")
            found[-1] += text
            last = block
    return inside, outside


def letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()


@dataclass
class Score:
    pages: int = 0
    blocks: int = 0
    lost: int = 0
    harmed: int = 0  # pages that lose over 1% of their blocks
    menu_items: int = 0
    leaked: int = 0

    def add(self, markdown: str, inside: list[str], outside: list[str]) -> None:
        """A block that the content has five times must be in the text five times."""
        shown = letters(_MARKUP.sub("", markdown))
        wanted, content = Counter(inside), "".join(inside)
        lost = sum(max(0, times - shown.count(text)) for text, times in wanted.items())
        items = {text for text in outside if len(text) >= 8 and text not in content}
        self.pages += 1
        self.blocks += len(inside)
        self.lost += lost
        self.harmed += lost > len(inside) / 100
        self.menu_items += len(items)
        self.leaked += sum(item in shown for item in items)

    def __str__(self) -> str:
        shares = self.lost / self.blocks, self.harmed / self.pages
        menus = f"{self.leaked / self.menu_items:.1%}" if self.menu_items else "none"
        return f"{self.pages} | {shares[0]:.2%} | {shares[1]:.1%} | {menus}"


def scores(manuals: Iterable[Manual], count: int) -> tuple[dict[Manual, Score], Score]:
    each, total = {}, Score()
    for manual in manuals:
        each[manual] = Score()
        for url, body in pages(manual, count):
            text = didread.parse(body, url=url, headers={"content-type": "text/html"}).text
            labels = blocks(turbohtml.parse(body), manual)
            each[manual].add(text, *labels)
            total.add(text, *labels)
    return each, total


def main() -> None:
    each, total = scores(DEVELOPMENT if "--development" in sys.argv else UNSEEN, 40)
    print("| Package | Generator | Pages | Blocks lost | Pages that lose over 1% | Menus let in |")
    print("|---|---|---|---|---|---|")
    for manual, score in each.items():
        print(f"| {manual.package} | {manual.generator} | {score} |")
    print(f"| All | | {total} |")


if __name__ == "__main__":
    main()
