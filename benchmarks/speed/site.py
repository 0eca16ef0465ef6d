"""Real pages on loopback, from a process of their own, over kept connections."""

import asyncio
import contextlib
import functools
import pickle
import random
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator

from benchmarks import corpora
from didread.testing.pages import page, prose

PAGES = 300
_REFRESH = re.compile(rb"http-equiv\W*refresh", re.IGNORECASE)


@functools.cache
def real_pages() -> list[bytes]:
    """A seeded sample of all three corpora. A page that refreshes would lead off loopback."""
    names = ("wcxb", "news", "multilingual")
    bodies = [
        body for name in names for _, body in corpora.pages(name) if not _REFRESH.search(body)
    ]
    return random.Random(0).sample(bodies, PAGES)


def long_pdf(pages: int) -> bytes:
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(pages))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%b]/Count %d>>" % (kids, pages),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for n in range(pages):
        line = b"(Line %d of page %d tells of the ships, the wicks and the tide on the quay.) '"
        text = b"BT /F1 10 Tf 14 TL 72 740 Td %b ET" % b" ".join(line % (i, n) for i in range(48))
        stream = zlib.compress(text)
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"
            b"/Resources<</Font<</F1 3 0 R>>>>>>" % (5 + 2 * n),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    out, xref = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        xref += b"%010d 00000 n \n" % len(out)
        out += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return out + xref + trailer % (len(objects) + 1, len(out))


@contextlib.contextmanager
def serving() -> Iterator[str]:
    """Yields the origin. /N is a real page, and /huge and /pdf are generated; any query is fine."""
    bodies = {f"/{number}": body for number, body in enumerate(real_pages())}
    bodies |= {"/huge": page("Log", prose(51_000)), "/pdf": long_pdf(500)}
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        pickle.dump(bodies, server.stdin)
        server.stdin.flush()
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


async def _serve(bodies: dict[str, bytes]) -> None:
    async def answer(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(EOFError, OSError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                path = request.split()[1].partition(b"?")[0].decode()
                body = bodies.get(path, b"")
                status = b"200 OK" if body else b"404 Not Found"
                kind = b"application/pdf" if path == "/pdf" else b"text/html"
                head = b"HTTP/1.1 %b\r\nContent-Type: %b\r\nContent-Length: %d\r\n\r\n"
                writer.write(head % (status, kind, len(body)) + body)
                await writer.drain()

    server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.buffer.read)  # until the owner goes


if __name__ == "__main__":
    asyncio.run(_serve(pickle.load(sys.stdin.buffer)))
