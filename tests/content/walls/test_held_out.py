"""Accuracy on families and hosts that no signal was written from must not fall."""

import os

import pytest

from benchmarks import walls


@pytest.mark.skipif(not os.environ.get("DIDREAD_CORPORA"), reason="needs DIDREAD_CORPORA")
def test_the_held_out_fold():
    held_out = [sample for sample in walls.samples(("news", "multilingual")) if sample.held_out]
    counts = {name: n for name, (n, _) in walls.rates(walls.ours, held_out).items()}
    assert counts["Non-pages not `ok`"] >= 40  # of 44
    assert counts["Non-pages `ok` with no doubt"] <= 2
    assert counts["Hard pages refused"] == 0  # of 8
    assert counts["Ordinary refused"] <= 2  # of 113
    assert counts["Ordinary doubted"] <= 3
