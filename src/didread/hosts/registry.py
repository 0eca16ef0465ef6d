"""The hosts, and what each one's folder must provide."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    from didread.hosts.events import Event, Outcome
    from didread.hosts.install import Edit
    from didread.transcripts.steps import Step

    class Events(Protocol):
        """The module `events`, which is loaded for every event."""

        WEB_TOOLS: tuple[str, ...]

        def understand(self, raw: dict[str, Any]) -> Event | None:
            """None for an event that is not ours."""

        def respond(self, event: Event, outcome: Outcome) -> dict[str, Any] | None: ...

        def replay(self, facts: dict[str, Any]) -> Iterator[Step]:
            """The steps that one event in the journal stands for."""

    class Setup(Protocol):
        """The module `setup`."""

        def to_install(self, *, mcp: bool, max_calls: int | None) -> list[Edit]: ...

        def to_uninstall(self) -> list[Edit]: ...


HOSTS = {"claude-code": "claude_code"}  # by name, each with its folder


def events(host: str) -> Events:
    return _module(host, "events")  # type: ignore[no-any-return]


def setup(host: str) -> Setup:
    return _module(host, "setup")  # type: ignore[no-any-return]


def _module(host: str, name: str) -> Any:
    return __import__(f"didread.hosts.{HOSTS[host]}.{name}", fromlist=[name])
