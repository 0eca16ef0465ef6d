"""What the operator chose for one replica."""

from __future__ import annotations

import ipaddress
from dataclasses import dataclass, field

from didread.errors import UsageError
from didread.server.mcp import IDLE_SECONDS
from didread.server.tenants import Tenants
from didread.values.budget import Budget


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    host: str = "127.0.0.1"
    port: int = 8000
    public_hosts: tuple[str, ...] = ()  # the names under which clients reach it
    tenants: Tenants = field(default_factory=Tenants)
    max_requests: int = 256  # at once
    check: bool = True  # offer check_answer
    idle: float = IDLE_SECONDS
    task_name: str | None = None  # for calls that name none, in place of one that ends when idle
    task_caps: Budget | None = None  # these replace the caps stored with `task_name`

    def __post_init__(self) -> None:
        if not self.tenants and (self.public_hosts or not is_loopback(self.host)):
            raise UsageError(
                "A server that other machines can reach needs bearer tokens:"
                " set DIDREAD_TOKENS to NAME:TOKEN, or give --tenants FILE."
            )


def address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return ip.is_loopback if (ip := address(host)) else host == "localhost"
