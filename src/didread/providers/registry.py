"""Building the readers and searchers that the settings name, from `config.providers`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from typing import Any, Literal

from didread.config.providers import BUILT_IN, installed, specs_for
from didread.errors import UsageError
from didread.providers.protocol import Reader, Searcher, Services
from didread.providers.site.searcher import SiteSearcher

Role = Literal["readers", "searchers"]

_ADOPTERS = {"readers": "custom.objects.OwnReader", "searchers": "custom.objects.OwnSearcher"}
_BROWSER = "site.rendered.BrowserReader"


def readers(services: Services) -> list[Reader]:
    return _chain("readers", services)


def searchers(services: Services) -> list[Searcher]:
    """The one that walks a site comes last if it is not named, for searches that name a site."""
    chain = _chain("searchers", services)
    if not any(isinstance(searcher, SiteSearcher) for searcher in chain):
        chain.append(walker := SiteSearcher(services))
        walker.is_companion = True
    return chain


def _chain(role: Role, services: Services) -> list[Any]:
    chosen = getattr(services.settings, role)
    chain = [provider for choice in chosen for provider in _built(role, choice, services)]
    alike: Counter[str] = Counter()
    for provider in chain:
        provider.twins_before = alike[kind := provider.id]
        alike[kind] += 1
    return chain


def _built(role: Role, choice: object, services: Services) -> Iterator[Any]:
    settings = services.settings
    if not isinstance(choice, str):
        yield _class(_ADOPTERS[role])(choice, services)
    elif (spec := specs_for([choice]).get(choice.lower())) and spec.factory:
        try:
            theirs = spec.factory(**settings.providers.get(spec.name, {}))
        except (TypeError, ValueError) as error:
            raise UsageError(f"The provider {spec.name} cannot be set up: {error}.") from error
        yield _class(_ADOPTERS[role])(theirs, services, spec.name)
    elif spec and (paths := getattr(spec, role)):
        yield from (_class(path)(services) for path in paths if settings.render or path != _BROWSER)
    else:
        known = [*(name for name, ours in BUILT_IN.items() if getattr(ours, role)), *installed()]
        raise UsageError(f"There is no {role[:-1]} named {choice!r}: try {', '.join(known)}.")


def _class(path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(import_module(f"didread.providers.{module}"), name)
