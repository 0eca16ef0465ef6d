"""Replies that are not the page: a service's limits, a summary of nothing, a copy put elsewhere."""

import json
import time

import pytest

from didread.hosts import keeping
from didread.transcripts.formats import tagged
from didread.transcripts.steps import Prompt, words
from tests.transcripts.runs import (
    OTHER,
    PAGE,
    SENTENCE,
    URL,
    calls,
    fetches,
    findings,
    grades,
    lines,
    says,
    user,
)


@pytest.mark.parametrize(
    "notice",
    [
        "You have exceeded your monthly quota. Upgrade at https://reader.test/plans.",
        "This request exceeds your plan's set usage limit.",
        "Insufficient credits to perform this request.",
        "Daily search limit reached (100/100). It resets at midnight.",
        "Rate limited. Wait 30 seconds.",
        "Web search was not performed: this session has used its budget.",
        "Invalid API key.",
        "That site turned us away (CRAWL_DENIED).",
    ],
)
@pytest.mark.parametrize(
    ("tool", "given"), [("fetch", {"url": URL}), ("web_search", {"q": "fares"})]
)
def test_a_services_refusal_is_a_failure(notice, tool, given, after_call):
    assert [entry.grade for entry in after_call(tool, given, notice).ledger] == ["failed"]


@pytest.mark.parametrize(
    "page",
    [
        "If you exceed the rate limit, the API returns 429. Each key gets 100 requests a minute.",
        "The council exceeded its budget in 2031, mostly on dredging the eastern channel.",
        "Your data is stored in the EU. We keep it for thirty days, and then delete it all.",
    ],
)
def test_a_short_page_on_such_things_is_a_page(page, after_call):
    assert grades(after_call("fetch", {"url": URL}, page)) == [(URL, "full", "")]


@pytest.mark.parametrize(
    ("summary", "code"),
    [
        ("The content you've provided is a **404 error page**, with no article.", "SOFT_404"),
        ('This appears to be a "Page Not Found" message from the site.', "SOFT_404"),
        ("I can't answer. The URL returned a 404 (Not Found) error.", "SOFT_404"),
        (
            "I cannot find it. The text appears to be a large CSS stylesheet with rules.",
            "EMPTY_PAGE",
        ),
        ("The page contains only CSS and JavaScript, not the actual article.", "EMPTY_PAGE"),
        ("I'm unable to say. What you shared is mostly styling information.", "EMPTY_PAGE"),
        ("I'm sorry, but I was not able to access the website.", "PROVIDER_ERROR"),
        ("The page is a guide to the 404 error page, and how to design one.", ""),
        ("The page shows a 404 handler for Express. It returns a 404, with a message.", ""),
        ("If the id is unknown, the page returns a 404. Otherwise it lists the boats.", ""),
        ("I cannot find prices. The page is a CSS tutorial that covers grids.", ""),
    ],
)
def test_a_summary_that_had_no_page_is_a_failure(summary, code, after_call):
    audited = after_call("WebFetch", {"url": URL, "prompt": "?"}, summary)
    assert grades(audited) == [(URL, "failed" if code else "digest", code)]


def test_pages_that_gemini_cli_skipped_were_not_read(after_call):
    reply = f"[Warning] The following URLs were skipped:\n[Rate limit exceeded] {OTHER}\n\n{PAGE}"
    audited = after_call("web_fetch", {"prompt": f"Compare {URL} and {OTHER}"}, reply)
    assert [grade for _, grade, _ in grades(audited)] == ["opaque", "failed"]


@pytest.mark.parametrize(
    ("notice", "then"),
    [
        ("Saved 48 kB to /tmp/pages/hours.md", ("Read", {"file_path": "/tmp/pages/hours.md"})),
        ("The page was stored under the key hours.", ("ask", {"question": "Quote {{hours}}"})),
        (json.dumps({"url": URL, "saved_to": "a/hours.pdf"}), ("Bash", {"command": "cat a/*"})),
    ],
)
def test_a_saved_page_is_read_only_when_another_tool_opens_it(notice, then, audit_of):
    saved, quoting = user("Go.") + fetches(URL, notice), says(f'It says "{SENTENCE}" ({URL}).')
    [audited] = audit_of(lines(saved, calls(*then, PAGE), quoting))
    assert (grades(audited), findings(audited)) == ([(URL, "opaque", "")], [])
    assert "never_read" in findings(audit_of(lines(saved, quoting))[0])


