"""Brave's web search."""

from __future__ import annotations

import html
import re
from dataclasses import replace
from decimal import Decimal
from itertools import zip_longest
from urllib.parse import urlencode

from didread.net.client import Response
from didread.providers.domains import wanted_domains, with_operators
from didread.providers.hits import hits_from
from didread.providers.protocol import Receipt
from didread.providers.services.api import AccountRefused, Api
from didread.text.untrusted_json import Loose
from didread.values.codes import Code
from didread.values.requests import SearchRequest
from didread.values.results import Failed, Failure, Hits

_EMPHASIS = re.compile(r"</?strong>")


class BraveSearcher(Api):
    name = "brave"
    home = "https://api.search.brave.com"
    list_price = Decimal("0.005")

    def _credentials(self) -> dict[str, str]:
        return {"x-subscription-token": self._key} if self._key else {}

    def _refusal(self, response: Response, reply: Loose) -> Failed | None:
        if reply["error"]["code"].text in ("SUBSCRIPTION_TOKEN_INVALID", "QUOTA_LIMITED"):
            return AccountRefused()
        if response.status == 429:
            return Failed(
                Code.PROVIDER_DOWN, retry_after=_wait(response) or response.retry_after or 1
            )
        return None

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        asked = with_operators(request.query, wanted_domains(request, self._services))
        query = urlencode({"q": asked, "count": request.max_results})
        reply = await self._ask(f"/res/v1/web/search?{query}", request.deadline, receipt)
        rows = reply["web"]["results"]
        found_none = not reply["web"] and (reply["type"].text == "search" or reply["query"])
        if not (rows.is_list or found_none):
            raise self._misshapen(receipt, reply)
        found = hits_from(request.query, rows.rows)
        plain = (replace(h, title=_plain(h.title), snippet=_plain(h.snippet)) for h in found.hits)
        return replace(found, hits=tuple(plain))


def _plain(markup: str) -> str:
    return html.unescape(_EMPHASIS.sub("", markup))


def _wait(response: Response) -> float:
    """Each header lists a second's window, then a month's. Wait for those that are used up.

    A window whose limit is 0 has none, though it too has 0 remaining.
    """
    limits, left, resets = (
        [Loose(part).whole for part in response.headers.get(f"x-ratelimit-{name}", "").split(",")]
        for name in ("limit", "remaining", "reset")
    )
    windows = zip_longest(limits, left, resets)
    return max((reset or 1 for limit, n, reset in windows if n == 0 and limit != 0), default=0)
