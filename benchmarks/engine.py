"""The engine's own time for a read, and a check early and late in a long task.

`python -m benchmarks.engine [PAGES]`. The pages are from Python's manual (`apt install
python3.11-doc`). Times are milliseconds of CPU, the loopback server's included.
"""

import asyncio
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import didread
from didread.testing import Server, fixed

FOLDER = Path(os.environ.get("DIDREAD_MANUALS", "/usr/share/doc"), "python3.11/html/library")
FILES = [file for file in sorted(FOLDER.glob("*.html")) if file.stat().st_size < 200_000][::4]
ROUNDS = 5


async def serve(exchange):
    """/html/N is a page of the manual, /text/N is one as text, and /tiny/N has nothing to parse."""
    _, kind, number = f"{exchange.path}/0".split("/")[:3]
    if kind == "html":
        handler = fixed(FILES[int(number)].read_bytes())
    elif kind == "text":
        handler = fixed(f"{TEXTS[int(number) % len(TEXTS)]} {number}".encode(), kind="text/plain")
    else:
        handler = fixed(b"The light was lit at dusk. " * 20, kind="text/plain")
    await handler(exchange)


async def each(calls):
    started = time.process_time()
    results = [await call for call in calls]
    assert not any(getattr(result, "is_error", False) for result in results)
    return (time.process_time() - started) * 1000 / len(results)


async def reads(web, origin, name):
    urls, rounds = [f"{origin}/html/{n}" for n in range(len(FILES))], []
    await each(web.task(name).read(url) for url in urls)
    for number in range(ROUNDS):
        task = web.task(name and f"{name} {number}")
        rounds.append([
            await each(task.read(f"{origin}/tiny/{name}{number}-{n}") for n in range(50)),
            await each(task.read(url) for url in urls),
            await each(task.read(url, offset=100) for url in urls),
        ])  # fmt: skip
    return map(min, zip(*rounds, strict=True))


async def checks(web, origin, name, pages):
    task, times = web.task(name and "long"), []
    for start, end in ((0, 30), (30, pages)):
        await each(task.read(f"{origin}/text/{n}") for n in range(start, end))
        answer = f"The module is described at {origin}/text/{end - 1}."
        await task.check(answer)  # as the turn before did
        await task.read(f"{origin}/text/{end - 1}", offset=100)
        times.append(await each(task.check(answer) for _ in range(3)))
    return *times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


async def main(pages):
    print("| Task | Fetch | Cached | Next window | Check early | Check late | Peak MB |")
    for name in ("stored", None):
        with tempfile.TemporaryDirectory() as home:
            settings = {"allow_hosts": ["127.0.0.1"], "render": False, "timeout": 300, "home": home}
            async with Server(serve) as site, didread.Web(**settings) as web:
                row = [
                    *await reads(web, site.origin, name),
                    *await checks(web, site.origin, name, pages),
                ]
        print(f"| {name or 'unnamed'} |", *(f"{figure:,.2f} |" for figure in row))


if __name__ == "__main__":
    TEXTS = [didread.parse(file.read_bytes(), url="https://a.example/").text for file in FILES]
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 3000))
