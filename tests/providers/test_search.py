import asyncio
import json

from didread import Hit
from didread.testing.search import SearchStandIn

HIT = Hit(url="https://a.test/post", title="A post", snippet="It was lit in 1874.")


async def test_the_command_searches_with_no_key(cli, monkeypatch):
    async with SearchStandIn([HIT]) as search:
        monkeypatch.setenv("DIDREAD_TAVILY_URL", search.origin)
        done = await asyncio.to_thread(cli, "search", "harbour light", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"]) == (0, "ok")
    assert [hit["url"] for hit in result["hits"]] == [HIT.url]
    assert "snippets, not pages" in result["for_model"]
    assert search.requests[0].headers["x-tavily-access-mode"] == "keyless"
