"""A notice in words that no phrase covers.

Sites word their notices freely, but one of a kind always speaks of the same three things: a page,
its loss, and the way home. Any one of them is common; all three in a few lines are not.
"""

from __future__ import annotations

from collections import Counter

from didread.content.walls import prose, signals
from didread.content.walls.prose import Prose
from didread.values.codes import Code

_PARTS = 3
_LONGEST = 700  # characters of a page's own words, its dialogs included


def of_notices(text: Prose) -> list[Code]:
    if text.code or text.size + text.consent > _LONGEST:
        return []
    lines = [*text.lines, "domain"] if text.is_named_for_its_host else text.lines
    found = signals.of_themes().find(prose.unquoted(" ; ".join(lines)))
    parts = Counter(section.split()[0] for section in found.sections)
    return [Code(name) for name, count in parts.items() if count == _PARTS]
