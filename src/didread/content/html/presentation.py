"""Meaning that a page gives only by how it looks, put into markup that the blocks can see."""

from __future__ import annotations

from turbohtml import Document, Element

from didread.content.html.blocks import whole_number


def spell_out(document: Document) -> None:
    for old_price in document.select('span[style*="line-through" i]'):
        old_price.wrap(Element("del"))
    for countdown in document.select("ol[reversed]"):
        items = [item for item in countdown if isinstance(item, Element) and item.tag == "li"]
        number = whole_number(countdown.attr("start"), len(items))
        for item in items:
            number = whole_number(item.attr("value"), number)
            item.attrs["value"] = str(number)
            number -= 1
