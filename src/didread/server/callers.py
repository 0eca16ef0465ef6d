"""Which task a request belongs to. The token alone decides whose task that is."""

from __future__ import annotations

import logging

from mcp import types
from mcp.server.context import CallNext, HandlerResult

from didread import tools
from didread.engine.task import Task
from didread.engine.web import Web
from didread.errors import StoreError
from didread.server.gate import CALLER, Caller
from didread.server.mcp import Context, host_key
from didread.server.options import ServerOptions
from didread.store import tenants, waiting_until
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import NOT_READ

TASK_HEADER = "Didread-Task"  # for hosts that let users set headers, but not `_meta`

logger = logging.getLogger("didread")


class Callers:
    """The host's key, else the server's task name, else one that ends when the tenant idles."""

    def __init__(self, web: Web, options: ServerOptions) -> None:
        self._web = web
        self._options = options

    async def __call__(self, context: Context) -> Task:
        assert context.request
        admission: Caller = context.request.scope[CALLER]
        if admission.outage:
            raise admission.outage
        tenant, options = admission.tenant, self._options
        name = host_key(context)
        if name is None:
            name = context.request.headers.get(TASK_HEADER) or options.task_name
        if name is None:
            name = await self._current_task(tenant.name, context)
        return self._web.task(
            name,
            budget=options.task_caps if name == options.task_name else None,
            tenant=tenant.name,
            tenant_budget=tenant.daily_budget,
        )

    async def _current_task(self, tenant: str, context: Context) -> str:
        run = self._web.store.run
        with waiting_until(Deadline.after(self._web.settings.timeout)):
            # However late an answer comes, it is checked against the reading that came before it.
            is_check = (context.params or {}).get("name") == tools.CHECK.name
            if is_check and (last := await run(tenants.last_task, tenant)):
                return last
            return await run(tenants.current_task, tenant, self._options.idle)


async def report_store_down(ctx: Context, call_next: CallNext) -> HandlerResult:
    """An outage that comes before a call has its task is a result too, not a protocol error."""
    try:
        return await call_next(ctx)
    except StoreError as error:
        logger.error("%s", error)
    text = (
        f"{Code.STORE_DOWN}: Nothing was done, because the ledger cannot be written. {NOT_READ}"
        " Try again shortly, or say that this went unchecked."
    )
    outcome = {"status": Code.STORE_DOWN.status, "code": Code.STORE_DOWN, "url": ""}
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)],
        is_error=True,
        _meta={"didread/results": [outcome | {"next_offset": None}]},
    )
