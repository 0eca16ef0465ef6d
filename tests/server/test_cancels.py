"""An older client that gives up on a call over HTTP leaves no page on record."""

import asyncio

import pytest

from tests.server.test_http import http, site, start  # noqa: F401

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "old", "version": "1"},
}


@pytest.fixture
def client_of(http, site):  # noqa: F811
    async def connect(server, task):
        headers = {"Accept": "application/json, text/event-stream", "Didread-Task": task}

        def post(method, params, to=server, **more):
            body = {"jsonrpc": "2.0", "method": method, "params": params, **more}
            return http.post(to, json=body, headers=headers)

        headers["Mcp-Session-Id"] = (await post("initialize", HELLO, id=0)).headers[
            "mcp-session-id"
        ]
        arguments = {"url": f"{site.origin}/held?{task}"}
        call = asyncio.create_task(
            post("tools/call", {"name": "web_read", "arguments": arguments}, id=1)
        )
        await site.arrived()
        return post, call

    return connect


@pytest.mark.parametrize("how", ["hang up", "cancel", "cancel at another replica"])
async def test_only_the_call_that_was_given_up_on_is_not_recorded(how, client_of, start, site, web):  # noqa: F811
    server, other = await start(), await start()
    (post, call), (_, patient) = await client_of(server, "gone"), await client_of(server, "kept")
    if how == "hang up":
        call.cancel()
        while not web.task("gone").attempts:
            await asyncio.sleep(0.02)
    else:
        await post(
            "notifications/cancelled", {"requestId": 1}, other if "another" in how else server
        )
    site.release()
    await asyncio.wait([call, patient])
    assert [len(web.task(name).ledger) for name in ("gone", "kept")] == [0, 1]
