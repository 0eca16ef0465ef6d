"""Spans through the OpenTelemetry API. A program that has not imported it pays nothing."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator

from didread import urls
from didread.results import Result


@contextlib.contextmanager
def observed(operation: str, url: str) -> Iterator[Callable[[Result], None]]:
    """One span for a read or a search. Give its result to the function that this yields."""
    if "opentelemetry.trace" not in sys.modules:
        yield lambda _: None
        return
    from opentelemetry import trace

    with trace.get_tracer("didread").start_as_current_span(f"didread {operation}") as span:

        def report(result: Result) -> None:
            span.set_attributes({"server.address": urls.host(url), "didread.status": result.status})
            if result.is_error:
                span.set_attribute("error.type", str(result.code))
                span.set_status(trace.StatusCode.ERROR)

        yield report


def count_findings(kinds: Iterable[str]) -> None:
    if "opentelemetry.metrics" in sys.modules:
        from opentelemetry import metrics

        counter = metrics.get_meter("didread").create_counter("didread.findings")
        for kind in kinds:
            counter.add(1, {"didread.kind": str(kind)})
