from __future__ import annotations

import asyncio
import importlib.metadata
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from didread.cli import options
from didread.cli.output import print_json
from didread.text.words import printable

if TYPE_CHECKING:
    from didread.engine.web import Web
    from didread.providers.pocket.wallet import Wallet

_COLOURS = {"ok": "green", "off": "bright_black", "missing": "red"}
_REQUIREMENT = re.compile(r"([\w.-]+).*extra == ['\"]([\w-]+)['\"]")


class Row(NamedTuple):
    part: str
    state: str  # "missing" only for what was asked for and cannot work
    detail: str


@click.command()
@options.as_json
@click.option("--reader", "readers", multiple=True, metavar="NAME", help="Check this reader.")
@click.option("--searcher", "searchers", multiple=True, metavar="NAME", help="Check this searcher.")
@options.config
def doctor(as_json: bool, **settings: Any) -> None:
    """Show what is set up and what is missing. It contacts no provider and prints no secret."""

    async def examine() -> list[Row]:
        async with options.open_web(**settings) as web:
            basics = _basics(web, settings["config"])
            return [*basics, *_network(), *_providers(web), *_hosts(), *_extras()]

    rows = asyncio.run(examine())
    width = max(len(row.part) for row in rows)
    for row in rows:
        if as_json:
            print_json(row._asdict())
        else:
            state = click.style(f"{row.state:7}", fg=_COLOURS[row.state])
            click.echo(f"{state}  {row.part:{width}}  {printable(row.detail)}")
    raise SystemExit(int(any(row.state == "missing" for row in rows)))


def _basics(web: Web, config: str | None) -> Iterator[Row]:
    from didread.config.sources import config_path
    from didread.errors import StoreError
    from didread.net.browser import chromium

    settings, path = web.settings, config_path(config)
    yield Row("settings file", "ok" if path else "off", str(path or "none"))
    try:
        web.store.run_blocking(lambda tx: None)
        yield Row("store", "ok", str(getattr(web.store, "path", "PostgreSQL")))
    except StoreError as error:
        yield Row("store", "missing", str(error))
    if not settings.render:
        yield Row("browser", "off", "The setting render is false.")
    elif lacking := chromium.what_is_missing(settings):
        yield Row("browser", "missing" if settings.browser else "off", lacking)
    else:
        yield Row("browser", "ok", str(chromium.find(settings)))
    task = web.task().budget
    per_task = "no cap on a task's money" if task.usd is None else f"${task.usd} a task"
    calls = "" if task.calls is None else f", {task.calls} calls a task"
    yield Row("caps", "ok", f"{per_task}{calls}, ${settings.max_usd_per_day} a day")


def _network() -> Iterator[Row]:
    from urllib.request import getproxies

    from didread.net.trust import Trust
    from didread.text import urls

    trust = Trust()
    if trust.has_the_systems:
        yield Row("certificates", "ok", "the system's authorities")
    for variable, path in trust.bundles.items():
        problem = trust.problems.get(variable)
        yield Row("certificates", "missing" if problem else "ok", problem or f"{variable}: {path}")
    proxies = getproxies()
    for scheme in sorted(proxies.keys() & {"http", "https", "all"}):
        address = proxies[scheme] if "://" in proxies[scheme] else f"http://{proxies[scheme]}"
        but = f", except for {proxies['no']}" if "no" in proxies else ""
        yield Row(f"proxy for {scheme}", "ok", urls.redact(address) + but)


def _providers(web: Web) -> Iterator[Row]:
    from didread.config.providers import BUILT_IN, installed
    from didread.text import urls

    for kind, chain in (("reader", web.readers), ("searcher", web.searchers)):
        for provider in chain:
            if provider.is_companion:
                continue
            problem, address = provider.problem, provider.address
            where = f"{urls.origin(address)}, " if address else ""
            price = f"${provider.price} a call" if provider.price else "free"
            state = "missing" if problem else "ok"
            yield Row(f"{kind} {provider.name}", state, problem or where + price)
    everyone = (*web.readers, *web.searchers)
    if wallet := next((p.wallet for p in everyone if hasattr(p, "wallet")), None):
        yield _wallet(web, wallet)
    passed_over = {"http", "tavily-keyless", *(provider.name for provider in everyone)}
    ours = (name for name, spec in BUILT_IN.items() if spec.readers or spec.searchers)
    for name in sorted({*ours, *installed()} - passed_over):
        has_key = {"api_key", "private_key"} & set(web.settings.providers.get(name, {}))
        yield Row(name, "off", "not named, though its key is set" if has_key else "not named")


def _wallet(web: Web, wallet: Wallet) -> Row:
    from didread.errors import StoreError
    from didread.providers.pocket.wallet import NO_CAP
    from didread.store import payments
    from didread.values.budget import from_millionths

    if wallet.quote_only:
        return Row("wallet", "off", "POCKET_QUOTE_ONLY is set, so nothing is paid.")
    uncapped = wallet.total_cap is None and web.settings.max_usd is None
    if problem := wallet.problem or (NO_CAP if uncapped else ""):
        return Row("wallet", "missing", problem)
    try:
        used = sum(web.store.run_blocking(payments.totals, wallet.address))
    except StoreError:
        return Row("wallet", "missing", "Nothing is paid while the store cannot be used.")
    cap = "" if wallet.total_cap is None else f" of ${from_millionths(wallet.total_cap)}"
    return Row(
        "wallet",
        "ok",
        f"{wallet.address} by {wallet.rail.name}, ${from_millionths(used)}{cap} used",
    )


def _hosts() -> Iterator[Row]:
    from didread.hosts import status

    return (Row(f"host {host}", state, detail) for host, state, detail in status.rows())


def _extras() -> Iterator[Row]:
    installed: dict[str, bool] = {}
    for requirement in importlib.metadata.requires("didread") or ():
        if (match := _REQUIREMENT.match(requirement)) and match[2] != "all":
            found = any(importlib.metadata.distributions(name=match[1]))
            installed[match[2]] = installed.get(match[2], True) and found
    for state, wanted in (("ok", True), ("off", False)):
        if names := [name for name, found in installed.items() if found is wanted]:
            yield Row("extras" if wanted else "extras not installed", state, ", ".join(names))
