"""The ledger says what reached the model, and nothing else."""

import asyncio

import pytest

from didread import Budget, Grade, Hit, Page, StoreError, UsageError
from didread.store.history import History
from didread.testing import SearchStandIn, fixed, redirect
from didread.testing.pages import FACT, SHORT, page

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


def log_book(edition, weeks=150):
    lines = (
        f"In week {n} of the {edition} edition the keeper trimmed the wick." for n in range(weeks)
    )
    return fixed(page("Log book", "".join(f"<p>{line} {line}</p>" for line in lines)))


@pytest.fixture
async def site(serve):
    asked, release = asyncio.Event(), asyncio.Event()

    async def held(x):
        asked.set()
        await release.wait()
        await x.send(SHORT)

    site = await serve({"/held": held, "/old": redirect("/log"), "*": log_book("first")})
    site.asked, site.log = asked.wait, f"{site.origin}/log"
    return site


async def test_a_view_that_showed_nothing_records_what_was_sought(web, site):
    task = web.task()
    await task.read(site.log, find="silver coins")
    await task.read(site.log, query="trimmed horn")
    nothing, something = task.ledger
    assert (nothing.grade, nothing.text, nothing.sought) == ("partial", "", "silver coins")
    assert something.text and something.sought == "horn"


@pytest.mark.parametrize("name", [None, "stored"])
@pytest.mark.parametrize("cache", [{"cache_chars": 1000}, {"cache_seconds": 0.01}, {}])
async def test_a_task_keeps_the_version_that_it_began(name, cache, open_web, site):
    web = open_web(**cache)
    task = web.task(name)
    first = await task.read(site.log)
    site.routes["*"] = log_book("second")
    await task.read(f"{site.origin}/another")
    await web.task().read(site.log, refresh=True)
    task = open_web(**cache).task(name) if name else task
    later = [
        await task.read(site.log, offset=first.next_offset),
        await task.read(site.log, find="week 149"),
    ]
    assert all("first edition" in view.text for view in later) and task.spent.calls == 2
    assert "first edition" in (await task.read(f"{site.origin}/old", offset=500)).text


async def test_a_new_version_says_so_and_starts_unread(web, site):
    task = web.task()
    await task.read(site.log, max_chars=10**6)
    site.routes["*"] = log_book("second")
    again = await task.read(site.log, refresh=True)
    assert again.code == "TRUNCATED" and "has changed" in again.note
    old, new = task.ledger
    assert old.version != new.version and "second edition" in new.unseen
    assert "second edition" in (await task.read(site.log, offset=again.next_offset)).text


async def test_a_window_says_that_it_is_one_after_the_rest_was_shown(web, site):
    task = web.task()
    whole = await task.read(site.log, max_chars=10**6)
    first, last = (
        await task.read(site.log),
        await task.read(site.log, offset=whole.total_chars - 99),
    )
    assert (whole.note, first.code, last.code) == ("", "TRUNCATED", None)
    assert "one window" in last.for_model()


async def test_offset_zero_with_a_fragment_opens_the_section_and_then_the_start(web, site):
    task, url = web.task(), f"{site.log}#:~:text=week%20140"
    section, start = await task.read(url, offset=0), await task.read(url, offset=0)
    assert section.text.startswith("In week 140") and start.span[0] == 0


async def test_a_cancelled_gather_leaves_nothing_on_record(open_web, site):
    one_is_in = asyncio.Event()
    hits = [Hit(url=site.log, snippet="A log."), Hit(url=f"{site.origin}/held", snippet="More.")]
    async with SearchStandIn(hits) as search:
        task = open_web(**search.settings).task("stored")
        call = asyncio.create_task(
            task.gather("wick", progress=lambda r: r.url and one_is_in.set())
        )
        await asyncio.gather(site.asked(), one_is_in.wait())
        call.cancel()
        await asyncio.wait([call])
    assert (len(task.ledger), task.spent.chars) == (0, 0)


async def test_gather_shows_passages_and_takes_two_ways_to_a_page_for_one(open_web, site):
    hits = [Hit(url=site.origin + path, snippet="A log.") for path in ("/old", "/log", "/other")]
    async with SearchStandIn(hits) as search:
        task = open_web(**search.settings).task()
        gathered = await task.gather("week 140", pages=2)
    assert [page.url for page in gathered.pages] == [site.log, f"{site.origin}/other"]
    assert all("week 140" in page.text and "week 1 " not in page.text for page in gathered.pages)
    verdict = await task.check(f"The keeper trimmed the wick ({site.origin}/old).")
    assert [cited.grade for cited in verdict.citations] == ["partial"]


async def test_a_result_that_could_not_be_delivered_is_withdrawn(either_store, web, site):
    def refuse(result):
        raise OSError

    task = web.task("stored")
    first = await task.read(site.log)
    assert (await task.check(f"It is a log ({site.log}).")).citations[0].grade == "partial"
    with pytest.raises(OSError):
        await task.read_each([site.log], refuse, offset=first.next_offset, max_chars=10**6)
    site.routes["*"] = log_book("second")
    with pytest.raises(OSError):
        await task.read_each([site.log], refuse, refresh=True)
    [entry] = task.ledger
    assert "week 149 of the first" in entry.unseen and task.spent.chars == len(first.text)
    assert (await task.check(f"It is a log ({site.log}).")).citations[0].grade == "partial"
    assert "first edition" in (await task.read(site.log, offset=first.next_offset)).text


