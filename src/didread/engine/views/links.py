"""Link targets in few characters. Written out in full, they are a third of a manual's page."""

from __future__ import annotations

import bisect
from collections.abc import Iterator
from typing import NamedTuple

from didread.engine.views.structure import Structure
from didread.text.markdown import ABSOLUTE_TARGET
from didread.values.results import LONGEST_SHOWN_URL

_FEW = 400  # characters of targets, which are not worth shortening
_SHARE = 0.08  # of the text, above which targets that add little are dropped
_NEW_PAGE, _NEW_SECTION, _REPEAT = range(3)


class Shortened(NamedTuple):
    text: str
    old_ends: list[int]  # of each target that was rewritten
    new_ends: list[int]

    def moved(self, offset: int) -> int:
        """Where an offset into the original text is now."""
        at = bisect.bisect_right(self.old_ends, offset) - 1
        return offset if at < 0 else offset - self.old_ends[at] + self.new_ends[at]


def shortened(text: str, url: str) -> Shortened:
    """Targets become relative to `url`. In a text that has many, a page is addressed only once."""
    targets = list(_targets(text))
    written = sum(end - start for start, end, _ in targets)
    if written < _FEW:
        return Shortened(text, [], [])
    base, seen = _Base(url), set[str]()
    rewritten, sizes = [], [0, 0, 0]
    for _, _, target in targets:
        page = target.partition("#")[0]
        news = _REPEAT if target in seen else _NEW_SECTION if page in seen else _NEW_PAGE
        seen.update((page, target))
        rewritten.append((short := f"({base.relative(target)})", news))
        sizes[news] += len(short)
    room = _SHARE * (len(text) - written)
    kept = next((n for n in (_REPEAT, _NEW_SECTION) if sum(sizes[: n + 1]) <= room), _NEW_PAGE)
    parts, old_ends, new_ends, done, size = [], [], [], 0, 0
    for (start, end, _), (short, news) in zip(targets, rewritten, strict=True):
        parts.append(text[done:start] + short if news <= kept else text[done:start])
        old_ends.append(done := end)
        new_ends.append(size := size + len(parts[-1]))
    return Shortened("".join([*parts, text[done:]]), old_ends, new_ends)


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
