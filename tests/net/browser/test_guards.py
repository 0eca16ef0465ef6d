"""A page gets no further in the browser than a URL would by HTTP."""

import asyncio
import base64
import socket

import pytest

from didread.testing import fixed
from didread.testing.pages import FACT
from didread.testing.server import redirect
from tests.net.browser.pages import STORY, javascript, shell

pytestmark = pytest.mark.asyncio(loop_scope="module")

SETTINGS = {
    "allow_hosts": ["127.0.0.1", "allowed.test", "blocked.test", "keyed.test"],
    "blocked_domains": ["blocked.test"],
    "headers": {"keyed.test": {"X-Key": "sesame"}},
}
WAYS_OUT = {"fetch", "redirect", "script", "frame", "beacon", "events", "socket"}
WAYS_OUT |= {"worker-fetch", "worker-socket"}
EVERY_WAY_OUT = """
    const ended = (target) => new Promise((end) => { target.onerror = target.onload = end });
    const add = (tag, src) => ended(document.body.appendChild(
        Object.assign(document.createElement(tag), {src})));
    const work = `fetch("http://HOST/worker-fetch", {mode: "no-cors"}).catch(() => {}).then(() => {
        new WebSocket("ws://HOST/worker-socket").onerror = () => postMessage(0) })`;
    const events = new EventSource("http://HOST/events");
    navigator.sendBeacon("http://HOST/beacon", "seen");
    Promise.allSettled([
        fetch("http://HOST/fetch"), fetch("/redirect"),
        add("script", "http://HOST/script"), add("iframe", "http://HOST/frame"),
        ended(events).then(() => events.close()), ended(new WebSocket("ws://HOST/socket")),
        new Promise((end) => { new Worker(URL.createObjectURL(new Blob([work]))).onmessage = end }),
    ]).then(() => show(`<div id=done>${story}</div>`))"""


@pytest.mark.parametrize(
    ("host", "reached"),
    {
        "allowed.test": WAYS_OUT,
        "private.test": set(),
        "blocked.test": set(),
        "localhost": set(),
    }.items(),
)
async def test_every_kind_of_request_passes_the_guard(lab, host, reached):
    other = await lab.serve({"*": javascript("")})
    there = f"{host}:{other.port}"
    routes = {"/redirect": redirect(f"http://{there}/redirect")}
    result = await lab.read(shell(EVERY_WAY_OUT.replace("HOST", there)), routes, selector="#done")
    assert (result.code, FACT in result.text) == ("UNREAD_PARTS", True)  # the other site's frame
    assert {x.path[1:] for x in other.requests} == reached
    assert "blocked.test" not in lab.lookups


@pytest.mark.parametrize(
    ("host", "code"), [("private.test", "PRIVATE_ADDRESS"), ("blocked.test", "BLOCKED_DOMAIN")]
)
async def test_a_page_that_moves_to_a_refused_host(lab, host, code):
    other = await lab.serve({"*": shell("show(story)")})
    there = f"http://{host}:{other.port}/"
    assert (await lab.read(shell(f"location = '{there}'"))).code == code
    assert (await lab.read(redirect(there), render=True)).code == code
    assert not other.requests


async def test_an_empty_page_says_that_its_requests_were_refused(lab):
    result = await lab.read(shell("fetch('http://blocked.test/data')"))
    assert (result.code, "not allowed" in result.note) == ("EMPTY_PAGE", True)


async def test_no_udp_goes_around_the_proxy(lab):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        there = f"127.0.0.1:{listener.getsockname()[1]}"
        script = f"""
            const call = new RTCPeerConnection({{iceServers: [{{urls: "stun:{there}"}}]}});
            call.createDataChannel("");
            call.setLocalDescription();
            new WebTransport("https://{there}").closed.catch(() => {{}});
            setTimeout(show, 1000, story)"""
        assert FACT in (await lab.read(shell(script))).text
        with pytest.raises(BlockingIOError):
            listener.recv(1)


async def test_the_browsers_own_traffic_is_never_looked_up(lab):
    form = "<form><input name=email><input name=address><input name=zip><input type=password>"
    lab.lookups.clear()
    await lab.read(shell(f"show(story + '{form}'); setTimeout(show, 900, ending)"))
    assert lab.lookups == []


