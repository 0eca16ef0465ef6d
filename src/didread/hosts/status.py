"""Which hosts are wired up, for `didread doctor`."""

from __future__ import annotations

import shutil
from collections.abc import Iterator

from didread.hosts import registry


def rows() -> Iterator[tuple[str, str, str]]:
    """Each host, its state and a detail. "missing" is for a hook that is there and cannot run."""
    for host in registry.HOSTS:
        yield (host, *_state(host))


def _state(host: str) -> tuple[str, str]:
    try:
        python, has_server, to_do = registry.setup(host).wiring()
    except ValueError as error:
        return (
            "off",
            f"Its settings cannot be read. {str(error).removeprefix('Nothing was changed. ')}",
        )
    install = f"didread install {host}"
    if python is None:
        return "off", f"{'MCP server, but no hook' if has_server else 'not installed'}: {install}"
    if python and not shutil.which(python):
        return "missing", f"Its hook runs {python}, which is gone: {install}"
    return "ok", f"hook{' and MCP server' * has_server}. {to_do}".removesuffix(". ")
