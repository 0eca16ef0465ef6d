"""python examples/mcp_host.py URL ANSWER

A host of your own, which names the task of each call and checks the answer itself.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

SERVER = ["-m", "didread", "mcp", "--max-calls", "20"]


async def main(url, answer):
    server = StdioServerParameters(command=sys.executable, args=SERVER, env=dict(os.environ))
    task = {"didread/task": "conversation-17"}
    async with Client(server) as client:
        page = await client.call_tool("web_read", {"url": url}, meta=task)
        print(page.content[0].text)
        checked = await client.call_tool("check_answer", {"answer": answer}, meta=task)
        print(f"passed: {checked.meta['didread/verdict']['ok']}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
