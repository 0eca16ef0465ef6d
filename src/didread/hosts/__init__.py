"""Hooks that enforce the check inside a coding agent. A host is a folder and a `registry` row.

A host starts a process for every event. So these modules import next to nothing, store what
happened as it is, and leave all judging to the end of a turn that used the web. Only a host's
folder knows its events, its responses and its settings files.
"""
