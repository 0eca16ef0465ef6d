"""A fetch or search function that the user already has, as a provider.

It may be written with any library, so what it returns and raises is known by shape alone.
"""

from __future__ import annotations

import inspect
import re
import socket
import ssl
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from didread.net.threads import on_a_daemon_thread
from didread.providers.causes import cause_in
from didread.providers.domains import with_operators
from didread.providers.hits import hits_from
from didread.providers.protocol import Receipt
from didread.providers.remote import final_url, judged
from didread.text import urls
from didread.text.untrusted_json import Loose
from didread.values.budget import dollars
from didread.values.codes import Code, Status
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failure, Hits, Page
from didread.workers.job import Job
from didread.workers.pools import Parsers
from didread.workers.turns import Owner

_HTML = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|title|meta|script|div"
    r"|main|article|section|h1|p)\b",
    re.IGNORECASE,
)
# Tools written for models often catch an exception, and return its message as if it were text.
_COMPLAINT = re.compile(
    r"\W*(?:\w*(?:error|exception)(?: \d{3})?\s*[:>]|an error occurred|request failed"
    r"|(?:error|failed|unable|could not)(?: to| while)? (?:fetch|scrap|read|retriev|load|access))",
    re.IGNORECASE,
)
_LONGEST_COMPLAINT = 600
_STATUS_IN_WORDS = re.compile(r"(?<![\w/.=-])(?<!port )([45]\d\d)\b(?![./]\w)")
_STATUS = ("status_code", "status", "statusCode")
_TEXT = ("markdown", "raw_content", "page_content", "text", "content", "html", "body")
_ROWS = ("results", "web", "data", "organic", "organic_results", "items", "hits")


