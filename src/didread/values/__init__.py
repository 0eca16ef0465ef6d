"""The values that the other packages pass around: codes, requests, results, budgets and ledgers.

Each is checked when it is made. A failure is a value too, and its code has exactly one status.
"""
