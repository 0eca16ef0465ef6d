"""URLs: as people type them, and as one page has many spellings."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar
from urllib.parse import quote, unquote_to_bytes

from ada_url import URL

from didread.errors import UsageError
from didread.text.redaction import SENTENCE_PUNCTUATION
from didread.text.redaction import redact as redact
from didread.text.redaction import without_password as without_password

MAX_LENGTH = 8192

T = TypeVar("T")

_WRAPPERS = {"<": ">", "(": ")", "[": "]", "“": "”", "«": "»"} | {mark: mark for mark in "\"'`*"}
_MARKDOWN_LINK = re.compile(r'\[[^\[\]]*\]\((.+?)(?: "[^"]*")?\)')
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|\W*$))", re.IGNORECASE)
_SERVED_WITHOUT_TLS = re.compile(r"localhost|[\d.]+|\[.*\]|.*:\d+")
_IN_TEXT = re.compile(
    r"(?:https?://|(?<![\w@./-])(?=(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}\b))"
    r"(?:[^\s<>\"`()\[\]。，、；（）]|\([^\s<>()]*+\))++",
    re.IGNORECASE,
)
_TRACKING = re.compile(
    r"utm_\w+|[dfg]b?clid|[gw]braid|gclsrc|gad_\w+|msclkid|ttclid|twclid|yclid|srsltid|igshid"
    r"|mc_[ce]id|mkt_tok|_hsenc|_hsmi|_ga|_gl|ref_src|ref_url",
    re.IGNORECASE,
)
_GITHUB_FILE = re.compile(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)/blob/([^/]+/[^?#]+)")
_ESCAPED_PUNCTUATION = re.compile(r"%E3%80%8[12]|%EF%BC%[89][19BCF]")
# In these, `#/a/b` points into the file: no script is there to read it as a route.
_RUNS_NO_SCRIPT = (".json", ".yaml", ".yml", ".xml", ".md", ".txt", ".pdf")


def _remembered(work: Callable[[str], T]) -> Callable[[str], T]:
    """One read asks about its URL many times. Long ones are not kept: a site chooses those."""
    cached = lru_cache(maxsize=4096)(work)
    return wraps(work)(lambda url: cached(url) if len(url) < 1000 else work(url))


@_remembered
def tidy(typed: str) -> str:
    """The http or https URL that a person or a model meant. Raises `UsageError` if none."""
    if len(typed) > MAX_LENGTH:
        raise UsageError(f"A URL may have at most {MAX_LENGTH:,} characters.")
    text = unwrapped(typed.strip().strip("\ufeff\u200b"))
    has_scheme = _SCHEME.match(text) is not None
    if has_scheme and not text.lower().startswith(("http:", "https:")):
        raise UsageError("Only http and https URLs can be read.")
    absolute = text if has_scheme else "https://" + text.removeprefix("//")
    url = _parsed(absolute) or _parsed(without_sentence_punctuation(absolute))
    name = url.hostname.rstrip(SENTENCE_PUNCTUATION) if url else ""
    if not (url and _parsed(f"http://{name}") and (has_scheme or _looks_like_address(text, url))):
        raise UsageError("That is not a URL: give one such as https://example.com/page.")
    if not has_scheme and _SERVED_WITHOUT_TLS.fullmatch(url.host):
        url.protocol = "http:"
    url.hostname = name
    return url.href


def unwrapped(text: str) -> str:
    """Without the brackets, quotation marks or Markdown link around an address."""
    bare = text.rstrip(SENTENCE_PUNCTUATION)
    if link := _MARKDOWN_LINK.fullmatch(bare):
        text = bare = link[1]
    while len(bare) > 1 and _WRAPPERS.get(bare[0]) == bare[-1] and not bare.startswith("[:"):
        text = bare = bare[1:-1].strip()
    return text


def _parsed(text: str) -> URL | None:
    try:
        return URL(text)
    except ValueError:
        return None


def _looks_like_address(text: str, url: URL) -> bool:
    if text.startswith((".", "\\")) or re.match(r"/[^/]|\d+$", text) or url.username:
        return False
    return "." in url.hostname.strip(".") or url.hostname == "localhost" or ":" in url.host


def without_sentence_punctuation(url: str) -> str:
    """Drop what a sentence leaves on a URL: final punctuation and a bracket never opened."""
    end = len(url)
    while _ESCAPED_PUNCTUATION.fullmatch(url, max(0, end - 9), end):
        end -= 9
    url = url[:end].rstrip(SENTENCE_PUNCTUATION)
    if url.endswith(")") and url.count(")") > url.count("("):
        url = url[:-1].rstrip(SENTENCE_PUNCTUATION)
    return url


def join(base: str, reference: str) -> str | None:
    """The absolute form of a link, or None if it is malformed."""
    try:
        return URL(reference, base).href
    except ValueError:
        return None


@_remembered
def host(url: str) -> str:
    """The host in lower-case ASCII, with no port or brackets; empty if there is none."""
    parsed = _parsed(url)
    return parsed.hostname.strip("[]").rstrip(".") if parsed else ""


@_remembered
def port(url: str) -> int:
    parsed = URL(url)
    return int(parsed.port or (443 if parsed.protocol == "https:" else 80))


@_remembered
def origin(url: str) -> str:
    """Scheme, host and port."""
    return URL(url).origin


def in_domain(hostname: str, domain: str) -> bool:
    return hostname == domain or hostname.endswith(f".{domain}")


def raw_form(url: str) -> str:
    """Where the file itself is, for the page that GitHub shows about a file."""
    if file := _GITHUB_FILE.match(url):
        return f"https://raw.githubusercontent.com/{file[1]}/{file[2]}"
    return url


def route(url: str) -> str:
    """The fragment, with its `#`, if a script reads it as the way to a page; else empty."""
    address, _, fragment = url.partition("#")
    if not fragment.startswith(("/", "!")):
        return ""
    is_a_file = address.partition("?")[0].lower().endswith(_RUNS_NO_SCRIPT)
    return "" if is_a_file else f"#{fragment.partition('#')[0].partition(':~:')[0]}"


def without_fragment(url: str) -> str:
    """Drop a fragment, unless it is a route."""
    return url.partition("#")[0] + route(url)


@_remembered
def identity(url: str) -> str:
    """A key that is equal for all spellings of one page. It is not itself a URL."""
    text = redact(url.strip())
    parsed = _parsed(text if _SCHEME.match(text) else "https://" + text.removeprefix("//"))
    if parsed is None or parsed.protocol not in ("http:", "https:"):
        return text
    site = parsed.hostname.rstrip(".").removeprefix("www.")
    port = f":{parsed.port}" if parsed.port else ""
    key = f"{site}{port}{_spelt_one_way(parsed.pathname + parsed.search)}"
    way = _spelt_one_way(route(parsed.href).lstrip("#!/")) if "#" in text else ""
    return f"{key}#/{way}" if way else key


def _spelt_one_way(path_and_query: str) -> str:
    path, _, search = path_and_query.partition("?")
    path = "/".join(map(_escaped_one_way, path.rstrip("/").split("/")))
    pairs = [pair.partition("=") for pair in search.replace("+", " ").split("&") if pair]
    query = "&".join(
        f"{_escaped_one_way(name, '/')}={_escaped_one_way(value, '/')}"
        for name, _, value in sorted(pairs, key=lambda pair: pair[0])
        if not _TRACKING.fullmatch(name)
    )
    return f"{path}?{query}" if query else path


def _escaped_one_way(part: str, safe: str = "") -> str:
    """Byte by byte, since an older site's escapes are not UTF-8."""
    return quote(unquote_to_bytes(part), safe=safe)


def found_in(text: str) -> list[str]:
    """Everything in plain text that could be an address, with or without a scheme."""
    return _IN_TEXT.findall(text)


def basic_credentials(url: str) -> dict[str, str]:
    """The header that stands for a URL's `user:password@`, if it has one."""
    parsed = _parsed(url) if "@" in url else None
    if not (parsed and (parsed.username or parsed.password)):
        return {}
    pair = unquote_to_bytes(f"{parsed.username}:{parsed.password}")
    return {"authorization": f"Basic {base64.b64encode(pair).decode()}"}