class _Complaint(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.status = int(said[1]) if (said := _STATUS_IN_WORDS.search(message)) else None


@dataclass(frozen=True)
class FunctionReader:
    function: Callable[[str], Any]
    name: str
    price: Decimal
    remote: bool
    parsers: Parsers | None = None  # those of the `Web` that it is given to

    async def read(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        if not self.remote:  # it may send the user's cookies, and a slow site is not its fault
            receipt.private, receipt.outage = True, False
        try:
            value = await _called(self.function, request.url)
            return await _page_from(value, request, receipt, self.parsers)
        except Exception as error:
            receipt.detail = f"{type(error).__name__}: {error}"
            return Failure(code=_code_for(error))


@dataclass(frozen=True)
class FunctionSearcher:
    function: Callable[[str], Any]
    name: str
    price: Decimal

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        asked = with_operators(request.query, [urls.host(request.site)] if request.site else [])
        try:
            return await _hits_from(await _called(self.function, asked), request.query)
        except Exception as error:
            receipt.detail = f"{type(error).__name__}: {error}"
            return _search_failure(_code_for(error))


def as_reader(
    fetch: Callable[[str], Any],
    *,
    name: str = "",
    price: Decimal | str = "0",
    remote: bool = False,
) -> FunctionReader:
    """`fetch(url)` as one of a `Web`'s `readers`. If `remote`, it gets no private address."""
    return FunctionReader(fetch, name or _name_of(fetch), dollars(price), remote)


def as_searcher(
    search: Callable[[str], Any], *, name: str = "", price: Decimal | str = "0"
) -> FunctionSearcher:
    """`search(query)` as one of a `Web`'s `searchers`."""
    return FunctionSearcher(search, name or _name_of(search), dollars(price))


def _name_of(function: object) -> str:
    return f"{getattr(function, '__name__', type(function).__name__)}()"


async def _called(function: Callable[..., Any], *arguments: str) -> Any:
    """A blocking function runs on a daemon thread, so a stuck one holds nothing up."""
    if inspect.iscoroutinefunction(function):
        return await function(*arguments)

    def call() -> Any:
        value = function(*arguments)
        return list(value) if inspect.isgenerator(value) else value  # it works as it is read

    value = await on_a_daemon_thread(call)
    return await value if inspect.isawaitable(value) else value


def _field(value: object, *names: str) -> Any:
    for name in names:
        found = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
        if found is not None and not inspect.isroutine(found):
            return found
    return None


def _status_of(value: object) -> int | None:
    statuses = (_field(value, name) for name in _STATUS)
    return next((int(s) for s in statuses if isinstance(s, int) and 100 <= s <= 599), None)


async def _body_of(response: Any) -> bytes | str | None:
    """None unless this is an HTTP client's response."""
    if not (_status_of(response) and hasattr(response, "headers")):
        return None
    for name in ("content", "data", "body", "text"):  # requests and httpx, urllib3, and others
        if isinstance(body := getattr(response, name, None), bytes | str):
            return body
    released = hasattr(response, "text") and response.closed  # aiohttp then gives only its text
    read: bytes | str = await _called(response.text if released else response.read)
    return read


async def _page_from(
    value: Any, request: ReadRequest, receipt: Receipt, parsers: Parsers | None
) -> Page | Failure:
    requested = request.url
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if isinstance(value, Failure):
        return value
    facts = _field(value, "metadata")
    url = final_url(str(_field(value, "url") or _field(facts, "url") or ""), requested)
    status = _status_of(value) or _status_of(facts) or 200
    receipt.note_site_status(_status_of(value) or _status_of(facts))
    body, headers = await _body_of(value), {}
    if body is not None:
        headers = {str(name): str(field) for name, field in value.headers.items()}
    elif value is None or isinstance(value, bytes | str):
        body = value or ""
    elif not isinstance(body := _field(value, *_TEXT), str):
        if status < 400:
            raise TypeError(f"it returned a {type(value).__name__} with no text: {value!r:.300}")
        body = ""
    if isinstance(value, str) and len(value) < _LONGEST_COMPLAINT and _COMPLAINT.match(value):
        raise _Complaint(value)
    if isinstance(body, str) and not headers and not _HTML.match(body):
        title = str(_field(value, "title") or _field(facts, "title") or "")
        result = await judged(body, requested, url=url, title=title, status=status)
        if isinstance(value, Page) and isinstance(result, Page):
            return replace(result, code=value.code or result.code)
        return result
    headers = headers or ({"content-type": "text/html"} if isinstance(body, str) else {})
    if isinstance(body, str):  # a byte-order mark outranks any charset that the text names
        body = body.removeprefix("\ufeff").encode("utf-8-sig", "replace")
    job, owner = Job(body, url, requested, status, headers), Owner(request.tenant, request.task_id)
    parsed = await (
        parsers.parse(job, request.deadline, owner) if parsers else on_a_daemon_thread(job.run)
    )
    receipt.may_need_js = parsed.may_need_js
    return parsed.result


async def _hits_from(value: Any, query: str) -> Hits | Failure:
    if isinstance(value, Hits | Failure):
        return replace(value, query=query)
    if (body := await _body_of(value)) is not None:
        if (status := _status_of(value)) != 200:
            return _search_failure(Code.HTTP_429 if status == 202 else Code.for_http(status or 0))
        value = body
    rows = Loose.parse(value).value if isinstance(value, bytes | str) else value
    complained = bool(_field(rows, "error", "unresponsive_engines"))
    for _ in range(2):  # as in {"data": {"web": [...]}}
        if not isinstance(rows, list | tuple):
            rows = _field(rows, *_ROWS)
    if not isinstance(rows, list | tuple) or (complained and not rows):
        raise TypeError(f"it returned no list of hits: {value!r:.300}")
    return hits_from(query, (Loose(_as_json(row)) for row in rows))


def _as_json(row: Any) -> object:
    if isinstance(row, Mapping):
        return dict(row)
    if hasattr(row, "_asdict"):
        return row._asdict()
    return getattr(row, "__dict__", row)


def _search_failure(code: Code) -> Failure:
    """A status or a broken connection here is the search service's, and no site's."""
    if code is Code.TIMEOUT:
        return Failure(code=code)
    passing = code.status is Status.RETRY_LATER
    return Failure(code=Code.PROVIDER_DOWN if passing else Code.PROVIDER_ERROR)


def _code_for(error: BaseException) -> Code:
    if isinstance(error, _Complaint) and not error.status:
        return cause_in(str(error)) or Code.PROVIDER_ERROR
    causes = list(_causes(error))
    for cause in causes:
        if (status := _status_of(cause) or _status_of(_field(cause, "response")) or 0) >= 400:
            return Code.for_http(status)
    kinds = " ".join(kind.__name__ for cause in causes for kind in type(cause).__mro__).lower()
    if "timeout" in kinds:
        return Code.TIMEOUT
    if "ratelimit" in kinds:
        return Code.PROVIDER_DOWN
    if "toomanyredirects" in kinds:
        return Code.REDIRECT_LOOP
    if any(isinstance(cause, socket.gaierror) for cause in causes):
        return Code.NO_SUCH_HOST
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        return Code.TLS_ERROR
    broke = re.search("connect|network|protocolerror|incompleteread", kinds)
    return Code.UNREACHABLE if broke else Code.PROVIDER_ERROR


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Libraries wrap the error that tells the most in errors of their own."""
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__
