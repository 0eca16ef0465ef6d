"""Whether a page is one of several that make one text, and where the next is.

`rel="next"` alone does not say so: manuals put it on the next chapter and blogs on the next post.
The next page of one text has the same address, but for a page number.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from turbohtml import Document, Element

from didread.content.html.links import Links

_NAMES = r"(?:page|pg|seite|pagina|strona)(?:[-_]?(?:num(?:ber)?|no|index))?"
_PAGE_IN_QUERY = re.compile(rf"(?:{_NAMES}|paged|pagenr|pn|cp)=(\d{{1,6}})", re.IGNORECASE)
_PLACE_IN_QUERY = re.compile(
    r"(?:(?:start|offset|skip|from)(?==\d+$)|after|cursor|page_?token)=([\w%=.-]{1,200})"
)
_SHORT_P = re.compile(r"p=\d{1,3}")  # a page, but on a home page or a script it names a post
_PAGE_IN_PATH = re.compile(
    rf"[-_/,.](?:{_NAMES})[-_/]?(\d{{1,6}})(?=/?$|\.\w{{3,5}}$)", re.IGNORECASE
)
_NUMBER_IN_PATH = re.compile(r"[-_/,]p?(\d{1,2})(?=/?$|\.\w{3,5}$)")
_NEXT = re.compile(
    r"\W*+(?:next|continue|weiter|nächste|suivant|page suivante|siguiente|próxim|successiv"
    r"|older|(?:load|show|view) more|more results|volgende|далее|следующ|次|下一|다음|$)",
    re.IGNORECASE,
)
_A_NUMBER = re.compile(r"(?:.*(?:page|seite|página|pagina|part|teil))?\W*+(\d+)\W*+", re.I)
_PAGE_OF = re.compile(
    r"\b(?:page|seite|página|pagina) (\d{1,4}) ?(?:of|von|de|sur|di|/) ?(\d{1,4})", re.I
)
_ASIDE = (
    'aside, [id*="comment" i], [id*="review" i],'
    ' :is([class*="comment" i], [class*="related" i]):not(body, main, article, :has(h1))'
)
_MOST_LINKS = 200


class _Place(NamedTuple):
    text: str  # the address of the whole, with no page number
    number: int  # 1 if there is none
    is_named: bool  # as a page number; a bare one may as well be a post's


def next_page(document: Document, url: str, links: Links) -> str | None:
    here = _place(url)
    for link in _candidates(document, here.number + 1):
        target = links.target(link.attr("href") or "")
        if target.startswith("http") and _follows(target, url, link, links):
            return None if link.closest(_ASIDE) else target
    return None


def _candidates(document: Document, number: int) -> Iterator[Element]:
    yield from document.select('link[rel~="next" i]')[:1]
    yield from document.select('a[rel~="next" i]')[:4]
    for link in document.select(f'a:is([href*="{number}"], [href*="?"])')[-_MOST_LINKS:]:
        label = next(link.stripped_strings, "") or link.attr("aria-label") or "-none"
        if len(label) < 30 and (_is_page(label, number) or _NEXT.match(label)):
            yield link


def _is_page(label: str, number: int) -> bool:
    """Whether a label reads "2" or "Page 2", unlike "Dune 2", which names a sequel."""
    found = _A_NUMBER.fullmatch(label) if str(number) in label else None
    return found is not None and found[1] == str(number)


def _follows(target: str, url: str, link: Element, links: Links) -> bool:
    here, there = _place(url), _place(target)
    if there.number == 2 and there.text == _place(url, bare_numbers=False).text:
        return here.number == 1 or not here.is_named
    if there.text == here.text and there.number > here.number:
        return there.is_named or _leads_back(link, here.text, links)
    is_next = link.matches('[rel~="next" i]')
    if is_next and there == (here.text, 1, True) and not here.is_named:  # counted from 0
        return True
    pager = link.tag == "a" and link.parent and " ".join(link.parent.text[:300].split())
    count = _PAGE_OF.search(pager) if pager and is_next else None
    return count is not None and int(count[1]) < int(count[2])


def _leads_back(link: Element, text: str, links: Links) -> bool:
    """Whether a link beside this one is labelled as the first page, and has no number."""
    pager = link.closest("ul, ol, nav, div, p, head") or link
    firsts = (
        a for a in pager.select("a")[:_MOST_LINKS] if next(a.stripped_strings, "")[-1:] == "1"
    )
    return any(_place(links.target(a.attr("href") or ""))[:2] == (text, 1) for a in firsts)


@functools.lru_cache(maxsize=16)
def _place(url: str, *, bare_numbers: bool = True) -> _Place:
    try:
        _, host, path, query, _ = urlsplit(url)
    except ValueError:
        return _Place(url, 1, False)
    number, is_named, others = 1, False, []
    for pair in filter(None, query.split("&")):
        if page := _PAGE_IN_QUERY.fullmatch(pair):
            number, is_named = int(page[1]), True
        elif place := _PLACE_IN_QUERY.fullmatch(pair):
            is_a_count = place[1].isdecimal() and len(place[1]) < 9
            number, is_named = int(place[1]) + 1 if is_a_count else 2, True
        elif _SHORT_P.fullmatch(pair) and path.strip("/") and not path.endswith(".php"):
            number, is_named = int(pair[2:]), True
        elif pair == "p=2":
            number = 2
        elif not pair.startswith(("utm_", "sid=")):
            others.append(pair)
    named = _PAGE_IN_PATH.search(path)
    if found := named or (bare_numbers and number == 1 and _NUMBER_IN_PATH.search(path)):
        number, is_named = int(found[1]), named is not None
        path = path[: found.start()] + path[found.end() :]
    path = path.removesuffix(".html").removesuffix("/index").rstrip("/")
    return _Place(f"{host.removeprefix('www.')}{path}?{'&'.join(sorted(others))}", number, is_named)
