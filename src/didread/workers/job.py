"""What a worker is sent."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from didread.codes import Code
from didread.content.formats import is_document
from didread.results import Failure, Page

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

    def run(self) -> Page | Failure:
        from didread.content.parsing import (
            parse,  # an owner that only hands out jobs never loads it
        )

        return parse(
            self.body,
            url=self.url,
            requested_url=self.requested_url,
            status=self.status,
            headers=self.headers,
        )

    def failed(self, code: Code) -> Failure:
        return Failure(code=code, url=self.url, requested_url=self.requested_url)

    @cached_property
    def weight(self) -> float:
        """How much work it is, where 1 is the most that is worth doing in place."""
        if is_document(self.body):
            return math.inf
        return max(len(self.body) / _SMALL_BYTES, self.body.count(b"<") / _SMALL_TAGS)
