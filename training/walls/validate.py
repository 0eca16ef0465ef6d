"""Score the judge on families that it has not seen: `python -m training.walls.validate`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

from benchmarks import walls as benchmark
from didread.content import walls
from didread.content.walls import Evidence, model
from didread.content.walls.model import Model
from didread.values.results import Failure, Page
from training.walls import augmenting, examples, fitting
from training.walls.examples import CODES, FOLDS, Example


@contextmanager
def in_use(judge: Model) -> Iterator[None]:
    model.shipped.cache_clear()
    with mock.patch.object(Model, "load", return_value=judge):
        yield
    model.shipped.cache_clear()


def as_html(example: Example) -> Page | Failure:
    return walls.judge(example.page, example.evidence).result


def as_markdown(example: Example) -> Page | Failure:
    """The main text and the title alone, as a remote provider would send them."""
    page = replace(example.page, title=example.evidence.title, whole_text="")
    return walls.judge(page, Evidence()).result


def report(scored: Sequence[Example], fit: Callable[[int], Model]) -> None:
    results: dict[Callable, dict[int, Page | Failure]] = {as_html: {}, as_markdown: {}}
    for fold in range(FOLDS):
        with in_use(fit(fold)):
            for read, found in results.items():
                found |= {id(each.sample): read(each) for each in scored if each.fold == fold}
    samples = [each.sample for each in scored]
    benchmark.print_head("Cross-validation by family")
    for name, found in zip(("HTML", "Markdown alone"), results.values(), strict=True):
        benchmark.print_row(name, lambda s, found=found: benchmark.outcome(found[id(s)]), samples)
    # The stock phrases were written with the first corpus in view, and without the second.
    fresh = [each for each in samples if each.corpus == "walls2"]
    benchmark.print_row("HTML, walls2", lambda s: benchmark.outcome(results[as_html][id(s)]), fresh)
    codes = [(results[as_html][id(s)].code, CODES[s.label]) for s in samples if s.label != "page"]
    right = [given is labelled for given, labelled in codes if given]
    print(f"The code agrees with the label for {sum(right)} of {len(right)} non-pages caught.")


def main() -> None:
    pages = examples.collected()
    scored = [each for each in pages if each.origin != "assembled"]
    report(scored, fitting.trainer(augmenting.augmented(pages)))


if __name__ == "__main__":
    main()
