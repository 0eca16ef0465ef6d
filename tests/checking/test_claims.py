"""Where a finding about a claim points, who is told of it, and what counts as shown."""

import dataclasses
import json

import pydantic
import pytest

from didread import Ledger, check
from didread.checking import answer_text

PAGE, OTHER, WALL = "https://a.org/tower", "https://b.org/ferry", "https://c.org/wall"
TOWER = "The tower was designed by Marian Teague. It is 41 metres tall."
FERRY = "Crossings are suspended whenever gales are forecast for the estuary."
ENTRIES = [
    {"url": PAGE, "grade": "full", "text": TOWER},
    {"url": OTHER, "grade": "full", "text": FERRY},
]
LEDGER = Ledger(ENTRIES)


def kinds(answer, *entries):
    return [finding.kind for finding in check(answer, Ledger(entries)).findings]


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("It is 57 metres tall", "57"),
        ("It was designed by Robert Stevenson", "Robert Stevenson"),
        ("Its height is set by `tower --spire-height`", "--spire-height"),
        ("Crossings stop when gales are forecast", "Crossings stop when gales are forecast"),
    ],
)
def test_a_warning_marks_the_words_at_fault_and_reaches_the_reader(claim, words):
    answer = f"{claim} ({PAGE})."
    verdict = check(answer, LEDGER)
    (finding,) = verdict.findings
    assert answer[finding.start : finding.end] == words
    assert verdict.ok and verdict.needs_disclosure and words[:14] in verdict.disclosure


def test_a_warning_rides_along_with_an_error():
    feedback = check(f"It is 57 metres tall ({PAGE}). It is red ({WALL}).", LEDGER).feedback
    assert [line.partition(":")[0] for line in feedback.split("\n")] == [
        "never_read",
        "figure_not_found",
    ]


def test_a_misplaced_claim_is_told_where_its_support_is():
    (finding,) = check(f"{FERRY[:-1]} ({PAGE}).", LEDGER).findings
    assert (finding.url, OTHER in finding.message) == (PAGE, True)


def test_the_reader_is_told_of_what_is_from_memory_and_of_nothing_when_all_is_well():
    ledger = Ledger([*ENTRIES, {"url": WALL, "grade": "failed", "code": "BOT_WALL"}])
    verdict = check(f"Its bronze bell weighs 900 kg ({WALL}) (from memory).", ledger)
    assert verdict.ok and verdict.needs_disclosure and "memory" in verdict.disclosure
    assert not check(f"It is 41 metres tall ({PAGE}).", ledger).needs_disclosure


def test_the_reader_is_told_of_an_archived_copy():
    ledger = Ledger([{**ENTRIES[0], "archived": "2019-03-02"}])
    verdict = check(f"It is 41 metres tall ({PAGE}).", ledger)
    assert verdict.needs_disclosure and f"{PAGE} (copy of 2019-03-02)" in verdict.disclosure


def test_evidence_is_a_whole_row_or_the_sentences_drawn_on():
    row = "| St. Anne. North pier | 41 m. Granite |"
    text = f"| Tower | Height |\n|---|---|\n{row}\n\n{TOWER} Its bell is cracked."
    ledger = Ledger([{"url": PAGE, "grade": "full", "text": text}])
    answer = f"The north pier is granite ({PAGE}). Teague designed it 41 metres tall ({PAGE})."
    assert [citation.evidence for citation in check(answer, ledger).citations] == [row, TOWER]


@dataclasses.dataclass
class Plain:
    type: str
    content: str
    source: str


class Model(pydantic.BaseModel):
    type: str
    content: str
    source: str


@pytest.mark.parametrize("form", [dict, Plain, Model, lambda **fields: json.dumps(fields)])
def test_a_structured_answer_is_checked_by_its_fields(form):
    def verdict_on(height):
        content = f"The tower — a very fine “old” one — is all of {height} metres tall."
        answer = form(type="tower", content=content, source=PAGE)
        return answer_text(answer), check(answer, LEDGER)

    assert verdict_on(41)[1].findings == ()
    text, verdict = verdict_on(57)
    assert [text[found.start : found.end] for found in verdict.findings] == ["57"]


MISS = {"url": PAGE, "grade": "partial", "code": "EXCERPT", "title": "Tower", "sought": "lift"}
PART = {"url": PAGE, "grade": "partial", "code": "EXCERPT", "text": TOWER}


def test_a_view_that_showed_nothing_is_no_read():
    assert kinds(f"It is very old ({PAGE}).", MISS) == ["never_read"]
    assert check("It is old.", Ledger([MISS])).read == ()


@pytest.mark.parametrize("entries", [[MISS], [PART, MISS]])
def test_a_search_in_vain_backs_the_absence_of_those_words_alone(entries):
    assert kinds(f"[The page]({PAGE}) does not mention lifts.", *entries) == []
    assert kinds(f"[The page]({PAGE}) does not mention a café.", *entries) != []
    assert kinds(f"[The page]({PAGE}) does not mention lifts or a café.", *entries) != []


@pytest.mark.parametrize(
    "answer",
    [
        'I searched {page} for "{thing}" and got no matches.',
        "No. A search of [the page]({page}) for a {thing} turned up nothing.",
        "I couldn't find a {thing} in the guide ({page}).",
        "A {thing} is not mentioned anywhere.\n\nSource: {page}",
    ],
)
def test_a_search_in_vain_may_be_reported_in_any_words(answer):
    assert kinds(answer.format(page=PAGE, thing="lift"), MISS) == []
    assert "never_read" in kinds(answer.format(page=PAGE, thing="café"), MISS)


def test_a_search_of_a_page_that_was_cut_short_backs_no_absence():
    answer = f"[The page]({PAGE}) does not mention lifts."
    assert kinds(answer, PART, {**MISS, "code": "CUT"}) == ["absence_after_partial"]


def test_an_absence_is_doubted_when_prose_was_left_out_or_the_page_has_changed():
    answer, whole = f"[The page]({PAGE}) does not mention lifts.", {**ENTRIES[0], "version": "a"}
    assert kinds(answer, whole) == []
    assert kinds(answer, {**whole, "left_out": 900}) == ["absence_after_partial"]
    assert kinds(answer, {**whole, "left_out": 900}, whole) == []
    assert kinds(answer, whole, {**PART, "version": "b"}) == ["absence_after_partial"]


def test_what_was_shown_long_ago_still_counts():
    filler = "Coasters and trawlers berth at low water. " * 100
    later = [{"url": f"{OTHER}/{n}", "grade": "full", "text": filler} for n in range(150)]
    answer = f"Trawlers berth at low water ({OTHER}/149).\n\nThe tower by Marian Teague is 41"
    answer += ' metres tall. One page says "was designed by Marian Teague. It is".'
    assert kinds(answer, *ENTRIES, *later) == []
    assert sorted(kinds(answer, ENTRIES[1], *later)) == [
        "figure_not_found",
        "name_not_found",
        "quote_not_found",
    ]


def test_an_old_page_still_backs_a_figure_after_many_that_are_in_none():
    later = [{"url": f"{OTHER}/{n}", "grade": "full", "text": FERRY * 50} for n in range(100)]
    invented = [str(n) for n in range(7001, 7400, 10)]
    answer = "\n\n".join(f"The tower is {height} metres tall." for height in [*invented, "41"])
    verdict = check(answer, Ledger([ENTRIES[0], *later]))
    assert [f.subject for f in verdict.findings if f.kind == "figure_not_found"] == invented
