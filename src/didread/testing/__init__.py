"""Loopback servers for trying your own agents and tools on."""

from didread.testing.cases import CASES, Case, case_named
from didread.testing.server import Exchange, Server, fixed, redirect
from didread.testing.site import BadWeb

__all__ = ["CASES", "BadWeb", "Case", "Exchange", "Server", "case_named", "fixed", "redirect"]
