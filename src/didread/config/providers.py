"""Every provider that can be named: what builds it, its options, and their variables.

Another package adds one with an entry point in the group `didread.providers`.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from didread.errors import UsageError

ENTRY_POINT_GROUP = "didread.providers"


@dataclass(frozen=True)
class ProviderSpec:
    name: str
    # Classes by their path under `didread.providers`, imported only when the provider is named.
    readers: tuple[str, ...] = ()
    searchers: tuple[str, ...] = ()
    # Each option, with the environment variables that can set it. A key enables no provider.
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    factory: Callable[..., Any] | None = None  # another package's, which takes the options

    def options_in_environment(self) -> dict[str, str]:
        return {
            option: value
            for option, variables in self.options.items()
            for variable in variables
            if (value := os.environ.get(variable))
        }


def _ours(provider: str, *options: str) -> dict[str, tuple[str, ...]]:
    return {o: (re.sub(r"\W", "_", f"DIDREAD_{provider}_{o}".upper()),) for o in options}


def _service(name: str, reader: str = "", searcher: str = "") -> ProviderSpec:
    """A JSON service. Its key's variable is named as its maker names it."""
    keys = (f"{name.upper()}_SEARCH_API_KEY", f"{name.upper()}_API_KEY")
    return ProviderSpec(
        name,
        readers=(f"services.{reader}",) if reader else (),
        searchers=(f"services.{searcher}",) if searcher else (),
        options=_ours(name, "url", "price") | {"api_key": keys, "headers": ()},
    )


_WALLET_OPTIONS = ("private_key", "max_total_atomic", "max_per_call_atomic", "quote_only")

BUILT_IN = {
    spec.name: spec
    for spec in (
        ProviderSpec("http", readers=("site.plain.HttpReader", "site.rendered.BrowserReader")),
        ProviderSpec(
            "site", searchers=("site.searcher.SiteSearcher",), options=_ours("site", "max_pages")
        ),
        ProviderSpec(
            "wayback", readers=("services.wayback.WaybackReader",), options=_ours("wayback", "url")
        ),
        ProviderSpec("tavily-keyless", searchers=("services.tavily.KeylessSearcher",)),
        _service("agentfetch", "exa.AgentFetchReader"),
        _service("brave", searcher="brave.BraveSearcher"),
        _service("exa", "exa.ExaReader", "exa.ExaSearcher"),
        _service("firecrawl", "firecrawl.FirecrawlReader", "firecrawl.FirecrawlSearcher"),
        _service("jina", "jina.JinaReader"),
        _service("searxng", searcher="searxng.SearxngSearcher"),
        _service("tavily", "tavily.TavilyReader", "tavily.TavilySearcher"),
        ProviderSpec(
            "pocket",
            readers=("pocket.portal.PocketRenderer", "pocket.portal.PocketReader"),
            searchers=("pocket.portal.PocketSearcher",),
            options=_ours("pocket", "url", "rail", "payee")
            | {option: (f"POCKET_{option.upper()}",) for option in _WALLET_OPTIONS},
        ),
        ProviderSpec("tempo", options=_ours("tempo", "url")),  # the chain that `pocket` may pay on
    )
}


def specs_for(names: Iterable[object]) -> dict[str, ProviderSpec]:
    """Ours, and those of other packages that are named. No other package is imported."""
    others = {name.lower() for name in names if isinstance(name, str)} - BUILT_IN.keys()
    return BUILT_IN | {name: _loaded(name) for name in others if name in installed()}


@functools.cache
def installed() -> Mapping[str, Any]:
    """Other packages' entry points, by name."""
    from importlib.metadata import entry_points

    return {point.name.lower(): point for point in entry_points(group=ENTRY_POINT_GROUP)}


def _loaded(name: str) -> ProviderSpec:
    import inspect

    try:
        factory = installed()[name].load()
        parameters = inspect.signature(factory).parameters.values()
    except Exception as error:
        raise UsageError(f"The provider {name} cannot be loaded: {error!r}.") from error
    options = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return ProviderSpec(name, options=_ours(name, *options), factory=factory)
