"""LangChain and LangGraph: the `Didread` middleware, or its parts for a graph of your own.

An agent or a graph is built once and shared, so each run brings its own `Run` in `config(run)`.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from itertools import takewhile
from typing import Annotated, Any, NotRequired

from didread.checking.repair import DEFAULT_ROUNDS
from didread.errors import MissingExtra, UsageError
from didread.integrations.prompts import with_instructions
from didread.tools import WEB_TOOLS
from didread.tools.run import Run
from didread.values.codes import Code

try:
    from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, hook_config
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
    from langchain_core.runnables import RunnableConfig, ensure_config
    from langchain_core.tools import BaseTool, ToolException
except ImportError as error:
    raise MissingExtra("langchain") from error

Update = dict[str, Any]


def config(run: Run, **configurable: Any) -> RunnableConfig:
    """The config of one invocation. `configurable` takes your own keys, such as `thread_id`."""
    return {"configurable": {"didread": run, **configurable}}


def _current() -> Run:
    run = ensure_config()["configurable"].get("didread")
    if not isinstance(run, Run):
        raise UsageError("Invoke the agent or graph with config(run), to give the tools a Run.")
    return run


class _WebTool(BaseTool):
    async def _arun(self, /, **arguments: object) -> str:
        reply = await _current().call(self.name, arguments)
        if reply.is_error:
            raise ToolException(reply.text)
        return reply.text

    def _run(self, /, **arguments: object) -> str:
        return _current().wait_for(self._arun(**arguments))


TOOLS: list[BaseTool] = [
    _WebTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.schema,
        handle_tool_error=True,  # a message with status "error"; otherwise the run would end
    )
    for tool in WEB_TOOLS
]


async def begin(state: Mapping[str, Any]) -> Update:
    """A node for the start of a graph: it tells the run what the user asked."""
    asked = [message.text for message in state["messages"] if isinstance(message, HumanMessage)]
    return {"didread_turn": await _current().begin(asked[-1] if asked else "")}


async def check(state: Mapping[str, Any]) -> Update:
    """A node for after the answer. It adds a `HumanMessage` to send the answer back."""
    last, structured = state["messages"][-1], state.get("structured_response")
    if structured is None and not isinstance(last, AIMessage):
        return {}  # a tool with return_direct ended the run: these are not the model's words
    if structured is None and (refusals := _refuse_broken_calls(state["messages"])):
        return {"messages": [*refusals, HumanMessage("Correct the call.", name="didread")]}
    answer = last.text if structured is None else structured
    if structured is not None and isinstance(last, ToolMessage):  # it only echoes the answer
        await _current().record_tool("", None, None, call_id=last.tool_call_id)
    await _record_other_tools(state["messages"])
    outcome = await _current().review(answer, state.get("didread_turn"), reply=last)
    if outcome.send_back:
        withdrawn = {} if structured is None else {"structured_response": None}
        return {"messages": [HumanMessage(outcome.message, name="didread")], **withdrawn}
    if outcome.text == outcome.answer or structured is not None:
        return {}
    notice = outcome.text.removeprefix(outcome.answer)
    added = notice if isinstance(last.content, str) else [{"type": "text", "text": notice}]
    # It keeps its id, so it takes the answer's place.
    return {"messages": [last.model_copy(update={"content": last.content + added})]}


async def _record_other_tools(messages: list[Any]) -> None:
    calls = {c["id"]: c for m in messages if isinstance(m, AIMessage) for c in m.tool_calls}
    for result in messages:
        if isinstance(result, ToolMessage) and (call := calls.get(result.tool_call_id)):
            await _current().record_tool(
                call["name"],
                call["args"],
                result.content,
                is_error=result.status == "error",
                call_id=result.tool_call_id,
            )


def _refuse_broken_calls(messages: list[Any]) -> list[ToolMessage]:
    """LangChain ends a run at arguments that are not JSON, as if the model had answered."""
    replies = [message for message in messages if isinstance(message, AIMessage)]
    in_a_row = list(takewhile(lambda reply: reply.invalid_tool_calls, reversed(replies)))
    if len(in_a_row) > DEFAULT_ROUNDS:
        return []
    text = f"{Code.BAD_REQUEST}: The arguments must be one JSON object. Nothing was done."
    calls = messages[-1].invalid_tool_calls
    return [ToolMessage(text, tool_call_id=call["id"] or "", status="error") for call in calls]


def sent_back(state: Mapping[str, Any]) -> bool:
    """For the conditional edge after `check`."""
    return any(isinstance(message, HumanMessage) for message in state.get("messages", [])[-1:])


class _State(AgentState[Any]):
    didread_turn: NotRequired[Annotated[int, PrivateStateAttr]]


class Didread(AgentMiddleware[_State, Any, Any]):
    """For `create_agent`: the web tools, their instructions, and the check of the answer."""

    state_schema = _State
    tools = TOOLS

    async def abefore_agent(self, state: _State, runtime: object) -> Update:
        return await begin(state)

    def before_agent(self, state: _State, runtime: object) -> Update:
        return _current().wait_for(begin(state))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[Any]]
    ) -> Any:
        return await handler(_instructed(request))

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Any]
    ) -> Any:
        return handler(_instructed(request))

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: _State, runtime: object) -> Update:
        update = await check(state)
        return update | {"jump_to": "model"} if sent_back(update) else update

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: _State, runtime: object) -> Update:
        return _current().wait_for(self.aafter_agent(state, runtime))


def _instructed(request: ModelRequest[Any]) -> ModelRequest[Any]:
    own = request.system_message.content if request.system_message else ""
    return request.override(system_message=SystemMessage(with_instructions(own)))
