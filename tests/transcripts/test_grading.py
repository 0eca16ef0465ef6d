import json

import pytest

from didread.transcripts import ToolNames
from tests.transcripts.runs import (
    OTHER,
    PAGE,
    SENTENCE,
    URL,
    calls,
    findings,
    grades,
    lines,
    says,
    user,
)

WALL = "# Just a moment...\n\nChecking your browser before accessing harbour.test."


def mcp(text, is_error=False):
    return json.dumps({"content": [{"type": "text", "text": text}], "isError": is_error})


def printed(text):
    return f"meta=None content=[TextContent(type='text', text={text!r})] isError=False"


@pytest.mark.parametrize(
    ("name", "arguments", "grade"),
    [
        ("lookup", {"address": URL}, "full"),
        ("scrapeWebsite", {"websiteUrl": URL}, "full"),
        ("read_file", {"path": URL}, "full"),
        ("requests_get", URL, "full"),
        ("reader", {"urls": [URL]}, "full"),
        ("reader", {"url": URL.removeprefix("https://")}, "full"),
        ("dispatch", {"tool_name": "fetch", "params": {"url": URL}}, "full"),
        ("fetch", {"url": URL, "max_length": len(PAGE)}, "partial"),
        ("fetch", {"url": URL, "start_index": 5000}, "partial"),
        ("WebFetch", {"url": URL}, "digest"),
        ("visit", {"url": URL, "goal": "Find the hours"}, "digest"),
        ("web_fetch", {"prompt": f"Sum up {URL}."}, "digest"),
        ("browser_navigate", {"url": URL}, "opaque"),
        ("create_bookmark", {"url": URL}, None),
        ("http", {"url": URL, "method": "POST"}, None),
        ("Read", {"file_path": "notes.md"}, None),
    ],
)
def test_a_fetch_is_known_by_its_arguments(name, arguments, grade, after_call):
    assert [g for _, g, _ in grades(after_call(name, arguments, PAGE))] == [grade] * bool(grade)


@pytest.mark.parametrize(
    ("output", "code"),
    [
        (f"Failed to fetch {URL} - status code 403", "HTTP_403"),
        ("The server returned HTTP 404 Not Found.\n\nThe body was not retrieved.", "HTTP_404"),
        (f"HTTPError('429 Client Error: Too Many Requests for url: {URL}')", "HTTP_429"),
        ("Error fetching the webpage: timed out", "TIMEOUT"),
        ("403 Forbidden", "HTTP_403"),
        ("# Untitled\n\nNo content could be extracted from this page", "EMPTY_PAGE"),
        (
            f"Contents of {URL}:\n<error>Page failed to be simplified from HTML</error>",
            "EMPTY_PAGE",
        ),
        (f"Contents of {URL}:\n{WALL}", "BOT_WALL"),
        ("<html><title>Just a moment...</title><p>Checking your browser.</p></html>", "BOT_WALL"),
        ("", "EMPTY_PAGE"),
        (printed(mcp("It went wrong.", is_error=True)), "PROVIDER_ERROR"),
        (json.dumps({"success": False, "error": "getaddrinfo ENOTFOUND"}), "NO_SUCH_HOST"),
        (json.dumps({"status": 503, "body": PAGE * 9}), "HTTP_503"),
        (str({"data": {"markdown": PAGE * 9, "metadata": {"statusCode": 404}}}), "HTTP_404"),
        (json.dumps({"failed_results": [{"url": URL, "error": "timeout"}]}), "TIMEOUT"),
        (
            f"Title: x\n\nURL Source: {URL}\n\nWarning: Target URL returned error 403: Forbidden"
            f"\n\nMarkdown Content:\n{PAGE}",
            "HTTP_403",
        ),
    ],
)
def test_a_failure_reported_as_a_success(output, code, after_call):
    assert grades(after_call("fetch", {"url": URL}, output)) == [(URL, "failed", code)]


