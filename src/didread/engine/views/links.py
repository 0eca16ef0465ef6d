"""Link targets in few characters. Written out in full, they are a third of a manual's page."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from didread.engine.views.structure import Structure
from didread.text.markdown import ABSOLUTE_TARGET
from didread.values.results import LONGEST_SHOWN_URL

_FEW = 250  # characters of targets, which are not worth shortening
_STRETCH = 8000  # about a window
_SLIGHT_SHARE, _LARGEST_SHARE = 0.04, 0.1  # of a stretch's text
_CHEAPER_THAN_A_CALL = 350  # characters of targets, in a short page
_LIST_MARK = re.compile(r"[ >|]*+(?:[-*+]|[0-9.]++|#++)?[ *]*+\[")


class Shortened(NamedTuple):
    text: str
    old_ends: list[int]  # of each target that was rewritten
    new_ends: list[int]

    def moved(self, offset: int) -> int:
        """Where an offset into the original text is now."""
        at = bisect.bisect_right(self.old_ends, offset) - 1
        return offset if at < 0 else offset - self.old_ends[at] + self.new_ends[at]


class _Target(NamedTuple):
    start: int  # with its parentheses
    end: int
    short: str
    place: int  # in the text without any targets


def shortened(text: str, url: str) -> Shortened:
    """Targets become relative to `url`. Where they are still many, some leave a bare `[label]`."""
    found = list(_targets(text))
    if sum(end - start for start, end, _ in found) < _FEW:
        return Shortened(text, [], [])
    relative, targets, removed = functools.cache(_Base(url).relative), [], 0
    for start, end, address in found:
        targets.append(_Target(start, end, f"({relative(address)})", start - removed))
        removed += end - start
    parts, old_ends, new_ends, done, size = [], [], [], 0, 0
    for number, group in itertools.groupby(targets, lambda target: target.place // _STRETCH):
        stretch = list(group)
        length = min(_STRETCH, len(text) - removed - number * _STRETCH)
        kept = _worth_showing(text, stretch, length, 0 if number else _CHEAPER_THAN_A_CALL)
        for start, end, short, _ in stretch:
            parts.append(text[done:start] + short if start in kept else text[done:start])
            old_ends.append(done := end)
            new_ends.append(size := size + len(parts[-1]))
    return Shortened("".join([*parts, text[done:]]), old_ends, new_ends)


def _worth_showing(text: str, targets: list[_Target], length: int, least_room: int) -> set[int]:
    """Where those start. Other sites come first, then pages, then sections, and repeats go."""
    if sum(len(target.short) for target in targets) <= _SLIGHT_SHARE * length:
        return {target.start for target in targets}
    pages: dict[str, _Target] = {}
    sections: dict[str, _Target] = {}
    for target in targets:
        pages.setdefault(target.short.partition("#")[0].removesuffix(")"), target)
        sections.setdefault(target.short, target)
    # A table of contents is there for its links.
    kept = {t.start: len(t.short) for t in pages.values() if _is_listed(text, t)}
    room = max(_LARGEST_SHARE * length, least_room) - sum(kept.values())
    elsewhere = (target for target in pages.values() if "://" in target.short)
    for start, _, short, _ in (*elsewhere, *pages.values(), *sections.values()):
        if start not in kept and len(short) <= room:
            kept[start] = len(short)
            room -= len(short)
    return set(kept)


def _is_listed(text: str, target: _Target) -> bool:
    """Whether its link is what a heading, an item or a row of links begins with."""
    floor = max(0, target.start - 300)
    line = max(floor, text.rfind("\n", floor, target.start) + 1)
    opening = _LIST_MARK.match(text, line, target.start)
    if not opening or text.find("](", line, target.start) >= 0:
        return False
    return len(opening[0]) > 1 or text[target.end : target.end + 1] in ("", "\n")


def _targets(text: str) -> Iterator[tuple[int, int, str]]:
    """Each absolute target outside code, and the range of it and its parentheses."""
    blocks = Structure(text) if "```" in text or "~~~" in text else None
    done = backticks = 0
    for found in ABSOLUTE_TARGET.finditer(text):
        start, end = found.span()
        if (line := text.rfind("\n", done, start)) >= 0:
            done, backticks = line, 0
        backticks += text.count("`", done, start)
        done = end
        if not (backticks % 2 or (blocks and blocks.code_at(start))):
            yield start + 1, end, found[1]


class _Base:
    def __init__(self, url: str) -> None:
        address = url.partition("#")[0].partition("?")[0]
        self._root = "/".join(address.split("/")[:3]) + "/"
        self._folder = address[: address.rfind("/") + 1]
        # A reader can resolve a link only against an address that it was shown.
        self._is_usable = address.startswith(self._root) and len(url) <= LONGEST_SHOWN_URL

    def relative(self, target: str) -> str:
        if not (self._is_usable and target.startswith(self._root)):
            return target
        from_root = target[len(self._root) - 1 :]
        if "//" in from_root:
            return target
        folder, up = self._folder, ""
        while not target.startswith(folder):
            folder, up = folder[: folder.rfind("/", 0, -1) + 1], f"{up}../"
        rest = up + target[len(folder) :]
        is_ambiguous = rest[:1] in "?#" or ":" in rest.partition("/")[0]
        return min(f"./{rest}" if is_ambiguous else rest, from_root, key=len)
