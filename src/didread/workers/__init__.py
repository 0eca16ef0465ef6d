"""Parsing in other processes, for what could stall or crash this one.

A worker is killed at its deadline. It starts with `python -m`, so it never imports the user's
script.
"""
