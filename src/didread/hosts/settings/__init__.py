"""Editing a host's settings with care: whole or not at all, and with every other byte kept.

An edit is made to plain data. A syntax then carries only the differences into the file's text.
"""
