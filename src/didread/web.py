"""The long-lived part: connections, workers, the cache, providers and the store."""

from __future__ import annotations

import contextlib
import os
import secrets
import time
from typing import Any, Self

from didread import providers
from didread.books import Books
from didread.budget import CAP_WHEN_PAYING, Budget
from didread.chain import Chain
from didread.errors import UsageError
from didread.net.guard import Guard, Resolver, system_resolver
from didread.net.http import HttpClient
from didread.net.robots import Robots
from didread.net.sockets import Dialer, system_dialer
from didread.providers.protocol import Services
from didread.reading import Reading
from didread.settings import Settings
from didread.store import open_store
from didread.store.tasks import TaskRecord
from didread.task import Task
from didread.words import one_line
from didread.workers.pools import Parsers

_LONGEST_NAME = 200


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
        **settings: Any,
    ) -> None:
        self.settings = chosen = Settings.load(config, **settings)
        self.store = open_store(chosen)
        guard = Guard(chosen, resolver)
        http = HttpClient(chosen, guard, dialer)
        robots = Robots(http, chosen.user_agent)
        self._services = Services(chosen, guard, http, robots, Parsers(), self.store)
        self.readers = providers.readers(self._services)
        self.searchers = providers.searchers(self._services)
        self._chain = Chain(self.readers, self.searchers)
        self._reading = Reading(self._services, self._chain)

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
        now = time.time()
        wanted = TaskRecord(
            tenant, name or secrets.token_hex(12), prompt, budget or Budget(), now, now
        )
        pays = any(provider.price for provider in (*self.readers, *self.searchers))
        shared_caps = [("everyone", Budget(usd=self.settings.max_usd_per_day))]
        if tenant_budget:
            shared_caps.append((f"tenant {tenant}", tenant_budget))
        books = Books(
            self.store,
            wanted,
            is_named=name is not None,
            defaults=self.settings.budget,
            last_resort=CAP_WHEN_PAYING if pays else Budget(),
            shared_caps=shared_caps,
        )
        return Task(books, self._services, self._reading, self._chain)

    async def aclose(self) -> None:
        async with contextlib.AsyncExitStack() as closing:
            closing.callback(self.store.close)
            closing.callback(self._services.parsers.close)
            closing.push_async_callback(self._services.http.aclose)
            for provider in (*self.readers, *self.searchers):
                if aclose := getattr(provider, "aclose", None):
                    closing.push_async_callback(aclose)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
