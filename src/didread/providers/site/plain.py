"""The built-in reader: plain HTTP, with no key and no price."""

from __future__ import annotations

import html
from collections import Counter
from dataclasses import replace

import httpx2

from didread.content.formats.detect import is_media
from didread.content.formats.registry import is_document
from didread.net.client import NETWORK_ERRORS, Response
from didread.net.cookies import Cookies
from didread.providers.protocol import Receipt, Services
from didread.providers.site.base import DirectReader, failure_for, note_reply
from didread.providers.site.credentials import Credentials
from didread.providers.site.sibling import Siblings
from didread.text import urls
from didread.values.codes import Code, Fault, Status
from didread.values.deadline import Deadline
from didread.values.requests import ReadRequest
from didread.values.results import Failure, Page

_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"
_MOST_HOPS = 20
_MOST_VISITS = 3  # a site may send us back to a URL once it has set its cookies
_TIME_TO_PARSE = 0.75


class HttpReader(DirectReader):
    name = "http"
    attempts = 3
    renders = False

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._siblings = Siblings(self._follow)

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
        return await self._siblings.vet(await super().read(request, receipt), request, receipt)

    async def _follow(self, request: ReadRequest, start: str, receipt: Receipt) -> Page | Failure:
        deadline = request.deadline.sooner(_TIME_TO_PARSE)
        url = first = urls.without_password(start)
        cookies = Cookies()
        credentials = Credentials(request.url, self._settings.headers)
        visits: Counter[str] = Counter()
        try:
            while visits[url] < _MOST_VISITS and visits.total() < _MOST_HOPS:
                visits[url] += 1
                credentials.pass_through(url)
                headers = credentials.for_url(url)
                response = await self._get(request, url, headers, cookies, deadline, receipt)
                if not (onward := response.location):
                    response = _with_refresh_in_markup(response)
                    parsed = await self._judge(request, response, first, receipt)
                    if not (onward := parsed.moved_to) or onward in visits:
                        return replace(parsed.result, aliases=tuple(visits))
                elif "#" not in onward:  # as in a browser, a route outlasts a redirect
                    onward += urls.route(url)
                url = urls.without_password(urls.without_fragment(onward))
        except NETWORK_ERRORS as error:
            return replace(failure_for(error, receipt), url=url)
        return Failure(code=Code.REDIRECT_LOOP, url=first)

    async def _get(
        self,
        request: ReadRequest,
        url: str,
        credentials: dict[str, str],
        cookies: Cookies,
        deadline: Deadline,
        receipt: Receipt,
    ) -> Response:
        await self._vet(request, url, deadline)
        response = await self._services.http.send(
            url,
            deadline,
            headers={"accept": _ACCEPT, **credentials},
            cookies=cookies,
            byte_limit=self._byte_limit,
        )
        note_reply(receipt, response, with_credentials=bool(credentials))
        return response

    def _byte_limit(self, headers: httpx2.Headers, start: bytes) -> int:
        if is_document(start):
            return self._settings.max_document_bytes
        if is_media(headers.get("content-type", ""), start):
            return 1024
        return self._settings.max_bytes


def _with_refresh_in_markup(response: Response) -> Response:
    """A Refresh header means what the meta element does, so one set of rules judges both."""
    if "refresh" not in response.headers:
        return response
    if response.body and "text/html" not in response.first("content-type").lower():
        return response
    element = f'<meta http-equiv="refresh" content="{html.escape(response.first("refresh"))}">'
    return replace(response, body=response.body + element.encode())
