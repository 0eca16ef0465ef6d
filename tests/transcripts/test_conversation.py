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


ISSUE = "https://github.com/harbour/private/issues/3"
REFUSED = "Request failed with status code 403"


def shell(command, output):
    return calls("Bash", {"command": command}, output)


@pytest.mark.parametrize(
    ("url", "second_try", "clears"),
    [
        (ISSUE, shell("gh issue view 3", "title: Tides"), True),
        (ISSUE, shell(f"gh issue view {ISSUE}", "title: Tides"), True),
        (ISSUE, shell("gh api repos/harbour/private/issues/3", "{}"), True),
        (
            ISSUE,
            calls("mcp__github__get_issue", {"owner": "harbour", "repo": "private"}, "x"),
            True,
        ),
        (ISSUE, shell("gh issue view 4", "title: Fares"), False),
        (URL, fetches(f"https://web.archive.org/web/2024/{URL}"), True),
        (URL, fetches(f"{URL}.md"), True),
        (URL, shell(f"curl -s {URL}", f"<title>Opening hours</title>{PAGE}"), True),
        (URL, shell(f"curl -s {URL}", f"<title>Security | Harbour</title>{PAGE}"), True),
        (URL, shell(f"curl -s {URL}", f"<title>HTTP 404 - Wikipedia</title>{PAGE}"), True),
        (URL, shell(f"curl -s {URL}", "<html><title>403 Forbidden</title>"), False),
        (URL, shell(f"curl -sI {URL}", "HTTP/2 403\nserver: x"), False),
        (URL, calls("browser_navigate", {"url": URL}, "- Page Title: Just a moment..."), False),
    ],
)
def test_a_second_way_to_a_page_clears_its_failure_if_it_works(url, second_try, clears, audit_of):
    run = user(f"Read {url}") + fetches(url, REFUSED) + second_try + says("It opens at nine.")
    assert audit_of(lines(run))[0].verdict.ok == clears


@pytest.mark.parametrize(
    ("path", "title", "is_the_page"),
    [
        ("/wiki/HTTP_404", "HTTP 404 - Wikipedia", True),
        ("/?curid=7", "HTTP 403 - Wikipedia", True),
        ("/Status/404", "404 Not Found - HTTP | Reference", True),
        ("/films/access-denied", "Access Denied | Harbour Cinema", True),
        ("/tides", "HTTP 404 - File not found", False),
        ("/tides", "404 Not Found | Harbour", False),
        ("/issues/404", "404 Not Found", False),
    ],
)
def test_a_title_about_an_error_is_no_refusal(path, title, is_the_page, audit_of):
    url = f"https://reference.example{path}"
    second_try = calls("browser_navigate", {"url": url}, f"- Page Title: {title}")
    run = user(f"Read {url}") + fetches(url, REFUSED) + second_try + says("It opens at nine.")
    assert audit_of(lines(run))[0].verdict.ok == is_the_page


@pytest.mark.parametrize(
    "writing",
    [
        calls("TodoWrite", {"todos": [{"content": f"Read {OTHER}"}]}, "ok"),
        calls("Write", {"file_path": "report.md", "content": OTHER}, f"1 {OTHER}"),
    ],
)
def test_the_models_own_writing_vouches_for_no_source(writing, audit_of):
    run = user("Look.") + fetches() + writing
    assert findings(audit_of(lines(run, CITING))[0]) == ["never_read"]
    assert audit_of(lines(run, says(f"I added a link to {OTHER}.")))[0].verdict.ok


def test_a_page_that_the_user_pastes_after_its_failure_may_be_cited(audit_of):
    first = user(f"Read {OTHER}") + fetches(OTHER, REFUSED) + says("I could not open it.")
    assert audit_of(lines(first, user(TIDES), CITING))[1].verdict.ok
    assert findings(audit_of(lines(first, user("Go on."), CITING))[1]) == ["failed"]


def test_a_browser_that_tries_out_a_local_program_reads_no_source(audit_of):
    local = "http://localhost:3000/login"
    tried = calls("browser_navigate", {"url": local}, "ERR_CONNECTION_REFUSED", is_error=True)
    assert audit_of(lines(user(f"Fix {local}"), tried, says("Fixed.")))[0].verdict.ok


def test_words_from_the_users_own_file_are_no_quotation_of_a_page(audit_of):
    answer = f'Your notes.md says "the office is shut all through the winter", unlike {URL}.'
    assert audit_of(lines(user("Look."), fetches(), says(answer)))[0].verdict.ok
