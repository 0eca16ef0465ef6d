"""Calls and results that are written into a message's text, as open models write them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from didread.text import tool_names
from didread.transcripts.outputs import decoded, text_of
from didread.transcripts.steps import Aside, Prompt, Said, Step, ToolCall, ToolResult, Unread, words

_CALLS, _RESULTS = ("tool_call", "function_call"), ("tool_response", "tool_result", "tool_output")
_TAG = re.compile(rf"(?<!`)<(think|{'|'.join(_CALLS + _RESULTS)})>|```")
_NAME = re.compile(r"\s*(?:<function=([\w.-]+)>|([\w.-]+)\s*(?=<arg_key>))")
_ARGUMENT = re.compile(r"<parameter=(\w+)>([^<]*)|<arg_key>(\w+)</arg_key>\s*<arg_value>([^<]*)")
_CODE = re.compile(r"```(?!tool_)(?:[^`]++|`(?!``))*+(?:```)?|`[^`\n]++`")
_OTHER_NOTATION = re.compile(
    r"<(?:\w{1,20}:)?(?:(?:tool|function|use_mcp)(?:_\w{1,30}|calls?)?(?=[>=]| name=)|invoke name)"
    r"(?<!\w<tool)(?<!\w<function)"  # a generic type
    r"|<[|｜](?:tool|python_tag)"
    r"|\[TOOL_(?:CALLS|REQUEST)\]|```tool_\w+|\bto=(?:browser|functions)\.|^Action Input:"
    r"|^Action(?: \d+)?: \w{1,60}[\[(](?!.*[\])] \w[\w ]*\.$)"
    r"|^<(?:\w{1,30}_)?(?:search|fetch|visit|browse)\w{0,30}>(?!\s*+<form\b)",
    re.MULTILINE,
)
# The name of a tool, as JSON, XML or a program gives it.
_A_TOOL = re.compile(
    r"""["'](?:name|action|function|command|type|tool\w{0,5})["']: ?["']([\w. -]{1,60})["']"""
    r"|<(\w{1,60})>\s*+<\w|(?:^[\[ ]?|<code>\s*+|print\(|= )(\w{1,60})\((?=(?:\w{1,30}=)?[\"'])",
    re.MULTILINE,
)
_FOR_THE_WEB = re.compile(
    r"\b(?:(?:web)?(?:fetch|search)|scrape|crawl|browse|visit|navigate"
    r"|(?:read|open|get) (?:url|page|web\w*))\b"
)
_ENDS_IN_CODE = re.compile(r"[)\]}>`]\Z")
_ASKS_FOR_SOMETHING = re.compile(r"https?://|\bquery\b|search\(")
_AN_EXAMPLE = re.compile(r"^```(?!json|py|xml)\w", re.MULTILINE)  # agents act in no other language
_LONGEST_CALL = 1000
_AN_OBSERVATION = re.compile(
    r"\s*(?:Observation(?: \d+)?:|<(?:observation|information|function_results?)>"
    r"|\[\w[^\]\n]{0,300}\] Result:|Tool (?:result|output|response)s?\b[^:\n]{0,80}:)"
)


def read(steps: Iterable[Step]) -> Iterator[Step]:
    """The steps of one message, with any that its words spell out."""
    for step in steps:
        match step:
            case Said(blocks):
                text = text_of(blocks)
                if text.lstrip().startswith("{") and (call := _call(text)):
                    yield call
                elif any(found[1] for found in _TAG.finditer(text)):
                    yield from _split(text)
                else:
                    yield from _unknown_notation(text) or [
                        replace(step, like_a_call=_web_tool(text))
                    ]
            case Prompt(text) | ToolResult(_, str(text)) if _opens_with_a_result(text):
                found = [s for s in _split(text) if isinstance(s, ToolResult)]
                if isinstance(step, ToolResult) and len(found) == 1:
                    found = [replace(step, output=found[0].output)]
                yield from found
            case Prompt(text) if _AN_OBSERVATION.match(text):
                yield from (ToolResult("", text), Aside(""))
            case _:
                yield step


def _opens_with_a_result(text: str) -> bool:
    return text.lstrip().startswith(tuple(f"<{name}>" for name in _RESULTS))


def _split(text: str) -> Iterator[Step]:
    said = at = 0
    while tag := _TAG.search(text, at):
        closing = f"</{tag[1]}>" if tag[1] else "```"
        if (end := text.find(closing, tag.end())) < 0:
            end = len(text)
        inside, at = text[tag.end() : end], end + len(closing)
        if not tag[1]:
            continue  # an example, in a block of code
        yield from _words(text[said : tag.start()])
        said = at
        if tag[1] in _CALLS:
            yield _call(inside) or Unread(f"<{tag[1]}>")
        elif tag[1] in _RESULTS:
            yield _result(inside.strip())
    yield from _words(text[said:])


def _words(text: str) -> list[Step]:
    return (_unknown_notation(text) or [words(text.strip())]) if text.strip() else []


def _unknown_notation(text: str) -> list[Step]:
    found = _OTHER_NOTATION.search(text) and _OTHER_NOTATION.search(_CODE.sub(" ", text))
    return [Unread(found[0])] if found else []


def _web_tool(text: str) -> str:
    """The one that a message ends by naming, in a notation of the agent's own."""
    ending = text.rstrip()[-_LONGEST_CALL:]
    is_code = _ENDS_IN_CODE.search(ending) and not _AN_EXAMPLE.search(text)
    if not (is_code and _ASKS_FOR_SOMETHING.search(ending)):
        return ""
    names = map("".join, _A_TOOL.findall(ending))
    return next((name for name in names if _FOR_THE_WEB.search(tool_names.words(name))), "")


def _call(text: str) -> ToolCall | None:
    match decoded(text.strip()):
        case {"name": str(name), "arguments": given} | {"name": str(name), "parameters": given}:
            return ToolCall("", name, given)
    if not (named := _NAME.match(text)):
        return None
    arguments = {a or c: (b or d).strip() for a, b, c, d in _ARGUMENT.findall(text)}
    return ToolCall("", named[1] or named[2], arguments)


def _result(text: str) -> ToolResult:
    match decoded(text):
        case {"name": str(name), "content": content}:
            return ToolResult(name, content)
    return ToolResult("", text)