async def test_a_cancel_at_any_moment_leaves_just_what_was_returned(web, site):
    task, returned = web.task("stored"), []
    for steps in range(0, 400, 8):
        call = asyncio.create_task(
            task.read_together([site.log, f"{site.origin}/b"], max_chars=400)
        )
        for _ in range(steps):
            await asyncio.sleep(0)
        call.cancel()
        await asyncio.wait([call])
        returned += [] if call.cancelled() else call.result()
    assert [entry.text for entry in task.ledger] == [page.text for page in returned]


async def test_searches_under_a_cap_on_characters_are_cut_down_and_not_thrown_away(open_web):
    hits = [Hit(url=f"https://harbour.test/{n}", snippet="Lamp. " * 99) for n in range(5)]
    async with SearchStandIn(hits) as search:
        task = open_web(**search.settings).task(budget=Budget(chars=1500))
        results = await asyncio.gather(*(task.search(f"lamp {n}") for n in range(12)))
    shown = [result for result in results if not result.is_error]
    assert all(found.hits for found in shown) and task.spent.calls == len(shown) > 1
    assert task.spent.chars == sum(len(entry.text) for entry in task.ledger) <= 1500


async def test_a_secret_that_the_page_repeats_stays_out_of_the_store(open_web, serve, isolated):
    secret = "Zq7unguessable9"
    links = "".join(
        f'<p>{FACT} <a href="?token={secret}&lamp={n}">Lamp</a></p>' for n in range(200)
    )
    site = await serve({"*": fixed(page("Log book", links))})
    url = f"{site.origin}/log?token={secret}"
    task = open_web().task("stored", prompt=f"Read {url}")
    first = await task.read(url)
    await task.read(url, find=url)
    await task.record(url=url, text=f"See {url}", title=url)
    rest = await open_web().task("stored").read(url, offset=first.next_offset, max_chars=10**6)
    assert secret in rest.text and (rest.url, rest.code) == (url, None)
    files = [file for file in isolated.rglob("*") if file.is_file()]
    assert files and not any(secret.encode() in file.read_bytes() for file in files)


async def test_a_session_in_a_folders_name_is_not_kept_in_its_links(web, serve):
    task, session = web.task("t"), "9F2c41d07be35a68"
    path = f"/shop;jsessionid={session}/cart"
    site = await serve({path: fixed(page("Shop", f'<p>{FACT} <a href="till">Pay</a></p>'))})
    assert session in (await task.read(site.origin + path)).text
    [entry] = task.ledger
    assert "/till" in entry.text and session not in entry.text


async def test_a_link_is_followed_as_it_was_shown(open_web, serve):
    links = "".join(f'<p>{FACT} <a href="part-{n}.html#top">Part {n}</a></p>' for n in range(20))
    site = await serve({"*": fixed(page("Guide", links))})
    task = open_web(only_known_urls=True).task(prompt=f"Read {site.origin}/guide/")
    assert "[Part 7](part-7.html#top)" in (await task.read(f"{site.origin}/guide/")).text
    for link in ("part-7.html#top", "./part-7.html", "<part-7.html>", "[Part 7](part-7.html#top)"):
        assert (await task.read(link)).url == f"{site.origin}/guide/part-7.html"
    assert not (await task.read(f"{site.origin}/guide/part-8.html")).is_error
    assert (await task.read(f"{site.origin}/guide/part-99.html")).code == "UNKNOWN_URL"


def test_what_stands_outside_the_fence_is_short():
    words = "words-of-the-site." * 3000
    url = "https://harbour.test/go"
    shown = Page(url=f"{url}?{words}", requested_url=url, title=words, note=words, doubt=words)
    assert shown.for_model().startswith(f"PAGE {url} | ") and len(shown.for_model()) < 1500


@pytest.mark.parametrize(
    ("column", "code"),
    [
        ("entries.entry", None),
        ("gaps.spans", "STORE_DOWN"),
        ("copies.page", "TRUNCATED"),
        ("memos.value", "TRUNCATED"),
    ],
)
async def test_a_damaged_row_is_a_store_error_or_a_miss(column, code, open_web, site):
    await (web := open_web()).task("stored").read(site.log)
    await web.store.run(
        lambda tx: tx.execute("UPDATE {} SET {} = '{{}}{{'".format(*column.split(".")))
    )
    if code:
        name = "another" if "memos" in column else "stored"
        assert (await open_web().task(name).read(site.log)).code == code
    else:
        with pytest.raises(StoreError):
            await open_web().task("stored").check("It is a log.")


async def test_tasks_share_a_stored_page_until_the_last_is_pruned(either_store, web, site):
    def copies(tx):
        return [
            tx.execute(f"SELECT COUNT(*) FROM {table}")[0][0] for table in ("copies", "sources")
        ]

    for name in ("old", "new"):
        await web.task(name).read(site.log)
    await web.store.run(lambda tx: tx.execute("UPDATE tasks SET used = 0 WHERE name = 'old'"))
    assert await web.store.run(copies) == [1, 1] and History(web.store).prune(1) == 1
    assert "week 149" in next(iter(web.task("new").ledger)).unseen
    assert History(web.store).prune(0) == 1 and await web.store.run(copies) == [0, 0]
