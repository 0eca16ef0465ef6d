"""Reading through MCP, with the official client."""

import asyncio
import os
import secrets
import socket
import subprocess
import time
from pathlib import Path

import mcp

from benchmarks import rivals
from benchmarks.speed.site import PAGES
from benchmarks.speed.timing import DIDREAD

_LOCAL = ["mcp", "--allow-host", "127.0.0.1", "--no-render", "--timeout", "120"]
_AT_ONCE = 32


async def _pages_a_second(server, tool, origin, **arguments):
    """The server's start is outside the clock."""
    room = asyncio.Semaphore(_AT_ONCE)
    run = secrets.token_hex(4)  # so that no server finds another's pages in the store
    async with mcp.Client(server) as client:

        async def read(number):
            async with room:
                url = f"{origin}/{number}?{run}"
                return await client.call_tool(tool, {"url": url, **arguments})

        await client.list_tools()
        started = time.perf_counter()
        results = await asyncio.gather(*map(read, range(PAGES)))
        return PAGES / (time.perf_counter() - started), sum(not r.is_error for r in results)


def _over_http(origin):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*DIDREAD, *_LOCAL, "--http", "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            return asyncio.run(_pages_a_second(f"http://127.0.0.1:{port}/mcp", "web_read", origin))
        finally:
            server.terminate()


def mcp_server(origin):
    rival = mcp.StdioServerParameters(
        command=rivals.program("mcp-server-fetch"),
        args=["--allow-private-ips"],
        env=rivals.environment(),
    )
    ours = mcp.StdioServerParameters(command=DIDREAD[0], args=_LOCAL, env=dict(os.environ))
    doors = {
        "stdio": asyncio.run(_pages_a_second(ours, "web_read", origin)),
        "HTTP": _over_http(origin),
    }
    with Path(os.devnull).open("w") as its_log:
        quiet = mcp.stdio_client(rival, errlog=its_log)
        theirs = asyncio.run(_pages_a_second(quiet, "fetch", origin, max_length=8000))
    for door, us in doors.items():
        said = [f"{rate:.1f} pages/s, {read} read" for rate, read in (us, theirs)]
        work = f"{PAGES} pages through MCP over {door}; mcp-server-fetch over stdio"
        yield work, *said, f"{us[0] / theirs[0]:.0f} times as fast"
