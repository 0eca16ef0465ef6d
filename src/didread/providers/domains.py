"""The domain rules and the site of a search, as a service is told them.

Its hits are filtered in any case. Telling it keeps them from all being filtered out. It is never
told a private name.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from didread.providers.protocol import Services
from didread.text import urls
from didread.values.requests import SearchRequest

# Brave's limits, which are the tightest.
_MOST_CHARACTERS = 400
_MOST_WORDS = 50


def wanted_domains(request: SearchRequest, services: Services) -> list[str]:
    if request.site:
        return [urls.host(request.site).removeprefix("www.")]
    return _public(services.settings.allowed_domains, services)


def unwanted_domains(services: Services) -> list[str]:
    return _public(services.settings.blocked_domains, services)


def with_operators(query: str, domains: Sequence[str]) -> str:
    """For a service with no field for domains. If they do not all fit, it gets none."""
    # No brackets: some engines drop a filter that stands in them.
    asked = f"{query} {' OR '.join(f'site:{domain}' for domain in domains)}".rstrip()
    return asked if len(asked) <= _MOST_CHARACTERS and len(asked.split()) <= _MOST_WORDS else query


def _public(domains: Iterable[str], services: Services) -> list[str]:
    # A whole top-level domain, such as "gov", has no dot and is public all the same.
    hosts = {name: name if "." in name else f"a.{name}" for name in domains}
    ours = services.settings.allow_hosts
    return [
        n for n, host in hosts.items() if not (n in ours or services.guard.knows_as_private(host))
    ]
