"""How much each kind of finding counts, where the user has a say."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from didread.checking.verdict import Finding, Kind, Level
from didread.errors import UsageError

Levels = Mapping[Any, Level | str]  # by `Kind`, or by its name


def kind_named(name: object) -> Kind:
    try:
        return Kind(str(name).strip().lower().replace("-", "_"))
    except ValueError:
        raise UsageError(f"{name!r} is no kind of finding. They are {', '.join(Kind)}.") from None


def checked_levels(levels: Levels | None) -> dict[Kind, Level]:
    """A misspelt name is refused, since a gate that was passed over would be no gate."""
    chosen = {}
    for kind, level in (levels or {}).items():
        if (name := str(level).strip().lower()) not in list(Level):
            raise UsageError(f"The level of {kind} must be one of {', '.join(Level)}.")
        chosen[kind_named(kind)] = Level(name)
    return chosen


def ranked(findings: Iterable[Finding], *, strict: bool, levels: Levels | None) -> list[Finding]:
    """At the levels that the user chose, errors first and then by place."""
    chosen = checked_levels(levels)

    def level_of(finding: Finding) -> Level:
        usual = Level.ERROR if strict and finding.level is Level.WARNING else finding.level
        return chosen.get(finding.kind, usual)

    leveled = (replace(finding, level=level_of(finding)) for finding in findings)
    return sorted(leveled, key=lambda found: (list(Level).index(found.level), found.start or 0))
