"""Spans and metrics through the OpenTelemetry API. A program that has not imported it pays nothing.

Only names, codes and numbers go out, unless the standard switch for message content is on.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from didread import __version__
from didread.text import urls
from didread.values.results import Result

if TYPE_CHECKING:
    from opentelemetry.trace import Span

_CAPTURE_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 60)

Labels = dict[str, str]


class _Instruments:
    """The API hands out proxies, so these work with providers that are set later too."""

    def __init__(self) -> None:
        from opentelemetry import metrics, trace

        meter = metrics.get_meter("didread", __version__)
        self.tracer = trace.get_tracer("didread", __version__)
        self.error = trace.StatusCode.ERROR
        self.calls = meter.create_counter("didread.calls", "{call}", "Reads, searches and checks")
        self.duration = meter.create_histogram(
            "didread.call.duration",
            "s",
            "The time of a call, retries included",
            explicit_bucket_boundaries_advisory=_SECONDS,
        )
        self.attempts = meter.create_counter("didread.attempts", "{attempt}", "Tries at providers")
        self.spend = meter.create_counter("didread.spend", "{USD}", "Money paid to providers")
        self.findings = meter.create_counter("didread.findings", "{finding}", "Found in answers")


_instruments = functools.cache(_Instruments)


def _in_use() -> bool:
    return "opentelemetry.trace" in sys.modules or "opentelemetry.metrics" in sys.modules


class Observation:
    """The span of a read or a search. Calls that run together each have their own."""

    def __init__(self, url: str, span: Span | None, labels: Labels) -> None:
        self._url, self._span, self._labels = url, span, labels

    def as_parent(self) -> contextlib.AbstractContextManager[object]:
        """For the spans that a user's provider starts."""
        if not self._span:
            return contextlib.nullcontext()
        from opentelemetry.trace import use_span

        return use_span(self._span, record_exception=False, set_status_on_exception=False)

    def report(self, result: Result) -> None:
        self._labels["didread.status"] = str(result.status)
        if result.is_error:
            self._labels["error.type"] = str(result.code)
        if self._span and self._span.is_recording():
            self._span.set_attributes(_details(self._url, result))


@contextlib.contextmanager
def observed(operation: str, url: str) -> Iterator[Observation]:
    if not _in_use():
        yield Observation(url, None, {})
        return
    with _call(operation) as (span, labels):
        yield Observation(url, span, labels)


@contextlib.contextmanager
def observed_check() -> Iterator[Callable[[bool, Iterable[tuple[str, str]]], None]]:
    """One span for a check. Report whether it passed, and each finding's kind and level."""
    if not _in_use():
        yield lambda *_: None
        return
    with _call("check") as (_, labels):

        def report(passed: bool, findings: Iterable[tuple[str, str]]) -> None:
            labels["didread.status"] = "ok" if passed else "rejected"
            for kind, level in findings:
                about = {"didread.finding.kind": str(kind), "didread.finding.level": str(level)}
                _instruments().findings.add(1, about)

        yield report


def count_attempt(provider: str, code: str, cost: Decimal, tenant: str) -> None:
    if _in_use():
        labels = {"didread.provider": provider} | ({"didread.tenant": tenant} if tenant else {})
        _instruments().attempts.add(1, labels | {"didread.code": str(code) or "ok"})
        if cost:
            _instruments().spend.add(float(cost), labels)


@contextlib.contextmanager
def _call(operation: str) -> Iterator[tuple[Span, Labels]]:
    """A span, and labels to fill in, which go on the span and on the call's metrics."""
    instruments, started = _instruments(), time.perf_counter()
    labels = {"didread.operation": operation}
    # An exception's message may quote a page, so only its type is kept.
    with instruments.tracer.start_span(
        f"didread {operation}", record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            yield span, labels
        except BaseException as error:
            labels["error.type"] = type(error).__name__
            raise
        finally:
            span.set_attributes(labels)
            if "error.type" in labels:
                span.set_status(instruments.error)
            instruments.calls.add(1, labels)
            instruments.duration.record(time.perf_counter() - started, labels)


def _details(url: str, result: Result) -> dict[str, str | int]:
    details: dict[str, str | int] = {
        "server.address": urls.host(url),
        "didread.code": str(result.code or ""),
        "didread.characters": len(result.text),
    }
    if os.environ.get(_CAPTURE_CONTENT, "").lower() in ("true", "span_only", "span_and_event"):
        details["url.full"] = urls.redact(url)
        details["didread.query"] = urls.redact(getattr(result, "query", None) or "")
        details["gen_ai.tool.call.result"] = urls.redact(result.for_model())
    return {name: value for name, value in details.items() if value != ""}
