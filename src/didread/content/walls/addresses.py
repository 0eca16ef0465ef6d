"""What the URL that was asked for, and the one that answered, say about a page."""

from __future__ import annotations

import re
import string
from urllib.parse import SplitResult, unquote, urlsplit

from didread.content.walls import prose, signals
from didread.text import urls
from didread.text.words import fold, terms
from didread.values.codes import Code

_LANGUAGE = (
    r"(?:[a-z]{2}[-_][a-z]{2,4}|ar|au|br|ca|cn|cs|da|de|el|en|es|eu|fi|fr|gb|he|hu|id|in|it|ja|jp"
    r"|ko|kr|nl|no|pl|pt|ro|ru|sv|th|tr|tw|uk|us|vi|zh)"
)
_HOME = re.compile(
    rf"(?:/{_LANGUAGE}){{0,2}}(?:/(?:index|default|home|homepage|main|start|welcome)(?:\.\w+)?)?/*",
    re.IGNORECASE,
)
_PAGE_IN_QUERY = re.compile(r"(?:^|&)(?:p|\w*id|page|title|article|v|t)=[^&]", re.IGNORECASE)
_FILE_ENDING = re.compile(r"\.\w{2,5}$")
# Steps such as `view.id-7` and `list;sort=date` name a program's parts, and not a subject.
_PARAMETERS = re.compile(r"=|[a-z]\.[a-z]")
_PUNCTUATION = dict.fromkeys(map(ord, f"{string.punctuation}{string.digits}\n\xa0‘’“”„«»–—"), " ")
_UMLAUT = re.compile("(?<=[aou])e")
_DESCRIPTIVE_WORDS = 3
_FEW = 0.4  # of a URL's words; it may hold a date or a series' name besides its subject
_MOST_WORDS = 20
_STEM = 6
_MOST_COMPARED = 200_000


def is_home(url: str) -> bool:
    parts = _split(url)
    names_a_page = parts.fragment.strip("/!") or _PAGE_IN_QUERY.search(parts.query)
    return _HOME.fullmatch(parts.path) is not None and not names_a_page


def is_index(url: str) -> bool:
    """Whether it is a home page, or a folder's index file."""
    return is_home(url) or _steps(url)[-1:] in (["index"], ["default"])


def fell_back_to_home(url: str, requested_url: str, title: str) -> bool:
    """Whether a link to a page ended on a home page that is not that page's new address."""
    if url == requested_url or not is_home(url) or is_home(requested_url.partition("#")[0]):
        return False
    host, steps = urls.host(url), _steps(requested_url)
    if host.removeprefix("www.") == urls.host(requested_url).removeprefix("www."):
        return True
    # Across hosts, a short link has one step, and a section may have moved to a host of its own.
    if len(steps) < 2 and len(_slug_terms(requested_url)) < _DESCRIPTIVE_WORDS:
        return False
    last = terms(steps[-1])
    return not all(term in host or term in fold(title) for term in last)


def sent_to(url: str, requested_url: str) -> set[Code]:
    """The walls whose usual addresses a redirect has led to."""
    return set() if url == requested_url else named_by(url) - named_by(requested_url)


def named_by(url: str) -> set[Code]:
    known = signals.exact("address")
    subdomains = urls.host(url).split(".")[:-2]
    steps = _steps(url)  # one in the middle, as in /docs/auth/tokens, is only a section
    return {known[name] for name in (*subdomains, *steps[:1], *steps[-1:]) if name in known}


def describes(url: str, text: str) -> bool:
    """Whether the URL is descriptive, and two or more of its words are in the text."""
    wanted = _slug_terms(url)
    return len(wanted) >= _DESCRIPTIVE_WORDS and _count_in(fold(text), wanted) >= 2


def is_unrelated(url: str, title: str, markdown: str) -> bool:
    """Whether a descriptive URL has no word in the title, and few of them in the text."""
    wanted, title = _slug_terms(url), fold(title)
    if len(wanted) < _DESCRIPTIVE_WORDS or _count_in(title, wanted):
        return False
    # The wordiest step may name a section, and the last one the page.
    if (last := _terms_of(_steps(url)[-1])) and _count_in(title, last) == len(last):
        return False
    text = fold(prose.without_targets(markdown[:_MOST_COMPARED]))
    # Pages in other scripts often have a translated or transliterated address.
    is_latin = len(text.encode(errors="replace")) < 1.2 * len(text)
    return is_latin and _count_in(text, wanted) < _FEW * len(wanted)


def spells(url: str, heading: str) -> bool:
    """Whether the path has most of a heading's words, or its number."""
    in_path, wanted = set(terms(" ".join(_steps(url)[-2:]))), terms(heading)
    shared = [term for term in wanted if term in in_path]
    return 2 * len(shared) > len(wanted) or any(len(t) > 2 and t.isdigit() for t in shared)


def _count_in(folded: str, wanted: list[str]) -> int:
    """How many of the terms start a word. An address may spell "ü" as "ue"."""
    stems = ({term[:_STEM], _UMLAUT.sub("", term)[:_STEM]} for term in wanted)
    words = " " + folded.translate(_PUNCTUATION)
    return sum(any(f" {stem}" in words for stem in each) for each in stems)


def _slug_terms(url: str) -> list[str]:
    slugs = (_terms_of(step) for step in _steps(url) if not _PARAMETERS.search(step))
    return max(slugs, key=len, default=[])


def _terms_of(step: str) -> list[str]:
    return list(dict.fromkeys(t for t in terms(step) if t.isalpha() and len(t) > 2))[:_MOST_WORDS]


def _steps(url: str) -> list[str]:
    path = unquote(_split(url).path).lower()
    return [_FILE_ENDING.sub("", step) for step in path.split("/") if step]


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url if "//" in url else f"//{url}")
    except ValueError:
        return urlsplit("")
