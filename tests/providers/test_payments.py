import asyncio
import itertools
import json
import os
import sys
import time
from decimal import Decimal

import pytest

from benchmarks import payments as fault_run
from didread import Budget
from didread.store import payments
from didread.testing.portal import Mishap, PortalStandIn
from didread.testing.tempo import TempoStandIn
from tests.providers.texts import ARTICLE, URL

URLS = [f"{URL}/{n}" for n in range(30)]
PRICE = Decimal("0.005")
STRANGER = "0x" + "ab" * 20


@pytest.fixture
async def portal(start):
    return await start(PortalStandIn(dict.fromkeys([URL, *URLS], ARTICLE)))


def totals(web):
    return web.store.run_blocking(payments.totals, web.readers[0].wallet.address)


def paid_headers(portal, name="payment-signature"):
    return [x.headers[name] for x in portal.requests if name in x.headers]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    ("usd", "options"),
    [
        ("0.04", {}),
        ("0.04", {"max_total_atomic": None}),
        ("0.04", {"max_per_call_atomic": 20_000}),
        (None, {"max_total_atomic": 40_000}),
    ],
)
@pytest.mark.usefixtures("either_store")
async def test_thirty_parallel_reads_under_four_cents_sign_eight(paying, portal, usd, options):
    task = paying(portal, **options).task(budget=Budget(usd=usd))
    results = await asyncio.gather(*map(task.read, URLS))
    assert sorted(r.status for r in results) == ["ok"] * 8 + ["stop"] * 22
    assert (len(portal.payments), portal.taken) == (8, 40_000)
    assert (task.spent.calls, task.spent.usd) == (8, Decimal("0.04"))


@pytest.mark.parametrize(
    "terms",
    [
        {"amount": "5001"},
        {"amount": "5e3"},
        {"amount": "-5000"},
        {"payTo": STRANGER},
        {"asset": STRANGER},
        {"network": "eip155:1"},
        {"scheme": "upto"},
        {"maxTimeoutSeconds": 31_536_000},
        {"maxTimeoutSeconds": 0},  # which the SDK would take as an hour
        {"extra": {"assetTransferMethod": "permit2"}},
        {"extra": {"paymentFlow": "upfront"}},
    ],
)
async def test_bad_terms_are_not_signed(paying, portal, terms):
    portal.terms = iter([terms])
    web = paying(portal)
    assert (await web.task().read(URL)).code == "PAYMENT_REFUSED"
    assert (len(portal.requests), totals(web)) == (1, (0, 0))


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"max_total_atomic": None}, "POCKET_MAX_TOTAL_ATOMIC"),
        ({"private_key": None}, "POCKET_PRIVATE_KEY"),
        ({"private_key": "0x" + "f" * 64}, "POCKET_PRIVATE_KEY"),
        ({"private_key": "correct horse battery"}, "POCKET_PRIVATE_KEY"),
    ],
)
async def test_the_operator_and_not_the_model_hears_what_is_missing(
    paying, portal, caplog, options, told
):
    result = await paying(portal, **options).task().read(URL)
    assert (result.code, portal.payments) == ("PAYMENT_REFUSED", {})
    assert told in caplog.text and told not in result.for_model()
    assert "horse" not in caplog.text and "ffff" not in caplog.text


async def test_a_quote_shows_the_terms_and_pays_nothing(paying, portal):
    result = await paying(portal, quote_only="1").task().read(URL)
    assert (result.status, portal.payments) == ("stop", {})
    assert "$0.005 (5000 atomic units) in USDC on Base" in result.for_model()


async def test_a_higher_price_that_is_allowed_must_fit_the_budget(paying, portal):
    portal.terms = itertools.repeat({"amount": "8000"})
    task = paying(portal, max_per_call_atomic=8000).task(budget=Budget(usd="0.03"))
    results = await asyncio.gather(*map(task.read, URLS[:8]))
    assert sorted(r.status for r in results) == ["ok"] * 3 + ["stop"] * 5
    assert (portal.taken, task.spent.usd) == (24_000, Decimal("0.024"))


