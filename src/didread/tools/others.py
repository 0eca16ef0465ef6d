"""The user's other tools: what their results put on record."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pydantic_core import to_jsonable_python

from didread.text import urls
from didread.transcripts.grading.grader import Grader
from didread.transcripts.grading.passing import links_in
from didread.transcripts.grading.purposes import Purpose, ToolNames, understand
from didread.transcripts.outputs import Output, unwrap
from didread.transcripts.steps import ToolCall
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade

_MOST_LINKS = 200
_AROUND_A_LINK = 4000  # characters on each side, in a result that names several sources


class OtherTools:
    def __init__(self) -> None:
        self._grader = Grader()
        self._plain: list[str] = []

    @property
    def without_address(self) -> str:
        """Results that name no source, such as a calculator's. They are never stored."""
        return "\n\n".join(self._plain)

    def entries(self, name: str, arguments: object, result: object, is_error: bool) -> list[Entry]:
        """A fetch or a web search is graded as in an audit. Any other tool retrieves passages."""
        request = understand(ToolCall("", name, _plain(arguments)), ToolNames())
        output = unwrap(_plain(result))
        output = replace(output, is_error=is_error or output.is_error)
        if request.purpose in (Purpose.FETCH, Purpose.SEARCH):
            return self._grader.entries(request, output, None) or []
        if output.is_error:
            return []
        # A tool that only echoes an address has not retrieved it.
        given = set(map(urls.identity, links_in(unwrap(request.arguments).text)))
        passages = [
            (url, text) for url, text in _passages(output) if urls.identity(url) not in given
        ]
        if not links_in(output.text):
            self._plain.append(output.text)
        return [
            Entry(grade=Grade.PARTIAL, url=url, text=text, code=Code.EXCERPT)
            for url, text in dict.fromkeys(passages[:_MOST_LINKS])
        ]


def _plain(value: object) -> object:
    return to_jsonable_python(value, fallback=str, bytes_mode="hex")


def _passages(output: Output) -> Iterator[tuple[str, str]]:
    """Each address with its own item of a list, or else with the text around it."""
    data = output.data
    while isinstance(data, dict):
        lists = [v for v in data.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        data = lists[0] if len(lists) == 1 and links_in(unwrap(lists[0]).text) else None
    items = data if isinstance(data, list) and all(isinstance(i, dict) for i in data) else []
    for text in [unwrap(item).text for item in items] or [output.text]:
        links = links_in(text)[:_MOST_LINKS]
        for url in links:
            at = text.find(url)
            near = text[max(0, at - _AROUND_A_LINK) : at + _AROUND_A_LINK]
            yield url, text if len(links) == 1 else near
