"""The ways for a render to end that are not the site's doing."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator


class BrowserDown(Exception):
    """The browser died, or stopped answering. The next render starts another."""


class CannotStart(Exception):
    """The browser does not run on this machine."""


class NotAPage(Exception):
    """The URL leads to something that a browser has no better way to read, such as a PDF."""


@contextlib.contextmanager
def translated() -> Iterator[None]:
    """For calls to Playwright, which raises a bare `Exception` when its driver has died."""
    try:
        yield
    except Exception as error:
        raise BrowserDown(str(error) or type(error).__name__) from error
