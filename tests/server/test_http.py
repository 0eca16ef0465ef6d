import asyncio
import contextlib
import os
import signal
from decimal import Decimal

import httpx2
import pytest
import uvicorn
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from didread import Budget
from didread.server import gate
from didread.server.app import build_app, listen
from didread.server.options import ServerOptions
from didread.server.tenants import Tenant, Tenants
from didread.testing import fixed
from didread.testing.pages import SHORT
from tests.replicas import replica, tool_call

A, B = "token-of-a-0123456789", "token-of-b-0123456789"


def two_tenants(**limits_of_a):
    return Tenants({Tenant("a", **limits_of_a): [A], Tenant("b"): [B]})


def code_of(response):
    return response.json()["result"]["_meta"]["didread/results"][0]["code"]


@pytest.fixture
async def site(serve):
    arrived, release = asyncio.Semaphore(0), asyncio.Event()

    async def held(x):
        arrived.release()
        await release.wait()
        await x.send(SHORT)

    site = await serve({"/held": held, "*": fixed(SHORT)})
    site.arrived, site.release = arrived.acquire, release.set
    return site


@pytest.fixture
async def http():
    async with httpx2.AsyncClient(timeout=60) as client:
        yield client


@pytest.fixture
def read(http, site):
    return lambda server, path="/a", **caller: http.post(
        server, **tool_call("web_read", {"url": site.origin + path}, **caller)
    )


@pytest.fixture
def vouches(http, site):
    async def check(server, path="/a", **caller):
        answer = f"The light was lit in 1874 ([source]({site.origin}{path}))."
        response = await http.post(
            server, **tool_call("check_answer", {"answer": answer}, **caller)
        )
        verdict = response.json()["result"]["_meta"]["didread/verdict"]
        # To a task that has never read from loopback, such a URL is no citation at all.
        return verdict["ok"] and [cited["grade"] for cited in verdict["citations"]] == ["full"]

    return check


@pytest.fixture
async def start(open_web):
    """Starts a replica in this process, and gives its URL."""
    async with contextlib.AsyncExitStack() as stack:

        async def start_(**chosen):
            options = ServerOptions(port=0, **chosen)
            listener = stack.enter_context(listen(options))
            app = build_app(open_web(timeout=30), options)
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
            server.capture_signals = contextlib.nullcontext
            running = asyncio.create_task(server.serve([listener]))
            stack.push_async_callback(asyncio.wait_for, running, 30)
            stack.callback(setattr, server, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"

        yield start_


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_official_client_reads_and_checks(mode, start, site):
    server = await start(tenants=two_tenants())
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {A}"}) as http,
        Client(streamable_http_client(server, http_client=http), mode=mode) as client,
    ):
        assert len((await client.list_tools()).tools) == 3
        page = await client.call_tool("web_read", {"url": f"{site.origin}/a"})
        assert "1874" in page.content[0].text
        for path, is_error in (("/a", False), ("/unread", True)):
            answer = {"answer": f"It was lit in 1874 ([source]({site.origin}{path}))."}
            assert (await client.call_tool("check_answer", answer)).is_error is is_error


@pytest.mark.parametrize("task", [None, "same-name"])
async def test_a_task_spans_replicas_but_never_tenants(
    either_store, task, start, read, vouches, site
):
    one, other = [await start(tenants=two_tenants()) for _ in range(2)]
    await read(one, token=A, task=task)
    assert await vouches(other, token=A, task=task)
    assert not await vouches(one, token=A, task="another")
    assert not await vouches(one, token=B, task=task)
    await read(one, token=B, task=task)
    assert len(site.page_requests) == 2


async def test_a_header_can_name_the_task(start, http, read, vouches):
    server = await start()
    http.headers["Didread-Task"] = "mine"
    await read(server)
    del http.headers["Didread-Task"]
    assert await vouches(server, task="mine") and not await vouches(server)


async def test_an_idle_task_ends_at_the_next_read_and_not_at_a_check(
    either_store, start, read, vouches
):
    server = await start(idle=1e-6)
    await read(server)
    assert await vouches(server)
    await read(server, "/b")
    assert not await vouches(server)


async def test_a_turn_that_passed_on_one_replica_is_over_on_all(
    either_store, start, read, http, site
):
    async def hides_a_failure(server, answer):
        response = await http.post(server, **tool_call("check_answer", {"answer": answer}))
        return "hidden_failure" in response.text

    site.routes["/gone"] = fixed(b"", 404)
    one, other = [await start() for _ in range(2)]
    await read(one, "/gone")
    assert not await hides_a_failure(one, f"I could not read {site.origin}/gone.")
    assert await hides_a_failure(other, "It was lit in 1874.")
    await read(other)
    assert not await hides_a_failure(one, "It was lit in 1874.")


