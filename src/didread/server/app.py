"""The MCP server over HTTP. A replica keeps no state, so any of them can take any request."""

from __future__ import annotations

import signal
import socket
from types import FrameType

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings

from didread.engine.web import Web
from didread.errors import UsageError
from didread.server.callers import Callers, report_store_down
from didread.server.cancels import Cancels
from didread.server.gate import LARGEST_REQUEST, Gate
from didread.server.mcp import build_server
from didread.server.options import ServerOptions

_TIME_TO_FINISH = 5  # after the deadline of the last call that was let in
# Longer than a load balancer's usual 60 s, so that it never sends on a connection being closed.
_KEEP_ALIVE = 75


def build_app(web: Web, options: ServerOptions) -> Gate:
    """An ASGI application with /mcp, /healthz and /readyz. It needs its lifespan to be run."""
    server = build_server(web, Callers(web, options), check=options.check)
    cancels = Cancels(web)
    server.middleware += [cancels, report_store_down]
    app = server.streamable_http_app(
        stateless_http=True,
        json_response=True,  # the SDK's event streams are cut at SIGTERM, not drained
        json_cancel_on_disconnect=True,
        max_request_body_size=LARGEST_REQUEST,
        # The gate checks Host and Origin, before a request can use up any of a tenant's rate.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return Gate(cancels.listening(app), web, options)


def listen(options: ServerOptions) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        listener = socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise UsageError(
            f"Cannot listen on {options.host} port {options.port}: {reason}."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


async def serve(web: Web, options: ServerOptions, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the calls under way."""
    config = uvicorn.Config(
        build_app(web, options),
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="on",
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=int(web.settings.timeout) + _TIME_TO_FINISH,
    )
    await _Server(config).serve([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn's own raises the signal again, which would kill us before the store is closed."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True
