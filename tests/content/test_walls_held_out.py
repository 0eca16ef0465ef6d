"""Accuracy on families and hosts that no signal was written from must not fall."""

import os

import pytest

from benchmarks import walls


@pytest.mark.skipif(not os.environ.get("DIDREAD_CORPORA"), reason="needs DIDREAD_CORPORA")
def test_the_held_out_fold():
    held_out = [sample for sample in walls.samples(("news", "multilingual")) if sample.held_out]
    share = {name: n / of for name, (n, of) in walls.rates(walls.ours, held_out).items()}
    assert share["Non-pages not `ok`"] >= 0.90
    assert share["Non-pages `ok` with no doubt"] <= 0.03
    assert share["Hard pages refused"] <= 0.03
    assert share["Ordinary refused"] <= 0.005
    assert share["Ordinary doubted"] <= 0.03
