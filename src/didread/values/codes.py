"""Every way that a call can end, in one table.

A code has exactly one status, so callers may branch on either. The sentence is the only wording
that a model gets: a site's, provider's or library's own message goes to the log alone.
"""

from __future__ import annotations

import re
from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    RETRY_LATER = "retry_later"
    SKIP = "skip"
    STOP = "stop"


class Fault(StrEnum):
    """Whose doing an outcome is."""

    SITE = "site"
    NETWORK = "network"
    PROVIDER = "provider"
    CALLER = "caller"
    POLICY = "policy"
    OURS = "didread"


class Code(StrEnum):
    """Why a result is not `ok`. Any HTTP status has a code: `Code("HTTP_418")`."""

    TRUNCATED = "TRUNCATED"
    EXCERPT = "EXCERPT"
    DEADLINE = "DEADLINE"
    CUT = "CUT"
    TOO_LARGE = "TOO_LARGE"
    PAYWALL = "PAYWALL"
    MORE_PAGES = "MORE_PAGES"
    UNREAD_PARTS = "UNREAD_PARTS"

    TIMEOUT = "TIMEOUT"
    UNREACHABLE = "UNREACHABLE"
    HTTP_429 = "HTTP_429"
    HTTP_500 = "HTTP_500"
    HTTP_503 = "HTTP_503"
    PROVIDER_DOWN = "PROVIDER_DOWN"
    STORE_DOWN = "STORE_DOWN"

    HTTP_401 = "HTTP_401"
    HTTP_403 = "HTTP_403"
    HTTP_404 = "HTTP_404"
    HTTP_410 = "HTTP_410"
    SOFT_404 = "SOFT_404"
    BOT_WALL = "BOT_WALL"
    DENIED = "DENIED"
    LOGIN_WALL = "LOGIN_WALL"
    CONSENT_WALL = "CONSENT_WALL"
    NEEDS_JS = "NEEDS_JS"
    EMPTY_PAGE = "EMPTY_PAGE"
    ERROR_PAGE = "ERROR_PAGE"
    PARKED = "PARKED"
    REDIRECTED_AWAY = "REDIRECTED_AWAY"
    REDIRECT_LOOP = "REDIRECT_LOOP"
    NO_SUCH_HOST = "NO_SUCH_HOST"
    TLS_ERROR = "TLS_ERROR"
    UNSUPPORTED_TYPE = "UNSUPPORTED_TYPE"
    UNREADABLE = "UNREADABLE"
    ENCRYPTED = "ENCRYPTED"
    NO_TEXT_LAYER = "NO_TEXT_LAYER"
    OVER_LIMIT = "OVER_LIMIT"
    ROBOTS = "ROBOTS"
    PRIVATE_ADDRESS = "PRIVATE_ADDRESS"
    BLOCKED_DOMAIN = "BLOCKED_DOMAIN"
    UNKNOWN_URL = "UNKNOWN_URL"
    BAD_REQUEST = "BAD_REQUEST"
    PROVIDER_ERROR = "PROVIDER_ERROR"
    UPSTREAM_REJECTED = "UPSTREAM_REJECTED"
    INTERNAL_ERROR = "INTERNAL_ERROR"

    BUDGET = "BUDGET"
    PAYMENT_REFUSED = "PAYMENT_REFUSED"

    @classmethod
    def _missing_(cls, value: object) -> Code | None:
        if not (isinstance(value, str) and re.fullmatch(r"HTTP_[1-9][0-9][0-9]", value)):
            return None
        code = str.__new__(cls, value)
        code._name_ = code._value_ = value
        cls._value2member_map_[value] = code
        return code

    @classmethod
    def for_http(cls, status: int) -> Code:
        return cls(f"HTTP_{status}") if 100 <= status <= 999 else cls.ERROR_PAGE

    @property
    def meaning(self) -> Meaning:
        return MEANINGS.get(self) or _other_http_status(int(self.removeprefix("HTTP_")))

    @property
    def status(self) -> Status:
        return self.meaning.status


class Meaning(NamedTuple):
    status: Status
    fault: Fault
    sentence: str  # for a failure, it follows the URL


def _other_http_status(status: int) -> Meaning:
    # 501 and 505 say that the server cannot do it at all.
    may_pass = status in (408, 425) or (500 <= status <= 599 and status not in (501, 505))
    outcome = Status.RETRY_LATER if may_pass else Status.SKIP
    return Meaning(outcome, Fault.SITE, f"answered with HTTP status {status}.")


