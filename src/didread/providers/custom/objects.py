"""Users' own readers and searchers, held to the same rules as ours."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from didread.errors import UsageError
from didread.providers.custom import functions
from didread.providers.protocol import Provider, Receipt, Services
from didread.providers.remote import RemoteReader, judged
from didread.values.budget import dollars
from didread.values.codes import Code
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failed, Failure, Hits, Page


class _Own(Provider):
    """Supplies whatever the user's object leaves out: all but its one method is optional."""

    def __init__(self, theirs: Any, services: Services, name: str = "") -> None:
        self._theirs = theirs
        self._services = services
        self.name = name or str(getattr(theirs, "name", type(theirs).__name__))
        self.price = dollars(getattr(theirs, "price", 0))
        is_function = isinstance(theirs, functions.FunctionReader | functions.FunctionSearcher)
        self.price_is_estimate = not is_function  # an object may set `receipt.cost` to anything
        self.remote = bool(getattr(theirs, "remote", True))
        self.attempts = int(getattr(theirs, "attempts", 1))

    async def _attempt(
        self, method: str, request: ReadRequest | SearchRequest, receipt: Receipt
    ) -> Any:
        # Unless it says otherwise, it is a call and costs its price, however it ends.
        receipt.delivered, receipt.cost, receipt.outage = True, self.price, True
        try:
            result = await getattr(self._theirs, method)(request, receipt)
        except Failed as failed:
            result = failed.failure
        finally:  # the log takes only the types that `Receipt` declares
            cost, receipt.cost = receipt.cost, self.price
            receipt.detail, receipt.request_id = str(receipt.detail), str(receipt.request_id or "")
            receipt.cost = dollars(cost)
        receipt.outage = isinstance(result, Failure) and result.code is Code.PROVIDER_DOWN
        return result

    async def aclose(self) -> None:
        if aclose := getattr(self._theirs, "aclose", None):
            await aclose()


class OwnReader(_Own, RemoteReader):
    def __init__(self, theirs: Any, services: Services, name: str = "") -> None:
        if not (hasattr(theirs, "read") or callable(theirs)):
            raise UsageError("A reader is a name, a function, or an object with a read method.")
        reader = theirs if hasattr(theirs, "read") else functions.as_reader(theirs)
        if isinstance(reader, functions.FunctionReader):
            reader = replace(reader, parsers=services.parsers)
        super().__init__(reader, services, name)
        self.renders = bool(getattr(self._theirs, "renders", False))

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        if theirs := getattr(self._theirs, "could_help", None):
            return bool(theirs(request, so_far)) and not (so_far and self._kept_here(request.url))
        return super().could_help(request, so_far)

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        page = await self._attempt("read", request, receipt)
        if isinstance(page, Failure):
            return page
        if not isinstance(page, Page):
            raise TypeError(f"read returned {type(page).__name__}, not a Page or a Failure")
        if isinstance(self._theirs, functions.FunctionReader):
            return page  # judged already, from more evidence than its text
        checked = await judged(page.text, request.url, url=page.url, title=page.title or "")
        if isinstance(checked, Failure):
            return checked
        return replace(
            page,
            url=checked.url,
            title=checked.title,
            text=checked.text,
            code=page.code or checked.code,
            doubt=page.doubt or checked.doubt,
        )


class OwnSearcher(_Own):
    def __init__(self, theirs: Any, services: Services, name: str = "") -> None:
        if not (hasattr(theirs, "search") or callable(theirs)):
            raise UsageError("A searcher is a name, a function, or an object with a search method.")
        wrapped = theirs if hasattr(theirs, "search") else functions.as_searcher(theirs)
        super().__init__(wrapped, services, name)

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        found = await self._attempt("search", request, receipt)
        if not isinstance(found, Hits | Failure):
            raise TypeError(f"search returned {type(found).__name__}, not Hits or a Failure")
        return found
