"""The tools as a model meets them: declared once, whatever the framework or protocol.

Nothing that a model sends can raise. `run` adds the loop that checks an answer and sends it back.
"""

from didread.tools.dispatch import Reply, call
from didread.tools.specs import ALL_TOOLS, CHECK, MOST_HITS, READ, SEARCH, WEB_TOOLS, Tool

__all__ = [
    "ALL_TOOLS",
    "CHECK",
    "MOST_HITS",
    "READ",
    "SEARCH",
    "WEB_TOOLS",
    "Reply",
    "Tool",
    "call",
]
