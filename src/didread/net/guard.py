"""Which URLs and addresses may be contacted. Every connection to a site is dialled from here."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import ipaddress
import socket
from collections.abc import Awaitable, Callable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from didread.config.settings import Settings
from didread.net.threads import on_a_daemon_thread
from didread.text import urls
from didread.values.codes import Code
from didread.values.results import Failed

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Resolver = Callable[[str], Awaitable[Sequence[str]]]
Connection = TypeVar("Connection")

_LOCAL_SUFFIXES = ("localhost", "local", "internal", "home.arpa", "lan", "localdomain")
_CARRIES_IPV4 = [ipaddress.ip_network(n) for n in ("64:ff9b::/96", "::/96", "::ffff:0:0:0/96")]
# Some VPN clients answer every name with an address in this range.
_VPN_RANGE = ipaddress.ip_network("198.18.0.0/15")
# Not public, though Pythons before 3.11.10 and 3.12.4 call most of it so.
_PROTOCOL_RANGE = ipaddress.ip_network("192.0.0.0/24")
_TIMEOUT_PER_ADDRESS = 2.0


async def system_resolver(host: str) -> Sequence[str]:
    try:
        found = await on_a_daemon_thread(
            lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        )
    except UnicodeError:
        raise socket.gaierror(socket.EAI_NONAME, "malformed name") from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class Guard:
    def __init__(self, settings: Settings, resolver: Resolver = system_resolver) -> None:
        self._settings = settings
        self._resolver = resolver
        self._found_private = {allowed.partition(" ")[0] for allowed in settings.allow_hosts}

    def knows_as_private(self, host: str) -> bool:
        """By its name, by the operator's word, or by an address that it was found to have."""
        return is_private_host(host) or host in self._found_private

    def vet_url(self, url: str) -> None:
        """Apply every rule that needs no lookup. Raises `Failed`."""
        if not url.startswith(("http://", "https://")):
            raise Failed(Code.BAD_REQUEST, "Only http and https URLs can be read.")
        self.vet_host(urls.host(url), urls.port(url))

    def vet_host(self, host: str, port: int) -> None:
        if not self.allows_domain(host):
            raise Failed(Code.BLOCKED_DOMAIN)
        if address := _literal(host):
            self._vet_addresses(host, port, [address])
        elif urls.in_domain(host, "localhost"):
            self._vet_addresses(host, port, [ipaddress.ip_address("127.0.0.1")])

    def allows_domain(self, host: str) -> bool:
        allowed, blocked = self._settings.allowed_domains, self._settings.blocked_domains
        if any(urls.in_domain(host, domain) for domain in blocked):
            return False
        return not allowed or any(urls.in_domain(host, domain) for domain in allowed)

    async def vet_for_proxy(self, host: str, port: int) -> None:
        """Vet a host that a proxy will dial. Behind one, public names may not resolve here."""
        try:
            await self._addresses(host, port)
        except socket.gaierror:
            if is_private_host(host) and not self._is_allowed(host, port):
                raise _private(host) from None

    async def dial(
        self, host: str, port: int, connect: Callable[[str, int], Awaitable[Connection]]
    ) -> Connection:
        """Resolve once, vet every address, and connect to one of those very addresses."""
        *earlier, last = await self._addresses(host, port)
        for address in earlier:
            with contextlib.suppress(OSError):  # TimeoutError is one
                async with asyncio.timeout(_TIMEOUT_PER_ADDRESS):
                    return await connect(str(address), port)
        return await connect(str(last), port)

    async def _addresses(self, host: str, port: int) -> list[Address]:
        host = host.lower().strip("[]").rstrip(".")
        self.vet_host(host, port)
        if literal := _literal(host):
            return [literal]
        addresses = [ipaddress.ip_address(found) for found in await self._resolver(host)]
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "no address")
        self._vet_addresses(host, port, addresses)
        # Families take turns, so that a broken one costs a single wait.
        first = [a for a in addresses if a.version == addresses[0].version]
        second = [a for a in addresses if a.version != addresses[0].version]
        return [a for a in chain.from_iterable(zip_longest(first, second)) if a]

    def _is_allowed(self, host: str, port: int) -> bool:
        return any(name in self._settings.allow_hosts for name in (host, f"{host} port {port}"))

    def _vet_addresses(self, host: str, port: int, addresses: Sequence[Address]) -> None:
        if self._is_allowed(host, port):
            return
        for address in addresses:
            if _is_public(address):
                continue
            if not any(address in network for network in self._settings.allow_ranges):
                raise _private(host, address)
            if address not in _VPN_RANGE:
                self._found_private.add(host)


def is_private_host(host: str) -> bool:
    """Whether the name or address, as written, belongs to a private network."""
    if address := _literal(host):
        return not _is_public(address)
    return "." not in host or any(urls.in_domain(host, suffix) for suffix in _LOCAL_SUFFIXES)


@functools.lru_cache(maxsize=1024)
def _literal(host: str) -> Address | None:
    if ":" not in host and not host[-1:].isdigit():
        return None
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if inner := address.ipv4_mapped or address.sixtofour:
            return _is_public(inner)
        if any(address in network for network in _CARRIES_IPV4):
            return _is_public(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF))
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_RANGE


def _private(host: str, address: Address | None = None) -> Failed:
    if address and address in _VPN_RANGE:
        way = f"If a VPN is in use, the user can add {_VPN_RANGE} to allow_ranges."
    else:
        way = f"The user can allow it by adding {host} to allow_hosts (--allow-host {host})."
    return Failed(Code.PRIVATE_ADDRESS, way)
