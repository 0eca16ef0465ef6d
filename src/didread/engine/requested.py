"""The URL that a model asked for: how it goes on record, and where the model got it."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterable, Sequence

from didread.config.settings import Settings
from didread.engine.recording import Recording
from didread.engine.state import TaskState
from didread.errors import StoreError, UsageError
from didread.net.guard import Guard
from didread.text import urls
from didread.text.markdown import link_targets
from didread.text.words import one_line, printable
from didread.values.codes import Code
from didread.values.ledger import Entry
from didread.values.results import Failed

_LATEST_ENTRIES = 200  # in which a relative link is looked for
_NO_DOMAINS = (".html", ".htm", ".php", ".aspx", ".pdf", ".txt", ".json")


def as_requested(url: object) -> str:
    """The URL as it was typed, if that is one; else the one that was meant."""
    # Cut only afterwards, or the end of a long password would go and its start would stay.
    typed = urls.without_password(url.strip()) if isinstance(url, str) else ""
    typed = urls.without_password(one_line(typed[: 2 * urls.MAX_LENGTH], urls.MAX_LENGTH))
    if typed.startswith(("http://", "https://")) and " " not in typed:
        return typed
    try:
        meant = urls.tidy(typed)
    except UsageError:
        return typed
    return typed if urls.host(meant).endswith(_NO_DOMAINS) else urls.without_password(meant)


class Addresses:
    """Which URLs one task may ask for."""

    def __init__(
        self, state: TaskState, recording: Recording, settings: Settings, guard: Guard
    ) -> None:
        self._state = state
        self._recording = recording
        self._only_known = settings.only_known_urls
        self._guard = guard

    async def followed(self, typed: str) -> str:
        """A relative link, given just as a page showed it, leads on from that page."""
        if not isinstance(typed, str) or "://" in typed[:10] or len(typed) > urls.MAX_LENGTH:
            return typed
        link = urls.unwrapped(typed.strip())
        page = link.partition("#")[0]
        spellings = {page, page.removeprefix("./")} - {""}
        targets = [f"]({spelling}{end}" for spelling in spellings for end in ")#"]
        with contextlib.suppress(StoreError):  # the read itself will report that
            await self._state.open()
            for entry in reversed((await self._recording.entries())[-_LATEST_ENTRIES:]):
                if any(target in entry.text for target in targets):
                    return urls.join(entry.url, link) or typed
        return typed

    async def vetted(self, typed: object, *, or_above: bool = False) -> str:
        """With its fragment. `or_above` also allows a folder that holds a known URL."""
        if not isinstance(typed, str):
            raise UsageError("The URL must be text.")
        url = urls.tidy(printable(typed))
        if "://" not in typed and urls.host(url).endswith(_NO_DOMAINS):
            raise UsageError(
                "That is a file's name: give the whole URL, or a link as it was shown."
            )
        self._guard.vet_url(url)
        if self._only_known:
            shown, prompt = await self._recording.entries(), self._state.row.prompt
            if not await asyncio.to_thread(_is_known, url, prompt, shown, or_above=or_above):
                raise Failed(Code.UNKNOWN_URL)
        return url


def _is_known(url: str, prompt: str, shown: Sequence[Entry], *, or_above: bool) -> bool:
    """Whether it stands in the prompt, or in something that the model was shown."""
    wanted = urls.identity(url)

    def is_among(known: Iterable[str]) -> bool:
        spellings = (s for one in known for s in (one, urls.without_sentence_punctuation(one)))
        keys = map(urls.identity, spellings)
        return any(key == wanted or (or_above and key.startswith(f"{wanted}/")) for key in keys)

    return is_among(urls.found_in(prompt)) or any(
        is_among([entry.url, *entry.aliases, *urls.found_in(entry.text)])
        or is_among(urls.join(entry.url, link) or "" for link in link_targets(entry.text))
        for entry in reversed(shown)
        if entry.text or entry.title  # a URL does not become known by being refused
    )
