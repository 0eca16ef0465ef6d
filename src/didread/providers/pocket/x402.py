"""x402, version 2: a signed permission to take USDC on Base, which the portal then settles."""

from __future__ import annotations

import json

from didread.net.client import Response
from didread.providers.pocket.rails import Signed, Terms, decoded, plain_amount, transaction_hash
from didread.store.payments import Fate
from didread.text.untrusted_json import Loose
from didread.values.deadline import Deadline

_LONGEST_VALIDITY = 600
# The SDK would sign other flows too, some of which pay before delivery or grant an allowance.
_PLAIN_TRANSFER = {
    "name": (None, "USD Coin"),
    "version": (None, "2"),
    "assetTransferMethod": (None, "eip3009"),
    "paymentFlow": (None, "authorization"),
}


class X402:
    name = extra = "x402"
    header = "payment-signature"
    network = "eip155:8453"
    asset = "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913"
    money = "USDC on Base"
    pushes = False

    def open(self, key: str) -> str:
        from eth_account import Account
        from x402 import x402ClientSync
        from x402.http import x402HTTPClientSync
        from x402.mechanisms.evm.exact import ExactEvmScheme

        account = Account.from_key(key)
        self._sdk = x402HTTPClientSync(
            x402ClientSync().register(self.network, ExactEvmScheme(account))
        )
        return str(account.address)

    def offers(self, response: Response) -> list[Terms]:
        demand = decoded(response.headers.get("payment-required", "")) or Loose.parse(response.body)
        return [
            Terms(
                network=offer["network"].text,
                asset=offer["asset"].text,
                payee=offer["payTo"].text,
                amount=plain_amount(offer["amount"]),
                sound=demand["x402Version"].whole == 2 and _is_plain(offer),
                offer=(demand.value, offer.value),
            )
            for offer in demand["accepts"].rows
        ]

    async def sign(self, terms: Terms, deadline: Deadline) -> Signed:
        from x402.schemas import PaymentRequired

        demand, offer = terms.offer
        only_this = json.dumps(demand | {"accepts": [offer]}, default=float)
        payload = self._sdk.create_payment_payload(PaymentRequired.model_validate_json(only_this))
        [credential] = self._sdk.encode_payment_signature_header(payload).values()
        permission = payload.payload["authorization"]
        return Signed(
            credential=credential,
            expires=int(permission["validBefore"]),
            reference=permission["nonce"],
        )

    async def broadcast(self, signed: Signed, deadline: Deadline) -> None:
        """The portal does."""

    def fate(self, response: Response) -> tuple[Fate, str]:
        receipt = decoded(response.headers.get("payment-response", ""))
        reference = transaction_hash(receipt["transaction"])
        if receipt["success"].value is True:
            return Fate.SETTLED, reference
        pending = b"settlement_pending" in response.body + receipt["errorReason"].text.encode()
        # A gateway's own error page cannot say what the portal behind it did.
        from_gateway = response.status >= 500 and not Loose.parse(response.body)["error"]
        unsettled = response.status >= 300 and not (pending or from_gateway)
        return Fate.HELD if unsettled else Fate.UNKNOWN, reference

    async def gas_paid(self, reference: str, deadline: Deadline) -> int | None:
        return 0


def _is_plain(offer: Loose) -> bool:
    return (
        offer["scheme"].text == "exact"
        and 0 < (offer["maxTimeoutSeconds"].whole or 0) <= _LONGEST_VALIDITY
        and all(offer["extra"][name].value in known for name, known in _PLAIN_TRANSFER.items())
    )
