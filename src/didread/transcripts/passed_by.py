"""The links that went by outside the web tools: in prompts, files, commands and reports."""

from __future__ import annotations

from collections import deque

from didread.text import downloads
from didread.transcripts.archive import Archive
from didread.transcripts.grading import failures, passing
from didread.transcripts.grading.purposes import Request
from didread.transcripts.outputs import Output, unwrap

_GIVEN, _IN_A_TOOL, _A_REPOSITORY = "prompt", "tool", "repository"
_MOST_TEMPLATES = 200


class PassedBy:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._templates: deque[str] = deque(maxlen=_MOST_TEMPLATES)

    def given(self, text: str) -> None:
        """An answer may point to these links, but they are no source."""
        self._archive.note(passing.links_in(text), _GIVEN)

    def shown(self, text: str) -> None:
        """The model may have seen anything of these pages."""
        self._archive.note(passing.links_in(text), _IN_A_TOOL)

    def looked_into(self, text: str) -> None:
        self._archive.note(passing.repositories(text), _A_REPOSITORY)

    def through(self, request: Request, output: Output, failed: list[str]) -> list[str]:
        """Take note of a tool that is not for the web. Gives the pages that it downloaded."""
        arguments = unwrap(request.arguments).text
        if request.writes_prose:  # the model's own words vouch for nothing
            self.given(arguments)
            return []
        self.shown(f"{arguments}\n{output.text}")
        self.looked_into(request.command)
        addresses = downloads.addresses(request.command)
        retried = [url for url in failed if passing.read_by_gh(request, url)]
        if not (addresses or retried) or failures.refused_a_download(output):
            return []
        templates = [address for address in addresses if downloads.HOLE in address]
        self._templates += templates
        retried += [url for url in failed if any(downloads.fits(t, url) for t in templates)]
        return [address for address in addresses if downloads.HOLE not in address] + retried

    def was_given(self, url: str) -> bool:
        return self._archive.noted(url, _GIVEN)

    def was_shown(self, url: str) -> bool:
        fits = any(downloads.fits(template, url) for template in self._templates)
        return fits or self._archive.noted(url, _IN_A_TOOL)

    def was_looked_into(self, url: str) -> bool:
        return self._archive.noted(passing.repository_of(url), _A_REPOSITORY)
