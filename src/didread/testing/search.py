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

    While `capped_for` holds a number of seconds, the day's cap on calls without a key is reached.

    async with SearchStandIn([Hit(url=..., title=...)]) as search, Web(**search.settings) as web:
    """

    def __init__(self, hits: Iterable[Hit] = (), status: int = 200) -> None:
        super().__init__(self._search)
        self.hits = list(hits)
        self.status = status
        self.capped_for = 0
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
        self.queries.append(query := json.loads(x.body)["query"])
        if all(word.startswith("site:") for word in query.split()):
            return await json_reply({"detail": {"error": "The query has only operators."}}, 400)(x)
        if self.capped_for and "authorization" not in x.headers:
            cap = {"code": "daily_cap_reached", "window": "day"}
            return await json_reply({"error": cap | {"retry_after_seconds": self.capped_for}}, 429)(
                x
            )
        results = [
            {"url": h.url, "title": h.title, "content": h.snippet, "published_date": h.published}
            for h in self.hits
        ]
        failed = {"detail": {"error": "The stand-in was told to fail."}}
        return await json_reply(
            {"results": results} if self.status == 200 else failed, self.status
        )(x)
