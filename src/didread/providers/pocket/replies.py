"""The portal's two layers of failure, and AgentSearch's data, as our results. No I/O."""

from __future__ import annotations

import re
from dataclasses import replace

from didread.providers.hits import hits_from
from didread.providers.remote import judge, with_age
from didread.text.untrusted_json import Loose
from didread.values.codes import Code, Status
from didread.values.results import Failure, Hits, Page

_THIN = 400
_SHELLS = (Code.NEEDS_JS, Code.EMPTY_PAGE)
# The supplier's table of codes is not published, so these match on a part of the name.
_SUPPLIER_CODES = {
    "TARGET_(TIMEOUT|DEADLINE)": Code.TIMEOUT,
    "ROBOTS": Code.ROBOTS,
    "BOT|CAPTCHA|CHALLENGE": Code.BOT_WALL,
    "DNS": Code.NO_SUCH_HOST,
    "TLS|SSL": Code.TLS_ERROR,
}


def portal_failure(error: Loose, retryable_by_status: bool) -> Code:
    """The portal did not deliver."""
    if error["code"].text in ("UPSTREAM_REJECTED", "REQUEST_UNSUPPORTED"):
        return Code.UPSTREAM_REJECTED
    flag = error["retryable"].value
    retryable = flag if isinstance(flag, bool) else retryable_by_status
    return Code.PROVIDER_DOWN if retryable else Code.PROVIDER_ERROR


def hits_in(data: Loose, query: str) -> Hits | Failure:
    if data["error"]:
        return Failure(code=_as_flagged(Code.PROVIDER_ERROR, data["error"]))
    if not data["results"].is_list:
        return Failure(code=Code.PROVIDER_ERROR)
    return hits_from(query, data["results"].rows, data["retrieved_at"].text)


def page_in(data: Loose, requested: str) -> Page | Failure:
    """From Extract or Render. Thin text comes with a doubt."""
    error, meta = data["error"], data["meta"]
    ran_out = error["code"].text == "TARGET_DEADLINE"
    if error and not ran_out:
        return _supplier_failure(error)
    if not (ran_out or data["markdown"].is_text or data["text"].is_text or meta):
        return Failure(code=Code.PROVIDER_ERROR)
    result = judge(
        data["markdown"].text.strip() or data["text"].text,
        requested,
        url=data["url"].text,
        title=data["title"].text,
        status=site_status(data),
    )
    if isinstance(result, Failure):
        return Failure(code=Code.TIMEOUT) if ran_out and result.code in _SHELLS else result
    if ran_out or meta["truncated"].value is True:
        result = replace(result, code=Code.DEADLINE if ran_out else Code.TOO_LARGE)
    result = with_age(result, meta["fetched_at"].text) or result
    if is_thin(result):
        result = replace(result, doubt=result.doubt or "The page has very little text.")
    return result


def rendered_page_in(data: Loose, requested: str) -> Page | Failure:
    """Once a browser has run the scripts, a shell is simply an empty page."""
    result = page_in(data, requested)
    return replace(result, code=Code.EMPTY_PAGE) if result.code in _SHELLS else result


def site_status(data: Loose) -> int | None:
    said = (data["error"]["upstream_status"], data["status_code"], data["meta"]["status_code"])
    return next((status.whole for status in said if status.whole), None)


def is_thin(result: Page | Failure) -> bool:
    return len(result.text) < _THIN if isinstance(result, Page) else result.code in _SHELLS


def _supplier_failure(error: Loose) -> Failure:
    """The supplier delivered, and was paid for, an error."""
    named = (code for part, code in _SUPPLIER_CODES.items() if re.search(part, error["code"].text))
    status = error["upstream_status"].whole or 0
    by_status = Code.for_http(status) if status >= 400 else Code.PROVIDER_ERROR
    return Failure(code=_as_flagged(next(named, by_status), error))


def _as_flagged(code: Code, error: Loose) -> Code:
    """The supplier's `retryable` outranks what we would make of its code."""
    flag = error["retryable"].value
    if isinstance(flag, bool) and flag != (code.status is Status.RETRY_LATER):
        return Code.PROVIDER_DOWN if flag else Code.PROVIDER_ERROR
    return code
