"""The long-lived part: connections, workers, the cache, providers and the store."""

from __future__ import annotations

import contextlib
import os
import secrets
import time
from typing import Self, Unpack

from didread.config.keywords import SettingsKeywords
from didread.config.settings import Settings
from didread.engine.fallback import Chain
from didread.engine.fetching import Fetching
from didread.engine.spending import Spending
from didread.engine.state import TaskState
from didread.engine.task import Task
from didread.errors import UsageError
from didread.net.client import HttpClient
from didread.net.guard import Guard, Resolver, system_resolver
from didread.net.robots import Robots
from didread.net.transport import Dialer, system_dialer
from didread.providers import registry
from didread.providers.pauses import Pauses
from didread.providers.protocol import Services
from didread.store import open_store
from didread.store.tasks import TaskRecord
from didread.text.words import one_line
from didread.values.budget import CAP_WHEN_PAYING, Budget
from didread.workers.pools import Parsers

_LONGEST_NAME = 200

_the_parents: list[object] = []  # what a fork inherited, which it must neither use nor close


class WebKeywords(SettingsKeywords, total=False):
    config: str | os.PathLike[str] | None
    resolver: Resolver
    dialer: Dialer


class Web:
    """Use it as `async with Web() as web`. Keyword arguments are the fields of `Settings`.

    `resolver` and `dialer` stand in for DNS and TCP, in tests.
    """

    def __init__(
        self,
        *,
        config: str | os.PathLike[str] | None = None,
        resolver: Resolver = system_resolver,
        dialer: Dialer = system_dialer,
        **settings: Unpack[SettingsKeywords],
    ) -> None:
        self.settings = Settings.load(config, **settings)
        self.store = open_store(self.settings)
        self._resolver, self._dialer = resolver, dialer
        self._set_up()

    def _set_up(self) -> None:
        chosen = self.settings
        guard = Guard(chosen, self._resolver)
        http = HttpClient(chosen, guard, self._dialer)
        robots = Robots(http, chosen.user_agent)
        pauses = Pauses(self.store)
        self._services = Services(chosen, guard, http, robots, Parsers(), self.store, pauses)
        self.readers = registry.readers(self._services)
        self.searchers = registry.searchers(self._services)
        self._chain = Chain(self.readers, self.searchers, pauses)
        self._fetching = Fetching(self._services, self._chain)

    def task(
        self,
        name: str | None = None,
        *,
        prompt: str = "",
        budget: Budget | None = None,
        tenant: str = "",
        tenant_budget: Budget | None = None,
    ) -> Task:
        """Start one agent run, or with a `name` join the one that other processes share.

        Tenants share no task and no cached page. `tenant_budget` caps the calls and money of all
        of this tenant's tasks together, per UTC day.
        """
        if name is not None and not (name and name == one_line(name, _LONGEST_NAME)):
            raise UsageError(f"A task's name must be one line of 1 to {_LONGEST_NAME} characters.")
        if self._services.http.occupancy.is_inherited:
            _the_parents.append((self._services, self._fetching))
            self._set_up()
        now = time.time()
        wanted = TaskRecord(
            tenant, name or secrets.token_hex(12), prompt, budget or Budget(), now, now
        )
        pays = any(provider.price for provider in (*self.readers, *self.searchers))
        shared_caps = [("everyone", Budget(usd=self.settings.max_usd_per_day))]
        if tenant_budget:
            shared_caps.append((f"tenant {tenant}", tenant_budget))
        state = TaskState(
            self.store,
            wanted,
            is_named=name is not None,
            defaults=self.settings.budget,
            last_resort=CAP_WHEN_PAYING if pays else Budget(),
        )
        return Task(
            state, Spending(state, shared_caps), self._services, self._fetching, self._chain
        )

    def keep_responsive(self) -> None:
        """For a server: parse all but the slightest pages in workers, so that none holds it up."""
        self._services.parsers.is_serving = True

    async def aclose(self) -> None:
        async with contextlib.AsyncExitStack() as closing:
            closing.callback(self.store.close)
            if self._services.http.occupancy.is_inherited:
                return
            closing.callback(self._services.parsers.close)
            closing.push_async_callback(self._services.http.aclose)
            for provider in (*self.readers, *self.searchers):
                closing.push_async_callback(provider.aclose)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
