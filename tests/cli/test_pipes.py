import asyncio
import os
import subprocess
import sys

import pytest

from didread.testing import fixed
from didread.testing.pages import SHORT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only it tells what a pipe holds")


def piped(arguments, reader):
    command = [sys.executable, "-m", "didread", *arguments, "--task=t", "--allow-host=127.0.0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as didread:
        reader(didread.stdout)
        didread.stdout.close()
        return didread.stderr.read()


async def test_a_page_that_head_never_took_is_not_on_record(serve, web):
    site = await serve({"*": fixed(SHORT)})
    urls = [f"{site.origin}/{name}" for name in "abc"]
    errors = await asyncio.to_thread(piped, ["read", *urls], lambda out: os.read(out.fileno(), 50))
    assert not errors and [entry.url for entry in web.task("t").ledger] == urls[:1]


async def test_a_search_that_nobody_read_is_not_on_record(serve, web):
    site = await serve({"*": fixed(SHORT)})
    await asyncio.to_thread(piped, ["search", "light", "--site", site.origin], lambda out: None)
    assert web.task("t").attempts and not list(web.task("t").ledger)
