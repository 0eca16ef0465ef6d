"""The browser as a reader."""

from __future__ import annotations

from didread.budget import FREE
from didread.codes import Code
from didread.providers.protocol import ReadRequest, Receipt, Services
from didread.results import Failure, Page


class BrowserReader:
    name = "browser"
    price = FREE
    attempts = 1
    renders = True

    def __init__(self, services: Services) -> None:
        self._services = services

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        return False

    async def read(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        return Failure(code=Code.NEEDS_JS)
