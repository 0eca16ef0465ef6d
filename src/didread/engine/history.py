"""A task's ledger for a check. Only its new entries are read, so a long task checks as quickly."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial

from didread.engine.recent import Recent
from didread.engine.state import TaskState
from didread.store import Database, Transaction, entries, turns
from didread.values.ledger import Entry, Grade

EARLIER_TURN, THIS_TURN = 1, 2

_ROOM = 64_000_000  # characters, for all the tasks of one store
_COPIED = [each.name for each in fields(Entry) if each.name not in ("unseen", "turn")]


class _StoredEntry(Entry):
    """The rest of its page stays in the store until someone asks for it."""

    __slots__ = ("_rest",)
    __hash__ = object.__hash__
    __eq__ = object.__eq__
    _rest: str | Callable[[], str]

    @property
    def unseen(self) -> str:
        return self._rest if isinstance(self._rest, str) else self._rest()

    @unseen.setter
    def unseen(self, rest: str | Callable[[], str]) -> None:
        object.__setattr__(self, "_rest", rest)


@dataclass(frozen=True, slots=True)
class _Loaded:
    withdrawn: frozenset[int] = frozenset()
    rows: list[entries.Row] = field(default_factory=list)
    earlier: int = 0  # how many of the rows are from before this turn
    latest: dict[str | None, int] = field(default_factory=dict)  # each source's last row
    size: int = 0


_by_store: weakref.WeakKeyDictionary[Database, Recent[_Loaded]] = weakref.WeakKeyDictionary()


async def entries_so_far(state: TaskState) -> list[Entry]:
    """Each with its turn. An entry is the same object each time, until its turn is over."""
    recent = _by_store.setdefault(state.database, Recent(_ROOM))
    key = state.id, state.row.created
    loaded = await state.database.run(_caught_up, state, recent.get(key) or _Loaded())
    recent.put(key, loaded, loaded.size)
    return [row.entry for row in loaded.rows if row.entry]


def _caught_up(tx: Transaction, state: TaskState, old: _Loaded) -> _Loaded:
    withdrawn = entries.withdrawn(tx, state.id)
    if withdrawn != old.withdrawn or (
        old.rows and not entries.has(tx, state.id, old.rows[0].number)
    ):
        old = _Loaded()
    new = entries.rows(tx, state.id, old.rows[-1].number if old.rows else -1)
    rows, latest = [*old.rows, *new], old.latest
    latest.update((row.source, row.number) for row in new if row.entry)
    earlier = turns.earlier_entries(tx, state.id, len(rows))
    unseen = partial(_unseen, weakref.ref(state.database), state.id, latest)
    moved = range(min(old.earlier, earlier), min(max(old.earlier, earlier), len(old.rows)))
    for at in (*moved, *range(len(old.rows), len(rows))):
        number, source, entry = rows[at]
        if entry:
            has_rest = source and entry.grade is Grade.PARTIAL
            stored = _StoredEntry(
                **{name: getattr(entry, name) for name in _COPIED},
                turn=EARLIER_TURN if at < earlier else THIS_TURN,
                unseen=partial(unseen, source, number) if has_rest else entry.unseen,  # type: ignore[arg-type]
            )
            rows[at] = entries.Row(number, source, stored)
    size = old.size + sum(500 + len(row.entry.text) for row in new if row.entry)
    return _Loaded(withdrawn, rows, earlier, latest, size)


def _unseen(
    database: weakref.ref[Database], task: str, latest: dict[str | None, int], source: str, row: int
) -> str:
    store = database()
    return (
        store.run_blocking(entries.unseen, task, source) if store and latest[source] == row else ""
    )
