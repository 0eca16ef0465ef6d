"""What a tool's name or a shell command says of its use of the web.

The hook asks this of every event, so it loads nothing but `re`.
"""

from __future__ import annotations

import re


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b")


READS = _any_of(r"(?:web|url)?(?:fetch|scrape|crawl|read|browse)\w* visit extract")
SEARCHES_THE_WEB = _any_of(
    "web websearch internet online news google bing brave tavily exa duckduckgo duck ddg serp\\w*"
    " searx\\w* perplexity kagi firecrawl"
)
SEARCHES_ELSEWHERE = _any_of(
    "issues? pulls? files? code repos? repositories tools? route memory mail gmail messages? grep"
    r" \w*sql\w* postgres mongo\w* database db drive calendar notion slack jira confluence linear"
)
OUR_COMMAND = re.compile(r"\bdidread (?:read|search|gather)\b")

_ACTS = _any_of(
    "add create update edit write save set delete remove post put patch send submit publish upload"
    " clone install subscribe register shorten bookmark notify comment todo task agent skill"
)
_STATUS = re.compile(r"\s*(?:HTTP/[\d.]+ (\d{3})|(\d{3})\s*\Z)")
_HEADLINE = re.compile(r"<(?:title|h1)>([^<]{1,100})</", re.IGNORECASE)


def acts(verb: str) -> bool:
    """Whether a tool of this name changes something, and so reads nothing by the URLs it gets."""
    return bool(_ACTS.search(verb)) and not READS.search(verb) and "search" not in verb


def status_of(download: str) -> str:
    found = _STATUS.match(download)
    return found[1] or found[2] if found else ""


def title_of(download: str) -> str:
    found = _HEADLINE.search(download, 0, 3000)
    return found[1] if found else ""


def opening(download: str) -> str:
    """The status line or the title of what a command fetched: enough to tell a refusal by."""
    if status := status_of(download):
        return f"HTTP/1.1 {status}"
    return f"<title>{title}</title>" if (title := title_of(download)) else ""


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def words(name: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", snake(name)))
