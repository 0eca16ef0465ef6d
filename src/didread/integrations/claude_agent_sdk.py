"""The Claude Agent SDK: `query(prompt=question, options=equip(run, options))`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from didread.engine.task import Task
from didread.errors import MissingExtra, UsageError
from didread.server.mcp import build_server
from didread.tools import WEB_TOOLS
from didread.tools.run import Run

try:
    from claude_agent_sdk import ClaudeAgentOptions, HookJSONOutput, HookMatcher
    from claude_agent_sdk.types import HookCallback, HookEvent, McpSdkServerConfig
except ImportError as error:
    raise MissingExtra("claude-agent-sdk") from error

_SERVER = "didread"
_UNRECORDED_TOOLS = ("WebFetch", "WebSearch")  # what they show would be missing from the ledger


def equip(run: Run, options: ClaudeAgentOptions | None = None) -> ClaudeAgentOptions:
    """A copy of the options, with our web tools in place of the host's, and the check on stop."""
    options = options or ClaudeAgentOptions()
    if run.blocking:
        raise UsageError("The SDK calls tools on its own loop: make the Run from a Web.")
    if not isinstance(options.mcp_servers, dict):
        raise UsageError("mcp_servers must be a dict, so that the web tools can be added to it.")

    async def task_for(_: object) -> Task:
        return run.task

    # Our own server, since the SDK's helper refuses a number in a string before we can see it.
    server = build_server(run.web, task_for, check=False)
    in_process = McpSdkServerConfig(type="sdk", name=_SERVER, instance=server)
    hooks = dict(options.hooks or {})
    for event, hook in _hooks(run).items():
        hooks[event] = [*hooks.get(event, []), HookMatcher(hooks=[hook])]
    return replace(
        options,
        mcp_servers=options.mcp_servers | {_SERVER: in_process},
        allowed_tools=[*options.allowed_tools, *(f"mcp__{_SERVER}__{t.name}" for t in WEB_TOOLS)],
        disallowed_tools=[*options.disallowed_tools, *_UNRECORDED_TOOLS],
        hooks=hooks,
    )


def _hooks(run: Run) -> dict[HookEvent, HookCallback]:
    turns: dict[str, int] = {}

    async def on_prompt(event: Any, *_: object) -> HookJSONOutput:
        turns[event["session_id"]] = await run.begin(event["prompt"])
        return {}

    async def on_tool(event: Any, *_: object) -> HookJSONOutput:
        if not event["tool_name"].startswith("mcp__"):
            return {}  # a link in a file or in a command's output has not been retrieved
        failed = "error" in event
        result = event["error"] if failed else event.get("tool_response")
        await run.record_tool(event["tool_name"], event.get("tool_input"), result, is_error=failed)
        return {}

    async def on_stop(event: Any, *_: object) -> HookJSONOutput:
        if (answer := event.get("last_assistant_message")) is None:
            return {"systemMessage": "didread was given no answer, so it has checked nothing."}
        outcome = await run.review(answer, turns.get(event["session_id"]))
        if outcome.send_back:
            return {"decision": "block", "reason": outcome.message}
        if outcome.text == answer:
            return {}
        # A hook cannot change the answer, so the disclosure goes to the user beside it.
        return {"systemMessage": outcome.text.removeprefix(answer).strip()}

    return {
        "UserPromptSubmit": on_prompt,
        "PostToolUse": on_tool,
        "PostToolUseFailure": on_tool,
        "Stop": on_stop,
    }
