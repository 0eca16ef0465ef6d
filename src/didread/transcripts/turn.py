"""One turn as it unfolds: its calls, what they showed, and which of its words are the answer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from didread import checking
from didread.transcripts.grading.purposes import Purpose, Request
from didread.transcripts.steps import Said, ToolCall, words
from didread.values.ledger import Entry, Grade


@dataclass
class Turn:
    number: int = 1
    prompt: str = ""
    entries: list[Entry] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    last_call: Request | None = None
    superseded: bool = False  # more words would replace those said, and not continue them
    begun: bool = False
    used_web: bool = False
    has_delegated: bool = False  # a sub-agent's calls are on record, so its report adds none
    is_unread: bool = False
    like_a_call: str = ""  # in the last words
    _named: dict[str, Request] = field(default_factory=dict)  # calls with no reply yet, by id
    _unnamed: list[Request] = field(default_factory=list)
    _said: list[Any] = field(default_factory=list)
    _sent_back: list[Any] = field(default_factory=list)
    _spoke_last: bool = False
    _handed: str = ""  # the answer, where a tool takes it

    @property
    def calls(self) -> list[tuple[str, Request]]:
        """Those that still have no reply."""
        return [*self._named.items(), *(("", request) for request in self._unnamed)]

    @property
    def answer(self) -> list[Any]:
        text = checking.answer_text(self._said).strip() if self._spoke_last else ""
        if self._handed and self._handed not in text:
            return words(f"{self._handed}\n\n{text}".strip()).blocks
        return self._said if text else self._sent_back

    def send_back(self) -> None:
        """The answer stands until another takes its place."""
        self._sent_back, self._handed, self.superseded = list(self.answer), "", True

    def hear(self, said: Said) -> None:
        if checking.answer_text(said.blocks).strip() and (said.whole or self.superseded):
            self._said, self.superseded = [], False
        self._said += said.blocks
        self.like_a_call = said.like_a_call
        self._spoke_last |= not (self.superseded and self._handed)

    def open(self, call: ToolCall, request: Request) -> None:
        if call.id:
            self._named[call.id] = request
        else:
            self._unnamed.append(request)
        self.has_delegated |= call.delegated
        if call.delegated:
            return
        self.last_call = request
        if request.purpose is Purpose.ANSWER and not request.prose:
            return  # it only signals the end, so the words before it stand
        self.superseded, self._spoke_last = True, False
        if request.purpose is Purpose.ANSWER:
            self._handed = request.prose
        elif request.purpose is not Purpose.OTHER:
            self._handed = ""

    def close(self, id: str) -> Request | None:
        """The call that a reply answers: by its id, by the tool's name, or else by its order."""
        if id in self._named or not (self._unnamed or id):
            return self._named.pop(id or next(iter(self._named), ""), None)
        by_name = (request for request in self._unnamed if request.tool == id)
        if request := next(by_name, None) or next(iter(self._unnamed), None):
            self._unnamed.remove(request)
            return request
        named = (key for key, request in self._named.items() if request.tool == id)
        return self._named.pop(next(named, ""), None)

    def record(self, entries: list[Entry]) -> None:
        self.entries += [replace(entry, turn=self.number) for entry in entries]
        self.failed += [e.url for e in entries if e.grade is Grade.FAILED and e.url]
        self.used_web |= bool(entries)

    def add_opaque(self, urls: Iterable[str]) -> None:
        """Pages that the model got in some other way than by a web tool."""
        self.entries += (Entry(grade=Grade.OPAQUE, url=url, turn=self.number) for url in urls)
