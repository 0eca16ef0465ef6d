"""The addresses that a shell command or a program downloads. The hook loads this: `re` alone.

An address that is worked out at run time is a template, with `{}` for each part that varies.
"""

from __future__ import annotations

import re

HOLE = "{}"

_COMMAND = re.compile(
    r"(?<![\w./-])(?:curl|wget|xh|httpie|lynx|w3m|Invoke-(?:WebRequest|RestMethod))\b((?:[^;|\n\\]|\\.)*+)",
    re.DOTALL,
)
_CALL = re.compile(
    r"\b(?:urlopen|urlretrieve|fetch|goto|read_(?:csv|json|html|excel|parquet|xml)"
    r"|(?:requests|httpx|axios|https?|[sS]ession|[cC]lient|scraper)(?:\(\))?\.(?:get|stream))\("
)
_VARIES = r"\$?\{[^{}\n]{0,100}\}|\$\([^()\n]{0,100}\)|\$\w+|%0?\d?[sd](?![\dA-F])|\[\d+-\d+\]"
_JOINED = r"[\"'] ?\+ ?[\w.()\[\]]{1,100}+(?: ?\+ ?f?[\"'])?"
_ADDRESS = re.compile(
    rf"https?://(?:{_VARIES}|{_JOINED}|[^\s<>\"'`\\|;()\[\]{{}}]|\([^\s<>()]{{0,200}}\))++"
)
_HOLES = re.compile(f"(?:{_VARIES}|{_JOINED})+")
_BARE_ADDRESS = re.compile(r"(?<=[\s'\"])(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}/[^\s'\"]*")
_ASSIGNED = re.compile(r"\b(\w{1,60}+) ?= ?f?[\"'`]?(https?://[^\s\"'`;]{1,300})")
_USED = re.compile(r"\$?\{(\w{1,60})\}|\$(\w{1,60})|\b(\w{1,60}+) ?\+ ?(f?[\"'])?")
_NAMES_ITS_SITE = re.compile(r"https?://[^/]*?(?:[a-z0-9]\.[a-z0-9]+|localhost)(?::\d+)?(?:[/?]|$)")
_ADDS_A_QUERY = re.compile(r"\bparams ?=|\burlencode\b|URLSearchParams| -G\b")


def addresses(command: str) -> list[str]:
    is_program, commands = bool(_CALL.search(command)), _COMMAND.findall(command)
    if not (is_program or commands):
        return []
    found = []
    for arguments in commands:
        given = _ADDRESS.findall(arguments)
        found += given or [f"https://{bare}" for bare in _BARE_ADDRESS.findall(arguments)]
        is_program = is_program or (not given and ("$" in arguments or HOLE in arguments))
    if is_program:  # there is no telling which of its addresses reach the call
        found += _ADDRESS.findall(_with_variables_filled_in(command))
    found = [_HOLES.sub(HOLE, address).rstrip(".,:") for address in found]
    if _ADDS_A_QUERY.search(command):
        found += [f"{address}?{HOLE}" for address in found if "?" not in address]
    return [a for a in dict.fromkeys(found) if HOLE not in a or _has_a_site(a)]


def fits(template: str, url: str) -> bool:
    first, *middle, last = _bare(template).split(HOLE)
    url = _bare(url.partition("#")[0])
    if not url.startswith(first):
        return False
    at = len(first)
    for part in middle:
        if (at := url.find(part, at)) < 0:
            return False
        at += len(part)
    return len(url) - len(last) > at and url.endswith(last)


def _has_a_site(template: str) -> bool:
    return bool(_NAMES_ITS_SITE.match(template[:300].lower().removesuffix(HOLE)))


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/")


def _with_variables_filled_in(code: str) -> str:
    values = dict(_ASSIGNED.findall(code))

    def value(use: re.Match[str]) -> str:
        if (name := use[1] or use[2] or use[3]) not in values:
            return use[0]
        return str(values[name]) + (f"{HOLE} " if use[3] and not use[4] else "")

    return _USED.sub(value, code) if values else code
