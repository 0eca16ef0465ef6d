"""How well non-pages are told from pages: `python -m benchmarks.walls`.

Every page is given as HTTP 200 with no headers; the walls corpora also get one bland URL.
The shipped judge was trained on the corpora: `python -m training.walls.validate` scores it there.
Rivals are run if they are installed: `pip install trafilatura render-quality crawl4ai`.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

import didread
from benchmarks import corpora
from didread import Failure, Page

BLAND_URL = "https://site.example/page"
ORDINARY = ("news", "multilingual", "wcxb")
# Nothing is trained on these. Once anything is, the file needs replacing.
WRITTEN = Path(__file__).with_name("wall_sample.jsonl")

Outcome = Literal["ok", "doubted", "refused"]


class Sample(NamedTuple):
    corpus: str
    label: str  # "page", or the kind of non-page
    origin: str  # capture, manual, assembled, ordinary or written
    family: str  # pages of one template or one site
    url: str
    body: bytes

    @property
    def kind(self) -> str:
        if self.label != "page":
            return "non-page"
        return "ordinary" if self.origin == "ordinary" else "hard"


def samples(*, assembled: bool = False) -> Iterator[Sample]:
    """Assembled pages are translated messages in a bare page: fit to train on, not to score."""
    for name in ("walls", "walls2"):
        for truth, body in corpora.pages(name):
            origin = truth.get("kind", "capture")
            if assembled or origin != "assembled":
                yield Sample(name, truth["label"], origin, truth["family"], BLAND_URL, body)
    for name in ORDINARY:
        for truth, body in corpora.pages(name):
            url = truth["url"] or BLAND_URL
            yield Sample(name, "page", "ordinary", corpora.site(truth), url, body)


def written() -> Iterator[Sample]:
    for row in map(json.loads, WRITTEN.read_bytes().splitlines()):
        yield Sample(WRITTEN.stem, row["label"], "written", "", row["url"], row["html"].encode())


def outcome(result: Page | Failure) -> Outcome:
    """A teaser counts as refused, since it is not `ok`: on a whole page that is a false alarm."""
    return "refused" if result.status != "ok" else "doubted" if result.doubt else "ok"


def ours(sample: Sample) -> Outcome:
    return outcome(didread.parse(sample.body, url=sample.url))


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


def print_head(name: str) -> None:
    print(f"| {name} | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 1)}")


def main() -> None:
    rivals = [rival for module, rival in RIVALS.items() if find_spec(module)]
    print_head("Written sample")
    for name, judge in (("didread", ours), *rivals):
        print_row(name, judge, list(written()))
    if rivals:
        everything = list(samples())
        print_head("Corpora")
        for name, judge in rivals:
            print_row(name, judge, everything)


if __name__ == "__main__":
    main()
