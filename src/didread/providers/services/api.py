"""A JSON service behind a key: its options, one exchange with it, and its usual failures."""

from __future__ import annotations

import json
import socket
import ssl
from collections.abc import Mapping
from decimal import Decimal
from typing import ClassVar

import httpcore2

from didread.net.client import NETWORK_ERRORS, HttpClient, Response
from didread.providers.hits import hits_from
from didread.providers.protocol import Provider, Receipt, Services
from didread.providers.remote import off_the_loop
from didread.providers.services.options import Options
from didread.text import urls
from didread.text.untrusted_json import Loose
from didread.values.budget import FREE, dollars
from didread.values.codes import Code, Status
from didread.values.deadline import Deadline
from didread.values.results import Failed, Hits

_BEFORE_SENDING = (
    ConnectionRefusedError,
    socket.gaierror,
    ssl.SSLCertVerificationError,
    httpcore2.ConnectError,
    httpcore2.ProxyError,
)
_ACCOUNT_STATUSES = (401, 402, 403, 432, 433)
_QUOTED_BYTES = 4000


class Api(Provider):
    name: str
    home: ClassVar[str] = ""  # its usual address
    needs_key: ClassVar[bool] = True
    list_price: ClassVar[Decimal] = FREE
    reports_cost: ClassVar[bool] = False
    attempts = 2

    def __init__(self, services: Services) -> None:
        self._services = services
        self._options = options = Options(services.settings, self.name.partition("-")[0])
        self.address = options.url() or self.home
        self._key = options.secret("api_key")
        self._own_headers = options.headers()
        self._set_price = options.get("price", dollars, "an amount of dollars such as 0.005")
        # A service that takes no call without a key gets one somehow, whatever the header's name.
        self._has_key = bool(
            self._key or options.key_headers() or (self.needs_key and self._own_headers)
        )
        self.price = self.list_price if self._has_key else FREE
        self.price_is_estimate = self.reports_cost and self._has_key and self._set_price is None
        if self._set_price is not None:
            self.price = self._set_price

    @property
    def problem(self) -> str:
        """What the operator must still set up."""
        maker = self._options.provider.upper()
        if not self.address:
            return f"It has no address: set DIDREAD_{maker}_URL."
        if not (self._key.isascii() and self._key.isprintable()):
            return f"{maker}_API_KEY holds a character that no key has."
        if self.needs_key and not self._has_key and self.address == self.home:
            return f"It has no key: set {maker}_API_KEY."
        return ""

    def _credentials(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self._key}"} if self._key else {}

    def _refusal_of_one(self, response: Response, reply: Loose) -> Code | None:
        """Why it will not serve this page or query, which is no outage and no fault of the key."""
        return None

    def _refusal(self, response: Response, reply: Loose) -> Failed | None:
        """The service's own ways of saying no. What this passes over is judged by its status."""
        return None

    async def _ask(
        self,
        path: str,
        deadline: Deadline,
        receipt: Receipt,
        body: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Loose:
        """The reply, which is charged for. Raises `Failed` if there is none."""
        if self.problem:
            receipt.detail = self.problem
            self._options.tell_operator(self.problem)
            raise Failed(Code.PROVIDER_ERROR)
        sent = {**self._credentials(), **(headers or {}), **self._own_headers}
        receipt.cost = self.price  # until we know better, so that a cancelled call counts
        try:
            response = await exchange(
                self._services.http, self.address + path, deadline, receipt, body, sent
            )
        except Unanswered as silence:
            receipt.cost = self.price if silence.was_sent else FREE
            raise
        finally:
            receipt.detail = self._options.scrubbed(receipt.detail)
        receipt.delivered = True
        reply = await off_the_loop(len(response.body), lambda: Loose.parse(response.body))
        receipt.request_id = self._options.scrubbed(
            reply["requestId"].text or reply["request_id"].text or receipt.request_id
        )
        refusal = self._judged_refusal(response, reply, receipt)
        if refusal or reply.value is None:
            receipt.detail = self._options.scrubbed(excerpt(response))
        if refusal:
            receipt.cost = FREE
            raise refusal
        if response.shortfall:
            raise Failed(cut_short(response.shortfall))
        receipt.outage = reply.value is None
        return reply

    def _judged_refusal(self, response: Response, reply: Loose, receipt: Receipt) -> Failed | None:
        if code := self._refusal_of_one(response, reply):
            receipt.outage = False
            return Failed(code)
        if refusal := self._refusal(response, reply) or refusal_by_status(response):
            receipt.retry = refusal.failure.code is Code.PROVIDER_DOWN
            is_the_account = isinstance(refusal, AccountRefused)
            receipt.outage = receipt.retry or is_the_account
            if is_the_account:
                self._options.tell_operator(self._advice(response.status))
        return refusal

    def _advice(self, status: int) -> str:
        return f"It answered HTTP {status}: check the key, the plan and the credit that is left."

    def _charge(self, receipt: Receipt, reported: Decimal | None) -> None:
        """Take the service's word for the cost, unless the operator set a price."""
        if reported is not None and self.price_is_estimate:
            receipt.cost = reported
            if reported > self.price:
                self._options.tell_operator(f"A call cost ${reported}, more than its list price.")

    def _note(self, receipt: Receipt, said: Loose) -> None:
        """Keep the service's own words, for the log."""
        receipt.detail = self._options.scrubbed(str(said.value)[:_QUOTED_BYTES])

    def _hits(self, query: str, reply: Loose, receipt: Receipt) -> Hits:
        """From a reply whose `results` are the hits. None, beside an error, is a failure."""
        rows = reply["results"]
        if not rows.is_list or (reply["error"] and not rows):
            raise self._misshapen(receipt, reply)
        return hits_from(query, rows.rows)

    def _misshapen(self, receipt: Receipt, reply: Loose) -> Failed:
        if reply.value is not None:
            self._note(receipt, reply)
        receipt.outage = True
        return Failed(Code.PROVIDER_ERROR)


class AccountRefused(Failed):
    """The key, the plan or the credit is at fault, so every call would fail alike."""

    def __init__(self) -> None:
        super().__init__(Code.PROVIDER_ERROR)


class Unanswered(Failed):
    def __init__(self, error: BaseException) -> None:
        super().__init__(Code.TIMEOUT if isinstance(error, TimeoutError) else Code.PROVIDER_DOWN)
        self.was_sent = not isinstance(error, _BEFORE_SENDING)


async def exchange(
    http: HttpClient,
    url: str,
    deadline: Deadline,
    receipt: Receipt,
    body: Mapping[str, object] | None,
    headers: Mapping[str, str],
) -> Response:
    """POST `body` as JSON, or GET without one, at an address that the operator chose."""
    kind = {} if body is None else {"content-type": "application/json"}
    receipt.outage, receipt.upstream_status = True, None
    try:
        response = await http.send(
            url,
            deadline,
            method="GET" if body is None else "POST",
            headers={"accept": "application/json", **kind, **headers},
            content=None if body is None else json.dumps(body).encode(),
            trusted=True,
        )
    except NETWORK_ERRORS as error:
        receipt.detail = f"{type(error).__name__} from {urls.origin(url)}: {error}"
        receipt.retry = not isinstance(error, TimeoutError)
        raise Unanswered(error) from None
    receipt.upstream_status = response.status
    receipt.request_id = response.headers.get("x-request-id", "")
    return response


def refusal_by_status(response: Response) -> Failed | None:
    if response.status == 200:
        return None
    if response.status in _ACCOUNT_STATUSES:
        return AccountRefused()
    throttled = response.status == 202  # "accepted", with nothing to show for it
    if throttled or Code.for_http(response.status).status is Status.RETRY_LATER:
        return Failed(Code.PROVIDER_DOWN, retry_after=response.retry_after)
    return Failed(Code.UPSTREAM_REJECTED if response.status in (400, 422) else Code.PROVIDER_ERROR)


def cut_short(shortfall: Code) -> Code:
    """Half a JSON reply is of no use."""
    return {Code.DEADLINE: Code.TIMEOUT, Code.TOO_LARGE: Code.OVER_LIMIT}.get(
        shortfall, Code.PROVIDER_DOWN
    )


def excerpt(response: Response) -> str:
    return f"HTTP {response.status} {response.body[:_QUOTED_BYTES].decode(errors='replace')}"


def milliseconds(deadline: Deadline, least: int, most: int) -> int:
    """A service's own time limit: a little under ours, so that its answer still arrives."""
    return max(least, min(most, int(deadline.sooner(1).left * 1000)))
