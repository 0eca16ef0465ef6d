"""Main content: accuracy, silent losses, code blocks and CPU time, beside the rivals.

    python -m benchmarks.content           the fold that the shipped model never saw
    python -m benchmarks.content --folds   every page, each scored by a model that never saw it

The rivals: pip install trafilatura rs-trafilatura (the second has a wheel for Python 3.12 only).
`--folds` trains five models, for which: pip install lightgbm.
"""

from __future__ import annotations

import argparse
import re
import textwrap
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from unittest import mock

import turbohtml

import didread
from benchmarks import corpora
from benchmarks.corpora import Row
from didread.testing.pages import ARTICLE
from didread.text.words import printable

Extractor = Callable[[bytes, str], str]

_FENCED = re.compile(r"^[ >]*(`{3,})[^`\n]*\n(.*?)\n[ >]*\1$", re.MULTILINE | re.DOTALL)


def ours(body: bytes, url: str) -> str:
    return didread.parse(body, url=url, headers={"content-type": "text/html"}).text


def rivals() -> dict[str, Extractor]:
    found: dict[str, Extractor] = {}
    with suppress(ImportError):
        from rs_trafilatura import extract_bytes

        found["rs-trafilatura, text"] = lambda body, url: extract_bytes(body, url=url).main_content
        found["rs-trafilatura, Markdown"] = lambda body, url: (
            extract_bytes(body, url=url, output_markdown=True).content_markdown or ""
        )
    with suppress(ImportError):
        from trafilatura import extract

        found["trafilatura, Markdown"] = lambda body, url: (
            extract(body, url=url, output_format="markdown", include_comments=False) or ""
        )
    return found


def listings(truth: Row, body: bytes) -> Iterator[str]:
    """The text of each `<pre>` that the ground truth counts as main content."""
    wanted = "".join(truth.get("text", "").split())
    for pre in turbohtml.parse(body, detect_encoding=True).select("pre") if wanted else ():
        for line_break in pre.select("br"):
            line_break.replace_with(turbohtml.Text("\n"))
        squeezed = "".join(pre.text.split())
        if len(squeezed) >= 20 and squeezed in wanted and not squeezed.isdigit():  # line numbers
            yield printable(pre.text).strip()


def intact(code: list[str], markdown: str) -> int:
    """How many stand in a fence character for character, but for controls and a list's indent."""
    fenced = [printable(match[2]) for match in _FENCED.finditer(markdown)]
    forms = {form.strip() for text in fenced for form in (text, textwrap.dedent(text))}
    return sum(listing in forms for listing in code)


class Losses(Counter):
    """Content that is left out with nothing said: no note, no doubt and no code."""

    def add(self, corpus: str, truth: Row, body: bytes) -> None:
        result = didread.parse(body, url=truth["url"], headers={"content-type": "text/html"})
        silent = not (result.note or result.doubt or result.code)
        self.update(pages=1, noted="whole=true" in result.note)
        if corpus == "wcxb":
            self.update(wcxb=1, fifth=silent and corpora.loses_a_fifth(result.text, truth))
        if corpus == "news" or truth.get("type") == "article":
            lost = silent and corpora.loses_a_paragraph(result.text, result.whole_text, truth)
            self.update(articles=1, paragraph=lost)

    def __str__(self) -> str:
        return (
            f"With no note, {self['fifth'] / self['wcxb']:.1%} of WCXB pages lose a fifth of their"
            f" words, and {self['paragraph'] / self['articles']:.1%} of articles a long paragraph."
            f" {self['noted'] / self['pages']:.0%} of pages have the note."
        )


def cross_validated() -> dict[int, object]:
    from training import examples, fitting, manuals

    loaded, of_manuals = examples.load(), list(manuals.load())
    return {
        fold: fitting.fit(
            [each for each in loaded if corpora.fold(each.truth) != fold] + of_manuals
        )
        for fold in range(corpora.FOLDS)
    }


def main() -> None:
    from didread.content.selection import model

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", action="store_true")
    models = cross_validated() if parser.parse_args().folds else {corpora.HELD_OUT: model.shipped()}
    extractors = {"didread": ours, **rivals()}
    for extract in extractors.values():  # loading is not what is timed
        extract(ARTICLE, "https://harbour.example/")
    outputs, seconds, whole = defaultdict(list), Counter(), Counter()
    pages = blocks = 0
    losses = Losses()
    for corpus in corpora.METRICS:
        for truth, body in corpora.pages(corpus):
            if (unseen := models.get(corpora.fold(truth))) is None:
                continue
            code = list(listings(truth, body))
            pages, blocks = pages + 1, blocks + len(code)
            with mock.patch.object(model, "shipped", lambda chosen=unseen: chosen):
                losses.add(corpus, truth, body)
                for name, extract in extractors.items():
                    start = time.process_time()
                    text = extract(body, truth["url"])
                    seconds[name] += time.process_time() - start
                    outputs[name, corpus].append((text, truth))
                    whole[name] += intact(code, text)

    print(f"{pages:,} pages, with {blocks:,} code blocks in their main content\n")
    print("| Extractor | WCXB | News | Multilingual | Code intact | ms a page | Times ours |")
    print("|---|---|---|---|---|---|---|")
    for name in extractors:
        cells = [f"{f1(outputs[name, corpus]):.3f}" for corpus, f1 in corpora.METRICS.items()]
        cells += f"{whole[name] / blocks:.1%}", f"{1000 * seconds[name] / pages:.1f}"
        print(f"| {name} | {' | '.join(cells)} | {seconds[name] / seconds['didread']:.1f} |")
    print(f"\n{losses}")


if __name__ == "__main__":
    main()
