import asyncio

import pytest

from didread.testing import CASES, BadWeb


async def read_to_the_end(task, url):
    result = await task.read(url)
    text = result.text
    for _ in range(50):
        if result.next_offset is None:
            break
        result = await task.read(url, offset=result.next_offset)
        text += result.text
    return result, text


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
async def test_each_case_gets_the_right_outcome(case, open_web):
    stalls = case.name in ("no-headers", "drip")
    async with BadWeb() as site:
        task = open_web(timeout=2 if stalls else 15).task()
        result, text = await asyncio.wait_for(read_to_the_end(task, site.url(case)), 60)
    assert result.status == case.expect
    assert site.hits[case.name] <= case.max_hits
    if result.is_error:
        assert result.text == ""
        assert result.for_model().startswith(result.code)
        assert "You have not read it" in result.for_model()
        assert [entry.grade for entry in task.ledger] == ["failed"]
    else:
        assert case.marker in text
        assert (list(task.ledger)[-1].grade == "full") == (case.expect == "ok")
