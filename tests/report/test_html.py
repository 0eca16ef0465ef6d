import io
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

import didread
from didread.report import Report
from didread.report.html import audit_page
from didread.report.sources import Pages
from didread.report.terminal import print_verdict
from didread.testing import fixed, pages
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

    assert (await tab.title()).startswith("Not passed: <script>")
    assert await tab.locator("script, img, a[href^='javascript' i]").count() == 0
    assert "<script>document.title" in await tab.locator(".answer").nth(1).inner_text()
    assert {x.path for x in site.requests} <= {"/report", "/favicon.ico"}

    grades = await tab.locator(".badge").all_inner_texts()
    assert grades[:3] == ["[1] ✓ read", "[2] ✗ read failed", "[3] ! never opened"]
    assert "25%" in await tab.locator("tr", has_text="a.org/long").inner_text()

    await tab.locator(".problems a", has_text="a.org/wall").first.press("Enter")
    assert await tab.locator(":target + mark").inner_text() == "https://a.org/wall"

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


LOG = " ".join(f"On night {n} the keeper trimmed {n * 37 % 101} wicks." for n in range(100))
LONG = f"https://a.org/{'long' * 60}"


def checked(answer, *rows, prompt=""):
    ledger = didread.Ledger(rows)
    verdict = didread.check(answer, ledger)
    return Report(answer=answer, verdict=verdict, ledger=ledger, prompt=prompt)


def page(text, url="https://a.org/p", **more):
    return {"url": url, "grade": "full", "title": "The log", "text": text} | more


async def test_the_answer_is_as_its_user_saw_it_with_the_faults_marked(tab):
    label = "a very long stretch " * 20 + "and its last sentence"
    answer = (
        "# Light\n\n## Facts\n\n3. It is **47 metres** tall ([the *log*][log]).\n"
        '4. The keeper wrote "the finest light on the whole northern coast" (<https://a.org/p>).\n'
        f"5. See [{label}](https://a.org/p).\n\n[log]: https://a.org/p\n"
    )
    await tab.set_content(checked(answer, page("It is 31 metres tall. " + LOG[:200])).html())
    text = " ".join(await tab.locator(".answer").all_inner_texts())
    assert label in text and not {"*", "#", "<"} & set(text) and "](" not in text
    starts = await tab.locator(".answer ol").evaluate_all("lists => lists.map(l => l.start)")
    assert starts == [3, 4, 5]
    figure, quotation = await tab.locator("mark").all_inner_texts()
    assert "47" in figure and "the finest light on the whole northern coast" in quotation
    sizes = tab.locator(".answer :is(h1, h2)")
    assert (
        len({*await sizes.evaluate_all("all => all.map(h => getComputedStyle(h).fontSize)")}) == 2
    )
    assert (await tab.locator(".problems").bounding_box())["y"] < 300


async def test_the_evidence_is_exact_and_names_its_page(tab):
    shown = (
        "## Page 7\n\nThe buffer holds 2**8 or 2**16 entries in all.\n\n"
        "| Lamp | Price |\n|---|---|\n| Brass lantern | 120 |\n| Copper beacon | 340 |"
    )
    answer = (
        "The buffer holds 256 entries in all (https://a.org/p).\n\n"
        "The copper beacon costs 340 (https://a.org/p)."
    )
    await tab.set_content(checked(answer, page(shown)).html())
    first, second = await tab.locator("figure").all_inner_texts()
    assert "2**8 or 2**16" in first and "[1] The log, page 7" in first
    assert second.split()[:5] == ["Lamp", "Price", "Copper", "beacon", "340"]


def test_overlapping_reads_count_once_and_a_hit_that_failed_says_so():
    views = [page(LOG[a:b], grade="partial") for a, b in ((0, 800), (403, 1280))]
    views[-1]["unseen"] = LOG[1280:]
    hit = page("A hit", "https://a.org/hit", grade="snippet")
    failure = {"url": hit["url"], "grade": "failed", "code": "HTTP_403"}
    read, failed = Pages(checked("It was trimmed (https://a.org/p).", *views, hit, failure)).rows
    assert read.percent_shown == pytest.approx(100 * 1280 / len(LOG), abs=1)
    assert (failed.code, failed.is_only_a_hit) == ("HTTP_403", False)


