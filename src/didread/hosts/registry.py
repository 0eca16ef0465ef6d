"""The hosts, and what each one's folder must provide."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    from didread.hosts.events import Event, Outcome
    from didread.hosts.settings.changes import Change
    from didread.hosts.settings.entries import Wiring
    from didread.transcripts.steps import Step

    class Events(Protocol):
        """The module `events`, which is loaded for every event."""

        WEB_TOOLS: tuple[str, ...]
        MAY_END_WITH_NO_EVENT: tuple[str, ...]  # for any other tool, that is a failure

        def understand(self, raw: dict[str, Any]) -> Event | None:
            """None for an event that is not ours."""

        def respond(self, event: Event, outcome: Outcome) -> dict[str, Any] | None: ...

        def may_have_used_the_web(self, stop: Event) -> bool:
            """In a way that fired no event. Asked at every stop, so it must be quick."""

        def recorded(self, stop: Event) -> Iterator[Step]:
            """The host's own record, of this turn at least, if events can leave calls out."""

    class Setup(Protocol):
        """The module `setup`. It reads every file before any is written."""

        ADVICE: str  # what a user must know, or do, after an install

        def to_install(self, *, mcp: bool, max_calls: int | None) -> list[Change]: ...

        def to_uninstall(self) -> list[Change]: ...

        def wiring(self) -> Wiring: ...


HOSTS = ("claude-code", "codex", "gemini-cli", "opencode")


def events(host: str) -> Events:
    return _module(host, "events")  # type: ignore[no-any-return]


def setup(host: str) -> Setup:
    return _module(host, "setup")  # type: ignore[no-any-return]


def _module(host: str, name: str) -> Any:
    return __import__(f"didread.hosts.{host.replace('-', '_')}.{name}", fromlist=[name])
