import json
from urllib.parse import parse_qs

import pytest

from didread.net.transport import system_dialer
from didread.testing import Server, fixed
from didread.testing.search import json_reply
from didread.testing.server import redirect
from tests.providers.texts import ARTICLE, scraped

PAGE = f"<title>The light</title><main><p>{ARTICLE}</p></main>".encode()
CHALLENGE = b"<title>Just a moment...</title><p>Verifying you are human. This may take a while.</p>"
OLD, NEW = "20190304101500", "20240506070809"
DATES = {OLD: "Mon, 04 Mar 2019 10:15:00 GMT", NEW: "Mon, 06 May 2024 07:08:09 GMT"}


class Archive(Server):
    """Its index and its replay. `captures` holds a body, or a handler, for each time."""

    def __init__(self):
        super().__init__(self._replay)
        self.captures, self.index = {OLD: PAGE}, None

    async def _replay(self, x):
        if x.path == "/cdx/search/cdx":
            [url] = parse_qs(x.target.partition("?")[2])["url"]
            rows = [[moment, url] for moment in sorted(self.captures)]
            listed = json_reply([["timestamp", "original"], *rows] if rows else [])
            return await (self.index or listed)(x)
        moment, _, url = x.target.removeprefix("/web/").partition("id_/")
        if not (capture := self.captures.get(moment)):
            return await redirect(f"/web/{max(self.captures)}id_/{url}")(x)
        dated = capture if callable(capture) else fixed(capture, memento_datetime=DATES[moment])
        return await dated(x)


@pytest.fixture
async def archive(start):
    return await start(Archive())


@pytest.fixture
def read(open_web, serve, archive):
    async def resolve(host):
        return ["93.184.215.14"]

    async def read_(routes, *, host="harbour.test", path="/light", providers=None, **settings):
        site = await serve(routes)
        web = open_web(
            **{"readers": ["http", "wayback"]} | settings,
            providers={"wayback": {"url": archive.origin}} | (providers or {}),
            resolver=resolve,
            dialer=lambda host, port: system_dialer("127.0.0.1", port),
        )
        read_.task = web.task()
        return await read_.task.read(f"http://{host}:{site.port}{path}")

    return read_


@pytest.mark.parametrize(
    "answer", [fixed(b"", 404), fixed(b"", 410), fixed(b"", 503, retry_after=900)]
)
async def test_a_dead_page_is_read_from_its_dated_copy(read, archive, answer):
    page = await read({"/light": answer})
    assert (page.archived, page.url[-6:]) == ("2019-03-04", "/light") and "1874" in page.text
    [entry] = read.task.ledger
    assert entry.archived == "2019-03-04"
    assert f"{archive.origin}/web/{OLD}/{page.url}" in entry.aliases


@pytest.mark.parametrize(
    "routes",
    [
        {"/light": fixed(PAGE)},
        *({"/light": fixed(b"", status)} for status in (401, 402, 403, 451)),
        {"/light": fixed(b"", 429, retry_after=900)},
        {"/light": fixed(CHALLENGE, 503)},
        {"/light": redirect("/login?next=/light"), "/login": fixed(b"", 401)},
        {"/robots.txt": fixed(b"User-agent: *\nDisallow: /", kind="text/plain")},
    ],
)
async def test_it_is_no_way_around_a_refusal(read, archive, routes):
    await read(routes, readers=["wayback", "http"])
    assert not archive.requests


async def test_nor_when_a_later_reader_timed_out(read, archive, service):
    remote = await service(json_reply({"success": False, "code": "SCRAPE_TIMEOUT"}, 408))
    chain = {"readers": ["http", "firecrawl", "wayback"]}
    await read(
        {"/light": fixed(b"", 403)}, providers={"firecrawl": {"url": remote.origin}}, **chain
    )
    assert remote.requests and not archive.requests


async def test_it_follows_a_remote_reader_too(read, service):
    remote = await service(scraped(statusCode=404))
    options = {"firecrawl": {"url": remote.origin}}
    assert (await read({}, providers=options, readers=["firecrawl", "wayback"])).archived


@pytest.mark.parametrize(
    "asked", [{"readers": ["http"]}, {"host": "127.0.0.1"}, {"path": "/light?access_token=abc"}]
)
async def test_it_is_told_nothing_private_and_nothing_unless_named(read, archive, asked):
    assert ((await read({}, **asked)).code, archive.requests) == ("HTTP_404", [])


async def test_a_copy_of_a_wall_gives_way_to_an_older_one(read, archive):
    archive.captures[NEW] = CHALLENGE
    assert (await read({})).archived == "2019-03-04"


@pytest.mark.parametrize(
    "captures",
    [
        {},
        {OLD: CHALLENGE},
        {OLD: fixed(PAGE)},  # with no date, it is the archive's own page
        {OLD: fixed(PAGE, 404, memento_datetime=DATES[OLD])},
        {OLD: redirect("http://127.0.0.1:9/elsewhere")},
        {OLD: redirect(f"/web/{NEW}id_/https://blocked.test/light")},
        {OLD: fixed(b"", 503)},
    ],
)
async def test_with_no_usable_copy_the_result_is_what_the_site_did(read, archive, captures):
    archive.captures = captures
    result = await read({}, blocked_domains=["blocked.test"])
    assert result.code == "HTTP_404" and "copy" in result.note
    assert "blocked.test" not in json.dumps([x.target for x in archive.requests])


async def test_replay_finds_the_nearest_copy_when_the_index_is_down(read, archive):
    archive.index = fixed(b"", 503)
    assert (await read({})).archived == "2019-03-04"


async def test_it_rests_after_a_rate_limit(read, archive):
    archive.index = fixed(b"", 429)
    url = (await read({})).url
    assert (await read.task.read(f"{url}-house")).code == "HTTP_404"
    assert len(archive.requests) == 1
