"""A judge gets the doubtful passages, and is believed only as far as its spans are real."""

import asyncio
import json

import pytest

from didread import Ledger, check
from didread.checking import Ruling
from didread.checking.judging import OnLoop

PAGE = "https://a.org/ferry"
FILLER = " ".join(f"Berth {n} takes coasters and trawlers at low water." for n in range(200))
SAILINGS = "The ferry sails every hour from seven until dusk."
DOGS = "Dogs must stay on a lead on the open deck."
LEDGER = Ledger([{"url": PAGE, "grade": "full", "text": f"{FILLER} {SAILINGS} {DOGS} {FILLER}"}])
ANSWER = f"{SAILINGS[:-1]} ({PAGE}). Dogs may roam wherever they please ({PAGE})."
AGAINST = {"supported": False, "spans": [DOGS], "words": "may roam"}


def kinds(verdict):
    return [f"{finding.kind}:{finding.level}" for finding in verdict.findings]


def test_only_the_doubtful_passage_is_sent_with_the_text_near_its_evidence():
    doubts = []
    assert kinds(check(ANSWER, LEDGER, judge=doubts.append)) == []
    (doubt,) = doubts
    assert (doubt.claim, doubt.urls) == ("Dogs may roam wherever they please", (PAGE,))
    assert DOGS in doubt.evidence and len(doubt.evidence) < 3000
    assert doubt.claim in doubt.prompt


@pytest.mark.parametrize(
    "reply", [Ruling(**AGAINST), AGAINST, f"Here you are:\n```json\n{json.dumps(AGAINST)}\n```"]
)
def test_a_ruling_against_marks_the_words_at_fault(reply):
    verdict = check(ANSWER, LEDGER, judge=lambda doubt: reply)
    (finding,) = verdict.findings
    assert (finding.kind, ANSWER[finding.start : finding.end]) == ("disputed", "may roam")
    assert verdict.needs_disclosure and "Dogs may roam" in verdict.disclosure
    assert "lead" not in verdict.feedback


@pytest.mark.parametrize(
    "reply",
    [
        {**AGAINST, "spans": ["Dogs are forbidden on board."]},
        {**AGAINST, "words": "may swim"},
        {"supported": False},
        {"supported": True},
        {"supported": True, "spans": ["Dogs may roam wherever they please"]},
        {"supported": "no"},
        "I think not.",
    ],
)
def test_a_ruling_without_real_spans_counts_for_nothing(reply):
    assert kinds(check(ANSWER, LEDGER, judge=lambda doubt: reply)) == ["cannot_check:note"]


def test_a_judge_that_fails_loses_no_verdict_and_leaks_no_message():
    def judge(doubt):
        raise RuntimeError("key sk-123 was refused")

    verdict = check(ANSWER, LEDGER, judge=judge)
    assert kinds(verdict) == ["cannot_check:note"]
    assert "sk-123" not in verdict.feedback


def test_a_line_that_only_gives_the_source_is_not_sent():
    doubts = []
    check(f"{SAILINGS}\n\nSource: {PAGE}", LEDGER, judge=doubts.append)
    assert doubts == []


def test_a_judge_clears_nothing():
    answer = f'It says "dogs may roam wherever they please on board" ({PAGE}).'
    verdict = check(answer, LEDGER, judge=lambda doubt: Ruling(supported=True, spans=[DOGS]))
    assert kinds(verdict) == ["quote_not_found:error"]


async def test_an_async_judge_runs_on_a_loop_of_its_own_or_on_the_one_it_is_bound_to():
    loops = []

    async def judge(doubt):
        loops.append(asyncio.get_running_loop())
        return AGAINST

    ours = asyncio.get_running_loop()
    assert kinds(check(ANSWER, LEDGER, judge=judge)) == ["disputed:warning"]
    bound = await asyncio.to_thread(check, ANSWER, LEDGER, judge=OnLoop(judge, ours))
    assert kinds(bound) == ["disputed:warning"]
    assert [loop is ours for loop in loops] == [False, True]
