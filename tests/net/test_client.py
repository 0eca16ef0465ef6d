import asyncio
import gc

import pytest

import didread
from didread.testing.pages import FACT, SHORT

REPLY = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b" % (
    len(SHORT),
    SHORT,
)


async def keep_alive_server(connections, tls=None):
    async def answer(reader, writer):
        connections.append(writer)
        while line := await reader.readline():
            if line == b"\r\n":
                writer.write(REPLY)
        writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls)
    return server, server.sockets[0].getsockname()[1]


async def test_a_connection_is_kept_and_replaced_once_the_server_drops_it(web):
    server, port = await keep_alive_server(connections := [])
    task = web.task()
    for number in range(3):
        await task.read(f"http://127.0.0.1:{port}/{number}")
    assert len(connections) == 1
    connections[0].close()
    await asyncio.sleep(0.05)
    assert (await task.read(f"http://127.0.0.1:{port}/later")).status == "ok"
    assert [attempt.code for attempt in task.attempts] == [""] * 4
    server.close()


async def test_tls_is_verified_by_name(open_web, certificate, tls, monkeypatch):
    server, port = await keep_alive_server([], tls)
    hosts = {"allow_hosts": ["localhost", "127.0.0.1"]}
    assert (await open_web(**hosts).task().read(f"https://localhost:{port}/a")).code == "TLS_ERROR"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    trusting = open_web(**hosts).task()
    assert FACT in (await trusting.read(f"https://localhost:{port}/a")).text
    assert (await trusting.read(f"https://127.0.0.1:{port}/a")).code == "TLS_ERROR"
    server.close()


async def test_a_github_file_url_reads_the_raw_file(open_web, certificate, tls, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    server, port = await keep_alive_server([], tls)
    looked_up = []

    async def resolver(host):
        looked_up.append(host)
        return ["93.184.216.34"]

    web = open_web(resolver=resolver, dialer=lambda *_: asyncio.open_connection("127.0.0.1", port))
    task, url = web.task(), "https://github.com/me/repo/blob/main/docs/a.html"
    page = await task.read(url + "#L3")
    assert (page.url, looked_up) == (url, ["raw.githubusercontent.com"])
    assert "https://raw.githubusercontent.com/me/repo/main/docs/a.html" in page.aliases
    server.close()


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # a loop that ends strands its sockets
async def test_one_web_serves_one_event_loop_after_another():
    server, port = await keep_alive_server([])
    web = didread.Web(allow_hosts=["127.0.0.1"], render=False, connections_per_host=2)
    task = web.task()

    async def statuses(run):
        reads = (task.read(f"http://127.0.0.1:{port}/{run}/{number}") for number in range(6))
        return {result.status for result in await asyncio.gather(*reads)}

    for run in range(2):
        assert await asyncio.to_thread(asyncio.run, statuses(run)) == {"ok"}
    await web.aclose()
    gc.collect()
    server.close()
