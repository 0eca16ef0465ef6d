import contextlib

import pytest

from didread.testing import Server
from didread.testing.portal import PortalStandIn
from didread.testing.search import json_reply
from tests.providers.texts import API_KEY


@pytest.fixture
async def start():
    async with contextlib.AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
async def portal(start):
    return await start(PortalStandIn())


@pytest.fixture
def paying(open_web, key):
    """Makes a `Web` that reads and searches through a portal, from one throwaway wallet."""

    def open_(portal, chain=None, timeout=30, **options):
        pocket = {"url": portal.origin, "private_key": key, "max_total_atomic": 1_000_000}
        tempo = {"url": (chain or portal).origin}  # never the real chain
        return open_web(
            readers=["pocket"],
            searchers=["pocket"],
            timeout=timeout,
            providers={"pocket": pocket | options, "tempo": tempo},
        )

    return open_


@pytest.fixture
def service(start):
    """Starts a server that gives these answers in turn, and the last one from then on."""

    def start_(*answers):
        queue = [a if callable(a) else json_reply(a) for a in answers]
        return start(Server(lambda x: (queue.pop(0) if len(queue) > 1 else queue[0])(x)))

    return start_


@pytest.fixture
def through(open_web):
    """Makes a `Web` whose one provider, with a key, is this server."""

    def open_(name, server, *, kind="readers", settings=None, **options):
        chosen = {"url": server.origin, "api_key": API_KEY} | options
        return open_web(**{kind: [name]}, providers={name: chosen}, **settings or {})

    return open_
