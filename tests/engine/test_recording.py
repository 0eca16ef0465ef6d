"""The ledger says what reached the model, and nothing else."""

import pytest

from didread import Budget, Grade, UsageError

NOTE = "https://wiki.example/harbour"


async def test_what_another_tool_showed_is_checked_like_a_page(web):
    task = web.task(budget=Budget(chars=5))
    await task.record(url=NOTE, text="The harbour closes at dusk in winter.", title="Harbour")

    [entry] = task.ledger
    assert (entry.grade, entry.title, task.spent.chars) == (Grade.FULL, "Harbour", 0)
    assert (await task.check(f'It says "The harbour closes at dusk in winter" ({NOTE}).')).ok
    assert not (await task.check(f'It says "The harbour never closes for anyone" ({NOTE}).')).ok


@pytest.mark.parametrize("wrong", [{"url": " "}, {"url": 7}, {"text": b"x"}, {"grade": "read"}])
async def test_a_malformed_entry_is_refused(web, wrong):
    task = web.task()
    with pytest.raises(UsageError):
        await task.record(**{"url": NOTE, "text": "Words."} | wrong)
    assert not len(task.ledger)
