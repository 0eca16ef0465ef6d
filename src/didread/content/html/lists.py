"""The marks before a list's items: dashes, numbers, letters or Roman numerals."""

from __future__ import annotations

from turbohtml import Element

from didread.content.html import styles

_TYPE_OF_CLASS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LAST_NUMERAL = 3999


class Numbering:
    """Counts the items of one ordered list."""

    @classmethod
    def of(cls, element: Element) -> Numbering | None:
        is_ordered = element.tag == "ol" or (element.attr("style") and _type_of(element))
        return cls(element) if is_ordered else None

    def __init__(self, element: Element) -> None:
        self._type = _type_of(element)
        self._step, first = 1, 1
        if "reversed" in element.attrs:
            items = [item for item in element if isinstance(item, Element) and item.tag == "li"]
            self._step, first = -1, len(items)
        self._next = _whole_number(element.attr("start"), first)

    def mark(self, item: Element) -> str:
        number = _whole_number(item.attr("value"), self._next)
        self._next = number + self._step
        kind = item.attr("type") or self._type
        if kind not in ("a", "A", "i", "I") or not 0 < number <= _LAST_NUMERAL:
            return f"{number}. "
        written = _letters(number) if kind in "aA" else _numeral(number)
        return f"{written.upper() if kind.isupper() else written}. "


def _type_of(element: Element) -> str | None:
    if (style := element.attr("style")) and (styled := styles.list_type(style)):
        return styled
    names = (element.attr("class") or "").replace("-", "")
    named = (kind for name, kind in _TYPE_OF_CLASS.items() if name in names)
    return element.attr("type") or next(named, None)


def _whole_number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default


def _letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + last)


def _numeral(number: int) -> str:
    written = ""
    for value, letters in _NUMERALS:
        times, number = divmod(number, value)
        written += letters * times
    return written