@pytest.mark.parametrize(
    ("mishaps", "code", "signatures", "calls", "spent", "held"),
    [
        ([Mishap.UNAVAILABLE], None, 1, 1, 5000, 0),
        ([Mishap.UNAVAILABLE] * 2, "PROVIDER_DOWN", 1, 0, 0, 5000),
        ([Mishap.REJECTED], "UPSTREAM_REJECTED", 1, 0, 0, 5000),
        ([Mishap.BAD_GATEWAY], None, 1, 1, 5000, 0),
        ([Mishap.BAD_GATEWAY] * 2, "PROVIDER_DOWN", 1, 0, 5000, 0),
        ([Mishap.RESET], None, 1, 1, 5000, 0),
        ([Mishap.RESET, Mishap.UNAVAILABLE], "PROVIDER_DOWN", 1, 1, 5000, 0),
        ([Mishap.PAID_RESET], "PROVIDER_DOWN", 1, 1, 5000, 0),
        ([Mishap.PAID_BAD_GATEWAY], "PROVIDER_DOWN", 1, 0, 5000, 0),
        ([Mishap.PAID_NO_RECEIPT], None, 1, 1, 5000, 0),
        ([Mishap.DEMAND_AGAIN], None, 2, 1, 5000, 5000),
        ([Mishap.UNAVAILABLE, Mishap.DEMAND_AGAIN], None, 2, 1, 5000, 5000),
        ([Mishap.DEMAND_AGAIN] * 9, "PAYMENT_REFUSED", 2, 0, 0, 10_000),
    ],
)
async def test_what_becomes_of_a_payment(
    paying, portal, mishaps, code, signatures, calls, spent, held
):
    portal.mishaps = iter(mishaps)
    web = paying(portal)
    task = web.task()
    assert (await task.read(URL)).code == code
    assert len(set(paid_headers(portal))) == signatures
    assert totals(web) == (spent, held)
    assert (task.spent.calls, task.spent.usd * 10**6) == (calls, spent + held)


@pytest.mark.parametrize(("usd", "total"), [("0.005", 10**6), ("1", 5000)])
@pytest.mark.usefixtures("either_store")
async def test_a_second_signature_needs_room_for_both(paying, portal, usd, total):
    portal.mishaps = iter([Mishap.DEMAND_AGAIN])
    result = await paying(portal, max_total_atomic=total).task(budget=Budget(usd=usd)).read(URL)
    assert (result.code, len(portal.payments)) == ("BUDGET", 1)


@pytest.mark.parametrize(("usd", "total"), [("0.005", 10**6), ("1", 5000)])
@pytest.mark.usefixtures("either_store")
async def test_an_unsettled_signature_is_held_until_it_expires(
    paying, portal, monkeypatch, usd, total
):
    portal.mishaps = iter([Mishap.REJECTED])
    task = paying(portal, max_total_atomic=total).task(budget=Budget(usd=usd))
    assert [(await task.read(url)).code for url in URLS[:2]] == ["UPSTREAM_REJECTED", "BUDGET"]
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 62)
    assert (await task.read(URL)).status == "ok"
    assert task.spent.usd == PRICE


@pytest.mark.usefixtures("either_store")
async def test_a_payment_is_stored_before_it_is_sent_and_counts_if_cancelled(paying, portal):
    portal.mishaps = iter([Mishap.PAID_SILENCE])
    web = paying(portal)
    task = web.task()
    reading = asyncio.create_task(task.read(URL))
    await until(lambda: portal.taken)
    assert totals(web) == (5000, 0)
    reading.cancel()
    await asyncio.wait([reading])
    assert (task.spent.calls, task.spent.usd) == (1, PRICE)


async def test_the_total_outlives_a_crash_until_it_is_reset(portal, key, cli, monkeypatch):
    portal.mishaps = iter([Mishap.PAID_SILENCE])
    monkeypatch.setenv("DIDREAD_POCKET_URL", portal.origin)
    monkeypatch.setenv("POCKET_PRIVATE_KEY", key)
    monkeypatch.setenv("POCKET_MAX_TOTAL_ATOMIC", "5000")
    read = ["read", URL, "--reader", "pocket", "--json", "--timeout", "60"]
    doomed = await asyncio.create_subprocess_exec(sys.executable, "-m", "didread", *read)
    await until(lambda: portal.taken)
    doomed.kill()
    await doomed.wait()

    refused = await asyncio.to_thread(cli, *read)
    assert json.loads(refused.stdout)["code"] == "BUDGET"
    assert "didread wallet --reset" in refused.stderr
    shown = await asyncio.to_thread(cli, "wallet")
    assert "$0.005 spent" in shown.stdout and "unknown" in shown.stdout
    await asyncio.to_thread(cli, "wallet", "--reset")
    assert json.loads((await asyncio.to_thread(cli, *read)).stdout)["status"] == "ok"
    for folder, _, names in os.walk(os.environ["DIDREAD_HOME"]):
        for name in names:
            with open(f"{folder}/{name}", "rb") as stored:  # noqa: PTH123
                assert key[2:].encode() not in stored.read()


