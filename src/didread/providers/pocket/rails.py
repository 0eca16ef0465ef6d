"""What the two ways of paying have in common."""

from __future__ import annotations

import base64
import re
from dataclasses import dataclass
from typing import Any, Protocol

from didread.net.client import Response
from didread.store.payments import Fate
from didread.text import untrusted_json
from didread.text.untrusted_json import Loose
from didread.values.deadline import Deadline

_HASH = re.compile(r"0x[0-9a-fA-F]{1,64}")


@dataclass(frozen=True, kw_only=True)
class Terms:
    """One offer in a 402, as the portal wrote it: nothing here has been checked."""

    network: str
    asset: str
    payee: str
    amount: int | None  # millionths of a dollar, if it is written as plain digits
    sound: bool  # a plain transfer, valid for a sensible time
    offer: Any  # for the rail that read it


@dataclass(frozen=True, kw_only=True)
class Signed:
    credential: str
    expires: float
    reference: str
    gas: int = 0  # the most that it can cost besides its amount
    transaction: str = ""  # set if we are to broadcast it ourselves


class Rail(Protocol):
    name: str
    extra: str
    header: str  # carries the credential
    network: str
    asset: str
    money: str  # the asset and the network, in words
    pushes: bool

    def open(self, key: str) -> str:
        """Load the maker's SDK, and return the key's address."""

    def offers(self, response: Response) -> list[Terms]: ...

    async def sign(self, terms: Terms, deadline: Deadline) -> Signed: ...

    async def broadcast(self, signed: Signed, deadline: Deadline) -> None: ...

    def fate(self, response: Response) -> tuple[Fate, str]:
        """What this reply says became of the payment, and the transaction's hash if it has one."""

    async def gas_paid(self, reference: str, deadline: Deadline) -> int | None: ...


def plain_amount(amount: Loose) -> int | None:
    """An SDK signs the text as it stands, so it must have only one reading."""
    written = str(amount.value)
    return int(written) if re.fullmatch(r"0|[1-9][0-9]{0,15}", written) else None


def decoded(header: str) -> Loose:
    """JSON in base64 of either alphabet."""
    try:
        return Loose(untrusted_json.loads(base64.urlsafe_b64decode(header.strip() + "==")))
    except ValueError:
        return Loose()


def transaction_hash(said: Loose) -> str:
    return said.text if _HASH.fullmatch(said.text) else ""
