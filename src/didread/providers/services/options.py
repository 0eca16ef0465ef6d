"""One provider's settings, and what only its operator may be told about it."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from typing import Any, TypeVar

from didread.config.settings import Settings
from didread.errors import UsageError
from didread.text import urls

T = TypeVar("T")

_SECRETS = ("api_key", "private_key")
_NAMES_A_KEY = re.compile("auth|key|token|secret|credential|pass")

logger = logging.getLogger("didread")


class Options:
    def __init__(self, settings: Settings, provider: str) -> None:
        self.provider = provider
        self._table = settings.providers.get(provider, {})
        self._told: set[str] = set()

    def get(self, name: str, read: Callable[[Any], T], wanted: str) -> T | None:
        if (value := self._table.get(name)) is None:
            return None
        try:
            return read(value)
        except (ValueError, TypeError, KeyError):
            raise UsageError(f"The option {name} of {self.provider} must be {wanted}.") from None

    def url(self) -> str | None:
        return self._typed_url and urls.without_password(self._typed_url).rstrip("/")

    @property
    def _typed_url(self) -> str | None:
        return self.get("url", lambda url: urls.tidy(str(url)), "an http or https URL")

    def secret(self, name: str) -> str:
        """Without the quotes and line ends that a key brings along from an env file."""
        return str(self._table.get(name) or "").strip().strip("\"'")

    def headers(self) -> dict[str, str]:
        table = self.get("headers", dict, "a table") or {}
        table = urls.basic_credentials(self._typed_url or "") | table
        return {str(name).lower(): str(value) for name, value in table.items()}

    def key_headers(self) -> list[str]:
        """The names of the `headers` that send a key. A password is for a gate of one's own."""
        return [
            name
            for name, value in self.headers().items()
            if _NAMES_A_KEY.search(name) and not value.lower().startswith("basic ")
        ]

    def scrubbed(self, text: str) -> str:
        """A service may quote our key back to us in its error."""
        secrets = [self.secret(name).removeprefix("0x") for name in _SECRETS]
        secrets += [value.rpartition(" ")[2] for value in self.headers().values()]
        for secret in filter(None, secrets):
            text = text.replace(secret, "[secret]")
        return text

    def tell_operator(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            logger.warning("didread: %s: %s", self.provider, problem)
