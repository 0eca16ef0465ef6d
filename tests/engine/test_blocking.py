import asyncio

import didread
from didread.testing import fixed
from didread.testing.pages import FACT, SHORT


async def test_it_blocks_inside_a_running_loop(serve):
    site = await serve({"/a": fixed(SHORT)})

    async def notebook_cell():
        with didread.BlockingWeb(allow_hosts=["127.0.0.1"], render=False) as web:
            task = web.task(prompt="When?")
            return task.read(f"{site.origin}/a"), task.check(f"1874 ({site.origin}/a)"), task.spent

    page, verdict, spent = await asyncio.to_thread(asyncio.run, notebook_cell())
    assert FACT in page.text and verdict.ok and spent.calls == 1
