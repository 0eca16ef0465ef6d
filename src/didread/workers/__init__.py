"""Parsing in other processes, for what could stall or crash this one.

A worker has a limit on its memory, and ends at its deadline or with its owner. It starts with
`python -m`, so it never imports the user's script.
"""
