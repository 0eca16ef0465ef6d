"""What the readers that go to a site themselves have in common: HTTP and the browser."""

from __future__ import annotations

import re
from abc import abstractmethod
from dataclasses import replace

from didread.content.formats.registry import is_document
from didread.content.parsed import Parsed
from didread.net.client import Response, code_for
from didread.net.trust import is_from_a_stranger
from didread.providers.protocol import Provider, Receipt, Services
from didread.text import urls
from didread.values.budget import FREE
from didread.values.codes import Code, Status
from didread.values.deadline import Deadline
from didread.values.requests import ReadRequest
from didread.values.results import Failed, Failure, Page
from didread.workers.job import Job
from didread.workers.turns import Owner

_ERROR_BODY_BYTES = 256_000
_NOT_FOR_OTHERS = re.compile(r"no-store|\bprivate\b(?!=)", re.IGNORECASE)  # `=` names headers
_UNKNOWN_AUTHORITY = "If its issuer is the company's own, the user can set REQUESTS_CA_BUNDLE."
_MISSING = (Code.HTTP_404, Code.SOFT_404)


class DirectReader(Provider):
    price = FREE
    is_direct = True

    def __init__(self, services: Services) -> None:
        self._services = services
        self._settings = services.settings

    async def read(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        result = await self._follow(request, request.url, receipt)
        # A final full stop may be the sentence's, or the page's own as in /wiki/Apple_Inc.
        bare = urls.without_sentence_punctuation(request.url)
        if result.code in _MISSING and bare != request.url:
            return await self._follow(request, bare, receipt)
        return result

    @abstractmethod
    async def _follow(self, request: ReadRequest, start: str, receipt: Receipt) -> Page | Failure:
        """Read the page at `start`, or wherever it leads."""

    async def _vet(self, request: ReadRequest, url: str, deadline: Deadline) -> None:
        """Raises one of `NETWORK_ERRORS` unless this page may be requested now."""
        self._services.guard.vet_url(url)
        await self._services.pauses.vet(url, lasting=request.lasting)
        if self._settings.robots:
            await self._services.robots.vet(url, deadline)

    async def _judge(
        self, request: ReadRequest, response: Response, requested: str, receipt: Receipt
    ) -> Parsed:
        succeeded = 200 <= response.status < 300
        shortfall = response.shortfall if succeeded else None
        body = response.body if succeeded else response.body[:_ERROR_BODY_BYTES]
        job = Job(body, response.url, requested, response.status, dict(response.headers.items()))
        if shortfall and is_document(body):
            parsed = job.failed(Code.UNREADABLE)
        else:
            owner = Owner(request.tenant, request.task_id)
            parsed = await self._services.parsers.parse(job, request.deadline, owner)
        receipt.may_need_js = parsed.may_need_js
        if isinstance(result := parsed.result, Page):
            return parsed.holding(replace(result, code=shortfall)) if shortfall else parsed
        if shortfall and result.code in (Code.EMPTY_PAGE, Code.NEEDS_JS, Code.UNREADABLE):
            result = replace(result, code=shortfall, note="")
        if result.status is Status.RETRY_LATER:
            receipt.retry = result.code is not Code.TIMEOUT
            receipt.slow_down = response.url if response.retry_after else None
            result = replace(result, retry_after=response.retry_after)
        return parsed.holding(result)


def note_reply(receipt: Receipt, response: Response, *, with_credentials: bool) -> None:
    receipt.delivered, receipt.upstream_status = True, response.status
    receipt.request_id = response.headers.get("x-request-id", "")
    is_own = bool(_NOT_FOR_OTHERS.search(response.headers.get("cache-control", "")))
    receipt.private |= is_own or with_credentials or urls.redact(response.url) != response.url


def failure_for(error: BaseException, receipt: Receipt) -> Failure:
    code = code_for(error)
    receipt.retry = code.status is Status.RETRY_LATER and code is not Code.TIMEOUT
    if not isinstance(error, Failed):
        receipt.detail = f"{type(error).__name__}: {error}"
        return Failure(code=code, note=_UNKNOWN_AUTHORITY if is_from_a_stranger(error) else "")
    receipt.retry &= error.failure.retry_after is None  # a wait already under way is not ours
    return error.failure
