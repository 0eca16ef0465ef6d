"""The readers and searchers that the settings name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from didread.errors import UsageError
from didread.providers.own import OwnReader, OwnSearcher
from didread.providers.protocol import Reader, Searcher, Services

# A provider's module is imported only when it is named.
READERS = {
    "http": ["http.HttpReader"],
    "agentfetch": ["exa.AgentFetchReader"],
    "exa": ["exa.ExaReader"],
    "firecrawl": ["firecrawl.FirecrawlReader"],
    "jina": ["jina.JinaReader"],
    "pocket": ["pocket.portal.PocketRenderer", "pocket.portal.PocketReader"],
    "tavily": ["tavily.TavilyReader"],
}
SEARCHERS = {
    "tavily-keyless": ["tavily.KeylessSearcher"],
    "brave": ["brave.BraveSearcher"],
    "exa": ["exa.ExaSearcher"],
    "firecrawl": ["firecrawl.FirecrawlSearcher"],
    "pocket": ["pocket.portal.PocketSearcher"],
    "searxng": ["searxng.SearxngSearcher"],
    "tavily": ["tavily.TavilySearcher"],
}


def readers(services: Services) -> list[Reader]:
    known = dict(READERS)
    if services.settings.render:
        known["http"] = [*known["http"], "browser.BrowserReader"]
    return _built("reader", services.settings.readers, known, OwnReader, services)


def searchers(services: Services) -> list[Searcher]:
    return _built("searcher", services.settings.searchers, SEARCHERS, OwnSearcher, services)


def _built(
    kind: str,
    chosen: tuple[Any, ...],
    known: Mapping[str, list[str]],
    adopt: Callable[[Any, Services], Any],
    services: Services,
) -> list[Any]:
    built: list[Any] = []
    for choice in chosen:
        if not isinstance(choice, str):
            built.append(adopt(choice, services))
        elif classes := known.get(choice.lower()):
            for module, name in (path.rsplit(".", 1) for path in classes):
                built.append(getattr(import_module(f"{__name__}.{module}"), name)(services))
        else:
            raise UsageError(f"There is no {kind} named {choice!r}: try {', '.join(known)}.")
    return built
