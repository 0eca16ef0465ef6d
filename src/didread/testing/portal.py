"""The Pocket portal on loopback. It demands payment, and really checks each signature.

It shares no code with the client's signing. It needs the x402 extra, and for MPP the mpp extra.
"""

from __future__ import annotations

import asyncio
import base64
import json
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from didread.testing.search import json_reply
from didread.testing.server import Exchange, Server, fixed
from didread.testing.tempo import TempoStandIn
from didread.values.results import Hit

PAYEE = "0xF732ea490c5766071785a2310523f7fA2CEbB829"
PORTAL_WORDS = (
    "These are the portal's own words."  # in each error, so that a test can look for them
)

_OFFER: dict[str, Any] = {
    "scheme": "exact",
    "network": "eip155:8453",
    "amount": "5000",
    "asset": "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913",
    "payTo": PAYEE,
    "maxTimeoutSeconds": 60,
    "extra": {"name": "USD Coin", "version": "2"},
}
_EIP_3009 = {
    "from": "address",
    "to": "address",
    "value": "uint256",
    "validAfter": "uint256",
    "validBefore": "uint256",
    "nonce": "bytes32",
}


class Mishap(Enum):
    """What becomes of a request that carries a good payment."""

    UNAVAILABLE = auto()  # a 503 of the portal's own
    REJECTED = auto()  # a final 400
    DEMAND_AGAIN = auto()  # a fresh 402
    BAD_GATEWAY = auto()  # a 502 in HTML
    RESET = auto()
    PAID_BAD_GATEWAY = auto()  # these take the money first
    PAID_RESET = auto()
    PAID_SILENCE = auto()
    PAID_NO_RECEIPT = auto()


@dataclass
class Seen:
    """A payment whose signature was good."""

    subject: str  # the URL or the query
    amount: int
    payee: str
    settled: bool = False