async def test_robots_txt_holds_for_every_document(lab):
    routes = {
        "/robots.txt": fixed(b"User-agent: *\nDisallow: /closed", kind="text/plain"),
        "/closed": shell("show(story)"),
    }
    assert (await lab.read(redirect("/closed"), routes, render=True)).code == "ROBOTS"
    assert "/closed" not in lab.paths
    assert (await lab.read(shell("show(story + '<iframe src=/closed>')"), routes)).status == "ok"
    assert "/closed" not in lab.paths


async def test_a_site_that_asks_for_a_pause_gets_one(lab):
    result = await lab.read(fixed(b"<p>Slow down.", 429, retry_after=90), render=True)
    assert (result.code, result.retry_after) == ("HTTP_429", 90)
    assert (await lab.task.read(f"{lab.site.origin}/warm", render=True)).code == "HTTP_429"
    assert lab.paths == ["/robots.txt", "/page"]


async def test_the_users_headers_go_to_their_host_and_serve_its_pages_alone(lab):
    other = await lab.serve({})
    script = (
        f"Promise.allSettled([fetch('/away'), fetch('{other.origin}')]).then(() => show(story))"
    )
    keyed = await lab.serve({"/page": shell(script), "/away": redirect(other.origin)})
    there = f"http://keyed.test:{keyed.port}"
    assert FACT in (await lab.task.read(f"{there}/page", render=True)).text
    await lab.read(shell(f"fetch('{there}/by-a-stranger').finally(() => show(story))"))
    assert {x.path for x in keyed.requests if "x-key" in x.headers} == {"/page", "/away"}
    assert "/by-a-stranger" in [x.path for x in keyed.requests]
    assert ["x-key" in x.headers for x in other.requests] == [False, False]


async def test_a_site_never_gets_the_proxys_password(lab):
    asks = fixed(b"<p>Who are you?", 401, www_authenticate='Basic realm="didread"')
    assert (await lab.read(asks, render=True)).code == "HTTP_401"
    assert not [name for x in lab.site.requests for name in x.headers if "authorization" in name]


async def test_tasks_share_no_cookies_or_storage(lab):
    script = "show(`${story}<p>Found [${document.cookie}${localStorage.mark ?? ''}]`);"
    script += "document.cookie = localStorage.mark = 'mark=1'"
    site = await lab.serve({"*": shell(script)})
    texts = [
        (await task.read(f"{site.origin}/{n}", render=True, whole=True)).text
        for n, task in enumerate([lab.task, lab.task, lab.web.task()])
    ]
    assert ["mark=1" in text for text in texts] == [False, True, False]


async def test_no_pop_ups_and_no_downloads(lab):
    script = """show(story + '<a id=link href=/tab target=_blank></a>');
        open('/pop-up'); link.click(); setTimeout(() => location = '/file', 200)"""
    routes = {"/file": fixed(b"MZ", kind="application/octet-stream")}
    result = await lab.read(shell(script), routes)
    assert (result.status, result.url) == ("ok", f"{lab.site.origin}/page")
    assert set(lab.paths) == {"/robots.txt", "/page", "/file"}


async def test_a_page_that_reloads_for_ever_is_a_loop(lab):
    assert (await lab.read(shell("location.reload()"))).code == "REDIRECT_LOOP"


async def test_a_site_without_tls_at_an_https_address(lab):
    async def greet(reader, writer):
        await reader.read(1 << 16)
        writer.write(b"This is no TLS handshake.\r\n")
        writer.close()

    async with await asyncio.start_server(greet, "127.0.0.1", 0) as server:
        lab.ports.add(port := server.sockets[0].getsockname()[1])
        web = lab.open_web(robots=False)
        result = await web.task().read(f"https://127.0.0.1:{port}/", render=True)
    assert result.code == "TLS_ERROR"


async def test_the_environments_proxy_is_used(lab, monkeypatch):
    page = "http://allowed.test/page"
    upstream = await lab.serve({page: shell("", body=STORY)})
    monkeypatch.setenv("http_proxy", f"http://me:secret@127.0.0.1:{upstream.port}")
    result = await lab.open_web(**SETTINGS).task().read(page, render=True)
    assert FACT in result.text
    pair = base64.b64encode(b"me:secret").decode()
    assert {x.headers["proxy-authorization"] for x in upstream.requests} == {f"Basic {pair}"}
