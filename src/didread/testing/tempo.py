"""As much of the Tempo chain as an MPP payment needs, with the maker's verifier in front of it."""

from __future__ import annotations

import json
import secrets
from typing import Any

from didread.testing.search import json_reply
from didread.testing.server import Exchange, Server

_CHAIN = 4217
_USDC = "0x20C000000000000000000000b9537d11c60E8b50"
_REALM = "portal.test"


class TempoStandIn(Server):
    """Its `origin` is the RPC address. `mined` holds the receipt of each transfer, by hash."""

    def __init__(self, gas_price: int = 2 * 10**10, gas_used: int = 50_000) -> None:
        super().__init__(self._rpc)
        self.gas_price, self.gas_used = gas_price, gas_used
        self.mined: dict[str, dict[str, Any]] = {}
        self._secret = secrets.token_hex(32)
        self._used: set[str] = set()

    async def challenge(self, amount: str, payee: str) -> str:
        return str((await self._verify(None, amount, payee)).to_www_authenticate(_REALM))

    async def settle(self, credential: str, amount: str, payee: str) -> str | None:
        """The hash of the transfer that this credential makes or proves, the first time only."""
        from mpp.errors import PaymentError, VerificationError

        try:
            outcome = await self._verify(credential, amount, payee)
        except (PaymentError, VerificationError):
            return None
        if not isinstance(outcome, tuple) or outcome[1].reference in self._used:
            return None
        self._used.add(outcome[1].reference)
        return str(outcome[1].reference)

    async def _verify(self, credential: str | None, amount: str, payee: str) -> Any:
        from mpp.methods.tempo import ChargeIntent
        from mpp.server.verify import verify_or_challenge

        details = {"chainId": _CHAIN, "supportedModes": ["pull", "push"]}
        request = {
            "amount": amount,
            "currency": _USDC,
            "recipient": payee,
            "methodDetails": details,
        }
        async with ChargeIntent(rpc_url=self.origin) as intent:
            return await verify_or_challenge(
                authorization=credential,
                intent=intent,
                request=request,
                realm=_REALM,
                secret_key=self._secret,
                method="tempo",
            )

    async def _rpc(self, x: Exchange) -> None:
        call = json.loads(x.body)
        figures = {
            "eth_chainId": _CHAIN,
            "eth_gasPrice": self.gas_price,
            "eth_estimateGas": self.gas_used,
        }
        result: object
        if call["method"] in figures:
            result = hex(figures[call["method"]])
        elif call["method"] == "eth_sendRawTransactionSync":
            result = self._mine(bytes.fromhex(call["params"][0][2:]))
        else:
            result = self.mined.get(str(call["params"][0]))
        await json_reply({"jsonrpc": "2.0", "id": call["id"], "result": result})(x)

    def _mine(self, raw: bytes) -> dict[str, Any]:
        import rlp
        from eth_hash.auto import keccak
        from eth_keys.datatypes import Signature

        *fields, signature = rlp.decode(raw[1:])
        signed = keccak(raw[:1] + rlp.encode(fields))
        recovery = bytes([signature[64] % 27])
        key = Signature(signature[:64] + recovery).recover_public_key_from_msg_hash(signed)
        sender = key.to_canonical_address()
        [(token, _, data)] = fields[4]
        payee, amount, memo = (data[start : start + 32] for start in (4, 36, 68))
        event = keccak(b"TransferWithMemo(address,address,uint256,bytes32)")
        topics = [_hex(topic) for topic in (event, sender.rjust(32, b"\0"), payee, memo)]
        receipt = {
            "transactionHash": (name := _hex(keccak(raw))),
            "status": "0x1",
            "from": _hex(sender),
            "gasUsed": hex(self.gas_used),
            "effectiveGasPrice": hex(self.gas_price),
            "logs": [{"address": _hex(token), "topics": topics, "data": _hex(amount)}],
        }
        return self.mined.setdefault(name, receipt)


def _hex(data: bytes) -> str:
    return f"0x{data.hex()}"
