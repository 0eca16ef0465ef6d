"""One paid call, from the unpaid request to the receipt.

- A payment is in the store, and in the attempt's receipt, before it is sent.
- A retry sends the same payment, which can be taken only once.
- A second is signed only if a fresh 402 comes and the first is known not to have been taken.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from didread.net.client import Response
from didread.providers.pocket.rails import Signed, Terms
from didread.providers.pocket.wallet import Declined, Wallet
from didread.providers.protocol import Receipt, Services
from didread.providers.services.api import Unanswered, exchange
from didread.providers.services.options import Options
from didread.store import payments
from didread.store.payments import Fate, Payment
from didread.values.budget import from_millionths
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed

_MOST_SIGNATURES = 2
_LEAST_TIME_TO_PAY = 0.25  # with less, we would pay for a reply that cannot arrive
_MOST_GAS = 50_000
_CLOCK_SKEW = 1.0


@dataclass(frozen=True, slots=True)
class Order:
    url: str
    body: Mapping[str, object]
    deadline: Deadline
    capped: bool


class Purchase:
    def __init__(self, order: Order, wallet: Wallet, options: Options, services: Services) -> None:
        self._order = order
        self._wallet, self._rail = wallet, wallet.rail
        self._options = options
        self._http, self._store = services.http, services.store
        self._signed: list[Payment] = []  # by this call, which answers for their money
        self._payment: Payment | None = None  # the one to send: ours, or an earlier call's spare
        self._credential = ""
        self._gas = 0
        self._billed = 0  # on earlier attempts' receipts
        self._receipt = Receipt()

    async def send(self, receipt: Receipt) -> Response:
        """One attempt: the portal's first reply that is not about payment. Raises `Failed`."""
        self._billed += int(self._receipt.cost.scaleb(6))
        self._receipt = receipt
        try:
            if self._rail.pushes:
                await self._take_spare()
            while True:
                response = await self._exchange()
                if not self._is_about_payment(response):
                    return response
                receipt.outage = False
                if self._payment and self._payment not in self._signed:
                    self._payment = None  # the spare was no good after all
                else:
                    await self._pay(response)
        except Declined as declined:
            receipt.detail, receipt.retry = declined.reason, False
            self._options.tell_operator(declined.reason)
            raise

    def _is_about_payment(self, response: Response) -> bool:
        return response.status == 402 or (
            response.status == 403 and self._rail.pushes and self._payment is not None
        )

    async def _take_spare(self) -> None:
        ours = self._signed[-1] if self._signed else None
        claim = (self._wallet.address, self._order.url, ours.id if ours else None)
        payment, self._credential = await self._store.run(payments.take_spare, *claim) or (None, "")
        if ours and not payment:  # another call has used it, and this one has paid its once
            raise Failed(Code.PROVIDER_DOWN)
        self._payment = ours or payment

    async def _exchange(self) -> Response:
        order, payment = self._order, self._payment
        if not payment:
            return await exchange(
                self._http, order.url, order.deadline, self._receipt, order.body, {}
            )
        before = payment.fate
        if before is Fate.HELD:
            await self._let_go(payment)
        headers = {self._rail.header: self._credential}
        try:
            response = await exchange(
                self._http, order.url, order.deadline, self._receipt, order.body, headers
            )
        except Unanswered as silence:
            await self._record(payment, payment.fate if silence.was_sent else before, spare=True)
            raise
        self._receipt.delivered = delivered = 200 <= response.status < 300
        fate, reference = self._rail.fate(response)
        payment.reference = reference or payment.reference
        if fate is not Fate.HELD:
            await self._correct_gas(payment)
        if fate is not Fate.SETTLED and before is not Fate.HELD:
            fate = before  # "not this time" says nothing of the time before
        spare = not (delivered or self._is_about_payment(response))
        await self._record(payment, fate, spare=spare)
        return response

    async def _pay(self, demand: Response) -> None:
        if any(payment.fate is not Fate.HELD for payment in self._signed):
            self._receipt.detail = "The payment may have been taken, so no second one was signed."
            raise Failed(Code.PROVIDER_DOWN)
        if len(self._signed) == _MOST_SIGNATURES:
            raise Declined("The portal refused two payments: check that the wallet has funds.")
        terms = self._wallet.agree(demand, self._order.capped)
        payment = Payment(
            id=secrets.token_hex(12),
            wallet=self._wallet.address,
            at=time.time(),
            rail=self._rail.name,
            service=self._order.url,
            money=terms.amount or 0,
            fate=Fate.HELD,
            expires=time.time() + self._order.deadline.left,
        )
        try:
            await self._admit(payment)
            signed = await self._sign(terms)
            payment.money += signed.gas
            payment.expires, payment.reference = signed.expires + _CLOCK_SKEW, signed.reference
            if signed.gas:
                await self._admit(payment)
        except Failed:
            await self._store.run_or_retry_later(lambda tx: payments.forget(tx, payment))
            raise
        self._signed.append(payment)
        self._payment, self._credential, self._gas = payment, signed.credential, signed.gas
        if signed.transaction:
            await self._push(payment, signed)

    async def _admit(self, payment: Payment) -> None:
        at_stake = sum(earlier.money for earlier in self._signed) + payment.money
        if not await self._receipt.afford(from_millionths(at_stake)):
            raise Failed(Code.BUDGET)
        if self._order.deadline.left < _LEAST_TIME_TO_PAY:
            raise Failed(Code.TIMEOUT)
        if not await self._store.run(payments.admit, payment, self._wallet.total_cap):
            reason = "POCKET_MAX_TOTAL_ATOMIC is used up: `didread wallet --reset` starts it again."
            raise Declined(reason, Code.BUDGET)

    async def _sign(self, terms: Terms) -> Signed:
        try:
            signed = await self._rail.sign(terms, self._order.deadline)
        except Exception as error:
            self._receipt.detail = self._options.scrubbed(f"{type(error).__name__}: {error}")
            self._options.tell_operator("The payment could not be signed; the log says why.")
            # The SDKs raise ValueError over terms; anything else is the chain's RPC failing.
            raise Failed(
                Code.PAYMENT_REFUSED if isinstance(error, ValueError) else Code.PROVIDER_DOWN
            ) from None
        if signed.gas > _MOST_GAS:
            raise Declined(f"Gas could cost over ${from_millionths(_MOST_GAS)} for one call.")
        return signed

    async def _push(self, payment: Payment, signed: Signed) -> None:
        await self._let_go(payment)
        try:
            await self._rail.broadcast(signed, self._order.deadline)
        except Failed:
            self._receipt.detail = "The chain did not confirm the transfer."
            await self._record(payment, Fate.UNKNOWN, spare=True)
            raise
        await self._correct_gas(payment)
        await self._record(payment, Fate.SETTLED)

    async def _correct_gas(self, payment: Payment) -> None:
        """Until the chain says what gas cost, the most that it could have cost is counted."""
        if self._gas:
            paid = await self._rail.gas_paid(payment.reference, self._order.deadline)
            if paid is not None:
                payment.money, self._gas = payment.money - max(0, self._gas - paid), 0

    async def _let_go(self, payment: Payment) -> None:
        """From here on it counts, even after a crash. If the store cannot say so, it stays here."""
        await self._store.run(payments.update, replace(payment, fate=Fate.UNKNOWN))
        self._bill(payment, Fate.UNKNOWN)

    async def _record(self, payment: Payment, fate: Fate, *, spare: bool = False) -> None:
        self._bill(payment, fate)
        kept = self._credential if spare and self._rail.pushes else None
        await self._store.run_or_retry_later(lambda tx: payments.update(tx, payment, kept))

    def _bill(self, payment: Payment, fate: Fate) -> None:
        payment.fate = fate
        held = [signed for signed in self._signed if signed.fate is Fate.HELD]
        holding = sum(signed.money for signed in held)
        spent = sum(signed.money for signed in self._signed) - holding
        self._receipt.cost = from_millionths(max(0, spent - self._billed))
        self._receipt.lien = (from_millionths(holding), held[-1].expires) if held else None
