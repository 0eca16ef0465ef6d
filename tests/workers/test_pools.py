import asyncio

import pytest

from didread.testing.pages import FACT, page, pdf, prose
from didread.values.deadline import Deadline
from didread.workers.job import Job
from didread.workers.pools import Parsers


def job(body):
    return Job(body, "https://a.example/x", "https://a.example/x", 200, {})


@pytest.fixture
def parsers():
    yield (parsers := Parsers())
    parsers.close()


async def test_a_crash_costs_one_page_and_the_next_is_read(parsers):
    parsing = asyncio.create_task(parsers.parse(job(pdf(FACT)), Deadline.after(30)))
    await asyncio.sleep(0)
    [worker] = parsers._pool._live
    worker._started.result().kill()
    assert (await parsing).result.code == "UNREADABLE"
    assert FACT in (await parsers.parse(job(pdf(FACT)), Deadline.after(30))).result.text


async def test_a_parse_that_overruns_is_killed_and_the_start_is_kept(parsers):
    large = page("Log", f"<p>{FACT}.</p>{prose(20_000)}")
    result = (await parsers.parse(job(large), Deadline.after(0.02))).result
    assert result.code == "DEADLINE" and FACT in result.text
    assert not parsers._pool._live
