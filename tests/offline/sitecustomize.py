"""Loaded into the test process and every Python it starts: nothing may leave loopback."""

import ipaddress
import os
import sys


def _is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return host in (None, "", "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _refuse_other_hosts(event, args):
    if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if not _is_loopback(host):
        # Written down as well as raised, since the code under test turns errors into results.
        with open(os.environ["DIDREAD_TESTS_ESCAPES"], "a") as escapes:  # noqa: PTH123
            escapes.write(f"{event} {host}\n")
        raise ConnectionRefusedError(f"tests may not contact {host}")


sys.addaudithook(_refuse_other_hosts)
