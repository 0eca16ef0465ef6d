import asyncio
import time
from decimal import Decimal

import pytest

from didread import Budget, Page
from didread.testing.search import json_reply
from tests.providers.texts import API_KEY, ARTICLE, URL, scraped

CAP = Decimal("0.10")


def billing(dollars):
    return {"results": [{"url": URL, "text": ARTICLE}], "costDollars": {"total": dollars}}


class Dear:
    price = "0.001"

    async def read(self, request, receipt):
        await asyncio.sleep(0.01)
        receipt.cost = "0.05"
        return Page(text=ARTICLE)


async def read_at_once(tasks):
    return await asyncio.gather(*(task.read(f"{URL}/{n}") for n, task in enumerate(tasks)))


@pytest.mark.parametrize(
    ("name", "reply", "spent"),
    [("exa", billing(0.05), "0.10"), ("firecrawl", scraped(creditsUsed=6), "0.09")],
)
async def test_a_cap_is_not_staked_on_an_estimate(
    either_store, service, through, name, reply, spent
):
    task = through(name, await service(reply)).task("named", budget=Budget(usd=CAP))
    results = await read_at_once([task] * 20)
    assert task.spent.usd == Decimal(spent)
    assert {result.code for result in results} == {None, "BUDGET"}


async def test_nor_on_that_of_the_users_own_reader(open_web):
    task = open_web(readers=[Dear()]).task(budget=Budget(usd=CAP))
    await read_at_once([task] * 50)
    assert task.spent.usd == CAP


async def test_nor_is_the_days_cap_by_processes_that_share_it(service, through):
    server = await service(billing(0.05))
    webs = [through("exa", server, settings={"max_usd_per_day": CAP}) for _ in range(4)]
    await read_at_once([web.task() for web in webs * 3])
    assert len(server.requests) == 2


async def test_once_the_price_is_known_calls_run_together(service, through):
    together = asyncio.Barrier(8)

    async def when_all_are_in(x):
        await together.wait()
        await json_reply(billing(0.001))(x)

    task = through("exa", await service(billing(0.001), when_all_are_in)).task()
    assert not any(result.is_error for result in await read_at_once([task] * 9))


async def test_one_dear_reply_binds_only_its_own_task(service, through):
    web = through("exa", await service(billing(0.08), billing(0.001)))
    first, later = (web.task(budget=Budget(usd=cap)) for cap in (CAP, "0.05"))
    assert [(await first.read(f"{URL}/first/{n}")).code for n in "ab"] == [None, "BUDGET"]
    assert not any(result.is_error for result in await read_at_once([later] * 8))


async def test_two_bind_every_task_for_a_while(service, through, monkeypatch):
    web = through("exa", await service(billing(2), billing(2), billing(0.001)))
    codes = [(await web.task().read(f"{URL}/{n}")).code for n in range(3)]
    assert codes == [None, None, "BUDGET"]
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 601)
    assert (await web.task().read(f"{URL}/again")).status == "ok"


@pytest.mark.parametrize(
    ("name", "headers", "priced"),
    [
        ("tavily", {"Authorization": f"Bearer {API_KEY}"}, True),
        ("brave", {"X-Subscription-Token": API_KEY}, True),
        ("exa", {"X-Gateway": API_KEY}, True),
        ("firecrawl", {"X-Team": "docs"}, False),
        ("tavily-keyless", {"Authorization": f"Bearer {API_KEY}"}, False),
    ],
)
async def test_a_key_in_the_headers_is_a_key(service, open_web, name, headers, priced):
    server = await service({"results": [], "data": {}, "type": "search"})
    options = {name.partition("-")[0]: {"url": server.origin, "headers": headers}}
    task = open_web(searchers=[name], providers=options).task()
    assert (await task.search("q")).status == "ok"
    sent = server.requests[0].headers
    assert bool(task.spent.usd) == (API_KEY in str(sent)) == priced
    assert ("x-tavily-access-mode" in sent) == (name == "tavily-keyless")


def test_and_is_not_reported_missing(open_web):
    web = open_web(readers=["exa"], providers={"exa": {"headers": {"x-api-key": API_KEY}}})
    assert not web.readers[0].problem
