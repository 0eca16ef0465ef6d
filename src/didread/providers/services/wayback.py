"""The Wayback Machine's copy of a page that is gone, or whose site is down."""

from __future__ import annotations

import re
import time
from dataclasses import replace
from urllib.parse import urlencode

from didread.content.formats.registry import is_document
from didread.net.client import NETWORK_ERRORS, Response
from didread.providers.hits import iso_day
from didread.providers.protocol import Provider, Receipt, Services
from didread.providers.remote import RemoteReader
from didread.providers.services.api import cut_short
from didread.providers.services.options import Options
from didread.text import urls
from didread.text.untrusted_json import Loose
from didread.text.words import one_line
from didread.values.budget import FREE
from didread.values.codes import Code, Status
from didread.values.deadline import Deadline
from didread.values.requests import ReadRequest
from didread.values.results import Failed, Failure, Page
from didread.workers.job import Job
from didread.workers.turns import Owner

_HOME = "https://web.archive.org"
_MOST_COPIES = 3  # the last ones of a dying site are often of a notice or a parked domain
_MOST_HOPS = 5
_WAIT_AFTER_A_429 = 60.0
_REPLAY = re.compile(r"/web/(\d{4,14})(?:[a-z]{2}_)?/(https?:)/+(.+)")
_GONE_OR_DOWN = (
    *(Code.HTTP_404, Code.HTTP_410, Code.SOFT_404, Code.REDIRECTED_AWAY, Code.PARKED),
    *(Code.NO_SUCH_HOST, Code.UNREACHABLE, Code.TIMEOUT, Code.TLS_ERROR, Code.ERROR_PAGE),
)
_NO_COPY = "The Wayback Machine has no usable copy."


class WaybackReader(Provider, RemoteReader):
    name = "wayback"
    price = FREE
    attempts = 1
    is_archive = True

    def __init__(self, services: Services) -> None:
        self._services = services
        self.address = Options(services.settings, self.name).url() or _HOME

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        """Never where the site refused us: a copy would be a way around that."""
        if so_far is None:
            return True
        is_dead = so_far.code in _GONE_OR_DOWN or str(so_far.code).startswith("HTTP_5")
        return is_dead and not self._kept_here(request.url)

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        receipt.private = True  # the next task asks the site again
        for moment in await self._captures(request, receipt):
            result = await self._copy(moment, request, receipt)
            if isinstance(result, Page):
                return result
            receipt.detail = f"The copy nearest to {moment}: {result.code}. {receipt.detail}"
        return Failure(code=Code.PROVIDER_ERROR, note=_NO_COPY)

    async def _captures(self, request: ReadRequest, receipt: Receipt) -> list[str]:
        """The times of the last captures that were answered with a 200, the newest first."""
        asked = {"url": request.url.partition("#")[0], "output": "json", "fl": "timestamp,original"}
        asked |= {"filter": "statuscode:200", "limit": f"-{_MOST_COPIES}", "fastLatest": "true"}
        index = f"{self.address}/cdx/search/cdx?{urlencode(asked)}"
        try:
            response = await self._get(index, Deadline.after(request.deadline.left / 2), receipt)
        except Failed as failed:
            if receipt.upstream_status == 429:
                raise
            receipt.detail = f"Its index failed with {failed.failure.code}."
            return [time.strftime("%Y%m%d%H%M%S", time.gmtime())]  # replay finds the nearest
        header, *rows = Loose.parse(response.body[:100_000]).rows or [Loose()]
        names = [name.text for name in header.rows]
        captures = (dict(zip(names, row.rows, strict=False)) for row in rows)
        moments = {capture.get("timestamp", Loose()).text for capture in captures}
        return sorted(filter(re.compile(r"[0-9]{14}").fullmatch, moments))[::-1][:_MOST_COPIES]

    async def _copy(self, moment: str, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        original = request.url
        for _ in range(_MOST_HOPS):
            # "id_" asks for the bytes as they were, with no toolbar and no rewritten link.
            replay = f"{self.address}/web/{moment}id_/{original}"
            response = await self._get(replay, request.deadline, receipt)
            if not response.location:
                return await self._judged(response, original, moment, request)
            # It leads to a nearby capture, or where the site once redirected.
            if not (onward := _REPLAY.fullmatch(response.location.removeprefix(self.address))):
                break
            moment, original = onward[1], urls.join(original, f"{onward[2]}//{onward[3]}") or ""
            if (refused := self._vetted(Page(url=original or "about:blank"))).is_error:
                return refused
        return Failure(code=Code.REDIRECTED_AWAY)

    async def _judged(
        self, response: Response, original: str, moment: str, request: ReadRequest
    ) -> Page | Failure:
        if not (day := iso_day(response.first("memento-datetime"))):
            return Failure(code=Code.HTTP_404)  # the archive's own page, and no capture
        if response.shortfall and is_document(response.body):
            return Failure(code=cut_short(response.shortfall))
        headers = dict(response.headers.items())
        job = Job(response.body, original, request.url, response.status, headers)
        owner = Owner(request.tenant, request.task_id)
        page = (await self._services.parsers.parse(job, request.deadline, owner)).result
        if isinstance(page, Failure):
            return page
        kept_at = f"{self.address}/web/{moment}/{request.url}"
        said = f"This is the Wayback Machine's copy, which is kept at {one_line(kept_at, 300)}"
        return replace(
            page,
            code=response.shortfall or page.code,
            archived=day,
            aliases=(kept_at, response.url),
            note=f"{page.note} {said}".lstrip(),
        )

    async def _get(self, url: str, deadline: Deadline, receipt: Receipt) -> Response:
        """Raises `Failed` if the archive itself fails."""
        settings = self._services.settings

        def byte_limit(_: object, start: bytes) -> int:
            return settings.max_document_bytes if is_document(start) else settings.max_bytes

        receipt.outage = True
        try:
            response = await self._services.http.send(
                url, deadline, trusted=True, byte_limit=byte_limit
            )
        except NETWORK_ERRORS as error:
            receipt.detail = f"{type(error).__name__} from {urls.origin(url)}: {error}"
            raise Failed(Code.PROVIDER_DOWN) from None
        receipt.delivered, receipt.upstream_status = True, response.status
        is_its_own = "memento-datetime" not in response.headers
        if is_its_own and Code.for_http(response.status).status is Status.RETRY_LATER:
            usual = _WAIT_AFTER_A_429 if response.status == 429 else None
            raise Failed(Code.PROVIDER_DOWN, retry_after=response.retry_after or usual)
        receipt.outage = False
        return response
