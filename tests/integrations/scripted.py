"""One scripted model, in the dress of each API and framework."""

import json
from dataclasses import dataclass, field
from itertools import count

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from mcp import Client
from pydantic_ai import messages as pydantic_messages
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

INVENTED = "https://harbour-history.org/light"  # only ever cited, never requested
BLUFF = f"It was lit in 1066 ({INVENTED})."

_ids = count()


@dataclass
class Call:
    name: str
    arguments: object
    id: str = field(default_factory=lambda: f"call_{next(_ids)}")

    @property
    def json(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


class Cut(str):
    """An answer that ends at the limit on tokens."""

    anthropic, openai, responses = "max_tokens", "length", "max_output_tokens"


class Withheld(Cut):
    anthropic, openai, responses = "refusal", "content_filter", "content_filter"


def read(url, **more):
    return Call("web_read", {"url": url, **more})


@dataclass
class Seen:
    """What the model was sent. A result is its text and its error flag, if the API has one."""

    system: str
    tools: list
    said: list
    results: list


class Script:
    """Makes its moves in order, each a `Call` or an answer, and repeats the last for ever."""

    def __init__(self, *moves):
        self.moves = list(moves)
        self.requests = []
        self.bodies = []

    @property
    def seen(self):
        return self.requests[-1]

    def move(self, seen):
        self.requests.append(seen)
        return self.moves.pop(0) if len(self.moves) > 1 else self.moves[0]

    def http_client(self):
        """Stands in for the Anthropic and OpenAI servers."""

        def handle(request):
            self.bodies.append(body := json.loads(request.content))
            api = request.url.path.rpartition("/")[2]
            return httpx2.Response(200, json=getattr(self, f"_{api}")(body))

        return httpx2.AsyncClient(transport=httpx2.MockTransport(handle))

    def _messages(self, body):
        contents = [m["content"] for m in body["messages"] if m["role"] == "user"]
        blocks = [block for c in contents if isinstance(c, list) for block in c]
        move = self.move(
            Seen(
                body["system"],
                [tool["name"] for tool in body["tools"]],
                [c for c in contents if isinstance(c, str)],
                [(block["content"], block["is_error"]) for block in blocks],
            )
        )
        if isinstance(move, Call):
            block = {"type": "tool_use", "id": move.id, "name": move.name, "input": move.arguments}
        else:
            block = {"type": "text", "text": move}
        return {
            "id": "msg",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [block],
            "stop_reason": "tool_use"
            if isinstance(move, Call)
            else getattr(move, "anthropic", "end_turn"),
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    def _responses(self, body):
        move = self.move(
            Seen(
                body["instructions"],
                [tool["name"] for tool in body["tools"]],
                [item["content"] for item in body["input"] if item.get("role") == "user"],
                [(item["output"], None) for item in body["input"] if "output" in item],
            )
        )
        if isinstance(move, Call):
            item = {
                "type": "function_call",
                "call_id": move.id,
                "name": move.name,
                "arguments": move.json,
            }
        else:
            content = [{"type": "output_text", "text": move, "annotations": []}]
            item = {"type": "message", "role": "assistant", "content": content}
        output = [item | {"id": f"item_{next(_ids)}", "status": "completed"}]
        return {
            "id": f"resp_{len(self.requests)}",
            "object": "response",
            "status": "incomplete" if isinstance(move, Cut) else "completed",
            "incomplete_details": {"reason": move.responses} if isinstance(move, Cut) else None,
            "output": output,
        }

    def _completions(self, body):
        def contents(role):
            return [m["content"] for m in body["messages"] if m["role"] == role]

        move = self.move(
            Seen(
                "\n".join(contents("system")),
                [tool["function"]["name"] for tool in body["tools"]],
                contents("user"),
                [(text, None) for text in contents("tool")],
            )
        )
        if isinstance(move, Call):
            function = {"name": move.name, "arguments": move.json}
            calls = [{"id": move.id, "type": "function", "function": function}]
            message = {"content": None, "tool_calls": calls}
        else:
            message = {"content": move}
        return {
            "choices": [
                {
                    "index": 0,
                    "finish_reason": getattr(move, "openai", "stop"),
                    "message": {"role": "assistant", **message},
                }
            ]
        }

    def pydantic_model(self):
        def move(messages, info):
            parts = [part for message in messages for part in message.parts]
            results = [part for part in parts if part.part_kind == "tool-return"]
            return self.move(
                Seen(
                    info.instructions,
                    [tool.name for tool in info.function_tools],
                    [part.content for part in parts if part.part_kind == "user-prompt"],
                    [(part.content, part.outcome != "success") for part in results],
                )
            )

        async def respond(messages, info):
            if isinstance(made := move(messages, info), Call):
                part = pydantic_messages.ToolCallPart(made.name, made.arguments, made.id)
            else:
                part = pydantic_messages.TextPart(made)
            return pydantic_messages.ModelResponse(
                [part], finish_reason=getattr(made, "openai", None)
            )

        async def stream(messages, info):
            made = move(messages, info)
            yield {0: DeltaToolCall(made.name, made.json)} if isinstance(made, Call) else made

        return FunctionModel(respond, stream_function=stream)

    def langchain_model(script):
        tools = []

        class Model(BaseChatModel):
            @property
            def _llm_type(self):
                return "scripted"

            def bind_tools(self, bound, **_):
                tools[:] = [tool.name for tool in bound]
                return self

            def _generate(self, messages, *_, **__):
                move = script.move(
                    Seen(
                        "\n".join(m.text for m in messages if m.type == "system"),
                        tools,
                        [m.text for m in messages if m.type == "human"],
                        [(m.text, m.status == "error") for m in messages if m.type == "tool"],
                    )
                )
                if isinstance(move, Call):
                    calls = [{"name": move.name, "args": move.arguments, "id": move.id}]
                    kind = "invalid_tool_calls" if isinstance(move.arguments, str) else "tool_calls"
                    message = AIMessage("", **{kind: calls})
                    return ChatResult(generations=[ChatGeneration(message=message)])
                ending = {"stop_reason": getattr(move, "anthropic", "end_turn")}
                message = AIMessage(str(move), response_metadata=ending)
                return ChatResult(generations=[ChatGeneration(message=message)])

        return Model()

    async def claude_host(self, prompt, options):
        """Does what Claude Code does with the options; returns the answer and any notice."""
        session = {"session_id": f"session_{id(self)}"}

        async def fire(event, **fields):
            hook = options.hooks[event][-1].hooks[0]
            return await hook(
                {"hook_event_name": event, **session, **fields}, None, {"signal": None}
            )

        await fire("UserPromptSubmit", prompt=prompt)
        async with Client(options.mcp_servers["didread"]["instance"], mode="legacy") as server:
            tools = [tool.name for tool in (await server.list_tools()).tools]
            seen = Seen(f"{options.system_prompt}\n{server.instructions}", tools, [prompt], [])
            while True:
                if isinstance(move := self.move(seen), Call):
                    assert f"mcp__didread__{move.name}" in options.allowed_tools
                    result = await server.call_tool(move.name, move.arguments)
                    seen.results.append((result.content[0].text, result.is_error))
                    continue
                again = len(seen.said) > 1
                reply = await fire("Stop", last_assistant_message=move, stop_hook_active=again)
                if reply.get("decision") != "block":
                    return move, reply.get("systemMessage")
                seen.said.append(reply["reason"])
