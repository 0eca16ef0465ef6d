"""Brave's web search."""

from __future__ import annotations

import html
import re
from dataclasses import replace
from decimal import Decimal
from urllib.parse import urlencode

from didread.net.client import Response
from didread.providers.hits import hits_from
from didread.providers.protocol import Receipt
from didread.providers.services.api import Api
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
            self._options.tell_operator(self._advice(response.status))
            return Failed(Code.PROVIDER_ERROR)
        if response.status == 429:
            return Failed(Code.PROVIDER_DOWN, retry_after=_wait(response) or response.retry_after)
        return None

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        query = urlencode({"q": request.query, "count": request.max_results})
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
    """Each header lists a second's window, then a month's. Wait for those that are used up."""
    left, resets = (
        [Loose(part).whole for part in response.headers.get(name, "").split(",")]
        for name in ("x-ratelimit-remaining", "x-ratelimit-reset")
    )
    return max((reset or 0 for n, reset in zip(left, resets, strict=False) if n == 0), default=0)
