import asyncio
import subprocess
import sys
from decimal import Decimal

import pytest
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from didread.engine import telemetry
from didread.testing import fixed
from didread.testing.pages import SHORT
from didread.values.results import Hit, Hits


class PaidSearcher:
    name, price, attempts = "paid", Decimal("0.005"), 1

    async def search(self, request, receipt):
        receipt.delivered, receipt.cost = True, self.price
        return Hits(query=request.query, hits=(Hit(url="https://a.test/", snippet="A snippet"),))


class Exported:
    def __init__(self):
        self._spans, self._metrics = InMemorySpanExporter(), InMemoryMetricReader()
        self.tracers = TracerProvider(shutdown_on_exit=False)
        self.tracers.add_span_processor(SimpleSpanProcessor(self._spans))
        self.meters = MeterProvider([self._metrics], shutdown_on_exit=False)

    @property
    def spans(self):
        return self._spans.get_finished_spans()

    def points(self, name):
        [resource] = self._metrics.get_metrics_data().resource_metrics
        found = (m for scope in resource.scope_metrics for m in scope.metrics if m.name == name)
        return [point for metric in found for point in metric.data.data_points]

    def sums(self, name, label):
        return {point.attributes.get(label): point.value for point in self.points(name)}

    def everything(self):
        return self._metrics.get_metrics_data().to_json() + "".join(s.to_json() for s in self.spans)


@pytest.fixture
def exported(monkeypatch):
    """The real SDK, without the global providers, which can be set only once in a process."""
    exported = Exported()
    monkeypatch.setattr(trace, "get_tracer", exported.tracers.get_tracer)
    monkeypatch.setattr(metrics, "get_meter", exported.meters.get_meter)
    telemetry._instruments.cache_clear()
    yield exported
    telemetry._instruments.cache_clear()


@pytest.fixture
async def run_agent(open_web, serve):
    site = await serve({"/private-path": fixed(SHORT)})

    async def run():
        task = open_web(searchers=[PaidSearcher()]).task(tenant="a", prompt="private prompt")
        await task.search("private query")
        await task.read(f"{site.origin}/private-path?access_token=hush")
        await task.read(f"{site.origin}/gone")
        await task.check("A private answer ([source](https://unread.test/page)).")

    return run


async def test_each_call_is_a_span_and_is_counted(exported, run_agent):
    await run_agent()
    assert [(s.name, s.attributes.get("error.type"), s.status.is_ok) for s in exported.spans] == [
        ("didread search", None, True),
        ("didread read", None, True),
        ("didread read", "HTTP_404", False),
        ("didread check", None, True),
    ]
    assert exported.spans[2].attributes["server.address"] == "127.0.0.1"
    assert exported.sums("didread.calls", "error.type")["HTTP_404"] == 1
    assert sum(point.count for point in exported.points("didread.call.duration")) == 4
    assert exported.sums("didread.spend", "didread.tenant") == {"a": 0.005}
    assert exported.sums("didread.findings", "didread.finding.kind")["never_read"] == 1


async def test_no_text_query_or_path_goes_out(exported, run_agent):
    await run_agent()
    for text in ("private", "lit in 1874", "snippet", "unread.test", "hush"):
        assert text not in exported.everything().lower()


async def test_content_goes_out_on_request_but_never_a_token(exported, run_agent, monkeypatch):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    await run_agent()
    for text in ("private query", "private-path", "lit in 1874"):
        assert text in exported.everything().lower()
    assert "hush" not in exported.everything()


async def test_a_cancelled_call_ends_its_span_under_the_callers(exported, web, serve):
    site = await serve({"/silent": lambda x: asyncio.Event().wait()})
    with exported.tracers.get_tracer("agent").start_as_current_span("tool") as tool:
        read = asyncio.create_task(web.task().read(f"{site.origin}/silent"))
        await asyncio.sleep(0)
        read.cancel()
        await asyncio.wait([read])
    span, _ = exported.spans
    assert (span.attributes["error.type"], span.parent) == ("CancelledError", tool.context)


def test_a_program_that_does_not_use_it_never_imports_it():
    script = """
import didread, sys
with didread.BlockingWeb() as web:
    web.task().read("not a URL"), web.task().check("An answer.")
assert "opentelemetry" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
