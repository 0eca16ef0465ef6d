"""What a worker is sent."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from didread.content.formats.registry import is_document
from didread.content.parsed import Parsed
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failure

_SMALL_BYTES = 1_000_000
_SMALL_TAGS = 8_000  # the work follows the number of tags more than the size


@dataclass(frozen=True)
class Job:
    """The arguments of `parse`."""

    body: bytes
    url: str
    requested_url: str
    status: int
    headers: Mapping[str, str]
    deadline: Deadline | None = None  # the monotonic clock is the same in every process

    def run(self) -> Parsed:
        from didread.content import parsing  # an owner that only hands out jobs never loads it

        return parsing.examine(
            self.body, self.url, self.requested_url, self.status, self.headers, self.deadline
        )

    def start(self, share: float) -> Job:
        """Its first bytes: this share of the most that are worth parsing in place."""
        return replace(self, body=self.body[: int(_SMALL_BYTES * share)])

    def failed(self, code: Code, note: str = "") -> Parsed:
        return Parsed(Failure(code=code, url=self.url, requested_url=self.requested_url, note=note))

    def died(self) -> Parsed:
        return self.failed(Code.UNREADABLE, "Its parser crashed, or ran out of memory.")

    @cached_property
    def weight(self) -> float:
        """How much work it is, where 1 is the most that is worth doing in place."""
        if is_document(self.body):
            return math.inf
        return max(len(self.body) / _SMALL_BYTES, self.body.count(b"<") / _SMALL_TAGS)
