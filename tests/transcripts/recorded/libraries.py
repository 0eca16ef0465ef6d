"""Makes the records beside this file by running each real library with a scripted model.

    pip install inspect-ai google-genai pydantic-ai-slim openai-agents smolagents \
        openinference-instrumentation-openai-agents opentelemetry-exporter-otlp-proto-common
    python libraries.py

Each run is the same: one page is read, another is refused, and the answer cites both.
"""

import json
import os
import shutil
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

HERE = Path(__file__).parent
URL, OTHER = "https://harbour.test/hours", "https://ferry.test/fares"
QUESTION = "When does it open?"
PAGE = "The harbour office opens at nine and closes at five on every weekday. " * 4
ANSWER = f"It opens at nine ({URL}). Fares rose ({OTHER})."


def get_page(url: str) -> str:
    """Read a page.

    Args:
        url: Its address.
    """
    if url != URL:
        raise RuntimeError("The site said no.")
    return PAGE


def save(name, content):
    text = content if isinstance(content, str) else json.dumps(content) + "\n"
    (HERE / name).write_text(text, encoding="utf-8")


@contextmanager
def scripted(replies):
    replies = iter(replies)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(next(replies)).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def traced(name):
    """Saves the spans as a collector's file exporter does, and as the SDK's console does."""
    import base64

    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, kept = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(kept))
    yield provider
    spans = kept.get_finished_spans()
    for span in spans:
        span._events = ()  # stack traces, which name this machine's folders
    request = MessageToDict(encode_spans(spans), use_integers_for_enums=True)
    for span in request["resourceSpans"][0]["scopeSpans"][0]["spans"]:
        for key in {"traceId", "spanId", "parentSpanId"} & span.keys():
            span[key] = base64.b64decode(span[key]).hex()
    save(f"{name}.otlp.json", request)
    save(f"{name}.console.jsonl", "".join(span.to_json(None) + "\n" for span in spans))


def pydantic_ai():
    from pydantic_ai import Agent, ModelRetry
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai.models.instrumented import InstrumentationSettings

    def run(last, settings=False, **options):
        calls = [ToolCallPart("get_page", {"url": url}) for url in (URL, OTHER)]
        script = iter([ModelResponse(calls), ModelResponse([last])])
        agent = Agent(FunctionModel(lambda *_: next(script)), **options)
        agent.instrument = settings

        @agent.tool_plain(name="get_page")
        def _(url: str) -> str:
            try:
                return get_page(url)
            except RuntimeError as error:
                raise ModelRetry(str(error)) from None

        return agent.run_sync(QUESTION).all_messages_json().decode()

    with traced("genai") as spans:
        settings = InstrumentationSettings(tracer_provider=spans)
        save("pydantic-ai.json", run(TextPart(ANSWER), settings))
    with traced("no-content") as spans:
        run(TextPart(ANSWER), InstrumentationSettings(tracer_provider=spans, include_content=False))
    (HERE / "no-content.console.jsonl").unlink()
    handed = ToolCallPart("final_result", {"response": [ANSWER]})
    save("pydantic-ai.structured.json", run(handed, output_type=list[str]))


def completions(*messages):
    for message in messages:
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        yield {"id": "c", "model": "m", "choices": [choice], "usage": usage}


def calling(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    id = f"call_{len(function['arguments'])}"
    return {"tool_calls": [{"id": id, "type": "function", "function": function}]}


READS = [calling("get_page", url=url) for url in (URL, OTHER)]


def openinference():
    from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool
    from openai import AsyncOpenAI
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    with scripted(completions(*READS, {"content": ANSWER})) as base, traced("openinference") as to:
        OpenAIAgentsInstrumentor().instrument(tracer_provider=to)
        model = OpenAIChatCompletionsModel("m", AsyncOpenAI(base_url=base, api_key="throwaway"))
        Runner.run_sync(Agent("Guide", model=model, tools=[function_tool(get_page)]), QUESTION)


def smolagents():
    from smolagents import OpenAIServerModel, ToolCallingAgent, tool

    with scripted(completions(*READS, calling("final_answer", answer=ANSWER))) as base:
        model = OpenAIServerModel("m", api_base=base, api_key="throwaway")
        agent = ToolCallingAgent([tool(get_page)], model, verbosity_level=-1)
        agent.run(QUESTION)
    messages = [json.loads(m.model_dump_json()) for m in agent.write_memory_to_messages()[1:]]
    save("smolagents.json", messages)


def gemini_api():
    from google import genai

    def reply(*parts, **more):
        content = {"role": "model", "parts": list(parts)}
        return {"candidates": [{"content": content, "finishReason": "STOP", **more}]}

    calls = [{"functionCall": {"name": "get_page", "args": {"url": u}}} for u in (URL, OTHER)]
    text = "Café hours: it opens at nine. Fares rose."
    spans = [(0, 30), (31, 42)]  # in bytes
    grounding = {
        "groundingChunks": [{"web": {"uri": url, "title": "Harbour"}} for url in (URL, OTHER)],
        "groundingSupports": [
            {"segment": {"startIndex": start, "endIndex": end}, "groundingChunkIndices": [n]}
            for n, (start, end) in enumerate(spans)
        ],
    }
    statuses = [
        {"retrievedUrl": url, "urlRetrievalStatus": f"URL_RETRIEVAL_STATUS_{status}"}
        for url, status in ((URL, "SUCCESS"), (OTHER, "PAYWALL"))
    ]
    grounded = reply(
        {"text": text}, groundingMetadata=grounding, urlContextMetadata={"urlMetadata": statuses}
    )
    with scripted([reply(*calls), reply({"text": ANSWER}), grounded]) as base:
        client = genai.Client(api_key="throwaway", http_options={"base_url": base})
        ask = {"model": "m", "contents": QUESTION}
        response = client.models.generate_content(**ask, config={"tools": [get_page]})
        save("gemini-api.json", response.model_dump_json())
        response = client.models.generate_content(**ask, config={"tools": [{"url_context": {}}]})
        save("gemini-api.grounded.json", response.to_json_dict())


def inspect():
    from inspect_ai import Task, eval
    from inspect_ai.agent import react
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.tool import ToolDef, ToolError

    async def read(url: str) -> str:
        try:
            return get_page(url)
        except RuntimeError as error:
            raise ToolError(str(error)) from None

    tool = ToolDef(read, "get_page", "Read a page.", {"url": "Its address."})
    for kind in ("json", "eval"):
        moves = [("get_page", {"url": URL}), ("get_page", {"url": OTHER})]
        moves.append(("submit", {"answer": ANSWER}))
        outputs = [ModelOutput.for_tool_call("mockllm", *move) for move in moves]
        for output in outputs:
            output.usage = ModelUsage()
        task = Task([Sample(QUESTION)], solver=react(prompt=None, tools=[tool]))
        model = get_model("mockllm/model", custom_outputs=outputs)
        [log] = eval(task, model=model, log_format=kind, log_dir="logs", display="none")
        if kind == "json":
            save("inspect.json", json.loads(Path(log.location).read_bytes()))
        else:
            shutil.copy(log.location, HERE / "inspect.eval")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for record in (pydantic_ai, openinference, smolagents, gemini_api, inspect):
            record()
