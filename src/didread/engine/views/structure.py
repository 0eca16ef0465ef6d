"""What Markdown is made of: headings, code, and the entries of a reference.

Only headings and code are indexed. All else is worked out near the place that is asked about.
"""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from didread.text.markdown import without_link_targets
from didread.text.spans import Span

_FENCE_OR_HEADING = re.compile(r"\n(?:[ >]*+(`{3,}+|~{3,}+)(.*)|(#{1,6}) (.+))")
_NOT_A_TERM = re.compile(
    r"[\s|>#!]|[-*+] |\d{1,9}[.)] |```|~~~"
    r"|[*_]*+\w[\w ]{0,30}+[*_]*+:[*_]*+ "  # a field, such as "Default: 5"
    r"|[*_]*+(?:The d|D)efaults?\b"
    r"|[*_]*+(?:Note|Tip|Warning|Caution|Important|Examples?|See also)[*_]*+\Z"
)
_ENDS_A_SENTENCE = re.compile(r"(?:(?<!\.)\.|[:!?,。：！？])[)\]*_\"”’]{0,4}\Z")
_MARKED_NAME = re.compile(r"(?:`[^`\n]++`|\*\*[^*\s]++\*\*):")
_QUOTED = re.compile(r"(?:> ){1,8}+")
_LONGEST_TERM = 700


class Heading(NamedTuple):
    offset: int
    depth: int
    title: str


class Structure:
    def __init__(self, text: str) -> None:
        self.text = text
        self.headings: list[Heading] = []
        self._code_edges: list[int] = []
        opener = ""
        for line in _FENCE_OR_HEADING.finditer(f"\n{text}"):
            marks, info, hashes, title = line.groups("")
            if hashes and not opener:
                self.headings.append(Heading(line.start(), len(hashes), title))
            elif marks and not opener and "`" not in info:
                opener = marks
                self._code_edges.append(line.start())
            elif opener and marks.startswith(opener) and not info.strip():
                opener = ""
                self._code_edges.append(line.end() - 1)
        if opener:
            self._code_edges.append(len(text))

    def code_at(self, offset: int) -> Span | None:
        after = bisect.bisect_right(self._code_edges, offset)
        return (self._code_edges[after - 1], self._code_edges[after]) if after % 2 else None

    def block_at(self, offset: int, reach: int) -> Span:
        """The code or paragraph around `offset`, but no more than `reach` to either side."""
        text = self.text
        floor, ceiling = max(0, offset - reach), min(len(text), offset + reach)
        if code := self.code_at(offset):
            return max(floor, code[0]), min(ceiling, code[1])
        start, end = text.rfind("\n\n", floor, offset + 1), text.find("\n\n", offset, ceiling)
        return (floor if start < 0 else min(offset, start + 2)), (ceiling if end < 0 else end)

    def blocks(self, start: int, end: int) -> Iterator[Span]:
        """The blocks of a range that begins with one."""
        end = min(end, len(self.text))
        while start < end:
            if self.text[start] == "\n":
                start += 1
                continue
            code = self.code_at(start)
            stop = code[1] if code else self.text.find("\n\n", start, end)
            stop = end if stop < 0 else min(stop, end)
            yield start, stop
            start = stop

    def is_heading(self, offset: int) -> bool:
        at = bisect.bisect_left(self.headings, (offset,))
        return at < len(self.headings) and self.headings[at].offset == offset

    def is_first_heading(self, offset: int) -> bool:
        return bool(self.headings) and self.headings[0].offset == offset

    def unquoted(self, start: int) -> int:
        """Where the words of a block begin, past the marks of a quotation."""
        return marks.end() if (marks := _QUOTED.match(self.text, start)) else start

    def is_term(self, block: Span) -> bool:
        """Whether it names what follows, as a function's signature or an option does.

        Markdown has no mark for that, so it is a short paragraph that is no sentence.
        """
        start, end = self.unquoted(block[0]), block[1]
        # An indented list of terms is often a quotation, which then goes on with the description.
        if start > block[0] and not self.text.startswith("\n\n>", end):
            return False
        if not 0 < end - start <= _LONGEST_TERM or _NOT_A_TERM.match(self.text, start, end):
            return False
        if _MARKED_NAME.fullmatch(self.text, start, end):
            return True
        return not _ENDS_A_SENTENCE.search(without_link_targets(self.text[start:end])[-8:])
