"""Paid reads under random faults, audited from the portal's side.

    python -m benchmarks.payments [CALLS] [SEED]        (needs the x402 extra)

The seed fixes the sequences of faults; which call meets which depends on timing.
"""

import asyncio
import logging
import random
import secrets
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field

import didread
from didread.testing.portal import PAYEE, PORTAL_WORDS, Mishap, PortalStandIn

CALLS_IN_A_ROUND = 20  # at once, from a new wallet
CALLS_IN_A_TASK = 5
PER_CALL_CAP = 7000
TEXT = "The keeper trimmed the wick, logged the weather and wrote to the harbour board. " * 9
TERMS = [{"amount": "7000"}, {"amount": "50000"}, {"payTo": "0x" + "ab" * 20}, *[{}] * 17]
MISHAPS = [*Mishap, Mishap.DEMAND_AGAIN, Mishap.DEMAND_AGAIN, *[None] * 14]


@dataclass
class Report:
    outcomes: Counter = field(default_factory=Counter)
    signed: int = 0
    settled: int = 0
    broken: list = field(default_factory=list)

    def require(self, holds, rule):
        if not holds:
            self.broken.append(rule)


async def run(calls, seed, home):
    report, chance = Report(), random.Random(seed)
    for _ in range(calls // CALLS_IN_A_ROUND):
        await _round(report, random.Random(chance.random()), home)
    return report


async def _round(report, chance, home):
    wallet_cap = chance.randrange(30_000, 160_000)
    task_caps = [chance.randrange(5000, 50_000) for _ in range(CALLS_IN_A_ROUND // CALLS_IN_A_TASK)]
    jobs = {f"https://site.test/{n}": n // CALLS_IN_A_TASK for n in range(CALLS_IN_A_ROUND)}
    async with PortalStandIn(dict.fromkeys(jobs, TEXT)) as portal:
        portal.hold = 1.5  # so a silence ends in a reset, or in a cancellation
        portal.terms = iter(chance.choices(TERMS, k=200))
        portal.mishaps = iter(chance.choices(MISHAPS, k=200))
        pocket = {
            "url": portal.origin,
            "private_key": secrets.token_hex(32),
            "max_total_atomic": wallet_cap,
            "max_per_call_atomic": PER_CALL_CAP,
        }
        settings = {"readers": ["pocket"], "providers": {"pocket": pocket}, "max_usd_per_day": 999}
        async with didread.Web(home=home, **settings) as web:
            tasks = [web.task(budget=didread.Budget(usd=f"0.{cap:06}")) for cap in task_caps]
            reads = [asyncio.create_task(tasks[owner].read(url)) for url, owner in jobs.items()]
            for read in chance.sample(reads, 3):
                asyncio.get_running_loop().call_later(chance.uniform(0, 0.5), read.cancel)
            results = await asyncio.gather(*reads, return_exceptions=True)
            await asyncio.sleep(0.05)  # a cancelled call settles on its own
    for result in results:
        if isinstance(result, asyncio.CancelledError):
            report.outcomes["cancelled"] += 1
        elif isinstance(result, BaseException):
            report.broken.append(f"raised {result!r}")
        else:
            report.outcomes[str(result.code or "ok")] += 1
            report.require(result.code != "INTERNAL_ERROR", "a provider raised")
            report.require(PORTAL_WORDS not in result.for_model(), "the portal's words were shown")
    _audit(report, list(portal.payments.values()), jobs, wallet_cap, task_caps)


def _audit(report, seen, jobs, wallet_cap, task_caps):
    """No signature has expired yet, so the portal could still take every one that it has seen."""
    report.signed += len(seen)
    report.settled += sum(payment.settled for payment in seen)
    report.require(sum(p.amount for p in seen) <= wallet_cap, "the wallet's cap was passed")
    for owner, cap in enumerate(task_caps):
        signed = sum(p.amount for p in seen if jobs[p.subject] == owner)
        report.require(signed <= cap, "a task's cap was passed")
    for url in jobs:
        for_call = [payment for payment in seen if payment.subject == url]
        report.require(len(for_call) <= 2, "a call signed three times")
        report.require(sum(p.settled for p in for_call) <= 1, "a call was paid twice")
    for payment in seen:
        report.require(payment.amount <= PER_CALL_CAP, "the per-call cap was passed")
        report.require(payment.payee == PAYEE, "a stranger was paid")


def main(calls=2000, seed=1):
    logging.getLogger("didread").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as home:
        report = asyncio.run(run(calls, seed, home))
    rows = [*report.outcomes.most_common(), ("signed", report.signed), ("settled", report.settled)]
    for name, number in [*rows, ("rules broken", len(report.broken))]:
        print(f"{name:20} {number:6}")
    for rule, times in Counter(report.broken).items():
        print(f"{times} times: {rule}")
    return bool(report.broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
