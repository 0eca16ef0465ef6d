"""What holds for every reader that is someone else's service."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from didread.net.threads import on_a_daemon_thread
from didread.providers.protocol import Receipt, Services
from didread.text import urls
from didread.values.codes import Code, Fault, Status
from didread.values.requests import ReadRequest
from didread.values.results import Failed, Failure, Page

T = TypeVar("T")

FRESH_SECONDS = 60  # a service's copy that is younger is as good as the page
_SHORT_TEXT = 20_000  # quicker to judge than to hand to a thread
_UNDATED_COPY = "This is the provider's stored copy, which may be out of date."
# Not a missing page, which is missing for everyone; not a sign-in or a rule, which we respect.
_MAY_DIFFER_ELSEWHERE = (
    *(Code.BOT_WALL, Code.DENIED, Code.HTTP_403, Code.CONSENT_WALL, Code.ERROR_PAGE),
    *(Code.NEEDS_JS, Code.EMPTY_PAGE, Code.UNREADABLE, Code.NO_TEXT_LAYER, Code.INTERNAL_ERROR),
    *(Code.CUT, Code.DEADLINE),
)


class RemoteReader(ABC):
    renders = False
    remote = True
    _services: Services

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        if so_far is None:
            return True
        return (request.may_need_js or worth_another_try(so_far)) and not self._kept_here(
            request.url
        )

    async def read(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        if refusal := self._kept_here(request.url):
            return refusal
        return self._vetted(await self._fetch(request, receipt))

    def _kept_here(self, url: str) -> Failure | None:
        """Why this URL may not go to a third party. It looks nothing up."""
        if not self.remote:
            return None
        if self._services.guard.knows_as_private(urls.host(url)):
            return Failure(code=Code.PRIVATE_ADDRESS, note="A remote reader is never sent one.")
        if urls.redact(url) != url:
            note = "It holds a password or a token, so it is not sent to a remote reader."
            return Failure(code=Code.BAD_REQUEST, note=note)
        return None

    def _vetted(self, result: Page | Failure) -> Page | Failure:
        """The service may have followed a redirect that we would not have."""
        try:
            if result.url:
                self._services.guard.vet_url(result.url)
        except Failed as refused:
            return Failure(code=refused.failure.code)
        return result

    @abstractmethod
    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure: ...


def worth_another_try(so_far: Page | Failure) -> bool:
    if so_far.code in _MAY_DIFFER_ELSEWHERE:
        return True
    if isinstance(so_far, Page):
        return False
    passing = so_far.status in (Status.RETRY_LATER, Status.STOP)  # the next may be cheaper
    return passing or so_far.code.meaning.fault is Fault.PROVIDER


def final_url(said: str, requested: str) -> str:
    url = urls.join(requested, said) or ""
    return urls.without_password(url if url.startswith(("http:", "https:")) else requested)


def as_stored_copy(page: Page, made: str = "") -> Page:
    """A page from a service's cache, with its age if `made` is a date and time."""
    return with_age(page, made) or replace(page, note=f"{page.note} {_UNDATED_COPY}".lstrip())


def with_age(page: Page, made: str) -> Page | None:
    try:
        moment = datetime.fromisoformat(made)
    except ValueError:
        return None
    age = time.time() - moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return replace(page, age=age) if age > FRESH_SECONDS else page


async def off_the_loop(size: int, work: Callable[[], T]) -> T:
    """Do work on a service's text, whose length is a stranger's choice."""
    return work() if size < _SHORT_TEXT else await on_a_daemon_thread(work)


async def judged(
    text: str, requested: str, *, url: str = "", title: str = "", status: int | None = None
) -> Page | Failure:
    return await off_the_loop(
        len(text) + len(title), lambda: judge(text, requested, url=url, title=title, status=status)
    )


def judge(
    text: str, requested: str, *, url: str = "", title: str = "", status: int | None = None
) -> Page | Failure:
    """A service's text, put through the wall check. `url` is where it says that it ended."""
    from didread.content.parsing import judge_text  # the default searcher loads this module too

    final = final_url(url, requested)
    failed = status if status and status >= 400 else 200  # a redirect was followed
    return judge_text(text, url=final, requested_url=requested, title=title, status=failed)
