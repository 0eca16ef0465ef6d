"""URLs: as people type them, as one page has many spellings, and as they may be logged."""

from __future__ import annotations

import base64
import hashlib
import re
from functools import lru_cache
from urllib.parse import quote, unquote, unquote_plus, unquote_to_bytes

from ada_url import URL

from didread.errors import UsageError

MAX_LENGTH = 8192

_remembered = lru_cache(maxsize=4096)  # one read asks about its URL many times

_WRAPPERS = {"<": ">", "(": ")", "[": "]", "“": "”", "«": "»"} | {mark: mark for mark in "\"'`*"}
_SENTENCE_PUNCTUATION = ".,;:!?。，、；：！？"
_MARKDOWN_LINK = re.compile(r'\[[^\[\]]*\]\((.+?)(?: "[^"]*")?\)')
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|\W*$))", re.IGNORECASE)
_SERVED_WITHOUT_TLS = re.compile(r"localhost|[\d.]+|\[.*\]|.*:\d+")
_IN_TEXT = re.compile(
    r"(?:https?://|(?<![\w@./-])(?=(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}\b))"
    r"(?:[^\s<>\"`()\[\]。，、；（）]|\([^\s<>()]*\))+",
    re.IGNORECASE,
)
_TRACKING = re.compile(
    r"utm_\w+|[dfg]b?clid|[gw]braid|gclsrc|gad_\w+|msclkid|ttclid|twclid|yclid|srsltid|igshid"
    r"|mc_[ce]id|mkt_tok|_hsenc|_hsmi|_ga|_gl|ref_src|ref_url",
    re.IGNORECASE,
)
_GITHUB_FILE = re.compile(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)/blob/([^/]+/[^?#]+)")
_PASSWORD = re.compile(r"(?<=://)[^\s/?#]{1,512}@")
_SECRET_PARAMETER = re.compile(
    r"([?&;#](?:[\w.-]{0,40}?(?:token|secret|signature|password|passwd|credentials?|api[_-]?key)"
    r"|(?:[\w.-]{0,40}[_-])?(?:key|sig|auth|pwd|jwt|session_?id))=)(?!redacted-)([^\s&#\"'<>)]+)",
    re.IGNORECASE,
)


@_remembered
def tidy(typed: str) -> str:
    """The http or https URL that a person or a model meant. Raises `UsageError` if none."""
    if len(typed) > MAX_LENGTH:
        raise UsageError(f"A URL may have at most {MAX_LENGTH:,} characters.")
    text = _unwrapped(typed.strip().strip("\ufeff\u200b"))
    has_scheme = _SCHEME.match(text) is not None
    if has_scheme and not text.lower().startswith(("http:", "https:")):
        raise UsageError("Only http and https URLs can be read.")
    absolute = text if has_scheme else "https://" + text.removeprefix("//")
    url = _parsed(absolute) or _parsed(without_sentence_punctuation(absolute))
    if url is None or not (has_scheme or _looks_like_address(text, url)):
        raise UsageError("That is not a URL: give one such as https://example.com/page.")
    if not has_scheme and _SERVED_WITHOUT_TLS.fullmatch(url.host):
        url.protocol = "http:"
    url.hostname = url.hostname.rstrip(_SENTENCE_PUNCTUATION)
    return url.href


def _unwrapped(text: str) -> str:
    bare = text.rstrip(_SENTENCE_PUNCTUATION)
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
    url = re.sub(r"(?:%E3%80%8[12]|%EF%BC%[89][19BCF])+$", "", url).rstrip(_SENTENCE_PUNCTUATION)
    if url.endswith(")") and url.count(")") > url.count("("):
        url = url[:-1].rstrip(_SENTENCE_PUNCTUATION)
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


def without_fragment(url: str) -> str:
    """Drop a fragment, unless a script reads it as the route to a page."""
    address, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) else address


@_remembered
def identity(url: str) -> str:
    """A key that is equal for all spellings of one page. It is not itself a URL."""
    text = redact(url.strip())
    parsed = _parsed(text if _SCHEME.match(text) else "https://" + text.removeprefix("//"))
    if parsed is None or parsed.protocol not in ("http:", "https:"):
        return text
    site = parsed.hostname.rstrip(".").removeprefix("www.")
    port = f":{parsed.port}" if parsed.port else ""
    path = "/".join(quote(unquote(part), safe="") for part in parsed.pathname.split("/"))
    pairs = [pair.partition("=") for pair in parsed.search.removeprefix("?").split("&") if pair]
    query = "&".join(
        f"{quote(unquote_plus(name))}={quote(unquote_plus(value))}"
        for name, _, value in sorted(pairs, key=lambda pair: pair[0])
        if not _TRACKING.fullmatch(name)
    )
    return f"{site}{port}{path.rstrip('/')}{'?' if query else ''}{query}"


def found_in(text: str) -> list[str]:
    """Everything in plain text that could be an address, with or without a scheme."""
    return _IN_TEXT.findall(text)


def without_password(text: str) -> str:
    return _PASSWORD.sub("", text) if "@" in text else text


def basic_credentials(url: str) -> dict[str, str]:
    """The header that stands for a URL's `user:password@`, if it has one."""
    parsed = _parsed(url) if "@" in url else None
    if not (parsed and (parsed.username or parsed.password)):
        return {}
    pair = unquote_to_bytes(f"{parsed.username}:{parsed.password}")
    return {"authorization": f"Basic {base64.b64encode(pair).decode()}"}


def redact(text: str) -> str:
    """Remove the passwords and token values of any URLs in `text`.

    A token leaves a short digest behind, so URLs that differ only by it stay different pages.
    """

    def digest(parameter: re.Match[str]) -> str:
        secret = parameter[2].rstrip(_SENTENCE_PUNCTUATION)
        mark = hashlib.sha256(unquote(secret).encode(errors="replace")).hexdigest()[:6]
        return f"{parameter[1]}redacted-{mark}{parameter[2][len(secret) :]}"

    text = without_password(text)
    return _SECRET_PARAMETER.sub(digest, text) if "=" in text else text