def test_a_pdf_that_the_summary_could_not_read_is_read_from_its_copy(audit_of):
    summary = "The content provided appears to be a PDF in binary format rather than readable text."
    summary += "\n\n[Binary content (application/pdf, 45KB) also saved to /tmp/webfetch-1.pdf]"
    fetched, citing = user("Go.") + calls("WebFetch", {"url": URL}, summary), says(f"At 9 ({URL}).")
    assert "failed" in findings(audit_of(lines(fetched, citing))[0])
    opened = calls("Read", {"file_path": "/tmp/webfetch-1.pdf"}, PAGE)
    assert audit_of(lines(fetched, opened, citing))[0].verdict.ok


DATA = "https://data.tide.test/floods/2030.json"
DOWNLOADS = [
    'for y in years:\n  requests.get(f"https://data.tide.test/floods/{y}.json")',
    'BASE = "https://data.tide.test"\nurllib.request.urlopen(f"{BASE}/floods/{y}.json")',
    'base = "https://data.tide.test/floods/"\npd.read_json(base + name)',
    'httpx.get("https://data.tide.test/floods/" + str(y) + ".json")',
    'requests.get("https://data.tide.test/floods/%d.json" % y)',
    "await fetch(`https://data.tide.test/floods/${y}.json`)",
    'for y in 2029 2030; do curl -s "https://data.tide.test/floods/$y.json"; done',
    "curl -O https://data.tide.test/floods/[2020-2030].json",
]


@pytest.mark.parametrize("code", DOWNLOADS)
def test_a_template_covers_the_addresses_that_fit_it_and_no_others(code, audit_of):
    ran = user("Go.") + fetches() + calls("run", {"code": code}, "57")
    for cited, errors in ((DATA, []), ("https://data.tide.test/storms/2030.json", ["never_read"])):
        assert findings(audit_of(lines(ran, says(f"Floods rose. Source: {cited}")))[0]) == errors


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ('print(f"https://data.tide.test/floods/{y}.json")', "57"),
        ('requests.get(f"https://{site}/{path}")', "57"),
        (DOWNLOADS[0], "Traceback (most recent call last):\nHTTPError"),
    ],
)
def test_a_template_that_downloaded_nothing_in_particular_covers_nothing(code, printed, audit_of):
    ran = user("Go.") + fetches() + calls("run", {"code": code}, printed)
    assert findings(audit_of(lines(ran, says(f"Floods rose. Source: {DATA}")))[0]) == ["never_read"]


RUNS = [
    *(
        "a",
        " ",
        "a.",
        "a_",
        "\n",
        "(",
        "{",
        "`",
        '"',
        "\\",
        "<tool_call>",
        "<think>",
        "```",
        "curl ",
    ),
    *("https://a/", "https://a/(", "x = 'https://a/' ", "'+a", "L1: ", "【1†", "password ", "gh "),
    *("<untrusted-web-text-0123456789abcdef>\n", "tools.a(", 'a: "', "Wall time: 1\n", "<a"),
    "\n\ue200cite\ue202turn0view0\ue201 [wordlim",
]


@pytest.mark.parametrize("run", RUNS, ids=range(len(RUNS)))
def test_long_runs_and_near_misses_take_linear_time(run, audit_of):
    """Work that is quadratic in 60,000 characters takes many times longer than this allows."""
    text = "fetch( https://a.test/?key=1 " + run * (60_000 // len(run))
    started = time.process_time()
    for name, given in (("webrun", {}), ("bash", {"command": text}), ("web_search", {"q": "x"})):
        audit_of(lines(user("Go."), calls(name, given, text)))
        use = {"tool_name": name, "tool_input": given, "tool_response": text}
        keeping.may_use_the_web(use), keeping.whole(use), keeping.links_only(use)
    script = {
        "type": "custom_tool_call",
        "call_id": "c",
        "name": "exec",
        "input": f"tools.a({text}",
    }
    items = ({"role": "user", "content": text}, script, {"call_id": "c", "output": text})
    audit_of(lines({"type": "response_item", "payload": item} for item in items))
    list(tagged.read([words(text), Prompt(text)]))
    assert time.process_time() - started < 3