class PortalStandIn(Server):
    """Extract answers from `pages` and Render from `rendered`: a text, or the whole of `data`.

    Each paid request meets the next of `mishaps`, and each 402 is altered by the next of `terms`.
    With a `chain` it offers MPP too, where the money always moves first.
    """

    def __init__(
        self,
        pages: Mapping[str, str | dict[str, Any]] | None = None,
        *,
        rendered: Mapping[str, str | dict[str, Any]] | None = None,
        hits: Iterable[Hit] = (),
        chain: TempoStandIn | None = None,
    ) -> None:
        super().__init__(self._sell)
        self.pages, self.rendered = dict(pages or {}), dict(rendered or {})
        self.hits = list(hits)
        self.mishaps: Iterator[Mishap | None] = iter(())
        self.terms: Iterator[dict[str, Any]] = iter(())
        self.payments: dict[str, Seen] = {}  # by nonce or transaction hash
        self.delivered: list[tuple[str, dict[str, Any]]] = []  # each operation, with its body
        self._chain = chain
        self._unserved: dict[str, str] = {}  # MPP credentials that were paid and bought nothing

    @property
    def taken(self) -> int:
        """Millionths of a dollar."""
        return sum(seen.amount for seen in self.payments.values() if seen.settled)

    async def _sell(self, x: Exchange) -> None:
        operation, body = x.path.rpartition("/")[2], json.loads(x.body)
        if x.path != f"/v1/agentsearch-web-{operation}-v1/v1/{operation}":
            return await _refuse(x, 404, "SERVICE_UNKNOWN", retryable=False)
        paid = await self._verified(x, body.get("url") or body["query"])
        mishap = next(self.mishaps, None) if paid else Mishap.DEMAND_AGAIN
        if not paid or mishap is Mishap.DEMAND_AGAIN:
            return await self._demand(x)
        if mishap is Mishap.UNAVAILABLE:
            return await _refuse(x, 503, "SERVICE_UNAVAILABLE", retryable=True)
        if mishap is Mishap.REJECTED:
            return await _refuse(x, 400, "UPSTREAM_REJECTED", retryable=False)
        if mishap not in (Mishap.BAD_GATEWAY, Mishap.RESET):
            self.payments[paid].settled = True
            self._unserved.pop(x.headers.get("authorization", ""), None)
        match mishap:
            case Mishap.BAD_GATEWAY | Mishap.PAID_BAD_GATEWAY:
                return await fixed(f"<h1>Bad gateway</h1>{PORTAL_WORDS}".encode(), 502)(x)
            case Mishap.RESET | Mishap.PAID_RESET:
                return x.reset()
            case Mishap.PAID_SILENCE:
                return await asyncio.sleep(self.hold)
        self.delivered.append((operation, body))
        reply = {"portal": {"schemaCheck": "passed"}, "data": self._data(operation, body)}
        return await json_reply(reply, **({} if mishap else _receipt(x, paid)))(x)

    async def _demand(self, x: Exchange) -> None:
        offer = _OFFER | next(self.terms, {})
        resource = {"url": self.origin + x.path.rpartition("/v1/")[0]}
        demand = {"x402Version": 2, "error": PORTAL_WORDS, "resource": resource, "accepts": [offer]}
        headers = {"payment_required": _encoded(demand)}
        if self._chain:
            headers["www_authenticate"] = await self._chain.challenge(
                offer["amount"], offer["payTo"]
            )
        await json_reply(demand, 402, **headers)(x)

    async def _verified(self, x: Exchange, subject: str) -> str | None:
        """The name of the good, unused payment that this request carries."""
        if header := x.headers.get("payment-signature"):
            signed = json.loads(base64.b64decode(header))["payload"]
            permission = signed["authorization"]
            if not _is_signed_by_payer(permission, signed["signature"]):
                return None
            seen = Seen(subject, int(permission["value"]), permission["to"])
            seen = self.payments.setdefault(permission["nonce"], seen)
            live = int(permission["validAfter"]) <= time.time() < int(permission["validBefore"])
            enough = seen.payee == PAYEE and seen.amount >= int(_OFFER["amount"])
            return permission["nonce"] if live and enough and not seen.settled else None
        credential = x.headers.get("authorization", "")
        if self._chain and credential and credential not in self._unserved:
            if not (name := await self._chain.settle(credential, _OFFER["amount"], PAYEE)):
                return None
            self.payments[name] = Seen(subject, int(_OFFER["amount"]), PAYEE, settled=True)
            self._unserved[credential] = name
        return self._unserved.get(credential)

    def _data(self, operation: str, body: dict[str, Any]) -> dict[str, Any]:
        if operation == "search":
            results = [{"url": h.url, "title": h.title, "content": h.snippet} for h in self.hits]
            return {"query": body["query"], "results": results[: body["max_results"]]}
        page = (self.rendered if operation == "render" else self.pages).get(body["url"])
        if page is None:
            missing = {"code": "TARGET_HTTP_ERROR", "retryable": False, "upstream_status": 404}
            return {"requested_url": body["url"], "error": missing | {"message": PORTAL_WORDS}}
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        meta = {"status_code": 200, "fetched_at": now, "truncated": False}
        usual = {"url": body["url"], "title": "", "meta": meta, "error": None}
        return usual | {"markdown": page} if isinstance(page, str) else page


def _is_signed_by_payer(permission: dict[str, str], signature: str) -> bool:
    from eth_account import Account
    from eth_account.messages import encode_typed_data

    domain = _OFFER["extra"] | {"chainId": 8453, "verifyingContract": _OFFER["asset"]}
    fields = [{"name": name, "type": kind} for name, kind in _EIP_3009.items()]
    values = {k: int(v) if _EIP_3009[k] == "uint256" else v for k, v in permission.items()}
    message = encode_typed_data(domain, {"TransferWithAuthorization": fields}, values)
    return bool(Account.recover_message(message, signature=signature) == permission["from"])


def _receipt(x: Exchange, paid: str) -> dict[str, Any]:
    if "payment-signature" in x.headers:
        settled = {"success": True, "transaction": f"0x{secrets.token_hex(32)}"}
        return {"payment_response": _encoded(settled | {"network": _OFFER["network"]})}
    return {"payment_receipt": _encoded({"status": "success", "reference": paid})}


def _encoded(value: object) -> str:
    return base64.b64encode(json.dumps(value).encode()).decode()


async def _refuse(x: Exchange, status: int, code: str, *, retryable: bool) -> None:
    error = {"code": code, "message": PORTAL_WORDS, "retryable": retryable}
    await json_reply({"error": error}, status)(x)
