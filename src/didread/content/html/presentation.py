"""Meaning that a page gives only by roles, classes and looks, put into markup that says it."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Document, Element, Text

from didread.content.html import styles
from didread.content.html.classes import Classes
from didread.content.html.hidden import is_small

_TAG_OF_ROLE = {
    "navigation": "nav",
    "menu": "nav",
    "menubar": "nav",
    "banner": "header",
    "main": "main",
    "complementary": "aside",
    "dialog": "aside",
    "contentinfo": "footer",
    "listitem": "li",
    "table": "table",
    "grid": "table",
    "treegrid": "table",
    "row": "tr",
    "rowgroup": "tbody",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
_PARTS_OF_A_TABLE = ("table", "tbody", "tr", "td", "th")
_PLAIN_TAGS = ("div", "span", "section")
_STRUCK = re.compile(
    r"(?:^|[-_])(?:line-?through|strike-?(?:through|thru|out|d)|struck|crossed-out"
    r"|(?:old|was)[-_]*price|price[-_]+(?:old|was))$|(?:^|(?:text|price|is)[-_]+)strike$",
    re.IGNORECASE,
)
_STRUCK_PARTS = ("through", "strike", "struck", "crossed", "price")
_SMALL_CHANGE = re.compile(  # whole words, unlike the "cent" of `text-center`
    r"(?:(?<![a-z])(?:cents?|pence|fraction(?:al)?|decimals?)|Cents|Fraction|Decimals?)(?![a-z])"
)
_WHOLE_AMOUNT = re.compile(r"(?<!\d)(?<!\d[.,])\d{1,9}(?:([.,])\d{3})*$")
_CURRENCY = re.compile(r"[$€£¥₹]\s?$")
_TWO_DIGITS = re.compile(r"\s*+(\d\d)(\s?[$€£]?\s*+)")
_POINTED = re.compile(r"\s*+[.,€](?:\d\d|[-–]{1,2})\s?[$€£]?\s*+")
_A_PRICE = '[class*="price" i]:not(body, main, article)'
_NODES_BACK = 100
_MASK = "/cdn-cgi/l/email-protection#"


def spell_out(document: Document, classes: Classes) -> None:
    for element in document.select("[role]"):
        _follow_role(element)
    _strike(document, classes)
    small_change = filter(
        _SMALL_CHANGE.search, classes.holding(("cent", "pence", "fraction", "decimal"))
    )
    for cents in classes.named(*small_change):
        _add_point(cents, is_declared=True)
    for cents in document.select("sup, small"):
        _add_point(cents, is_declared=False)
    for below in classes.named("den", "denominator"):
        if _text_before(below)[-1:].isdigit():
            below.insert(0, Text("/"))
    for fraction in classes.named("frac", "fraction"):
        stacked = fraction.select_one("sup + sub") if is_small(fraction) else None
        if stacked and isinstance(stacked.previous_sibling, Element):
            stacked.insert_before(Text("/"))
    for digit in classes.named("digit", "odometer-digit", "odometer-value", "char"):
        if digit.tag == "span" and digit.parent and len(digit) == 1:
            digit.unwrap()  # of one number, which is animated figure by figure
    for masked in document.select("[data-cfemail]"):
        masked.text = _unmasked(masked.attr("data-cfemail") or "") or masked.text
        masked.attrs.pop("href", None)
    for link in document.select(f'a[href*="{_MASK}"]'):
        address = _unmasked((link.attr("href") or "").rpartition("#")[2])
        link.attrs["href"] = address and f"mailto:{address}"


def _follow_role(element: Element) -> None:
    role = element.attr("role") or ""
    if role in ("checkbox", "switch") and element.tag != "input":
        state = {"checked": ""} if element.attr("aria-checked") == "true" else {}
        element.insert(0, Element("input", {"type": "checkbox", **state}))
    elif role == "heading" and element.tag in _PLAIN_TAGS:
        level = element.attr("aria-level")
        element.tag = f"h{level if level in tuple('123456') else 2}"
    elif role in ("doc-bibliography", "doc-endnotes", "doc-errata"):
        element.add_class("references")
    elif tag := _TAG_OF_ROLE.get(role):
        if element.tag in _PLAIN_TAGS or tag in _PARTS_OF_A_TABLE:
            element.tag = tag
        if tag in ("td", "th"):
            _join_row(element)


def _join_row(cell: Element) -> None:
    for span in ("colspan", "rowspan"):
        if count := cell.attr(f"aria-{span}"):
            cell.attrs[span] = count
    # A table made with roles may have wrappers between a row and its cells.
    wrapper = cell.parent
    if isinstance(wrapper, Element) and wrapper.tag in _PLAIN_TAGS and wrapper.matches("tr > *"):
        wrapper.unwrap()


def _strike(document: Document, classes: Classes) -> None:
    styled = document.select('[style*="line-through" i]')
    names = (name for name in classes.holding(_STRUCK_PARTS) if ":" not in name)
    struck = [element for element in styled if styles.is_struck(element.attr("style") or "")]
    struck += filter(is_small, classes.named(*filter(_STRUCK.search, names)))
    for element in dict.fromkeys(struck):
        is_rows = element.tag in ("table", "thead", "tbody", "tr")
        for part in element.select("td, th") if is_rows else [element]:
            if part.tag in ("code", "kbd", "tt") and part.parent:
                part.wrap(Element("del"))
            elif part.tag not in ("del", "s"):
                part.wrap_children(Element("del"))


def _add_point(cents: Element, *, is_declared: bool) -> None:
    """`$9` and a raised `99` make `$9.99`."""
    if not is_small(cents):
        return
    if not (digits := _TWO_DIGITS.fullmatch(text := cents.text)):
        if cents.tag == "sup" and _POINTED.fullmatch(text) and _is_after_an_amount(cents):
            cents.tag = "font"  # no exponent, and no word of its own
        return
    before = _text_before(cents)
    if not (amount := _WHOLE_AMOUNT.search(before)) or cents.matches("p, td, th, li"):
        return
    if not is_declared:
        is_money = _CURRENCY.search(before[: amount.start()]) or digits[2].strip()
        in_a_price = cents.tag == "sup" and cents.closest(_A_PRICE)
        is_cents = in_a_price or (is_money and not _may_be_a_footnote(cents, int(digits[1])))
        if not is_cents or cents.select_one("a") or cents.closest('a[href^="#"]'):
            return
    texts = (node for node in cents.preceding if isinstance(node, Text))
    whole = next(text for text in texts if text.data.strip())
    whole.data = f"{whole.data.rstrip()}{',' if amount[1] == '.' else '.'}{digits[1]}"
    cents.tag, cents.text = "span", digits[2]


def _is_after_an_amount(raised: Element) -> bool:
    before = _text_before(raised)
    if not (amount := _WHOLE_AMOUNT.search(before)):
        return False
    is_money = _CURRENCY.search(before[: amount.start()]) or "€" in raised.text
    return bool(is_money or raised.closest(_A_PRICE))


def _may_be_a_footnote(raised: Element, number: int) -> bool:
    """A low number is as likely to be one, and so is the next after an earlier footnote."""
    earlier = (node for node in islice(raised.preceding, _NODES_BACK) if isinstance(node, Element))
    last = next((each for each in earlier if each.tag == "sup" and is_small(each)), None)
    is_next = last is not None and last.text.strip() == str(number - 1)
    return 0 < number < 25 or (is_next and number < 95)


def _text_before(element: Element) -> str:
    texts = [node.data[-30:] for node in islice(element.preceding, 12) if isinstance(node, Text)]
    return " ".join("".join(reversed(texts)).split())


def _unmasked(mask: str) -> str:
    """Cloudflare hides whatever looks like an e-mail address, and a script puts it back."""
    try:
        key, *rest = bytes.fromhex(mask)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="replace")
