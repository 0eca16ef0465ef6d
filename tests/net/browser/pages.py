"""Pages whose text is written by scripts."""

import asyncio
import json

from didread.testing import fixed
from didread.testing.pages import FACT, LAST, prose

STORY = f"<h1>The harbour light</h1><p>{FACT}.</p>{prose(6)}"
ENDING = f"<p>{LAST}.</p>"


def shell(script, *, head="", body="", **response):
    """An empty page. In `script`, `show(html)` adds to it, and `story` and `ending` are text."""
    html = f"""<!doctype html><html><head><title>Harbour Press</title>{head}</head><body>
        <div id="root"></div>{body}<script>
        const root = document.getElementById("root");
        const show = (html) => root.insertAdjacentHTML("beforeend", html);
        const story = {json.dumps(STORY)}, ending = {json.dumps(ENDING)};
        {script}</script></body></html>"""
    return fixed(html.encode(), **response)


def javascript(source):
    return fixed(source.encode(), kind="text/javascript")


def after(seconds, handler):
    async def late(x):
        await asyncio.sleep(seconds)
        await handler(x)

    return late


async def hang(x):
    await asyncio.Event().wait()
