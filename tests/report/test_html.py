import io
import shutil

import pytest
from rich.console import Console

import didread
from didread.report import Report
from didread.report.html import audit_page
from didread.report.terminal import print_verdict
from didread.testing import fixed
from tests.needs import need

HOSTILE = "<script>document.title='run'</script><img src=/img onerror=alert(1)>\x1b[31m[red]"
ROWS = [
    {"url": "https://a.org/read", "grade": "full", "title": HOSTILE, "text": f"In 1874. {HOSTILE}"},
    {"url": "https://a.org/long", "grade": "partial", "text": "x" * 25, "unseen": "y" * 75},
    {"url": "https://a.org/wall", "grade": "failed", "code": HOSTILE},
    {"url": "javascript:alert(1)", "grade": "snippet", "text": "a hit"},
    {"query": HOSTILE, "grade": "failed"},
]
ANSWER = f"""# The light

It was lit in 1874 ([history](https://a.org/read)). {HOSTILE}

- The board built it (https://a.org/wall).
- It is tall [1].

![picture](/picture.png) [click](javascript:alert(1))

[1] https://a.org/never
"""


def report(answer=ANSWER):
    ledger = didread.Ledger(ROWS)
    verdict = didread.check(answer, ledger)
    return Report(answer=answer, verdict=verdict, ledger=ledger, prompt=HOSTILE, title=HOSTILE)


@pytest.fixture
async def tab():
    from playwright.async_api import async_playwright

    chromium = need(shutil.which("chromium"), "Chromium is not installed")
    # Every name fails at once and nothing is proxied, so only the test's own address is reached.
    offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=offline)
        yield await browser.new_page()
        await browser.close()


async def test_the_page_in_chromium(tab, serve):
    site = await serve({"/report": fixed(report().html().encode())})
    await tab.goto(f"{site.origin}/report")

    assert await tab.title() == "didread report"
    assert await tab.locator("script, img, a[href^='javascript' i]").count() == 0
    assert "<script>document.title" in await tab.locator(".answer").nth(1).inner_text()
    assert {x.path for x in site.requests} <= {"/report", "/favicon.ico"}

    grades = await tab.locator(".chip .grade").all_inner_texts()
    assert grades[:3] == ["✓ read", "✗ read failed", "! never opened"]
    assert "25%" in await tab.locator("tr", has_text="a.org/long").inner_text()

    await tab.keyboard.press("Tab")
    await tab.keyboard.press("Enter")
    assert "a.org/read" in await tab.locator("tr:target").inner_text()

    backgrounds = set()
    for scheme in ("light", "dark"):
        await tab.emulate_media(color_scheme=scheme)
        backgrounds.add(await tab.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


@pytest.mark.parametrize(
    "answer", ["", "\ue0000\ue001 https://a.org/read", ANSWER.replace("\n", "\r\n")]
)
def test_any_answer_can_be_shown(answer):
    page = audit_page([report(answer), report()], name="runs")
    assert page.count("<article") == 2 and "\x1b" not in page


def test_the_terminal_view_keeps_text_as_text():
    console = Console(file=io.StringIO(), width=200)
    print_verdict(report().verdict, console, ANSWER)
    shown = console.file.getvalue()
    assert "NOT PASSED" in shown and "failed (line 5)" in shown
    assert "\x1b" not in shown
