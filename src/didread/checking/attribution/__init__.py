"""Which page each claim rests on, and which pages the writer admits to not having read.

It joins `answer` to `evidence` and makes no finding: that is left to `rules`.
"""
