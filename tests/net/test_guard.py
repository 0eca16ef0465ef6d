import asyncio
import socket

import pytest

from didread.testing import Server, fixed, redirect
from didread.testing.pages import SHORT, page

PUBLIC = "93.184.216.34"


class StubNetwork:
    """Answers names from a table, and connects every dial to one loopback server."""

    def __init__(self, server, **names):
        self.server, self.names, self.dialled = server, names, []

    async def resolve(self, host):
        if (answer := self.names.get(host.removesuffix(".test"))) is None:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return answer.split()

    async def dial(self, address, port):
        self.dialled.append(address)
        return await asyncio.open_connection("127.0.0.1", self.server.port)

    def task(self, open_web, prompt="", **settings):
        usual = {"resolver": self.resolve, "dialer": self.dial, "allow_hosts": []}
        return open_web(**usual | settings).task(prompt=prompt)


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "localhost", "app.localhost.", "2130706433", "0x7f.1", "0.0.0.0", "[::1]"),
        *("10.1.2.3", "169.254.1.1", "100.64.0.1", "224.0.0.1", "[fd00::1]", "[fe80::1]"),
        *("[::ffff:10.0.0.1]", "[64:ff9b::a00:1]", "[2002:a00:1::]", "192.0.0.100"),
        *("inner.test", "mixed.test"),
    ],
)
async def test_private_addresses_are_never_dialled(host, open_web, serve):
    site = await serve({"/hop": redirect(f"http://{host}/a"), "*": fixed(SHORT)})
    network = StubNetwork(site, inner="192.168.1.1", mixed=f"{PUBLIC} 10.0.0.1", outer=PUBLIC)
    task = network.task(open_web)
    for url in (f"http://{host}/a", "http://outer.test/hop"):
        result = await task.read(url)
        assert result.code == "PRIVATE_ADDRESS" and "allow_hosts" in result.for_model()
    assert set(network.dialled) == {PUBLIC}


async def test_a_name_that_changes_its_answer_is_vetted_at_each_dial(open_web, serve):
    async def rebind(x):
        network.names["outer"] = "127.0.0.1"
        await x.send(b"", 404)

    network = StubNetwork(await serve({"/robots.txt": rebind, "*": fixed(SHORT)}), outer=PUBLIC)
    assert (await network.task(open_web).read("http://outer.test/a")).code == "PRIVATE_ADDRESS"


async def test_exceptions_are_narrow(open_web, serve):
    network = StubNetwork(await serve({"*": fixed(SHORT)}), vpn="198.18.0.9", inner="10.0.0.1")
    strict = network.task(open_web, allow_hosts=["127.0.0.1:81"])
    assert (await strict.read("http://127.0.0.1:81/a")).status == "ok"
    assert (await strict.read("http://127.0.0.1:82/a")).code == "PRIVATE_ADDRESS"
    assert (await strict.read("http://localhost:81/a")).code == "PRIVATE_ADDRESS"
    assert "198.18.0.0/15" in (await strict.read("http://vpn.test/a")).for_model()
    ranged = network.task(open_web, allow_ranges=["198.18.0.0/15"])
    assert (await ranged.read("http://vpn.test/a")).status == "ok"
    assert (await ranged.read("http://inner.test/a")).code == "PRIVATE_ADDRESS"


async def test_an_unknown_host_is_final_and_a_stuck_lookup_times_out(open_web, serve):
    task = StubNetwork(await serve({})).task(open_web)
    assert (await task.read("http://nowhere.test/")).code == "NO_SUCH_HOST"
    assert len(task.attempts) == 1
    stuck = open_web(resolver=lambda _: asyncio.Event().wait(), timeout=0.3).task()
    assert (await stuck.read("http://stuck.test/")).code == "TIMEOUT"


async def test_domain_rules_hold_on_every_hop(open_web, serve):
    site = await serve({"/hop": redirect("http://b.test/x"), "*": fixed(SHORT)})
    network = StubNetwork(site, a=PUBLIC, b=PUBLIC, ba=PUBLIC, **{"www.a": PUBLIC})
    allowing = network.task(open_web, allowed_domains=["A.test"])
    blocking = network.task(open_web, blocked_domains=["*.b.test"])
    assert (await allowing.read("http://www.a.test/x")).status == "ok"
    assert (await allowing.read("http://ba.test/x")).code == "BLOCKED_DOMAIN"
    for task in (allowing, blocking):
        assert (await task.read("http://a.test/hop")).code == "BLOCKED_DOMAIN"


async def test_credentials_never_follow_a_redirect_to_another_host(open_web, serve):
    site = await serve({"/hop": redirect("http://b.test/x"), "*": fixed(SHORT)})
    task = StubNetwork(site, a=PUBLIC, b=PUBLIC).task(open_web, headers={"a.test": {"X-Key": "k"}})
    result = await task.read("http://me:hunter2@a.test/hop")
    first, second = (x.headers for x in site.page_requests)
    assert (first["x-key"], first["authorization"]) == ("k", "Basic bWU6aHVudGVyMg==")
    assert not {"x-key", "authorization"} & set(second)
    assert "hunter2" not in str(result.to_json())


async def test_a_redirect_to_a_file_is_refused(web, serve):
    site = await serve({"/a": redirect("file:///etc/passwd")})
    assert (await web.task().read(f"{site.origin}/a")).code == "BAD_REQUEST"


async def test_a_proxy_is_used_and_the_target_is_still_vetted(open_web, monkeypatch):
    async def as_proxy(x):
        await (x.send(b"", 404) if x.target.endswith("robots.txt") else x.send(SHORT))

    async with Server(as_proxy) as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        task = StubNetwork(proxy, outer=PUBLIC, inner="10.0.0.1").task(open_web)
        for host in ("outer.test", "only-the-proxy-knows.test"):
            assert (await task.read(f"http://{host}/a")).status == "ok"
            assert proxy.requests[-1].target == f"http://{host}/a"
        for host in ("inner.test", "intranet", "10.0.0.1"):
            assert (await task.read(f"http://{host}/a")).code == "PRIVATE_ADDRESS"
        assert len(proxy.requests) == 4


async def test_only_known_urls(open_web, serve):
    start = page("Start", '<p>The rest of the story is on <a href="/next">the next page</a>.</p>')
    network = StubNetwork(await serve({"/start": fixed(start), "*": fixed(SHORT)}), a=PUBLIC)
    task = network.task(open_web, "Read http://a.test/start.", only_known_urls=True)
    assert [(await task.read("http://a.test/next")).code for _ in "ab"] == ["UNKNOWN_URL"] * 2
    assert (await task.read("http://a.test/start")).status == "ok"
    assert (await task.read("http://a.test/next")).status == "ok"
    assert (await task.read("http://a.test/next?stolen=data")).code == "UNKNOWN_URL"
