"""The readers and searchers that the settings name."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from didread.errors import UsageError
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
    return _built("reader", services.settings.readers, known, "own.OwnReader", services)


def searchers(services: Services) -> list[Searcher]:
    return _built("searcher", services.settings.searchers, SEARCHERS, "own.OwnSearcher", services)


def _built(
    kind: str,
    chosen: tuple[Any, ...],
    known: Mapping[str, list[str]],
    adopter: str,
    services: Services,
) -> list[Any]:
    built: list[Any] = []
    for choice in chosen:
        if not isinstance(choice, str):
            built.append(_loaded(adopter)(choice, services))
        elif classes := known.get(choice.lower()):
            built += [_loaded(path)(services) for path in classes]
        else:
            raise UsageError(f"There is no {kind} named {choice!r}: try {', '.join(known)}.")
    return built


def _loaded(path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(import_module(f"{__name__}.{module}"), name)
