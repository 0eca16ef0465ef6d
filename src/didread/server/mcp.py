"""The tools as an MCP server, for current and older revisions of the protocol."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from didread import __version__, tools
from didread.engine.task import Task
from didread.engine.web import Web
from didread.errors import StoreError, UsageError
from didread.tools.instructions import INSTRUCTIONS
from didread.values.requests import ReplyLimit
from didread.values.results import quoted

Context = ServerRequestContext[Any]
TaskFor = Callable[[Context], Awaitable[Task]]

TASK_KEY = "didread/task"  # in a request's `_meta`, which a host writes and a model cannot
IDLE_SECONDS = 1800.0
# A host that cut a result would leave the ledger claiming too much. Claude Code cuts at 25,000
# tokens and Codex at about 10,000, and a character of Chinese is three bytes and about a token.
LARGEST_WINDOW = 12_000
# Past this, VS Code and Copilot CLI show the model a file's path in place of the result.
USUAL_LIMIT = ReplyLimit(chars=8192, utf8_bytes=20_480)

_CHECK_FIRST = "Before you give an answer that rests on the web, pass it to check_answer."


def host_key(context: Context) -> str | None:
    """The name that the host gave to this request's task, if it gave one."""
    key: object = dict(context.meta or {}).get(TASK_KEY)
    if key is not None and type(key) not in (str, int):
        raise UsageError(f"{TASK_KEY} must be a string.")
    return None if key is None else str(key)


class OneCaller:
    """Tasks over stdio: the host's key, else `name`, else one that ends when the caller idles."""

    def __init__(
        self,
        web: Web,
        name: str | None = None,
        *,
        idle: float = IDLE_SECONDS,
        clock: Callable[[], float] = time.time,  # not monotonic: a laptop's sleep is idle time
    ) -> None:
        self._web, self._idle, self._clock = web, idle, clock
        self._task = web.task(name)
        self._last_call = clock()

    async def __call__(self, context: Context) -> Task:
        if (key := host_key(context)) is not None:
            return self._web.task(key)
        # However late an answer comes, it is checked against the reading that came before it.
        if (context.params or {}).get("name") != tools.CHECK.name:
            if not self._task.name and self._clock() - self._last_call > self._idle:
                self._task = self._web.task()
            self._last_call = self._clock()
        return self._task


def build_server(web: Web, task_for: TaskFor | None = None, *, check: bool = True) -> Server[Any]:
    """`task_for` gives each call its task; an `MCPError` from it reaches the client as it is.

    With `check` false there is no check_answer, for hosts in which a hook enforces the check.
    """
    web.keep_responsive()
    task_for = task_for or OneCaller(web)
    offered = {
        tool.name: _declared(tool) for tool in (tools.ALL_TOOLS if check else tools.WEB_TOOLS)
    }
    max_chars = min(web.settings.max_chars, LARGEST_WINDOW)
    limit = USUAL_LIMIT if max_chars <= USUAL_LIMIT.chars else None

    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(offered.values()))

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in offered:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool named {quoted(params.name)}.")
        try:
            task = await task_for(context)
        except UsageError as error:  # the host's mistake, which the model cannot put right
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        progress = context.session.report_progress
        reply = await tools.call(
            task, params.name, params.arguments, max_chars=max_chars, limit=limit, progress=progress
        )
        if reply.verdict and reply.verdict.ok:
            # The protocol has no turns. Reading on after an answer that passed is the sign of one.
            with contextlib.suppress(StoreError):
                await task.end_turn()
        return _result(reply)

    return Server(
        "didread",
        version=__version__,
        instructions=f"{INSTRUCTIONS} {_CHECK_FIRST}" if check else INSTRUCTIONS,
        get_tool_input_schema=lambda name: offered[name].input_schema if name in offered else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(server: Server[Any]) -> None:
    """Serve until the host closes standard input. Stray output goes to standard error meanwhile."""
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


def _declared(tool: tools.Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(
            read_only_hint=True, open_world_hint=tool in tools.WEB_TOOLS
        ),
    )


def _result(reply: tools.Reply) -> types.CallToolResult:
    """Text alone: given structured content too, some hosts show the model nothing else."""
    facts: dict[str, Any]
    if reply.verdict:
        facts = {"didread/verdict": reply.verdict.to_json()}
    else:
        facts = {
            "didread/results": [
                {"status": r.status, "code": r.code, "url": r.url, "next_offset": r.next_offset}
                for r in reply.results
            ]
        }
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=reply.text)]
    return types.CallToolResult(content=content, is_error=reply.is_error, _meta=facts)
