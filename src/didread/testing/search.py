"""A search service on loopback, in Tavily's shape."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from didread.testing.server import Exchange, Handler, Server, fixed
from didread.values.results import Hit


def json_reply(value: object, status: int = 200, **headers: object) -> Handler:
    return fixed(json.dumps(value).encode(), status, "application/json", **headers)


class SearchStandIn(Server):
    """Answers every query with `hits`, or with an error while `status` is not 200.

    async with SearchStandIn([Hit(url=..., title=...)]) as search, Web(**search.settings) as web:
    """

    def __init__(self, hits: Iterable[Hit] = (), status: int = 200) -> None:
        super().__init__(self._search)
        self.hits = list(hits)
        self.status = status
        self.queries: list[str] = []

    @property
    def settings(self) -> dict[str, Any]:
        """Arguments that point a `Web`'s default searcher here."""
        return {"providers": {"tavily": {"url": self.origin}}}

    @property
    def environment(self) -> dict[str, str]:
        """The same for another process."""
        return {"DIDREAD_TAVILY_URL": self.origin}

    async def _search(self, x: Exchange) -> None:
        self.queries.append(json.loads(x.body)["query"])
        results = [
            {"url": h.url, "title": h.title, "content": h.snippet, "published_date": h.published}
            for h in self.hits
        ]
        failed = {"detail": {"error": "The stand-in was told to fail."}}
        await json_reply({"results": results} if self.status == 200 else failed, self.status)(x)
