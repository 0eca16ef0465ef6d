"""The built-in reader: plain HTTP, with no key and no price."""

from __future__ import annotations

import base64
from collections import Counter
from dataclasses import replace
from urllib.parse import unquote, urlsplit

import httpx2

from didread import urls
from didread.budget import FREE
from didread.codes import Code, Fault, Status
from didread.content.formats import is_document, is_media
from didread.deadline import Deadline
from didread.net.guard import Refused
from didread.net.http import NETWORK_ERRORS, Response, code_for
from didread.providers.protocol import ReadRequest, Receipt, Services
from didread.results import Failure, Page
from didread.workers import Job

_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"
_MOST_HOPS = 20
_MOST_VISITS = 3  # a site may send us back to a URL once it has set its cookies
_TIME_TO_PARSE = 0.75
_ERROR_BODY_BYTES = 256_000
_MISSING = (Code.HTTP_404, Code.SOFT_404)
_WHEN_NOTHING_IS_USABLE = {
    Code.CUT: Code.UNREACHABLE,
    Code.DEADLINE: Code.TIMEOUT,
    Code.TOO_LARGE: Code.OVER_LIMIT,
}


class HttpReader:
    name = "http"
    price = FREE
    attempts = 3
    renders = False

    def __init__(self, services: Services) -> None:
        self._services = services
        self._settings = services.settings

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        if isinstance(so_far, Failure):
            return so_far.status is Status.STOP or so_far.code.meaning.fault is Fault.PROVIDER
        return so_far is None

    async def read(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        raw = urls.raw_form(request.url)
        if raw != request.url and self._services.guard.allows_domain(urls.host(raw)):
            result = await self._follow(request, raw, receipt)
            if result.code is not Code.HTTP_404:  # a folder and a private file have no raw form
                return replace(result, url=request.url, aliases=(raw, *result.aliases))
        result = await self._follow(request, request.url, receipt)
        # A final full stop may be the sentence's, or the page's own as in /wiki/Apple_Inc.
        bare = urls.without_sentence_punctuation(request.url)
        if result.code in _MISSING and bare != request.url:
            return await self._follow(request, bare, receipt)
        return result

    async def _follow(self, request: ReadRequest, start: str, receipt: Receipt) -> Page | Failure:
        deadline = request.deadline.sooner(_TIME_TO_PARSE)
        url = first = urls.without_password(start)
        cookies = httpx2.Cookies()
        visits: Counter[str] = Counter()
        try:
            while visits[url] < _MOST_VISITS and visits.total() < _MOST_HOPS:
                visits[url] += 1
                response = await self._get(request, url, cookies, deadline, receipt)
                if not (onward := response.location):
                    result = await self._judge(response, first, request.deadline, receipt)
                    if not (onward := result.moved_to) or onward in visits:
                        return replace(result, aliases=tuple(visits), moved_to=None)
                url = urls.without_password(urls.without_fragment(onward))
        except NETWORK_ERRORS as error:
            return replace(_failure(error, receipt), url=url)
        return Failure(code=Code.REDIRECT_LOOP, url=first)

    async def _get(
        self,
        request: ReadRequest,
        url: str,
        cookies: httpx2.Cookies,
        deadline: Deadline,
        receipt: Receipt,
    ) -> Response:
        self._services.guard.vet_url(url)
        await request.vet_cooldown(url)
        if self._settings.robots:
            await self._services.robots.vet(url, deadline)
        credentials = self._credentials(request.url, url)
        response = await self._services.http.send(
            url,
            deadline,
            headers={"accept": _ACCEPT, **credentials},
            cookies=cookies,
            byte_limit=self._byte_limit,
        )
        receipt.delivered, receipt.upstream_status = True, response.status
        receipt.request_id = response.headers.get("x-request-id", "")
        no_store = "no-store" in response.headers.get("cache-control", "").lower()
        receipt.private |= no_store or bool(credentials) or urls.redact(url) != url
        return response

    def _credentials(self, requested: str, url: str) -> dict[str, str]:
        """The user's headers for this host. They never follow a redirect to plain HTTP."""
        if requested.startswith("https:") and not url.startswith("https:"):
            return {}
        headers: dict[str, str] = {}
        if "@" in requested and urls.origin(requested) == urls.origin(url):
            typed = urlsplit(requested)
            if typed.username or typed.password:
                pair = unquote(f"{typed.username}:{typed.password or ''}").encode()
                headers["authorization"] = f"Basic {base64.b64encode(pair).decode()}"
        if by_host := self._settings.headers:
            host = urls.host(url)
            for name in (host, f"{host}:{urls.port(url)}"):
                headers |= {k.lower(): str(v) for k, v in by_host.get(name, {}).items()}
        return headers

    def _byte_limit(self, headers: httpx2.Headers, start: bytes) -> int:
        if is_document(start):
            return self._settings.max_document_bytes
        if is_media(headers.get("content-type", "")):
            return 1024
        return self._settings.max_bytes

    async def _judge(
        self, response: Response, requested: str, deadline: Deadline, receipt: Receipt
    ) -> Page | Failure:
        succeeded = 200 <= response.status < 300
        shortfall = response.shortfall if succeeded else None
        body = response.body if succeeded else response.body[:_ERROR_BODY_BYTES]
        job = Job(body, response.url, requested, response.status, dict(response.headers))
        if shortfall and is_document(body):
            result: Page | Failure = job.failed(Code.UNREADABLE)
        else:
            result = await self._services.parsers.parse(job, deadline)
        if isinstance(result, Page):
            return replace(result, code=shortfall) if shortfall else result
        if shortfall and result.code in (Code.EMPTY_PAGE, Code.NEEDS_JS, Code.UNREADABLE):
            result = replace(result, code=_WHEN_NOTHING_IS_USABLE[shortfall], note="")
        if result.status is not Status.RETRY_LATER:
            return result
        receipt.retry = result.code is not Code.TIMEOUT
        receipt.slow_down = response.url if response.retry_after else None
        return replace(result, retry_after=response.retry_after)


def _failure(error: BaseException, receipt: Receipt) -> Failure:
    code = code_for(error)
    receipt.retry = code.status is Status.RETRY_LATER and code is not Code.TIMEOUT
    if not isinstance(error, Refused):
        receipt.detail = f"{type(error).__name__}: {error}"
        return Failure(code=code)
    receipt.retry &= error.retry_after is None  # a wait that is already under way is not ours
    return Failure(code=code, note=error.note, retry_after=error.retry_after)