async def test_nothing_is_signed_without_a_store(paying, portal, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DIDREAD_HOME", str(tmp_path / "file" / "state"))
    assert (await paying(portal).task().read(URL)).code == "STORE_DOWN"
    assert not portal.payments


async def test_random_faults_never_overspend(tmp_path):
    report = await fault_run.run(calls=100, seed=1, home=tmp_path)
    assert report.broken == []
    assert report.outcomes["ok"] > 10 and report.outcomes["BUDGET"]


class TestMpp:
    @pytest.fixture
    async def chain(self, start):
        return await start(TempoStandIn())

    @pytest.fixture
    async def portal(self, start, chain):
        return await start(PortalStandIn(dict.fromkeys([URL, *URLS], ARTICLE), chain=chain))

    @pytest.mark.parametrize("rail", ["mpp", "mpp-push"])
    async def test_it_pays_and_counts_the_gas(self, paying, portal, chain, rail):
        web = paying(portal, chain, rail=rail)
        task = web.task()
        assert (await task.read(URL)).status == "ok"
        assert (totals(web), task.spent.usd) == ((6000, 0), Decimal("0.006"))
        [stored] = web.store.run_blocking(payments.recent, web.readers[0].wallet.address, 9)
        assert (stored.fate, [stored.reference]) == ("settled", list(chain.mined))
        assert chain.mined[stored.reference]["from"] == stored.wallet

    async def test_a_pull_that_bought_nothing_costs_only_its_real_gas(self, paying, portal, chain):
        portal.mishaps = iter([Mishap.PAID_BAD_GATEWAY])
        task = paying(portal, chain, rail="mpp").task()
        assert (await task.read(URL)).is_error
        assert task.spent.usd == Decimal("0.006")

    @pytest.mark.parametrize(("usd", "total"), [("0.02", 10**6), ("1", 20_000)])
    async def test_gas_must_fit_the_cap(self, paying, portal, chain, usd, total):
        web = paying(portal, chain, rail="mpp", max_total_atomic=total)
        assert (await web.task(budget=Budget(usd=usd)).read(URL)).code == "BUDGET"
        assert (chain.mined, totals(web)) == ({}, (0, 0))

    async def test_parallel_reads_take_turns_for_room(self, paying, portal, chain):
        task = paying(portal, chain, rail="mpp").task(budget=Budget(usd="0.04"))
        results = await asyncio.gather(*map(task.read, URLS[:8]))
        assert sorted(r.status for r in results) == ["ok"] * 3 + ["stop"] * 5
        assert (len(chain.mined), task.spent.usd) == (3, Decimal("0.018"))

    @pytest.mark.parametrize("terms", [{"payTo": STRANGER}, {"amount": "5001"}])
    async def test_bad_terms_are_not_signed(self, paying, portal, chain, terms):
        portal.terms = iter([terms])
        assert (await paying(portal, chain, rail="mpp").task().read(URL)).code == "PAYMENT_REFUSED"
        assert not chain.requests

    async def test_a_pull_that_may_have_been_taken_is_not_signed_again(self, paying, portal, chain):
        portal.mishaps = iter([Mishap.PAID_RESET])
        assert (await paying(portal, chain, rail="mpp").task().read(URL)).code == "PROVIDER_DOWN"
        assert len(set(paid_headers(portal, "authorization"))) == len(chain.mined) == 1

    @pytest.mark.usefixtures("either_store")
    async def test_a_push_that_bought_nothing_is_used_again(self, paying, portal, chain):
        portal.mishaps = iter([Mishap.UNAVAILABLE] * 2)
        first, second = (paying(portal, chain, rail="mpp-push").task() for _ in range(2))
        assert (await first.read(URL)).code == "PROVIDER_DOWN"
        assert (await second.read(URL)).status == "ok"
        assert len(set(paid_headers(portal, "authorization"))) == len(chain.mined) == 1
        assert (first.spent.usd, second.spent.usd) == (Decimal("0.006"), 0)
        assert (await second.read(URLS[0])).status == "ok"
        assert len(chain.mined) == 2


@pytest.mark.parametrize(("usd", "code"), [(1, None), (None, "PAYMENT_REFUSED")])
async def test_only_a_cap_that_the_user_chose_lets_another_process_pay(paying, portal, usd, code):
    portal.pages[URL] = ARTICLE
    first, second = (paying(portal, max_total_atomic=None) for _ in range(2))
    assert first.task("shared", budget=Budget(usd=usd)).budget.usd == 1
    assert (await second.task("shared").read(URL)).code == code
