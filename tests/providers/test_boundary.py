"""Whatever a provider hands back, the caller gets a sound result."""

import pytest

import didread
from didread import Code, Failure, Hit, Hits, Page
from tests.providers.texts import ARTICLE, URL


class Replying:
    def __init__(self, make):
        self.make = make

    async def read(self, request, receipt):
        return self.make()

    search = read


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: Failure(code=Code.PAYWALL), "LOGIN_WALL"),
        (lambda: Failure(code=Code.CUT), "UNREACHABLE"),
        (lambda: Failure(code="HTTP_404"), "HTTP_404"),
        (lambda: Failure(code=None), "INTERNAL_ERROR"),
        (lambda: Failure(code=Code.TIMEOUT, retry_after="soon"), "INTERNAL_ERROR"),
        (lambda: Page(text=ARTICLE, code=Code.HTTP_404), "INTERNAL_ERROR"),
        (lambda: Page(text=ARTICLE, note=None), "INTERNAL_ERROR"),
        (lambda: Page(text=None), "INTERNAL_ERROR"),
    ],
)
async def test_nonsense_from_a_reader_is_a_page_not_read(open_web, make, code):
    task = open_web(readers=[Replying(make)]).task()
    result = await task.read(URL)
    assert result.code == code and "You have not read it" in result.for_model()
    assert [entry.grade for entry in task.ledger] == ["failed"]


async def test_a_hit_with_missing_fields_is_mended(open_web):
    hits = Hits(query="light", hits=(Hit(url=URL, title=None, snippet=None, published=5),))
    found = await open_web(searchers=[Replying(lambda: hits)]).task().search("light")
    assert [(hit.url, hit.title, hit.published) for hit in found.hits] == [(URL, "", None)]


async def test_two_readers_of_one_class_are_paused_apart(open_web):
    down = Replying(lambda: Failure(code=Code.PROVIDER_DOWN, retry_after=60))
    web = open_web(readers=[down, Replying(lambda: Page(text=ARTICLE))])
    assert [(await web.task().read(f"{URL}/{n}")).status for n in range(2)] == ["ok", "ok"]


async def test_a_ledger_takes_all_that_gather_showed(open_web):
    hits = Hits(query="light", hits=(Hit(url=URL),))
    web = open_web(
        readers=[Replying(lambda: Page(text=ARTICLE))], searchers=[Replying(lambda: hits)]
    )
    ledger = didread.Ledger()
    ledger.record(await web.task().gather("light", pages=1))
    assert [entry.grade for entry in ledger] == ["snippet", "full"]
