"""SearXNG, on the operator's own server."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlencode

from didread.providers.domains import wanted_domains, with_operators
from didread.providers.protocol import Receipt
from didread.providers.services.api import Api
from didread.text.untrusted_json import Loose
from didread.values.codes import Code
from didread.values.requests import SearchRequest
from didread.values.results import Failure, Hit, Hits


class SearxngSearcher(Api):
    name = "searxng"
    needs_key = False

    def _advice(self, status: int) -> str:
        return f"It answered HTTP {status}: check that json is among its search.formats."

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        path = "" if self.address.endswith("/search") else "/search"
        asked = with_operators(request.query, wanted_domains(request, self._services))
        query = urlencode({"q": asked, "format": "json"})
        reply = await self._ask(f"{path}?{query}", request.deadline, receipt)
        found = self._hits(request.query, reply, receipt)
        found = replace(found, hits=(*_boxed(reply), *found.hits))
        if not reply["unresponsive_engines"]:
            return found
        self._note(receipt, reply["unresponsive_engines"])
        if not found.hits:
            receipt.outage = True
            return Failure(code=Code.PROVIDER_DOWN)
        return replace(found, note="Some engines did not answer, so there may be more.")


def _boxed(reply: Loose) -> Iterator[Hit]:
    """Some engines, Wikipedia among them, give their best page as an infobox or an answer."""
    for box in reply["infoboxes"].rows:
        links = (box["id"], box["url"], *(link["url"] for link in box["urls"].rows))
        if url := next((link.text for link in links if link.text.startswith("http")), ""):
            yield Hit(url=url, title=box["infobox"].text, snippet=box["content"].text)
    for answer in reply["answers"].rows:
        if answer["url"].text:
            yield Hit(url=answer["url"].text, snippet=answer["answer"].text)
