"""Jina Reader, which reports what went wrong at the site in a warning's words alone."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal

from didread.providers.protocol import Receipt
from didread.providers.remote import RemoteReader, judged
from didread.providers.services.api import Api
from didread.values.codes import Code
from didread.values.requests import ReadRequest
from didread.values.results import Failure, Page

_SITE_STATUS = re.compile(r"returned error (\d{3})")
_UNFINISHED = re.compile(r"not (?:yet )?(?:fully )?loaded")
_LONGEST_CHALLENGE = 1000  # it warns of a CAPTCHA in a real page's comment form too


class JinaReader(Api, RemoteReader):
    name = "jina"
    home = "https://r.jina.ai"
    needs_key = False
    list_price = Decimal("0.001")  # it bills by the token, so this is an allowance for a page

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        headers = {"x-no-cache": "true"} if request.refresh else {}
        # A route after "#" cannot travel in a path.
        path, body = (
            ("/", {"url": request.url}) if "#" in request.url else (f"/{request.url}", None)
        )
        reply = await self._ask(path, request.deadline, receipt, body, headers)
        page = reply["data"]
        if not (page["content"].is_text or page["warning"]):
            raise self._misshapen(receipt, reply)
        if warning := page["warning"].text.lower():
            self._note(receipt, page["warning"])
        status = _SITE_STATUS.search(warning)
        result = judged(
            page["content"].text,
            request.url,
            url=page["url"].text,
            title=page["title"].text,
            status=int(status[1]) if status else page["httpStatus"].whole,
        )
        return _warned(result, warning) if isinstance(result, Page) else result


def _warned(page: Page, warning: str) -> Page | Failure:
    if "captcha" in warning:
        if len(page.text) < _LONGEST_CHALLENGE:
            return Failure(code=Code.BOT_WALL, url=page.url)
        page = replace(page, doubt=page.doubt or "The page may hold a check for bots.")
    if _UNFINISHED.search(warning):
        page = replace(page, code=Code.DEADLINE)
    if "cached" in warning:
        page = replace(page, note="This is a stored copy, which may be out of date.")
    return page
