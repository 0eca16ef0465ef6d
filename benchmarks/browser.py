"""Pages a second against crawl4ai, on generated pages on loopback: python -m benchmarks.browser

Each tool runs in a process of its own, in turn, with the same Chromium, a warm browser and no
cache. A page counts only if its last sentence is in the text. CPU time includes the browser's.
"""

import argparse
import asyncio
import contextlib
import json
import os
import statistics
import sys
import tempfile
import time

import psutil

LAST = "The keeper finally left in 1961"
# Name, pages, one page in how many is script-only, reads at once, whether each is a new task.
LOADS = [
    ("80% static, 20% script-only; 4 at once", 60, 5, 4, False),
    ("script-only; 4 at once", 20, 1, 4, False),
    ("script-only; one at a time", 10, 1, 1, False),
    ("script-only; 4 at once, a new session each", 12, 1, 4, True),
]


@contextlib.asynccontextmanager
async def didread_reader(program):
    import didread

    async with didread.Web(allow_hosts=["127.0.0.1"], browser=program, timeout=60) as web:
        task = web.task()

        async def read(url, alone):
            return (await (web.task() if alone else task).read(url, max_chars=10**6)).text

        yield read


@contextlib.asynccontextmanager
async def crawl4ai_reader(program):
    from crawl4ai import AsyncWebCrawler, BrowserConfig, CacheMode, CrawlerRunConfig
    from playwright.async_api import BrowserType

    launch = BrowserType.launch

    async def launch_installed(self, **options):  # it has no setting for the browser's path
        return await launch(self, **options | {"executable_path": program, "channel": None})

    BrowserType.launch = launch_installed
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    run = CrawlerRunConfig(cache_mode=CacheMode.BYPASS, verbose=False)
    async with AsyncWebCrawler(config=BrowserConfig(verbose=False, extra_args=offline)) as crawler:

        async def read(url, alone):  # it shares cookies between all pages
            return str((await crawler.arun(url, config=run)).markdown)

        yield read


def cpu_seconds():
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


async def timed(read, origin, pages, every, at_once, alone):
    room, mark = asyncio.Semaphore(at_once), time.time_ns()

    async def one(n):
        async with room:
            kind = "static" if n % every else "script"
            return LAST in await read(f"{origin}/{kind}/{n}?{mark}", alone)

    began, cpu = time.perf_counter(), cpu_seconds()
    right = sum(await asyncio.gather(*map(one, range(pages))))
    return right / (time.perf_counter() - began), (cpu_seconds() - cpu) / pages, right / pages


async def measure(tool, origin, program):
    async with {"didread": didread_reader, "crawl4ai": crawl4ai_reader}[tool](program) as read:
        await timed(read, origin, 8, 1, 4, False)
        print(json.dumps([await timed(read, origin, *load[1:]) for load in LOADS]))


async def site(x):
    from didread.testing.pages import page, prose

    _, kind, number = f"{x.path}/".split("/")[:3]
    if not number.isdigit():
        return await x.send(b"", 404)
    article = f"{prose(20 + int(number) * 7 % 60)}<p>{LAST}.</p>"
    if kind == "static":
        return await x.send(page(f"Log {number}", article, "<script>let counted</script>"))
    if kind == "data":
        return await x.send(json.dumps(article).encode(), kind="application/json")
    script = f"fetch('/data/{number}').then(r => r.json()).then(t => root.innerHTML = t)"
    return await x.send(f"<title>Log</title><div id=root></div><script>{script}</script>".encode())


async def compare(rounds):
    from benchmarks import rivals
    from didread.config.settings import Settings
    from didread.net.browser import chromium
    from didread.testing import Server

    program = str(chromium.find(Settings.load()))
    pythons = {"didread": sys.executable, "crawl4ai": rivals.program("python")}
    runs = {tool: [] for tool in pythons}
    with tempfile.TemporaryDirectory() as home:
        quiet = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "CRAWL4AI_NO_CLOUD_NOTICE": "1"}
        env = os.environ | quiet | {"HOME": home}
        async with Server(site) as server:
            for tool in [*pythons] * rounds:
                command = [__file__, "--measure", tool, server.origin, program]
                child = await asyncio.create_subprocess_exec(
                    pythons[tool], "-P", *command, stdout=asyncio.subprocess.PIPE, env=env
                )
                runs[tool].append(json.loads((await child.communicate())[0].splitlines()[-1]))
    print("| Load | Tool | Pages a second | CPU ms a page | Read |\n|---|---|---|---|---|")
    for row, (name, *_) in enumerate(LOADS):
        for tool, results in runs.items():
            rate, cpu, right = map(statistics.median, zip(*(r[row] for r in results), strict=True))
            print(f"| {name} | {tool} | {rate:.1f} | {cpu * 1000:.0f} | {right:.0%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    asyncio.run(measure(*options.measure) if options.measure else compare(options.rounds))
