"""What one response turned out to be, with the hints that steer a reader's next step."""

from __future__ import annotations

from dataclasses import dataclass, replace

from didread.values.results import Failure, Page


@dataclass(frozen=True, slots=True)
class Parsed:
    result: Page | Failure
    moved_to: str | None = None  # a meta refresh's target
    may_need_js: bool = False  # thin text on a page with scripts: a browser might find more

    def holding(self, result: Page | Failure) -> Parsed:
        return replace(self, result=result)