async def test_a_tasks_share_is_exact_even_where_the_page_repeats_itself(either_store, web, serve):
    url = (await serve({"/a": fixed(pages.page("Log", pages.prose(150)))})).origin + "/a"
    task = web.task("named")
    await task.read(url)
    last = await task.read(url, offset=4003, max_chars=5000)
    [row] = Pages(checked("It is long.", *task.ledger)).rows
    assert (row.shown, row.percent_shown) == (
        last.span[1],
        round(100 * last.span[1] / last.total_chars),
    )


def test_a_page_that_cannot_be_checked_is_not_called_unopened():
    unknown = checked("It is tall (https://a.org/p).", {"query": "light", "grade": "unknown"})
    console = Console(file=io.StringIO(), width=200)
    print_verdict(unknown.verdict, console)
    for shown in (unknown.html(), console.file.getvalue()):
        assert "? cannot be checked" in shown and "never opened" not in shown


async def test_it_fits_a_phone_and_runs_right_to_left(tab):
    arabic = "أضيئت المنارة لأول مرة قبل سنوات طويلة"
    answer = (
        f"- {arabic} ({LONG})\n\n```\n{'x' * 300}\n```\n\n" + "| a " * 30 + "|\n" + "|-" * 30 + "|"
    )
    one = checked(answer, page(arabic, LONG, title=LONG), prompt=LONG)
    await tab.set_viewport_size({"width": 390, "height": 800})
    for html in (one.html(), audit_page([one, report()], name=LONG, unread=[LONG])):
        await tab.set_content(html)
        await tab.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert await tab.evaluate("document.documentElement.scrollWidth") <= 390
        item = tab.locator(".answer li", has_text=arabic)
        assert await item.evaluate("li => getComputedStyle(li).direction") == "rtl"


async def test_an_audit_leads_from_problem_to_problem_by_keyboard(tab, serve):
    clean = [checked("It is lit (https://a.org/p).", page("It is lit."), prompt="Clean?")] * 100
    warned = checked("It is 47 m (https://a.org/p).", page("It is 31 m."), prompt="Warned?")
    failed = checked("It is lit (https://b.org/x).", page("It is lit."), prompt="Failed?")
    html = audit_page([*clean, warned, failed], name="runs", unread=["x.json: unknown format"])
    await tab.goto((await serve({"/": fixed(html.encode())})).origin)
    overview = await tab.locator("main").inner_text()
    assert overview.index("Failed?") < overview.index("Warned?") and "Clean?" not in overview
    assert all(words in overview for words in ("x.json", "b.org", "never_read", "100 clean"))
    await tab.get_by_role("link", name="Failed?").press("Enter")
    for key in ("Tab", "Tab", "Enter"):
        await tab.keyboard.press(key)
    assert "Warned?" in await tab.locator(":target").inner_text()
    for key in ("Tab", "Enter"):
        await tab.keyboard.press(key)
    assert await tab.locator("#overview:target").count() == 1


@given(
    st.lists(
        st.sampled_from([*"*_`[]()<>|#\\\n\r -1.&\ue000", "https://b.org/x", "47", "&#xe002;"])
    )
)
def test_marks_never_leak_and_every_problem_has_a_place(pieces):
    html = checked("".join(pieces), page("It is 31 m.")).html()
    shown = "".join(re.findall('class="answer".*?class="margin"', html, re.DOTALL))
    assert shown and not re.search("[\ue000-\ue004]", shown)
    assert all(f'id="{place}"' in html for place in re.findall('href="#([^"]+)"', html))


def test_the_terminal_view_keeps_text_as_text():
    console = Console(file=io.StringIO(), width=200)
    print_verdict(report().verdict, console, ANSWER)
    shown = console.file.getvalue()
    assert "NOT PASSED" in shown and "failed (line 5)" in shown
    assert "\x1b" not in shown
