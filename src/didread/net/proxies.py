"""The environment's proxies, and the hosts that go around them."""

from __future__ import annotations

import contextlib
import functools
import ipaddress
from urllib.request import getproxies, proxy_bypass

import httpcore2
import httpx2

from didread.errors import UsageError
from didread.text import urls


class Proxies:
    def __init__(self) -> None:
        self._by_scheme = getproxies()
        self._exempt = self._by_scheme.get("no", "").lower().replace(",", " ").split()
        self._is_exempt = functools.lru_cache(maxsize=1024)(self._looked_up)

    def for_url(self, url: str) -> str | None:
        proxy = self._by_scheme.get(url.partition(":")[0]) or self._by_scheme.get("all")
        return proxy if proxy and not self._is_exempt(urls.host(url), urls.port(url)) else None

    def _looked_up(self, host: str, port: int) -> bool:
        if host in ("localhost", "127.0.0.1", "::1"):  # a proxy's loopback is not ours
            return True
        if not self._exempt:  # macOS and Windows keep a list of their own
            return bool(proxy_bypass(host))
        return any(_covers(entry, host, port) for entry in self._exempt)


def _covers(entry: str, host: str, port: int) -> bool:
    """As with curl, a range holds for a host that is written as an address: none is looked up."""
    name = entry.removesuffix(f":{port}") if entry.count(":") == 1 or "]" in entry else entry
    with contextlib.suppress(ValueError):
        network = ipaddress.ip_network(name.replace("[", "").replace("]", ""), strict=False)
        return ipaddress.ip_address(host) in network
    return name == "*" or urls.in_domain(host, name.lstrip("*").strip("."))


def parse_proxy(address: str) -> httpcore2.Proxy:
    try:
        proxy = httpx2.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx2.InvalidURL):
        raise UsageError("The proxy in the environment is not an http or SOCKS5 URL.") from None
    return httpcore2.Proxy(str(proxy.url), auth=proxy.raw_auth)
