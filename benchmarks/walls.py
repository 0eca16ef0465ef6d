"""How well non-pages are told from pages: `python -m benchmarks.walls`.

Every page is given as HTTP 200 with no headers; the walls corpus also gets one bland URL.
Rivals are run if they are installed: `pip install trafilatura render-quality crawl4ai`.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

import didread
from benchmarks import corpora
from didread.text import urls

BLAND_URL = "https://site.example/page"
ORDINARY = ("news", "multilingual", "wcxb")
# No signal was written from these. Once one is, the file needs replacing.
WRITTEN = Path(__file__).with_name("wall_sample.jsonl")

Outcome = Literal["ok", "doubted", "refused"]


class Sample(NamedTuple):
    kind: Literal["non-page", "hard", "ordinary"]
    held_out: bool
    url: str
    body: bytes


def is_held_out(family: str) -> bool:
    """One family in five. No signal or threshold may be written while looking at these."""
    return hashlib.sha256(family.encode()).digest()[0] % 5 == 0


def samples(ordinary: tuple[str, ...] = ORDINARY) -> Iterator[Sample]:
    for truth, body in corpora.pages("walls"):
        kind = "hard" if truth["label"] == "page" else "non-page"
        yield Sample(kind, is_held_out(truth["family"]), BLAND_URL, body)
    for name in ordinary:
        for truth, body in corpora.pages(name):
            url = truth["url"] or BLAND_URL
            yield Sample("ordinary", is_held_out(urls.host(url)), url, body)


def written() -> Iterator[Sample]:
    for row in map(json.loads, WRITTEN.read_bytes().splitlines()):
        kind = "hard" if row["label"] == "page" else "non-page"
        yield Sample(kind, True, row["url"], row["html"].encode())


def ours(sample: Sample) -> Outcome:
    """A teaser counts as refused, since it is not `ok`: on a whole page that is a false alarm."""
    result = didread.parse(sample.body, url=sample.url)
    return "refused" if result.status != "ok" else "doubted" if result.doubt else "ok"


def short_extract(sample: Sample) -> Outcome:
    import trafilatura

    return "refused" if len(trafilatura.extract(sample.body) or "") < 400 else "ok"


def render_quality(sample: Sample) -> Outcome:
    from render_quality import QUALITY_FLOOR, score

    verdict = score(sample.body.decode(errors="replace"), status_code=200)
    return "refused" if verdict.is_blocked or verdict.render_quality < QUALITY_FLOOR else "ok"


def crawl4ai(sample: Sample) -> Outcome:
    from crawl4ai.antibot_detector import is_blocked

    return "refused" if is_blocked(200, sample.body.decode(errors="replace"))[0] else "ok"


RIVALS = {
    "trafilatura": ("trafilatura, under 400 characters", short_extract),
    "render_quality": ("render-quality", render_quality),
    "crawl4ai": ("crawl4ai", crawl4ai),
}
COLUMNS = {
    "Non-pages not `ok`": ("non-page", "refused"),
    "Non-pages `ok` with no doubt": ("non-page", "ok"),
    "Hard pages refused": ("hard", "refused"),
    "Ordinary refused": ("ordinary", "refused"),
    "Ordinary doubted": ("ordinary", "doubted"),
}


def rates(judge: Callable[[Sample], Outcome], some: list[Sample]) -> dict[str, tuple[int, int]]:
    """For each column, how many pages and out of how many."""
    outcomes = Counter((sample.kind, judge(sample)) for sample in some)
    totals = Counter(sample.kind for sample in some)
    return {name: (outcomes[cell], totals[cell[0]]) for name, cell in COLUMNS.items()}


def print_row(name: str, judge: Callable[[Sample], Outcome], some: list[Sample]) -> None:
    cells = (f"{n / of:.1%} ({n}/{of})" if of else "" for n, of in rates(judge, some).values())
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    everything = list(samples())
    held_out = [sample for sample in everything if sample.held_out]
    print(f"| Held-out fold | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 1)}")
    print_row("didread", ours, held_out)
    for module, (name, judge) in RIVALS.items():
        if find_spec(module):
            print_row(name, judge, held_out)
            print_row(f"{name}, written sample", judge, list(written()))
    print_row("didread, written sample", ours, list(written()))
    development = [sample for sample in everything if not sample.held_out]
    print_row("didread, on the fold that it was tuned on", ours, development)


if __name__ == "__main__":
    main()
