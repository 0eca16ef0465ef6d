"""Codex's code mode, in which the model calls its tools from a script and sees what that prints."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from didread.text import downloads
from didread.transcripts.grading.passing import links_in
from didread.transcripts.grading.purposes import WEB_RUN
from didread.transcripts.outputs import unwrap
from didread.transcripts.steps import GAP, Step, ToolCall, ToolResult

_NESTED = re.compile(r"\btools\.(\w+)\(")
_SHELLS = ("exec_command", "shell_command", "shell", "write_stdin")
_LITERAL = re.compile(r"""\b(\w{1,40}+)["']?: ?(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)')""")


class Script:
    def __init__(self, id: str, source: str) -> None:
        self._id, self._source = id, source
        self._made: list[tuple[ToolCall, ToolResult]] = []
        self._texts: list[str] = []
        self._failed = False

    def made(self, call: ToolCall, reply: ToolResult) -> list[Step]:
        """A call from within it, as the host logged it. It counts once the output is known."""
        self._made.append((call, reply))
        return []

    def printed(self, reply: ToolResult) -> None:
        self._texts.append(unwrap(reply.output).text)
        self._failed |= reply.is_error

    def steps(self) -> Iterator[Step]:
        output = "\n".join(self._texts)
        for call, reply in self._made:
            yield call
            yield replace(reply, is_reshaped=unwrap(reply.output).text not in output)
        # The host logs no result of web.run, and older versions log no call at all.
        logged = {call.name for call, _ in self._made}
        names = _NESTED.findall(self._source)
        for name in dict.fromkeys(names):
            if name not in logged and not (name in _SHELLS and "shell" in logged):
                yield from self._from_the_source(name, output, is_alone=len(names) == 1)

    def _from_the_source(self, name: str, output: str, is_alone: bool) -> Iterator[Step]:
        id, links = f"{self._id} {name}", links_in(self._source)
        arguments: dict[str, object] = {k: a or b for k, a, b in _LITERAL.findall(self._source)}
        is_templated = downloads.HOLE in "".join(downloads.addresses(f"fetch( {self._source}"))
        if name == WEB_RUN:
            arguments = {"q": arguments.get("q"), "open": [{"ref_id": link} for link in links]}
        elif name in _SHELLS:
            arguments = {"command": self._source}
        elif is_templated:
            yield GAP
            return
        elif not is_alone and name.startswith("mcp__") and links:
            arguments = {"urls": links}
        yield ToolCall(id, name, arguments)
        is_whole = is_alone or name == WEB_RUN or name in _SHELLS
        yield ToolResult(id, output, is_error=self._failed and is_alone, is_reshaped=not is_whole)
