"""A doubted page is compared with what its site says at an address that cannot exist."""

import asyncio
import time

import pytest

from didread.testing.pages import page, prose
from didread.testing.server import fixed, redirect

GREETING = b"<title>Harbour</title><p>Fresh fish and good company on the north quay since 1921.</p>"
OTHER = b"<title>Harbour</title><p>The smokehouse opens at six and sells kippers by the pair.</p>"
ARTICLE = page("The keeper's log", prose(20))


def paths(site):
    return [request.path for request in site.page_requests]


async def test_the_same_text_at_a_sibling_that_cannot_exist_is_no_page(web, serve):
    site = await serve({"*": fixed(GREETING)})
    result = await web.task().read(f"{site.origin}/menus/lunch.html")
    assert (result.code, result.url) == ("SOFT_404", f"{site.origin}/menus/lunch.html")
    _, sibling = paths(site)
    assert sibling.startswith("/menus/")
    assert sibling.endswith(".html")


async def test_a_long_stand_in_is_caught_through_its_url(web, serve):
    site = await serve({"*": fixed(ARTICLE)})
    result = await web.task().read(f"{site.origin}/blog/sourdough-starter-recipe")
    assert result.code == "SOFT_404"


async def test_an_echo_of_the_path_or_a_time_is_no_difference(web, serve):
    async def echo(x):
        name = x.path.rpartition("/")[2]
        await x.send(GREETING + f"<p>{x.path} “{name}” {time.time_ns()}</p>".encode())

    site = await serve({"*": echo})
    assert (await web.task().read(f"{site.origin}/menus/lunch")).code == "SOFT_404"


@pytest.mark.parametrize(
    "elsewhere", [fixed(b"", 404), fixed(b"", 500), fixed(OTHER), redirect("/menus/lunch")]
)
async def test_any_other_answer_leaves_the_doubt(web, serve, elsewhere):
    site = await serve({"/menus/lunch": fixed(GREETING), "*": elsewhere})
    result = await web.task().read(f"{site.origin}/menus/lunch")
    assert (result.status, bool(result.doubt)) == ("ok", True)


async def test_a_redirect_to_where_every_address_leads_is_no_page(web, serve):
    site = await serve({"/hello": fixed(GREETING), "*": redirect("/hello")})
    assert (await web.task().read(f"{site.origin}/lunch")).code == "SOFT_404"
    assert (await web.task().read(f"{site.origin}/hello")).status == "ok"


async def test_each_folder_is_asked_once(web, serve):
    site = await serve({"*": fixed(GREETING)})
    wanted = ["/a/one", "/a/two", "/a/three", "/b/one"]
    results = await asyncio.gather(*(web.task().read(site.origin + path) for path in wanted))
    assert [result.code for result in results] == ["SOFT_404"] * 4
    assert sorted(path[:3] for path in paths(site) if path not in wanted) == ["/a/", "/b/"]


@pytest.mark.parametrize(
    ("path", "body"), [("/log", ARTICLE), ("/", GREETING), ("/docs/index.html", GREETING)]
)
async def test_nothing_is_asked_about_a_sound_page_or_an_index(web, serve, path, body):
    site = await serve({"*": fixed(body)})
    assert (await web.task().read(site.origin + path)).status == "ok"
    assert paths(site) == [path]


async def test_robots_txt_is_obeyed(open_web, serve):
    rules = fixed(b"User-agent: *\nAllow: /lunch\nDisallow: /\n", kind="text/plain")
    site = await serve({"/robots.txt": rules, "*": fixed(GREETING)})
    assert (await open_web(robots=True).task().read(f"{site.origin}/lunch")).doubt
    assert paths(site) == ["/lunch"]


async def test_a_sibling_that_never_answers_does_not_cost_the_page(open_web, serve):
    site = await serve({"/lunch": fixed(GREETING), "*": lambda _: asyncio.Event().wait()})
    result = await open_web(timeout=3).task().read(f"{site.origin}/lunch")
    assert (result.status, bool(result.doubt), len(paths(site))) == ("ok", True, 2)


async def test_one_shell_for_every_address_needs_a_browser(web, serve):
    site = await serve({"*": fixed(GREETING + b'<script src="/app.js"></script>')})
    assert (await web.task().read(f"{site.origin}/menus/lunch")).code == "NEEDS_JS"


@pytest.mark.parametrize(
    ("second", "is_doubted"),
    [
        ("/prices", True),
        ("/tides?print=1", False),
        ("/amp/tides.html", False),
        ("/", False),
        ("/the-keeper-log-book", False),
    ],
)
async def test_the_same_text_at_an_unrelated_url_is_a_doubt(web, serve, second, is_doubted):
    site = await serve({"*": fixed(ARTICLE)})
    assert (await web.task().read(f"{site.origin}/tides")).doubt is None
    result = await web.task().read(site.origin + second)
    assert (result.status, bool(result.doubt), len(paths(site))) == ("ok", is_doubted, 2)


@pytest.mark.parametrize("key", ["8123", "B07XJ8C8F5"])
async def test_a_page_picked_by_its_id_is_not_compared_with_itself(web, serve, key):
    async def by_id(x):
        await (fixed(ARTICLE) if x.path.startswith(f"/news/{key}/") else fixed(b"", 404))(x)

    site = await serve({"*": by_id})
    result = await web.task().read(f"{site.origin}/news/{key}/headline-since-rewritten")
    assert (result.status, bool(result.doubt)) == ("ok", True)


async def test_the_one_page_of_a_site_is_a_page_at_its_own_address(web, serve):
    site = await serve({"*": fixed(GREETING.replace(b"Harbour", b"Lunch menu"))})
    assert (await web.task().read(f"{site.origin}/lunch-menu")).status == "ok"
    assert (await web.task().read(f"{site.origin}/vacancies")).code == "SOFT_404"


async def test_a_sibling_on_another_origin_gets_no_password(web, serve):
    other = await serve({"*": fixed(GREETING)})
    site = await serve({"*": redirect(f"{other.origin}/menus/lunch")})
    await web.task().read(site.origin.replace("//", "//cook:kipper@") + "/lunch")
    assert ["authorization" in each.headers for each in other.page_requests] == [False, False]
