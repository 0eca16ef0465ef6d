"""Draws docs/report.png: a real task on invented loopback pages, and a scripted answer."""

import asyncio
import sys
from pathlib import Path

from playwright.async_api import async_playwright

import didread
from didread.net.browser import chromium
from didread.report import Report
from didread.testing import Server, fixed
from didread.testing.pages import CHALLENGE, page, prose

PROMPT = "When was the harbour light built, and what did it cost?"
HISTORY = (
    "<p>The harbour light was first lit on 3 May 1874, after two winters of building. "
    "The tower is 31 metres tall and made of local granite.</p>"
)
PAGES = {
    "/history": fixed(page("A history of the light", HISTORY)),
    "/log": fixed(page("The keeper's log", f"{prose(150)}<p>I trimmed 4,120 wicks this year.</p>")),
    "/accounts": fixed(CHALLENGE),
}
ANSWER = """\
The light was first lit on 3 May 1874, and is 41 metres tall ([history](http://harbour.test/history)).

It cost £9,400, paid by the shipowners ([board accounts](http://archive.test/accounts)).

Its keeper called it "the finest light on the whole northern coast" ([log](http://harbour.test/log)).
"""


async def main(scheme: str) -> None:
    async def resolver(_host):
        return ["127.0.0.1"]

    def dialer(address, _port):
        return asyncio.open_connection(address, site.port)

    hosts = ["harbour.test", "archive.test"]
    web = didread.Web(allow_hosts=hosts, render=False, resolver=resolver, dialer=dialer)
    async with Server(lambda x: PAGES.get(x.path, fixed(b"", 404))(x)) as site, web:
        task = web.task(prompt=PROMPT)
        for url in ("harbour.test/history", "archive.test/accounts", "harbour.test/log"):
            await task.read(f"http://{url}")
        verdict = await task.check(ANSWER)
    report = Report(
        answer=ANSWER, verdict=verdict, ledger=task.ledger, prompt=PROMPT, attempts=task.attempts
    )
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium.find(web.settings),
            args=["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )
        tab = await browser.new_page(viewport={"width": 1100, "height": 400}, color_scheme=scheme)
        await tab.set_content(report.html())
        await tab.screenshot(path=Path(__file__).parents[1] / "docs/report.png", full_page=True)


asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else "light"))
