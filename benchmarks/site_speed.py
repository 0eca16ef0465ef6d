"""A site search and a map through each interface, on a small site, a manual and a large sitemap.

python -m benchmarks.site_speed

Each figure is the median of three, with an empty cache. It needs Debian's apache2-doc.
"""

import asyncio
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mcp

import didread
from benchmarks.sites import MANUALS, ROOT, serving
from didread.testing.pages import page, prose

QUERY = "graceful restart"
LOCAL = ["--allow-host", "127.0.0.1", "--no-render"]
DIDREAD = [sys.executable, "-m", "didread"]


def write_site(folder: Path, origin: str, listed: int) -> None:
    """Five pages, and a sitemap that names them and more."""
    for name in ("index", *(f"log-{n}" for n in range(4))):
        (folder / f"{name}.html").write_bytes(page(name, prose(20)))
    rows = "".join(f"<url><loc>{origin}log-{n}.html</loc></url>" for n in range(listed))
    (folder / "sitemap.xml").write_bytes(gzip.compress(f"<urlset>{rows}</urlset>".encode()))


async def library(site: str, *, mapping: bool) -> float:
    async with didread.Web(allow_hosts=["127.0.0.1"], render=False) as web:
        started, task = time.perf_counter(), web.task()
        result = await (task.map(site) if mapping else task.search(QUERY, site=site))
        assert not result.is_error, result.for_model()
        return time.perf_counter() - started


async def command(site: str, *, mapping: bool) -> float:
    words = ["map", site] if mapping else ["search", QUERY, "--site", site]
    started = time.perf_counter()
    await asyncio.to_thread(subprocess.check_output, [*DIDREAD, *words, *LOCAL])
    return time.perf_counter() - started


async def over_mcp(site: str, *, mapping: bool) -> float:
    """The server's start is outside the clock. A map is no tool."""
    with tempfile.TemporaryDirectory() as home:
        server = mcp.StdioServerParameters(
            command=DIDREAD[0],
            args=[*DIDREAD[1:], "mcp", *LOCAL],
            env=os.environ | {"DIDREAD_HOME": home},
        )
        async with mcp.Client(server) as client:
            await client.list_tools()
            started = time.perf_counter()
            result = await client.call_tool("web_search", {"query": QUERY, "site": site})
            assert not result.is_error, result
            return time.perf_counter() - started


def row(name: str, site: str) -> str:
    ways = [(library, False), (command, False), (over_mcp, False), (library, True), (command, True)]
    medians = (
        statistics.median(asyncio.run(way(site, mapping=mapping)) for _ in range(3))
        for way, mapping in ways
    )
    return f"| {name} | {' | '.join(f'{seconds:.2f} s' for seconds in medians)} |"


def main() -> None:
    print("| Site | Search: library | Command | MCP | Map: library | Command |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DIDREAD_HOME"] = str(Path(folder, "state"))
        with serving(Path(folder)) as (site, _):
            for name, listed in (("5 pages", 4), ("A sitemap of 50,000", 49_999)):
                write_site(Path(folder), site, listed)
                print(row(name, site), flush=True)
        with serving(ROOT / MANUALS["apache2-doc"]["folder"]) as (site, _):
            print(row("`apache2-doc`", site))


if __name__ == "__main__":
    main()
