"""Loopback servers for trying your own agents and tools on."""

from didread.testing.cases import CASES, Case, case_named
from didread.testing.contract import check_reader, check_searcher
from didread.testing.portal import Mishap, PortalStandIn
from didread.testing.search import SearchStandIn, json_reply
from didread.testing.server import Exchange, Server, fixed, redirect
from didread.testing.site import BadWeb
from didread.testing.tempo import TempoStandIn

__all__ = [
    "CASES",
    "BadWeb",
    "Case",
    "Exchange",
    "Mishap",
    "PortalStandIn",
    "SearchStandIn",
    "Server",
    "TempoStandIn",
    "case_named",
    "check_reader",
    "check_searcher",
    "fixed",
    "json_reply",
    "redirect",
]
