"""Replies that hold only an error, or only a pointer to the file."""

from __future__ import annotations

import re
from typing import Any

from didread.content import walls
from didread.content.formats.registry import Body
from didread.text import untrusted_json
from didread.values.codes import Code
from didread.values.results import Failure

_LONGEST = 4000
_ERROR_KEYS = {"error", "errors", "errorcode", "errormessage", "errcode", "errmsg", "fault"}
_STATUS_KEYS = {"status", "statuscode", "httpstatus"}
_MESSAGE_KEYS = {"message", "msg", "detail", "details", "reason", "description", "title"}
_KEYS_OF_ANY_REPLY = {
    *("success", "ok", "type", "path", "url", "instance", "timestamp", "requestid", "traceid"),
    *("documentationurl", "errordescription", "jsonrpc", "id", "meta", "code"),
}
_XML_ERROR = re.compile(
    r"(?:<\?[^>]*>\s*)*<(?:Error|ErrorResponse|error|errors)[\s>]"
    r"|(?:<\?[^>]*>\s*)*<\w+:Envelope\b.*<\w+:Fault[\s>]",
    re.DOTALL,
)
_BY_STATUS = {"401": Code.DENIED, "403": Code.DENIED, "404": Code.SOFT_404, "410": Code.SOFT_404}


def in_json(text: str) -> Failure | None:
    reply = _small_object(text)
    fields = {re.sub("[_-]", "", key.lower()): value for key, value in reply.items()}
    known = _ERROR_KEYS | _STATUS_KEYS | _MESSAGE_KEYS | _KEYS_OF_ANY_REPLY
    if any(value not in (None, "", [], {}) for key, value in fields.items() if key not in known):
        return None
    if fields.get("success") is True or fields.get("ok") is True or fields.get("errcode") == 0:
        return None
    statuses = [str(fields[key]).lower() for key in sorted(_STATUS_KEYS & fields.keys())]
    messages = [fields[key] for key in sorted((_MESSAGE_KEYS | _ERROR_KEYS) & fields.keys())]
    said = walls.notice_in("\n".join(each for each in messages if isinstance(each, str)))
    has_failed = (
        any(_is_error(fields.get(key)) for key in _ERROR_KEYS)
        or False in (fields.get("success"), fields.get("ok"))
        or any(re.fullmatch(r"[45]\d\d|error|fail", status) for status in statuses)
    )
    # A record with an id, such as a ticket, may have "Not found" for its title.
    if not (has_failed or (said and not fields.keys() & {"id", "title", "description"})):
        return None
    by_status = next((_BY_STATUS[status] for status in statuses if status in _BY_STATUS), None)
    return Failure(code=by_status or said or Code.ERROR_PAGE)


def in_xml(text: str) -> Failure | None:
    if len(text) > _LONGEST or not _XML_ERROR.match(text.lstrip()):
        return None
    return Failure(code=walls.notice_in(re.sub("<[^<>]*>", "\n", text)) or Code.ERROR_PAGE)


def read_lfs_pointer(_: Body) -> Failure:
    note = "It is a Git LFS pointer: the file itself is stored at another address."
    return Failure(code=Code.UNSUPPORTED_TYPE, note=note)


def _small_object(text: str) -> dict[str, Any]:
    try:
        value = untrusted_json.loads(text) if len(text) <= _LONGEST else None
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _is_error(value: object) -> bool:
    """A number may be a margin of error or a count, and many replies say "error": "none"."""
    is_said = value is True or (isinstance(value, str | list | dict) and bool(value))
    return is_said and str(value).lower() not in ("0", "none", "null", "false", "ok", "success")
