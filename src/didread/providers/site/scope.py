"""Which pages are "at or under" a URL."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ada_url import URL

from didread.text import urls

_A_FILE = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|md|txt|pdf|xml|gz)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Scope:
    """A folder of a site, whatever the scheme. A whole host takes in its subdomains."""

    host: str
    port: str
    folder: str  # it ends in a slash

    @classmethod
    def of(cls, url: str) -> Scope:
        """A file, such as /docs/index.html, stands for its folder."""
        parsed = URL(url)
        parent, _, name = parsed.pathname.rpartition("/")
        folder = f"{parent}/{name}" if name and not _A_FILE.search(name) else parent
        return cls(urls.host(url).removeprefix("www."), parsed.port, f"{folder}/")

    def holds(self, url: str) -> bool:
        try:
            parsed = URL(url)
        except ValueError:
            return False
        if parsed.protocol not in ("http:", "https:") or parsed.port != self.port:
            return False
        host = parsed.hostname.strip("[]").rstrip(".").removeprefix("www.")
        if self.folder == "/":
            return urls.in_domain(host, self.host)
        return host == self.host and f"{parsed.pathname}/".startswith(self.folder)
