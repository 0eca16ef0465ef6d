"""MPP on Tempo: a signed transfer that the portal broadcasts (pull), or that we do (push)."""

from __future__ import annotations

import contextlib
import re
import secrets
import time
from dataclasses import replace
from datetime import datetime
from importlib import import_module
from typing import TYPE_CHECKING

from didread.net.client import HttpClient, Response
from didread.providers.pocket.rails import Signed, Terms, decoded, plain_amount, transaction_hash
from didread.providers.protocol import Receipt
from didread.providers.services.api import exchange
from didread.store.payments import Fate
from didread.text.untrusted_json import Loose
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed

if TYPE_CHECKING:
    from mpp import Challenge

RPC = "https://rpc.tempo.xyz"

_CHAIN = 4217
_PUSH_LIFE = 15 * 60  # how long the portal honours a push credential that bought nothing
_LEAST_VALIDITY = 2.0
_GAS_UNITS_IN_A_MILLIONTH = 10**12  # gas is priced in 10^-18 dollars
_TIMEOUT_FOR_GAS = 2.0
_NEXT_CHALLENGE = re.compile(r",\s*(?=Payment\s+\w+=)", re.IGNORECASE)


class Mpp:
    extra = "mpp"
    header = "authorization"
    network = str(_CHAIN)
    asset = "0x20C000000000000000000000b9537d11c60E8b50"
    money = "USDC on Tempo"

    def __init__(self, http: HttpClient, rpc: str, pushes: bool) -> None:
        self.name = "mpp-push" if pushes else "mpp"
        self.pushes = pushes
        self._http = http
        self._rpc = rpc

    def open(self, key: str) -> str:
        from mpp.methods.tempo import TempoAccount

        import_module("pytempo")  # which the SDK would load in the middle of the first payment
        self._account = TempoAccount.from_key(key)
        return str(self._account.address)

    def offers(self, response: Response) -> list[Terms]:
        from mpp import Challenge, ParseError  # type: ignore[attr-defined]

        found = []
        for written in _NEXT_CHALLENGE.split(response.headers.get("www-authenticate", "")):
            with contextlib.suppress(ParseError, ValueError):
                found.append(self._terms(Challenge.from_www_authenticate(written)))
        return found

    def _terms(self, challenge: Challenge) -> Terms:
        request = Loose(challenge.request)
        details = request["methodDetails"]
        modes = [mode.text for mode in details["supportedModes"].rows]
        return Terms(
            network=str(details["chainId"].value or _CHAIN),
            asset=request["currency"].text,
            payee=request["recipient"].text,
            amount=plain_amount(request["amount"]),
            sound=(challenge.method, challenge.intent) == ("tempo", "charge")
            and challenge.credential_header.lower() == self.header
            and not (details["splits"] or (self.pushes and details["feePayer"]))
            and (not modes or ("push" if self.pushes else "pull") in modes)
            and _expiry(challenge) > time.time() + _LEAST_VALIDITY,
            offer=challenge,
        )

    async def sign(self, terms: Terms, deadline: Deadline) -> Signed:
        import rlp
        from mpp import Credential
        from mpp.methods.tempo import client
        from mpp.runtime import CredentialParams

        method = client.charge(
            account=self._account,
            chain_id=_CHAIN,
            rpc_url=self._rpc,
            currency=self.asset,
            max_atomic_amount=terms.amount,
            expected_recipients=[terms.payee],
            client_id=secrets.token_hex(8),  # or two calls with one challenge sign one transfer
        )
        header = await method.create_credential(CredentialParams(challenge=terms.offer))
        credential = Credential.from_authorization(header)
        transaction = credential.payload["signature"]
        fields = rlp.decode(bytes.fromhex(transaction[4:]))  # after "0x" and the type
        gas_price, gas_limit, valid_before = (int.from_bytes(fields[n]) for n in (2, 3, 8))
        assert method.transaction_hash
        reference = method.transaction_hash(credential) or ""  # none if a sponsor pays the gas
        gas = _in_millionths(gas_price * gas_limit) if reference else 0
        signed = Signed(credential=header, expires=valid_before, reference=reference, gas=gas)
        if not self.pushes:
            return signed
        proof = replace(credential, payload={"type": "hash", "hash": reference})
        expires = min(time.time() + _PUSH_LIFE, _expiry(terms.offer))
        return replace(
            signed, credential=proof.to_authorization(), expires=expires, transaction=transaction
        )

    async def broadcast(self, signed: Signed, deadline: Deadline) -> None:
        mined = await self._ask_chain("eth_sendRawTransactionSync", signed.transaction, deadline)
        if not mined or mined["status"].text == "0x0":
            raise Failed(Code.PAYMENT_REFUSED)

    def fate(self, response: Response) -> tuple[Fate, str]:
        receipt = decoded(response.headers.get("payment-receipt", ""))
        if receipt["status"].text == "success":
            return Fate.SETTLED, transaction_hash(receipt["reference"])
        # The transfer is broadcast before the work is done, so only a refusal leaves it unspent.
        return Fate.HELD if response.status == 402 else Fate.UNKNOWN, ""

    async def gas_paid(self, reference: str, deadline: Deadline) -> int | None:
        timeout = Deadline.after(min(_TIMEOUT_FOR_GAS, deadline.left / 2))
        try:
            mined = await self._ask_chain("eth_getTransactionReceipt", reference, timeout)
            used, price = (int(mined[name].text, 16) for name in ("gasUsed", "effectiveGasPrice"))
        except (Failed, ValueError):
            return None
        return _in_millionths(abs(used * price))

    async def _ask_chain(self, method: str, argument: str, deadline: Deadline) -> Loose:
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": [argument]}
        response = await exchange(self._http, self._rpc, deadline, Receipt(), body, {})
        return Loose.parse(response.body)["result"]


def _expiry(challenge: Challenge) -> float:
    if not challenge.expires:
        return time.time() + _PUSH_LIFE
    return datetime.fromisoformat(challenge.expires).timestamp()


def _in_millionths(gas: int) -> int:
    return -(-gas // _GAS_UNITS_IN_A_MILLIONTH)
