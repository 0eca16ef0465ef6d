"""Rebuild the shipped model: `python -m training.train`. It needs `pip install lightgbm`."""

from __future__ import annotations

from pathlib import Path

from benchmarks import corpora
from didread.content import selection
from training import examples, fitting, manuals

CREDIT = (
    "Trained on the development split of the Web Content Extraction Benchmark by Murrough Foley"
    " (CC BY 4.0), Scrapinghub's article extraction benchmark (MIT), and the evaluation set of"
    " trafilatura by Adrien Barbaresi and contributors (Apache 2.0), and on the layout of"
    " manuals that Debian packages."
)


def main() -> None:
    chosen = [e for e in examples.load() if corpora.fold(e.truth) != corpora.HELD_OUT]
    chosen += manuals.load()
    path = Path(selection.__file__).with_name("model.npz")
    model = fitting.fit(chosen)
    with path.open("wb") as file:
        model.save(file, CREDIT)
    print(f"Wrote {path.stat().st_size:,} bytes to {path}, from {len(chosen):,} pages.")


if __name__ == "__main__":
    main()
