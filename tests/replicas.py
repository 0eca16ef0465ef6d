"""Real `didread mcp --http` processes on loopback, and the plainest client for them."""

import asyncio
import contextlib
import sys
from dataclasses import dataclass

REVISION = "2026-07-28"


@dataclass
class Replica:
    process: asyncio.subprocess.Process
    url: str


@contextlib.asynccontextmanager
async def replica(*flags, env=None):
    command = ["-m", "didread", "mcp", "--http", "--port", "0", "--no-render"]
    command += ["--allow-host", "127.0.0.1", *map(str, flags)]
    process = await asyncio.create_subprocess_exec(sys.executable, *command, stderr=-1, env=env)
    try:
        announcement = (await process.stderr.readline()).decode()
        assert announcement.startswith("Serving MCP at "), announcement
        yield Replica(process, announcement.split()[-1])
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def tool_call(tool, arguments, *, token=None, task=None):
    """The `json` and `headers` of a request."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": REVISION,
        "io.modelcontextprotocol/clientCapabilities": {},
    } | ({"didread/task": task} if task else {})
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    headers = {"MCP-Protocol-Version": REVISION, "Mcp-Method": "tools/call", "Mcp-Name": tool}
    return {
        "json": {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
        "headers": headers | ({"Authorization": f"Bearer {token}"} if token else {}),
    }
