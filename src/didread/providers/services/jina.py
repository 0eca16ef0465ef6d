"""Jina Reader, which reports what went wrong at the site in words alone."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal

from didread.net.client import Response
from didread.providers.causes import cause_in
from didread.providers.protocol import Receipt
from didread.providers.remote import FRESH_SECONDS, RemoteReader, as_stored_copy, judged
from didread.providers.services.api import Api
from didread.text.untrusted_json import Loose
from didread.values.codes import Code
from didread.values.requests import ReadRequest
from didread.values.results import Failure, Page

_SITE_STATUS = re.compile(r"returned error (\d{3})")
_UNFINISHED = re.compile(r"not (?:yet )?(?:fully )?loaded")
# It warns of a CAPTCHA on any short page with that word in its markup, as in a contact form.
_LESS_THAN_A_SENTENCE = 40
# The errors that concern one page, and what each means if its message names no cause.
_OF_ONE_PAGE = {
    "ResourcePolicyDenyError": Code.ROBOTS,
    "AssertionFailureError": Code.UPSTREAM_REJECTED,
    "ParamValidationError": Code.UPSTREAM_REJECTED,
    "SecurityCompromiseError": Code.PROVIDER_ERROR,
}


class JinaReader(Api, RemoteReader):
    name = "jina"
    home = "https://r.jina.ai"
    needs_key = False
    list_price = Decimal("0.001")  # it bills by the token, so this is an allowance for a page

    def _refusal_of_one(self, response: Response, reply: Loose) -> Code | None:
        name, said = reply["name"].text, reply["message"].text
        if said.startswith("Consecutive error"):  # it quotes the page's last one
            return cause_in(said) or Code.UPSTREAM_REJECTED
        if name in _OF_ONE_PAGE or response.status in (400, 422):
            return cause_in(said) or _OF_ONE_PAGE.get(name)
        return None

    def _headers(self, request: ReadRequest) -> dict[str, str]:
        # It names the URL that a redirect led to only if that is the base of the page's links.
        # It never says how old a stored copy is, nor for a long page that it is one.
        headers = {"x-base": "final", "x-cache-tolerance": str(FRESH_SECONDS)}
        if self._services.settings.robots:
            headers["x-robots-txt"] = self._services.robots.token
        return headers | ({"x-no-cache": "true"} if request.refresh else {})

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        # A path cannot carry a route after "#", and Jina would undo the escapes in it.
        fits_a_path = not {"#", "%"} & set(request.url)
        path, body = (f"/{request.url}", None) if fits_a_path else ("/", {"url": request.url})
        reply = await self._ask(path, request.deadline, receipt, body, self._headers(request))
        page = reply["data"]
        if not (page["content"].is_text or page["warning"]):
            raise self._misshapen(receipt, reply)
        if warning := page["warning"].text.lower():
            self._note(receipt, page["warning"])
        failed = _SITE_STATUS.search(warning)
        status = int(failed[1]) if failed else page["httpStatus"].whole
        receipt.note_site_status(status)
        result = await judged(
            page["content"].text,
            request.url,
            url=page["url"].text,
            title=page["title"].text,
            status=status,
        )
        return _warned(result, warning) if isinstance(result, Page) else result


def _warned(page: Page, warning: str) -> Page | Failure:
    if "captcha" in warning:
        if len(page.text) < _LESS_THAN_A_SENTENCE:
            return Failure(code=Code.BOT_WALL, url=page.url)
        page = replace(page, doubt=page.doubt or "The page may hold a check for bots.")
    if _UNFINISHED.search(warning):
        page = replace(page, code=Code.DEADLINE)
    return as_stored_copy(page) if "cached" in warning else page
