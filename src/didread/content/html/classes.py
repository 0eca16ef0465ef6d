"""A page's elements by class. One pass serves every step; each selector would make its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from turbohtml import Element, Node


class Classes:
    def __init__(self, root: Node) -> None:
        alike: defaultdict[str | None, list[Element]] = defaultdict(list)
        for element in root.select("[class]"):
            alike[element.attr("class")].append(element)
        self._elements: defaultdict[str, list[Element]] = defaultdict(list)
        for names, elements in alike.items():
            for name in (names or "").split():
                self._elements[name] += elements
        self.names = self._elements.keys()
        self._spelled = " ".join(self.names).lower()

    def named(self, *names: str) -> list[Element]:
        """The elements that have one of these classes."""
        if len(names) == 1:
            return self._elements.get(names[0], [])
        return list(dict.fromkeys(e for name in names for e in self._elements.get(name, ())))

    def holding(self, parts: Iterable[str]) -> list[str]:
        """The classes that have one of these in their name, in whatever case."""
        if not (present := [part for part in parts if part in self._spelled]):
            return []
        pairs = list(zip(self.names, self._spelled.split(), strict=True))
        return [name for part in present for name, lowered in pairs if part in lowered]