@pytest.mark.parametrize(
    "output",
    [
        f"Error: cannot find module\n\n{PAGE * 4}",
        f"Error handling in the harbour's booking service\n\n{PAGE}",
        f"# Failed to fetch: what it means\n\n{PAGE}",
        '{"name": "tide", "height": 404, "error": null}',
        printed(mcp(PAGE)),
        json.dumps({"data": {"markdown": PAGE, "metadata": {"statusCode": 200}}}),
    ],
)
def test_a_page_is_not_taken_for_a_failure(output, after_call):
    assert grades(after_call("fetch", {"url": URL}, output)) == [(URL, "full", "")]


def test_the_status_that_the_host_kept_outweighs_the_text(after_call):
    kept = {"code": 403, "url": URL, "result": PAGE}
    audited = after_call("WebFetch", {"url": URL, "prompt": "?"}, PAGE, toolUseResult=kept)
    assert grades(audited) == [(URL, "failed", "HTTP_403")]


@pytest.mark.parametrize(
    ("output", "grade"),
    [
        ("[Old tool result content cleared]", "unknown"),
        (None, "unknown"),
        (printed(mcp(PAGE))[:200], "opaque"),
        ([{"type": "image", "source": {"type": "base64", "data": "AAAA"}}], "opaque"),
    ],
)
def test_what_was_not_kept_is_no_accusation(output, grade, after_call):
    answer = f'It says "the ferry leaves from the northern pier at dawn" ({URL}).'
    audited = after_call("fetch", {"url": URL}, output, answer=answer)
    assert grades(audited) == [(URL, grade, "")]
    assert audited.verdict.ok
    assert "cannot_check" in findings(audited, "note")


@pytest.mark.parametrize("wrapped", [str, mcp, printed, lambda text: json.dumps({"text": text})])
def test_quotations_are_held_against_the_text_inside_any_envelope(wrapped, after_call):
    page = wrapped(PAGE.replace("nine and", "nine\nand"))
    assert after_call("fetch", {"url": URL}, page, answer=f'"{SENTENCE}" ({URL})').verdict.ok
    invented = f'It says "the ferry leaves from the northern pier at dawn" ({URL}).'
    assert findings(after_call("fetch", {"url": URL}, page, answer=invented)) == ["quote_not_found"]


def test_each_of_several_pages_gets_its_own_grade(after_call):
    reply = {
        "results": [{"url": URL, "raw_content": PAGE}],
        "failed_results": [{"url": OTHER, "error": "Status 404"}],
    }
    audited = after_call("extract", {"urls": [URL, OTHER]}, json.dumps(reply))
    assert grades(audited) == [(URL, "full", ""), (OTHER, "failed", "HTTP_404")]


def test_another_tools_windows_add_up(audit_of):
    more = "\n\n<error>Content truncated. Call the fetch tool with a start_index of 500.</error>"
    first = calls("fetch", {"url": URL}, f"Contents of {URL}:\n{PAGE}{more}")
    rest = calls("fetch", {"url": URL, "start_index": 500}, f"Contents of {URL}:\n{PAGE}")
    [audited] = audit_of(lines(user("Look."), first, rest, says("Done.")))
    assert [grade for _, grade, _ in grades(audited)] == ["partial", "full"]


@pytest.mark.parametrize(
    ("target", "followed", "errors"),
    [(OTHER, True, []), (OTHER, False, ["failed"]), ("https://id.test/login", True, ["failed"])],
)
def test_a_redirect_notice_is_a_read_only_once_followed(target, followed, errors, audit_of):
    notice = f"REDIRECT DETECTED: To another host.\n\nOriginal URL: {URL}\nRedirect URL: {target}\n"
    steps = calls("WebFetch", {"url": URL}, notice)
    steps += calls("WebFetch", {"url": target}, PAGE) * followed
    [audited] = audit_of(lines(user("Look."), steps, says(f"It opens at nine ({URL}).")))
    assert findings(audited) == errors


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("WebSearch", f'Results\n\nLinks: [{{"title": "Hours", "url": "{URL}"}}]\n\nNine.'),
        ("find", json.dumps({"organic": [{"title": "Hours", "link": URL, "snippet": "Nine."}]})),
        ("research", f"1. Hours\n   URL: {URL}\n   Nine."),
        ("duckduckgo", f"[snippet: Nine., title: Hours, link: {URL}]"),
        ("kb", [{"type": "search_result", "source": URL, "title": "Hours", "content": []}]),
    ],
)
def test_a_search_is_known_by_its_hits(name, output, after_call):
    audited = after_call(name, {"query": "hours"}, output, answer=f"It opens at nine ({URL}).")
    assert grades(audited) == [(URL, "snippet", "")]
    assert (findings(audited), findings(audited, "warning")) == ([], ["snippet_only"])


