"""Other people's JSON, refused if it nests too deeply to be read safely.

Python 3.11 stops its JSON decoder only at the recursion limit, and the wallet libraries raise
that limit so far that a run of brackets overflows the stack and ends the process.
"""

from __future__ import annotations

import json
import re
from itertools import accumulate
from typing import Any

DEEPEST = 500

_ALL_BUT_BRACKETS = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+"?)++', re.DOTALL)
_STEP = {"[": 1, "{": 1, "]": -1, "}": -1}


def loads(text: str | bytes, **options: Any) -> Any:
    """`json.loads`, whose every refusal is a `ValueError`."""
    if isinstance(text, bytes):
        text = text.decode("utf-8-sig")
    refuse_deep(text)
    return json.loads(text, **options)


def refuse_deep(text: str) -> None:
    if text.count("[") + text.count("{") > DEEPEST:
        steps = map(_STEP.__getitem__, _ALL_BUT_BRACKETS.sub("", text))
        if max(accumulate(steps), default=0) > DEEPEST:
            raise ValueError(f"it nests more than {DEEPEST} levels deep")
