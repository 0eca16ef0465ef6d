"""The pages of the corpora, as the judge gets them."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from unittest import mock

from benchmarks.walls import Sample, samples
from didread.content import parsing, walls
from didread.content.parsed import Parsed
from didread.content.walls import Evidence, signals
from didread.content.walls.prose import Texts
from didread.values.codes import Code
from didread.values.results import Page

SEED = 0
FOLDS = 5
HERE = Path(__file__).parent
CODES = {
    "challenge": Code.BOT_WALL,
    "denied": Code.DENIED,
    "not_found": Code.SOFT_404,
    "error": Code.ERROR_PAGE,
    "parked": Code.PARKED,
    "login": Code.LOGIN_WALL,
    "consent": Code.CONSENT_WALL,
    "js_shell": Code.NEEDS_JS,
    "paywall": Code.PAYWALL,
}
# Real pages carry these banners too, and they are notices there as well.
BANNERS = {
    Code.CONSENT_WALL: re.compile(
        r"(?i)^(?=.*\bcookies\b)(?=.*(\bwe\b|\bour\b|site|wir |nous|utili|accept|akzept|consent))"
    ),
    Code.NEEDS_JS: re.compile(r"(?i)^(?=.*javascript)(?=.*(enabl|disabl|aktiv|activ|turn on))"),
}
_URL = "https://site.example/page"


@dataclass(frozen=True)
class Example:
    page: Page
    evidence: Evidence
    code: Code | None  # None for a real page
    family: str
    origin: str  # capture, ordinary, manual, assembled, about, plain, notice, message or excerpt
    weight: float = 1
    sample: Sample | None = None  # set on those that are scored
    is_a_copy: bool = False  # its words are in another example

    @cached_property
    def texts(self) -> Texts:
        return Texts.of(self.page, self.evidence.title)

    @property
    def fold(self) -> int:
        return fold_of(self.family)


def fold_of(family: str) -> int:
    return zlib.crc32(family.encode()) % FOLDS


def collected() -> list[Example]:
    """Every page of the corpora, as the judge would get it."""
    return [
        Example(*seen, CODES.get(each.label), each.family, each.origin, 1, each._replace(body=b""))
        for each in samples(assembled=True)
        if (seen := as_judged(each.body, each.url))
    ]


def as_judged(body: bytes | str, url: str = _URL) -> tuple[Page, Evidence] | None:
    with mock.patch.object(walls, "judge", side_effect=lambda page, _: Parsed(page)) as judge:
        parsing.examine(body, url, url, 200, {})
    return judge.call_args.args if judge.called else None


def phrases() -> Iterator[tuple[str, str, list[str]]]:
    """Each phrase's section, the phrase, and a few of its spellings."""
    random = Random(SEED)
    for section, lines in signals.sections_of(HERE / "phrases.txt").items():
        for phrase in (phrase for line in lines for phrase in signals.entries(line)):
            spellings = signals.spelled(phrase)
            yield section, phrase, random.sample(spellings, min(len(spellings), 8))


def made_up_words(random: Random) -> str:
    sizes = (random.randint(3, 8) for _ in range(random.choice((1, 1, 2, 3))))
    return " ".join("".join(random.choices("aeiouaeiobcdfghklmnprstvz", k=k)) for k in sizes)