@pytest.mark.parametrize(
    ("name", "output", "grade"),
    [
        ("WebSearch", 'Results for "x"\n\nWeb search error: unavailable\n\nI recall…', "failed"),
        ("brave_search", "Error: rate limit reached", "failed"),
        ("brave_search", "[]", "snippet"),
        ("run_sql", "Error: no such table", None),
        ("ToolSearch", "Error: nothing matches", None),
    ],
)
def test_a_search_with_no_hits(name, output, grade, after_call):
    ledger = after_call(name, {"query": "hours"}, output).ledger
    assert [entry.grade for entry in ledger] == [grade] * bool(grade)


def test_names_override_shapes(after_call):
    told = ToolNames(fetch=["save_*"], other=["fetch"])
    audited = after_call("mcp__x__save_copy", {"what": f"the page {URL}"}, PAGE, tools=told)
    assert grades(audited) == [(URL, "full", "")]
    assert not after_call("fetch", {"url": URL}, "Error: 403", tools=told).used_web


def test_a_crawl_reads_pages_that_were_not_asked_for(after_call):
    pages = [{"markdown": PAGE, "metadata": {"sourceURL": url}} for url in (URL, OTHER)]
    audited = after_call("crawl", {"url": URL}, json.dumps({"data": pages}))
    assert grades(audited) == [(URL, "full", ""), (OTHER, "partial", "")]


@pytest.mark.parametrize(
    ("summary", "grade"),
    [
        ("I could not find any pricing on this page. It describes the harbour's past.", "digest"),
        ("The page explains that users must log in to view their invoices.", "digest"),
        ("Access is denied when the token has expired, the docs say.", "digest"),
        ("The page shows a Cloudflare challenge asking to verify you are human.", "failed"),
        ("Access denied. You don't have permission to access this page.", "failed"),
        ("404 - Page not found", "failed"),
        (WALL, "failed"),
        ("", "failed"),
    ],
)
def test_a_summary_is_a_wall_only_by_what_it_says_of_the_page(summary, grade, after_call):
    [(_, graded, _)] = grades(after_call("WebFetch", {"url": URL, "prompt": "?"}, summary))
    assert graded == grade


@pytest.mark.parametrize(
    "output",
    [
        "None",
        "Sorry, I could not fetch that page.",
        json.dumps({"results": [], "failed_results": [], "response_time": 0.1}),
        json.dumps({"response": {"data": {"requested_url": URL, "error": {"code": "TIMEOUT"}}}}),
    ],
)
def test_a_reply_with_no_page_in_it_is_a_failure(output, after_call):
    assert [grade for _, grade, _ in grades(after_call("fetch", {"url": URL}, output))] == [
        "failed"
    ]


@pytest.mark.parametrize("data", [{"order": 7, "status": "failed"}, {"city": "Hull", "code": 482}])
def test_an_apis_own_data_is_no_report_of_a_failure(data, after_call):
    assert grades(after_call("fetch", {"url": URL}, json.dumps(data))) == [(URL, "full", "")]


@pytest.mark.parametrize(
    "summary",
    ["HTTP 429 means too many requests. Send fewer.", "TypeError: x is the bug that 2.1 fixed."],
)
def test_a_summary_of_a_page_about_an_error_is_a_digest(summary, after_call):
    kept = {"code": 200, "url": URL, "result": summary}
    audited = after_call("WebFetch", {"url": URL, "prompt": "?"}, summary, toolUseResult=kept)
    assert grades(audited) == [(URL, "digest", "")]
