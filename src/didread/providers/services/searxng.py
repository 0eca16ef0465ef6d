"""SearXNG, on the operator's own server."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import urlencode

from didread.providers.protocol import Receipt
from didread.providers.services.api import Api
from didread.values.codes import Code
from didread.values.requests import SearchRequest
from didread.values.results import Failure, Hits


class SearxngSearcher(Api):
    name = "searxng"
    needs_key = False

    def _advice(self, status: int) -> str:
        return f"It answered HTTP {status}: check that json is among its search.formats."

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        path = "" if self.address.endswith("/search") else "/search"
        query = urlencode({"q": request.query, "format": "json"})
        reply = await self._ask(f"{path}?{query}", request.deadline, receipt)
        found = self._hits(request.query, reply, receipt)
        if not reply["unresponsive_engines"]:
            return found
        self._note(receipt, reply["unresponsive_engines"])
        if not found.hits:
            receipt.outage = True
            return Failure(code=Code.PROVIDER_DOWN)
        return replace(found, note="Some engines did not answer, so there may be more.")
