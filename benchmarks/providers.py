"""What a call through didread costs in CPU time, beside the maker's own client.

    python -m benchmarks.providers        (needs the x402 extra; rival: pip install tavily-python)

The stand-ins run on a thread of their own, whose time is left out. The makers' clients only make
the request; didread also judges the reply, keeps the budget and writes the ledger.
"""

import asyncio
import itertools
import secrets
import statistics
import tempfile
import threading
import time

from eth_account import Account
from tavily import AsyncTavilyClient
from x402 import x402Client
from x402.http.clients import x402HttpxClient
from x402.mechanisms.evm.exact import ExactEvmScheme

import didread
from didread.testing.portal import PortalStandIn
from didread.testing.search import SearchStandIn

ROUNDS, CALLS = 7, 10
SENTENCE = "In {} the keeper trimmed the wick, logged the weather and wrote to the board.\n\n"
SIZES = {"2 kB": 25, "100 kB": 1250}
NUMBERS = itertools.count()


class Elsewhere:
    """An event loop on another thread."""

    def __init__(self):
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    def our_cpu(self):
        async def its_own():
            return time.thread_time()

        return time.process_time() - self.run(its_own())


async def compare(name, elsewhere, ours, theirs):
    times = {ours: [], theirs: []}
    for _ in range(ROUNDS):
        for call, taken in times.items():
            start = elsewhere.our_cpu()
            for _ in range(CALLS):
                assert await call()
            taken.append((elsewhere.our_cpu() - start) / CALLS * 1000)
    print(f"{name:24}" + "".join(f"{statistics.median(t):14.1f}" for t in times.values()))


async def searches(elsewhere, home):
    hits = [didread.Hit(url=f"https://site.test/{n}", snippet=SENTENCE * 5) for n in range(5)]
    backend = elsewhere.run(SearchStandIn(hits).__aenter__())
    maker = AsyncTavilyClient(api_base_url=backend.origin)
    async with didread.Web(home=home, **backend.settings) as web:
        task = web.task()

        async def ours():
            return (await task.search("harbour light")).hits

        await compare("search, Tavily", elsewhere, ours, lambda: maker.search("harbour light"))


async def paid_reads(elsewhere, home, size):
    text = "".join(SENTENCE.format(year) for year in range(SIZES[size]))
    portal = elsewhere.run(PortalStandIn().__aenter__())
    key = secrets.token_hex(32)
    pocket = {"url": portal.origin, "private_key": key, "max_total_atomic": 10**7}
    payer = x402Client().register("eip155:8453", ExactEvmScheme(Account.from_key(key)))

    def new_page():
        portal.pages[url := f"https://site.test/{next(NUMBERS)}"] = text
        return url

    async with (
        didread.Web(home=home, readers=["pocket"], providers={"pocket": pocket}) as web,
        x402HttpxClient(payer) as maker,
    ):
        task = web.task()

        async def ours():
            return (await task.read(new_page())).text

        async def theirs():
            address = f"{portal.origin}/v1/agentsearch-web-extract-v1/v1/extract"
            return (await maker.post(address, json={"url": new_page()})).json()["data"]

        await compare(f"paid read, {size}", elsewhere, ours, theirs)


async def main():
    elsewhere = Elsewhere()
    print(f"{'CPU ms a call':24}{'didread':>14}{'the maker':>14}")
    with tempfile.TemporaryDirectory() as home:
        await searches(elsewhere, home)
        for size in SIZES:
            await paid_reads(elsewhere, home, size)


if __name__ == "__main__":
    asyncio.run(main())