async def test_new_tasks_bring_a_tenant_no_fresh_budget(start, read):
    server = await start(tenants=two_tenants(daily_budget=Budget(calls=2)))
    codes = [code_of(await read(server, f"/{n}", token=A, task=f"t{n}")) for n in range(3)]
    assert codes == [None, None, "BUDGET"]
    assert code_of(await read(server, token=B)) is None


async def test_a_rate_limit_spans_replicas(either_store, start, read, site):
    servers = [await start(tenants=two_tenants(requests_per_minute=2)) for _ in range(2)]
    responses = [await read(servers[n % 2], f"/{n}", token=A) for n in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[2].headers["Retry-After"]) <= 30
    assert len(site.page_requests) == 2
    assert (await read(servers[0], token=B)).status_code == 200


async def test_only_a_known_token_host_and_origin_get_in(start, http, site):
    with_tokens = await start(tenants=two_tenants(), public_hosts=("Reader.Test",))
    without = await start()
    for server, headers, status in [
        (with_tokens, {"Authorization": ""}, 401),
        (with_tokens, {"Authorization": f"Bearer {A}x"}, 401),
        (with_tokens, {"Authorization": f"Basic {A}"}, 401),
        (with_tokens, {"Authorization": f"bearer {A}"}, 200),
        (with_tokens, {"Host": "reader.test:443", "Origin": "https://reader.test"}, 200),
        (with_tokens, {"Host": "192.0.2.7:8000"}, 200),
        (with_tokens, {"Host": "other.test"}, 421),
        (without, {"Host": "localhost:8000", "Origin": "http://[::1]:6274"}, 200),
        (without, {"Host": "127.0.0.1.other.test"}, 421),
        (without, {"Host": "192.0.2.7"}, 421),
        (without, {"Origin": "https://other.test"}, 403),
        (without, {"Origin": "null"}, 403),
    ]:
        request = tool_call("web_read", {"url": f"{site.origin}/a"}, token=A)
        request["headers"] |= headers
        assert (await http.post(server, **request)).status_code == status, headers


async def test_a_large_request_is_refused(start, http):
    request = tool_call("check_answer", {"answer": "x" * gate.LARGEST_REQUEST})
    assert (await http.post(await start(), **request)).status_code == 413


async def test_a_body_that_never_comes_gives_up_its_place(start, read, monkeypatch):
    monkeypatch.setattr(gate, "_TIME_FOR_A_BODY", 0.2)
    server = await start(max_requests=1)
    reader, writer = await asyncio.open_connection("127.0.0.1", httpx2.URL(server).port)
    with contextlib.closing(writer):
        writer.write(b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert b" 400 " in await reader.readline()
        monkeypatch.undo()
        assert (await read(server)).status_code == 200


async def test_overload_is_shed_and_one_tenant_leaves_room(start, read, site, http):
    server = await start(tenants=two_tenants(), max_requests=4)
    held = []
    for n, token in enumerate([A, A, A, B]):
        if token == B:
            assert (await read(server, token=A)).status_code == 503
        held.append(asyncio.create_task(read(server, f"/held?{n}", token=token)))
        await site.arrived()
    shed = await read(server, token=B)
    assert (shed.status_code, shed.headers["Retry-After"]) == (503, "1")
    assert (await http.get(server.replace("/mcp", "/healthz"))).status_code == 200
    site.release()
    assert [code_of(response) for response in await asyncio.gather(*held)] == [None] * 4


async def test_an_outage_is_a_result_and_shows_in_readiness(postgres, start, read, http, site):
    server = await start(tenants=two_tenants(requests_per_minute=100))

    async def probes():
        paths = ("/healthz", "/readyz")
        return [(await http.get(server.replace("/mcp", path))).status_code for path in paths]

    with postgres.down():
        for caller in ({"token": A, "task": "t"}, {"token": B}, {"token": B, "task": "t"}):
            response = await read(server, **caller)
            assert code_of(response) == "STORE_DOWN" and response.json()["result"]["isError"]
            assert response.json()["result"]["resultType"] == "complete"
        assert (await probes(), site.requests) == ([200, 503], [])
    assert await probes() == [200, 200]
    assert code_of(await read(server, token=A)) is None


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGTERM")
async def test_sigterm_finishes_the_calls_under_way(read, http, site, web, monkeypatch):
    monkeypatch.setenv("DIDREAD_TOKENS", f"a:{A}")
    async with replica("--max-usd", "0.5", "--task", "t") as server:
        held = asyncio.create_task(read(server.url, "/held", token=A))
        await site.arrived()
        server.process.send_signal(signal.SIGTERM)
        with pytest.raises(httpx2.TransportError):
            for _ in range(300):
                await http.get(server.url.replace("/mcp", "/readyz"))
                await asyncio.sleep(0.05)
        site.release()
        assert code_of(await held) is None
        assert (await server.process.wait(), await server.process.stderr.read()) == (0, b"")
    task = web.task("t", tenant="a")
    assert (len(task.ledger), task.budget.usd) == (1, Decimal("0.5"))
