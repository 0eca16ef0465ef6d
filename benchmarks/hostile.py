"""Whether a server keeps answering while it reads pages that were made to stall it.

    python -m benchmarks.hostile [KIND ...]

For each kind, one task reads eight such pages at once and hangs up on a ninth, while another task
reads a small PDF and /healthz is asked every 20 ms. A stall is the processor time that the server
spent while a /healthz went unanswered, so other load on the machine does not count.
"""

import asyncio
import gzip
import os
import sys
import tempfile
import zlib

import httpx2
import psutil

from didread.testing import Server, fixed
from didread.testing.pages import FACT, page, pdf, prose
from tests.replicas import replica, tool_call

TIMEOUT = 8
ARTICLE = page("Log", prose(8))


def numbered(template, count):
    return "".join(map(template.format, range(count))).encode()


def pdf_bomb():
    packer = zlib.compressobj(9)
    stream = packer.compress(b"BT /F 9 Tf (Lit.) Tj ET\n") + packer.flush(zlib.Z_FULL_FLUSH)
    stream += (packer.compress(b" " * 10**7) + packer.flush(zlib.Z_FULL_FLUSH)) * 45
    stream += packer.flush()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents[4 0 R 4 0 R 4 0 R]>>",
        b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


async def tiny_chunks(x):
    await x.head(transfer_encoding="chunked")
    for _ in range(10):
        await x.write(b"1\r\na\r\n" * 100_000)


def kinds():
    """By name: the page's handler, the site's robots.txt, and the view to ask for."""
    nothing = gzip.compress(gzip.compress(b"") * 2_000_000)
    rules = numbered("User-agent: a{}\n", 12_000) + b"User-agent: *\n"
    rules += numbered("Disallow: /*{}x\n", 12_000)
    form = f"Signature: {'_' * 40} Date:"
    long = fixed(prose(30_000).replace("<p>", "\n\n").encode(), kind="text/plain")
    return {
        "PDF bomb": (fixed(pdf_bomb()), b"", {}),
        "gzip bomb": (fixed(gzip.compress(b"a " * 10**8), content_encoding="gzip"), b"", {}),
        "gzip of nothing": (fixed(nothing, content_encoding="gzip, gzip"), b"", {}),
        "one-byte chunks": (tiny_chunks, b"", {}),
        "robots.txt": (fixed(ARTICLE), rules, {}),
        "cloned links": (fixed(b"<p><a href=" + b"a" * 500_000 + b">" + b"<p>x" * 7000), b"", {}),
        "front matter": (
            fixed(b"---\ntitle:" + b" " * 900_000 + b"x", kind="text/markdown"),
            b"",
            {},
        ),
        "find on a form": (
            fixed(page("Form", f"{prose(8)}{form} {'_' * 20}")),
            b"",
            {"find": form},
        ),
        "query on a long page": (long, b"", {"query": "keeper of the harbour light"}),
    }


async def endure(client, server, handler, robots, view):
    def answer(x):
        return {"/robots.txt": fixed(robots), "/honest": fixed(pdf(FACT))}.get(x.path, handler)(x)

    async def read(path, task, **arguments):
        call = tool_call("web_read", {"url": site.origin + path, **arguments}, task=task)
        return (await client.post(server.url, **call)).text

    process, stall = psutil.Process(server.process.pid), 0.0

    def used():
        return sum(process.cpu_times()[:2])

    async def watch():
        nonlocal stall
        while True:
            before = used()
            (await client.get(server.url.replace("/mcp", "/healthz"))).raise_for_status()
            stall = max(stall, used() - before)
            await asyncio.sleep(0.02)

    async with Server(answer) as site:
        watching = asyncio.create_task(watch())
        hostile = [asyncio.create_task(read(f"/{n}", site.origin, **view)) for n in range(9)]
        await asyncio.sleep(1)
        hostile.pop().cancel()
        honest = await read("/honest", f"beside {site.origin}")
        await asyncio.gather(*hostile)
        if watching.done():
            watching.result()
        watching.cancel()
    return f"{stall * 1000:.0f} ms", "read" if FACT in honest else "not read"


async def main(chosen):
    print("| Hostile pages | Longest stall | The other task's PDF |\n|---|---|---|")
    for name, kind in kinds().items():
        if chosen and name not in chosen:
            continue
        with tempfile.TemporaryDirectory() as home:
            env = os.environ | {"DIDREAD_HOME": home, "DIDREAD_TIMEOUT": str(TIMEOUT)}
            async with (
                replica(env=env) as server,
                httpx2.AsyncClient(timeout=TIMEOUT * 5, trust_env=False) as client,
            ):
                await endure(client, server, fixed(ARTICLE), b"", {})  # loads what loads lazily
                try:
                    row = await endure(client, server, *kind)
                except httpx2.TimeoutException:
                    row = ("no answer", "")
        print(f"| {name} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
