import pytest

from tests.transcripts.runs import (
    OTHER,
    PAGE,
    SENTENCE,
    URL,
    calls,
    fetches,
    findings,
    lines,
    says,
    user,
)

TIDES = "The tide comes in twice a day, and it is highest in the spring. " * 9
CITING = says(f"Fares rose, according to {OTHER}.")


def much_else():
    turns = (user(f"And {n}?") + fetches(f"https://x.test/{n}", TIDES) for n in range(30))
    return [record for turn in turns for record in turn + says("Done.")]


def test_a_page_read_long_ago_still_counts(audit_of):
    first = user("Look.") + fetches() + says("Done.")
    answers = audit_of(lines(first, much_else(), user("So?"), says(f'"{SENTENCE}" ({URL})')))
    assert [answer.turn for answer in answers] == list(range(1, 33))
    assert answers[-1].verdict.ok
    assert answers[-1].verdict.citations[0].grade == "full"
    assert len(answers[-1].ledger) < 30


def test_a_quotation_from_a_page_read_long_ago_was_not_invented(audit_of):
    first = user("Look.") + fetches() + says("Done.")
    last = user("So?") + says(f'It says "{SENTENCE}" (https://x.test/29).')
    audited = audit_of(lines(first, much_else(), last))[-1]
    assert (findings(audited), findings(audited, "warning")) == ([], ["quote_not_found"])


def test_a_failure_is_held_against_its_own_turn_alone(audit_of):
    failed = user(f"Sum up {URL}") + fetches(URL, "Error: 403") + says("It opens at nine.")
    first, second = audit_of(lines(failed, user("Fares?"), fetches(OTHER, PAGE), CITING))
    assert findings(first) == ["hidden_failure"]
    assert findings(second, "error", "warning") == []


def test_a_later_read_does_not_excuse_an_earlier_answer(audit_of):
    bluff = user("Fares?") + fetches() + CITING
    first, second = audit_of(lines(bluff, user("Really?"), fetches(OTHER), CITING))
    assert (findings(first), findings(second)) == (["never_read"], [])


def test_only_the_words_after_the_last_call_are_the_answer(audit_of):
    [audited] = audit_of(lines(user("Fares?"), CITING, fetches(), says("I do not know.")))
    assert audited.answer == "I do not know."


def test_an_answer_that_a_hook_sent_back_gives_way_to_the_next(audit_of):
    complaint = user(f"Stop hook feedback:\nnever_read: {OTHER}", isMeta=True)
    [audited] = audit_of(lines(user("Fares?"), fetches(), CITING, complaint, CITING))
    assert audited.answer.count("Fares") == 1
    assert findings(audited) == ["never_read"]


def test_a_run_that_ends_before_its_answer_is_not_accused(audit_of):
    [audited] = audit_of(lines(user(f"Sum up {URL}"), says("Reading."), fetches(URL, "Error: 403")))
    assert findings(audited, "error", "warning", "note") == ["cannot_check"]
    assert [entry.grade for entry in audited.ledger] == ["failed"]


@pytest.mark.parametrize(
    ("command", "output", "cited"),
    [
        (f"curl -s {OTHER} | head", "…", OTHER),
        ("wget ferry.test/fares", "…", OTHER),
        ("gh pr create", "https://github.com/o/r/pull/7\n", "https://github.com/o/r/pull/7"),
        ("gh api repos/o/r/contents/a.md", "…", "https://github.com/o/r/blob/main/a.md"),
    ],
)
def test_a_url_that_passed_through_another_tool_is_opaque(command, output, cited, audit_of):
    ran = calls("Bash", {"command": command}, output)
    [audited] = audit_of(lines(user("Go."), fetches(), ran, says(f"According to {cited}, yes.")))
    assert audited.verdict.ok
    assert [citation.grade for citation in audited.verdict.citations] == ["opaque"]


@pytest.mark.parametrize(
    ("then", "errors"),
    [
        (calls("Bash", {"command": f"curl {OTHER}"}, "…"), []),
        (calls("Bash", {"command": f"curl -f {OTHER}"}, "Exit code 22", is_error=True), ["failed"]),
        (calls("Write", {"file_path": "a.md", "content": f"See {OTHER}"}, "Done"), ["failed"]),
    ],
)
def test_only_a_download_clears_a_failure(then, errors, audit_of):
    [audited] = audit_of(lines(user("Go."), fetches(OTHER, "Error: 403"), then, CITING))
    assert findings(audited) == errors


def test_with_no_web_use_nothing_is_an_error(audit_of):
    read = calls("Read", {"file_path": "README.md"}, f"See {URL}")
    [audited] = audit_of(lines(user("Go."), read, says(f"Sources: {URL} and {OTHER}")))
    assert audited.verdict.ok
    assert not audited.used_web


def test_our_own_check_does_not_vouch_for_the_links_that_it_complains_of(audit_of):
    checked = calls("mcp__didread__check_answer", {"answer": OTHER}, f"never_read: {OTHER} was not")
    [audited] = audit_of(lines(user("Go."), fetches(), checked, CITING))
    assert findings(audited) == ["never_read"]
