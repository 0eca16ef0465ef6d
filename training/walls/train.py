"""Rebuild the wall judge: `python -m training.walls.train`.

It needs `pip install lightgbm scikit-learn`, and the corpora in $DIDREAD_CORPORA.
"""

from __future__ import annotations

from didread.content.walls.model import PATH
from training.walls import augmenting, examples, fitting

CREDIT = (
    "Trained on model-labelled captures from public repositories, on software manuals and"
    " translated messages, and on three main-content corpora. See didread's NOTICE file."
)


def main() -> None:
    chosen = augmenting.augmented(examples.collected())
    model = fitting.trainer(chosen)()
    with PATH.open("wb") as file:
        model.save(file, CREDIT)
    print(f"Wrote {PATH.stat().st_size:,} bytes to {PATH}, from {len(chosen):,} examples.")


if __name__ == "__main__":
    main()
