"""Where a provider's work ends. Whatever it returns or raises leaves here as a sound result."""

from __future__ import annotations

import logging
import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

from didread.errors import DidreadError
from didread.providers.protocol import Receipt
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed, Failure, Result

Found = TypeVar("Found", bound=Result)
Try = Callable[[Receipt], Awaitable[Found | Failure]]

logger = logging.getLogger("didread")


async def contained(attempt: Try[Found], receipt: Receipt, deadline: Deadline) -> Found | Failure:
    """Whatever a provider does, overrunning and raising included, ends as a result."""
    try:
        async with deadline.enforced():
            return _checked(await attempt(receipt))
    except Failed as failed:
        return failed.failure
    except TimeoutError:
        return Failure(code=Code.TIMEOUT)
    except DidreadError:
        raise
    except Exception as error:
        logger.error("A provider raised %s; the task's log has more.", type(error).__name__)
        receipt.detail, receipt.retry = f"{type(error).__name__}: {error}", False
        return Failure(code=Code.INTERNAL_ERROR)


def _checked(result: Found) -> Found:
    """Raises for a field of the wrong type, which would otherwise fail far from its cause."""
    for name in ("url", "title", "text", "note"):
        if not isinstance(value := getattr(result, name), str):
            raise TypeError(f"a result's {name} must be text, not {type(value).__name__}")
    if not all(isinstance(alias, str) for alias in (*result.aliases, result.doubt or "")):
        raise TypeError("a result's aliases and doubt must be text")
    if isinstance(result, Failure) and not 0 <= (result.retry_after or 0) < math.inf:
        raise ValueError("retry_after must be a number of seconds")
    return result
