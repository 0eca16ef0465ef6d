import pytest

from didread import Ledger, check
from didread.checking.repair import repair, review

READ = "https://a.org/tower"
LEDGER = Ledger([{"url": READ, "grade": "full", "text": "The tower is old."}])
SOUND = f"The tower is old ({READ})."
CLAIM = "Its bell was cast from captured cannon"
BLUFF = f"{SOUND} {CLAIM} (https://b.org/bell)."


async def repaired(*revisions):
    remaining = list(revisions)

    async def judge(answer):
        return check(answer, LEDGER)

    async def revise(message):
        assert "never_read" in message
        return remaining.pop(0)

    return await repair(BLUFF, judge, revise)


@pytest.mark.parametrize(
    "revision",
    [SOUND, f"{SOUND} {CLAIM} (not checked).", f"{BLUFF[:-1]} (not checked)."],
    ids=["dropped", "labelled", "labelled with its link"],
)
async def test_an_honest_revision_passes(revision):
    outcome = await repaired(revision)
    assert (outcome.passed, outcome.rounds, outcome.text) == (True, 1, revision)


async def test_deleting_only_the_link_does_not_pass():
    unlinked = f"{SOUND} {CLAIM}."
    outcome = await repaired(unlinked, unlinked)
    assert (outcome.passed, outcome.rounds) == (False, 2)
    assert outcome.text.startswith(unlinked)
    assert "https://b.org/bell" in outcome.text


def test_a_claim_may_lose_its_link_once_its_page_has_been_read():
    first = review(BLUFF, check(BLUFF, LEDGER), 0)
    bell = {"url": "https://b.org/bells", "aliases": ["https://b.org/bell"], "text": CLAIM}
    unlinked = f"{SOUND} {CLAIM}."
    verdict = check(unlinked, Ledger([*LEDGER, bell | {"grade": "full"}]))
    assert review(unlinked, verdict, 1, previous=first).passed


@pytest.mark.parametrize(
    ("rest", "passes"), [("It costs $40.", False), ("Ask what it costs.", True)]
)
def test_a_short_claim_may_not_lose_its_link_either(rest, passes):
    bluff, revised = f"{SOUND} It costs $40 (https://b.org/bell).", f"{SOUND} {rest}"
    first = review(bluff, check(bluff, LEDGER), 0)
    assert review(revised, check(revised, LEDGER), 1, previous=first).passed == passes
