"""For people who call the portal through its own MCP server."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from didread.errors import UsageError
from didread.providers.hits import fit_to_show
from didread.providers.pocket import replies
from didread.text.untrusted_json import Loose
from didread.values.codes import Code
from didread.values.ledger import Ledger
from didread.values.results import Failure, Hits, Page

_SERVER_CODES = {
    "BUDGET_EXHAUSTED": Code.BUDGET,
    "INVALID_ARGUMENTS": Code.BAD_REQUEST,
    **dict.fromkeys(
        [
            *("WALLET_NOT_CONFIGURED", "SPEND_LIMIT_NOT_SET", "SETTINGS_INVALID"),
            *("PRICE_ABOVE_LIMIT", "TERMS_INVALID", "NETWORK_NOT_OFFERED"),
        ],
        Code.PAYMENT_REFUSED,
    ),
}


def from_call_service(
    result: Any, arguments: Mapping[str, Any], ledger: Ledger | None = None
) -> Page | Hits | Failure:
    """Turn what `call_service(**arguments)` returned into our result, and record it in `ledger`.

    `result` is the MCP client's object or its JSON. Show the model `for_model()`, whole.
    """
    body = Loose(dict(arguments))["body"]
    body = Loose.parse(body.text) if body.is_text else body
    url, query = body["url"].text, body["query"].text
    if not (url or query):
        raise UsageError("Give the arguments of the call: its body must have a url or a query.")
    said = _content(result)
    data = said["response"]["data"] or said["data"]  # the hosted server has no outer layer
    outcome: Page | Hits | Failure
    if error := said["error"] or said["response"]["error"]:
        code = _SERVER_CODES.get(error["code"].text) or replies.portal_failure(error, False)
        outcome = Failure(code=code)
    elif not url:
        found = replies.hits_in(data, query)
        outcome = fit_to_show(found, len(found.hits)) if isinstance(found, Hits) else found
    elif "render" in str(arguments.get("serviceId")):
        outcome = replies.rendered_page_in(data, url)
    else:
        outcome = replies.page_in(data, url)
    if isinstance(outcome, Failure):
        subject = None if url else query
        outcome = replace(outcome, url=outcome.url or url, requested_url=url, query=subject)
    if ledger is not None:
        ledger.record(outcome)
    return outcome


def _content(result: Any) -> Loose:
    if isinstance(result, str | bytes):
        result = Loose.parse(result).value
    elif hasattr(result, "model_dump"):
        result = result.model_dump(by_alias=True)
    whole = Loose(result)
    texts = (Loose.parse(block["text"].text) for block in whole["content"].rows or whole.rows)
    return whole["structuredContent"] or next(filter(None, texts), whole)
