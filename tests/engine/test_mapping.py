import asyncio
import json

from didread import Budget, SiteMap
from didread.testing import fixed
from tests.providers.test_sites import LOGS, MANUAL, page, sitemap, text


async def test_a_map_joins_links_and_listings(web, serve):
    links = [("a.html", "The lamp"), ("a.html#oil", "Oil"), ("gone", "Gone"), ("closed/x", "X")]
    links += [("/shop", "Shop"), ("plan.png", "Plan"), ("rules.pdf", "Rules")]
    site = await serve(
        {
            "/docs/": page("Manual", links=links),
            "/docs/a.html": page("Lamp", links=[("index.html", "Home")]),
            "/docs/b": page("Bell"),
            "/robots.txt": text("User-agent: *\nDisallow: /docs/closed"),
        }
    )
    site.routes["/sitemap.xml"] = fixed(sitemap(f"{site.origin}/docs/b"), kind="text/xml")
    task = web.task()
    found = await task.map(f"{site.origin}/docs/")
    assert isinstance(found, SiteMap)
    listed = {hit.url.removeprefix(f"{site.origin}/docs/"): hit.title for hit in found.hits}
    assert listed == {"": "Manual", "a.html": "Lamp", "rules.pdf": "Rules", "b": "Bell"}
    assert "Looked at 3 pages of the 4" in found.for_model()
    assert all(e.grade == "snippet" and e.text in found.for_model() for e in task.ledger)
    assert not (await task.check(f"The rules ban dogs ({site.origin}/docs/rules.pdf).")).ok


async def test_a_map_says_what_did_not_fit(web, serve):
    site = await serve(MANUAL)
    few = await web.task().map(f"{site.origin}/docs/", max_results=10)
    assert len(few.hits) == 10 and f"{len(LOGS) + 3 - 10} are not listed" in few.note
    task = web.task(budget=Budget(chars=500))
    short = await task.map(f"{site.origin}/docs/")
    assert short.hits and "not listed" in short.note and task.spent.chars <= 500


async def test_a_map_that_cannot_be_made_is_a_failure(web, serve):
    site, task = await serve({}), web.task()
    codes = [(await task.map(url)).code for url in (site.origin, "not a URL", "", None)]
    assert codes == ["HTTP_404", *["BAD_REQUEST"] * 3]
    assert (await task.map(site.origin, max_results=0)).code == "BAD_REQUEST"


async def test_the_command_lists_a_site(serve, cli):
    site = await serve(MANUAL)
    url = f"{site.origin}/docs/"
    done = await asyncio.to_thread(cli, "map", url, "--allow-host", "127.0.0.1", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["hits"])) == (0, len(LOGS) + 3)
    refused = await asyncio.to_thread(cli, "map", url)
    assert refused.returncode == 1 and refused.stdout.startswith("PRIVATE_ADDRESS")
