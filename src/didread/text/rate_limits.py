"""What a response says about waiting. Header names are in lower case."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

_LONGEST_WAIT = 24 * 3600.0
_SURELY_A_DATE = 1_000_000_000  # as a number of seconds to wait, it would be thirty years
_PREFIXES = ("x-ratelimit-", "x-rate-limit-", "ratelimit-")
_SECONDS = re.compile(r"\s*([0-9]{1,400}(?:\.[0-9]{1,9})?)\s*(?:,|$)")
_NONE_LEFT = re.compile(r"\b(?:r|remaining)=0\b(?:[;,] ?(?:t|reset)=([0-9]{1,12}))?")
_SAYS_SO = re.compile(
    rb"rate.?limit (?:was |has been )?(?:exceeded|reached)|too many requests"
    rb"|(?:exceeded|reached|over) [a-z ]{0,30}rate.?limit",
    re.IGNORECASE,
)
_SHORT_NOTICE = 2_000


def wait_named(headers: Mapping[str, str]) -> float | None:
    """Seconds, from `Retry-After` or from when a spent limit starts anew.

    A date is read against the server's own clock, if it gave one.
    """
    if not (value := headers.get("retry-after") or _reset(headers)):
        return None
    until = float(number[1]) if (number := _SECONDS.match(value)) else _timestamp(value)
    if until is None:
        return None
    if number and (until < _SURELY_A_DATE or "retry-after" in headers):
        return min(until, _LONGEST_WAIT)
    if until > _SURELY_A_DATE * 1000:
        until /= 1000
    now = _timestamp(headers.get("date", "")) or time.time()
    return min(max(0.0, until - now), _LONGEST_WAIT)


def is_rate_limit(status: int, headers: Mapping[str, str], body: bytes | str) -> bool:
    """Whether it is a 403 that means what a 429 does, as GitHub's and Google's may."""
    if status != 403:
        return False
    if _reset(headers) is not None or wait_named(headers) is not None:
        return True
    notice = body if len(body) <= _SHORT_NOTICE else b""
    return bool(_SAYS_SO.search(notice if isinstance(notice, bytes) else ascii(notice).encode()))


def _reset(headers: Mapping[str, str]) -> str | None:
    """None unless a limit is spent. Empty if its end is not named."""
    for prefix in _PREFIXES:
        if headers.get(f"{prefix}remaining", "").strip() in ("0", "0.0"):
            return headers.get(f"{prefix}reset", "")
    spent = _NONE_LEFT.search(headers.get("ratelimit", ""))
    return spent and (spent[1] or "")


def _timestamp(http_date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
