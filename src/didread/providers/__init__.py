"""Readers and searchers. `registry` builds those that the settings name.

A provider tries once, and writes what happened on a `Receipt` as it learns it. Retries, budgets and
records are the engine's. Whatever one returns or raises becomes a result at the `boundary`.
"""
