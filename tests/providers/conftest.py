import contextlib
import secrets

import pytest

from didread.testing.portal import PortalStandIn


@pytest.fixture
def key():
    return f"0x{secrets.token_hex(32)}"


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
