import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from didread import Hit, tools
from didread.testing import fixed
from didread.testing.pages import ARTICLE, FACT, LONG, SHORT
from didread.testing.search import SearchStandIn


@pytest.fixture
async def site(serve):
    return await serve(
        {
            "/short": fixed(SHORT),
            "/article": fixed(ARTICLE),
            "*": fixed(LONG),
            "/gone": fixed(b"", 404),
        }
    )


async def read(task, arguments, max_chars=3000):
    return await tools.call(task, "web_read", arguments, max_chars=max_chars)


async def test_several_urls_share_one_cap_and_each_get_their_own_result(web, site):
    task = web.task()
    urls = [f"{site.origin}/{path}" for path in ("one", "gone", "two")]
    reply = await read(task, {"url": [*urls, urls[0]]})
    assert [result.requested_url for result in reply.results] == urls
    assert [result.code for result in reply.results] == ["TRUNCATED", "HTTP_404", "TRUNCATED"]
    assert reply.text == "\n\n".join(result.for_model() for result in reply.results)
    assert not reply.is_error
    assert 0 < sum(len(result.text) for result in reply.results) <= 3000
    assert {e.url: e.text for e in task.ledger} == {r.url: r.text for r in reply.results}


async def test_a_short_page_leaves_its_share_to_a_long_one(web, site):
    reply = await read(web.task(), {"url": [f"{site.origin}/long", f"{site.origin}/short"]})
    long, short = reply.results
    assert short.status == "ok"
    assert 1500 < len(long.text) <= 3000 - len(short.text)


async def test_a_search_shows_a_bounded_number_of_snippets_or_says_that_it_failed(open_web):
    hits = [Hit(url=f"http://127.0.0.1/{n}", snippet="Light. " * 500) for n in range(30)]
    async with SearchStandIn(hits) as search:
        task = open_web(**search.settings).task()
        found = await tools.call(
            task, "web_search", {"q": "light", "max_results": "99"}, max_chars=8000
        )
        search.status = 400
        failed = await tools.call(task, "web_search", {"query": "dark"}, max_chars=8000)
    assert len(found.results[0].hits) == tools.MOST_HITS
    assert len(found.text) < 8000
    assert (found.is_error, failed.is_error) == (False, True)
    assert [entry.grade for entry in task.ledger] == ["snippet"] * tools.MOST_HITS + ["failed"]


async def test_a_reply_is_an_error_when_no_page_was_read(web, site):
    reply = await read(web.task(), {"url": [f"{site.origin}/gone", "ftp://127.0.0.1/x"]})
    assert reply.is_error
    assert reply.text.startswith("HTTP_404")


@pytest.mark.parametrize(
    "sent",
    [
        {"offset": "500"},
        {"offset": 500.0},
        {"offset": " 500 ", "find": None, "query": None, "outline": None, "render": None},
        {"offset": 500, "find": "", "query": " ", "outline": "False", "max_chars": 0},
        {"offset": 500, "whole": "null", "refresh": 0, "render": False},
        {"offset": 500, "prompt": "Summarise it", "task": "new"},
        {"start_index": 500, "max_length": "99999"},
    ],
)
async def test_arguments_as_models_send_them_mean_the_same(web, site, sent):
    plain = await read(web.task(), {"url": f"{site.origin}/long", "offset": 500})
    for arguments in (sent := {"url": f"{site.origin}/long", **sent}, json.dumps(sent)):
        (page,) = (await read(web.task(), arguments)).results
        assert (page.span[0], page.text) == (500, plain.results[0].text)


@pytest.mark.parametrize("spelling", ['["{}", "{}"]', "['{}', '{}']", "{}, {}", "{}\n{}"])
async def test_a_list_inside_a_string_is_a_list(web, site, spelling):
    urls = [f"{site.origin}/short", f"{site.origin}/article"]
    reply = await read(web.task(), {"urls": spelling.format(*urls)})
    assert [result.url for result in reply.results] == urls


async def test_each_view_is_offered(web, site):
    task, url = web.task(), f"{site.origin}/article"
    for view in ({"find": 1874}, {"query": "harbour light first lit"}):
        (page,) = (await read(task, {"url": url, **view})).results
        assert page.code == "EXCERPT"
        assert FACT in page.text
    assert (await read(task, {"url": url, "outline": "true"})).results[0].code == "EXCERPT"
    assert len((await read(task, {"url": url, "max_chars": "300"})).results[0].text) <= 300
    assert len(site.page_requests) == 1
    await read(task, {"url": url, "refresh": True})
    assert len(site.page_requests) == 2


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("web_read", None, "needs the argument url"),
        ("web_read", {"url": None}, "needs the argument url"),
        ("web_read", '{"url": "http://127.0', "one JSON object"),
        ("web_read", {"url": ["", " ", None]}, "at least 1"),
        ("web_read", {"url": [1]}, "list of URLs"),
        ("web_read", {"url": [f"http://127.0.0.1/{n}" for n in range(6)]}, "at most 5"),
        ("web_read", {"url": "http://127.0.0.1/", "offset": "next"}, "whole number"),
        ("web_read", {"url": "http://127.0.0.1/", "offset": -1}, "whole number"),
        ("web_read", {"url": "http://127.0.0.1/", "whole": "maybe"}, "true or false"),
        ("web_read", {"url": "http://127.0.0.1/", "find": "a", "query": "b"}, "only one of"),
        ("web_search", {"query": ["a", "b"]}, "must be text"),
        ("check_answer", {}, "needs the argument answer"),
        ("web_fetch", {}, "no tool named"),
    ],
)
async def test_a_call_that_cannot_be_understood_names_the_cause(web, name, arguments, cause):
    task = web.task()
    reply = await tools.call(task, name, arguments, max_chars=1000)
    assert reply.is_error
    assert reply.text.startswith("BAD_REQUEST: ")
    assert cause in reply.text
    assert (task.spent.calls, len(task.ledger)) == (0, 0)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(options=st.dictionaries(st.sampled_from(list(tools.READ.parameters)[1:]), JSON, max_size=2))
async def test_no_option_raises_or_passes_the_cap(web, site, options):
    reply = await read(web.task(), {"url": f"{site.origin}/article", **options}, max_chars=500)
    assert reply.text.startswith(("PAGE", "BAD_REQUEST", "NEEDS_JS"))
    assert len(reply.results[0].text) <= 500


@pytest.mark.parametrize(
    "arguments",
    [
        {"url": "A,B"},
        {"url": "[A, B]"},
        {"url": "<A> <B>"},
        {"url": "A", "urls": ["B"]},
        {"url": ['[One](A "Its title")', "**B**"]},
    ],
)
async def test_two_urls_are_understood_however_they_are_listed(web, site, arguments):
    a, b = f"{site.origin}/short", f"{site.origin}/article"
    reply = await read(web.task(), json.dumps(arguments).replace("A", a).replace("B", b))
    assert {result.url for result in reply.results if not result.is_error} == {a, b}


@pytest.mark.parametrize("blank", [[""], [None], "[]", "null", "None", None])
@pytest.mark.parametrize(("used", "unused"), [("url", "urls"), ("urls", "url")])
async def test_a_blank_beside_a_url_counts_as_absent(web, site, blank, used, unused):
    url = f"{site.origin}/short"
    for arguments in ({used: url, unused: blank}, {unused: blank, used: url}):
        assert [page.url for page in (await read(web.task(), arguments)).results] == [url]