_SENTENCES: dict[Status, dict[Code, tuple[Fault, str]]] = {
    Status.PARTIAL: {
        Code.TRUNCATED: (Fault.OURS, "This is only part of the page."),
        Code.EXCERPT: (Fault.CALLER, "These are excerpts, not the whole page."),
        Code.DEADLINE: (Fault.SITE, "Time ran out before the page was complete."),
        Code.CUT: (Fault.NETWORK, "The transfer was cut, so the end of the page is missing."),
        Code.TOO_LARGE: (Fault.SITE, "The page is over the size limit, so its end is missing."),
        Code.PAYWALL: (Fault.SITE, "This is a teaser; the rest is behind a paywall."),
        Code.MORE_PAGES: (Fault.SITE, "The text goes on at another address."),
        Code.UNREAD_PARTS: (Fault.SITE, "Some parts of the page could not be read."),
    },
    Status.RETRY_LATER: {
        Code.TIMEOUT: (Fault.NETWORK, "did not answer in time."),
        Code.UNREACHABLE: (Fault.NETWORK, "could not be reached."),
        Code.HTTP_429: (Fault.SITE, "is limiting requests."),
        Code.HTTP_500: (Fault.SITE, "answered with a server error."),
        Code.HTTP_503: (Fault.SITE, "is unavailable for now."),
        Code.PROVIDER_DOWN: (Fault.PROVIDER, "failed because the provider is down or busy."),
        Code.STORE_DOWN: (Fault.OURS, "cannot be shown while the ledger cannot be written."),
    },
    Status.SKIP: {
        Code.HTTP_401: (Fault.SITE, "needs credentials."),
        Code.HTTP_403: (Fault.SITE, "refused access."),
        Code.HTTP_404: (Fault.SITE, "does not exist."),
        Code.HTTP_410: (Fault.SITE, "has been removed."),
        Code.SOFT_404: (Fault.SITE, "shows only a notice that the page does not exist."),
        Code.BOT_WALL: (Fault.SITE, "shows a check for bots in place of the page."),
        Code.DENIED: (Fault.SITE, "shows only a notice that access is denied."),
        Code.LOGIN_WALL: (Fault.SITE, "asks for a sign-in in place of the page."),
        Code.CONSENT_WALL: (Fault.SITE, "shows only a consent dialog."),
        Code.NEEDS_JS: (Fault.SITE, "has no text without a browser to run its scripts."),
        Code.EMPTY_PAGE: (Fault.SITE, "has no text."),
        Code.ERROR_PAGE: (Fault.SITE, "shows only an error or maintenance notice."),
        Code.PARKED: (Fault.SITE, "is a parked or unused domain."),
        Code.REDIRECTED_AWAY: (Fault.SITE, "redirects away from the page that was asked for."),
        Code.REDIRECT_LOOP: (Fault.SITE, "redirects without end."),
        Code.NO_SUCH_HOST: (Fault.SITE, "is on a host that does not exist."),
        Code.TLS_ERROR: (Fault.SITE, "has no valid secure connection."),
        Code.UNSUPPORTED_TYPE: (Fault.SITE, "is a kind of file that cannot be read as text."),
        Code.UNREADABLE: (Fault.SITE, "is damaged and could not be parsed."),
        Code.ENCRYPTED: (Fault.SITE, "is a document that needs a password."),
        Code.NO_TEXT_LAYER: (
            Fault.SITE,
            "has no usable text: it is a scan, or its fonts do not say what they show.",
        ),
        Code.OVER_LIMIT: (Fault.SITE, "is too large or too deeply nested to be read."),
        Code.ROBOTS: (Fault.POLICY, "is closed to automated readers by the site's robots.txt."),
        Code.PRIVATE_ADDRESS: (Fault.POLICY, "leads to a private network address."),
        Code.BLOCKED_DOMAIN: (Fault.POLICY, "leads outside the domains that the user allows."),
        Code.UNKNOWN_URL: (Fault.POLICY, "was in neither the prompt nor an earlier result."),
        Code.BAD_REQUEST: (Fault.CALLER, "cannot be requested as given."),
        Code.PROVIDER_ERROR: (Fault.PROVIDER, "could not be delivered by the provider."),
        Code.UPSTREAM_REJECTED: (Fault.PROVIDER, "was rejected by the provider."),
        Code.INTERNAL_ERROR: (Fault.OURS, "failed because of a fault in the reading tool."),
    },
    Status.STOP: {
        Code.BUDGET: (Fault.POLICY, "is beyond the budget."),
        Code.PAYMENT_REFUSED: (Fault.POLICY, "needs a payment that was not made."),
    },
}

MEANINGS = {
    code: Meaning(status, fault, sentence)
    for status, rows in _SENTENCES.items()
    for code, (fault, sentence) in rows.items()
}
