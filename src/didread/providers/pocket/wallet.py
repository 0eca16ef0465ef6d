"""The key, the caps, and the decision whether some terms may be signed."""

from __future__ import annotations

import re

from didread.config.settings import switch, whole_number
from didread.errors import MissingExtra
from didread.net.client import Response
from didread.providers.pocket import mpp, x402
from didread.providers.pocket.rails import Rail, Terms
from didread.providers.protocol import Services
from didread.providers.services.options import Options
from didread.values.budget import from_millionths
from didread.values.codes import Code
from didread.values.results import Failed

PRICE = 5000  # millionths of a dollar, which the makers call atomic units
PAYEE = "0xF732ea490c5766071785a2310523f7fA2CEbB829"
NO_CAP = "No cap is set, so nothing is signed: set POCKET_MAX_TOTAL_ATOMIC, or max_usd."

_ATOMIC = "a whole number of millionths of a dollar, such as 5000"
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")
_KEY = re.compile(r"(?:0x)?[0-9a-fA-F]{64}")


class Declined(Failed):
    """We will not sign. The reason is for the operator; the model learns only that we did not."""

    def __init__(self, reason: str, code: Code = Code.PAYMENT_REFUSED, note: str = "") -> None:
        super().__init__(code, note)
        self.reason = reason


class Wallet:
    def __init__(self, options: Options, services: Services) -> None:
        rpc = Options(services.settings, "tempo").url() or mpp.RPC
        rails: dict[str, Rail] = {
            "x402": x402.X402(),
            "mpp": mpp.Mpp(services.http, rpc, pushes=False),
            "mpp-push": mpp.Mpp(services.http, rpc, pushes=True),
        }
        chosen = options.get("rail", lambda name: rails[str(name).lower()], " or ".join(rails))
        self.rail = chosen or rails["x402"]
        self.total_cap = options.get("max_total_atomic", whole_number, _ATOMIC)
        per_call = options.get("max_per_call_atomic", whole_number, _ATOMIC)
        self.per_call_cap = PRICE if per_call is None else per_call
        self.quote_only = bool(options.get("quote_only", switch, "true or false"))
        self._payee = options.get("payee", _address, "an address such as 0x12…ef") or PAYEE
        self.address = ""
        # The SDK takes most of a second to load, which must not come out of a call's deadline.
        self.problem = "" if self.quote_only else self._open(options.secret("private_key"))

    def _open(self, key: str) -> str:
        if not key:
            return "It has no wallet: set POCKET_PRIVATE_KEY."
        try:
            if _KEY.fullmatch(key) and int(key, 16):
                self.address = self.rail.open(f"0x{key.removeprefix('0x')}").lower()
                return ""
        except ImportError:
            return str(MissingExtra(self.rail.extra))
        except Exception:  # the libraries' own messages may quote the key
            pass
        return "POCKET_PRIVATE_KEY is not a private key of 64 hexadecimal digits."

    def agree(self, demand: Response, task_is_capped: bool) -> Terms:
        """The cheapest offer that may be signed, if the total caps allow. Raises `Declined`."""
        if self.problem:
            raise Declined(self.problem)
        try:
            offers = self.rail.offers(demand)
        except ImportError:
            raise Declined(str(MissingExtra(self.rail.extra))) from None
        if not offers:
            raise Declined(f"The portal did not offer to be paid by {self.rail.name}.")
        terms = min(offers, key=lambda t: (bool(self._objection(t)), t.amount or 0))
        if self.quote_only:
            quote = f"Only a quote was asked for: {self._in_words(terms)}. Nothing was paid."
            raise Declined(f"{quote} {self._objection(terms)}".strip(), note=quote)
        if objection := self._objection(terms):
            raise Declined(objection)
        if self.total_cap is None and not task_is_capped:
            raise Declined(NO_CAP)
        return terms

    def _objection(self, terms: Terms) -> str:
        if not self._is_our_money(terms):
            return f"The portal asked for something other than {self.rail.money}."
        if terms.payee.lower() != self._payee.lower():
            return f"The portal named a payee other than {self._payee}."
        if not terms.sound or terms.amount is None:
            return "The portal's terms are not those of one plain transfer that soon expires."
        if terms.amount > self.per_call_cap:
            return (
                f"The price, {terms.amount}, is over POCKET_MAX_PER_CALL_ATOMIC,"
                f" {self.per_call_cap}."
            )
        return ""

    def _is_our_money(self, terms: Terms) -> bool:
        return (terms.network, terms.asset.lower()) == (self.rail.network, self.rail.asset.lower())

    def _in_words(self, terms: Terms) -> str:
        """Only a number and an address are taken from the portal, since a model reads this."""
        if not (self._is_our_money(terms) and _ADDRESS.fullmatch(terms.payee) and terms.amount):
            return f"the terms are not a price in {self.rail.money}"
        price = f"${from_millionths(terms.amount)} ({terms.amount} atomic units)"
        return f"{price} in {self.rail.money} ({terms.network}) to {terms.payee}"


def _address(value: object) -> str:
    if not _ADDRESS.fullmatch(address := str(value).strip()):
        raise ValueError
    return address
