"""One call from start to end: fetch or search, pay, cut a view, and record it.

This is the only code that retries, falls back, spends and records. Money is reserved before a call
and settled after it. A result is on record before it is returned, and a failure never raises.
"""
