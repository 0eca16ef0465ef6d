"""URLs that pass through tools which are not for the web. We cannot see what was read of them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from didread.text import urls
from didread.transcripts.grading.purposes import Request

_LINK = re.compile(r"https?://(?:[^\s<>\"'`\\|()\[\]{}。，、；（）]|\([^\s<>()]*\))++")
_REPOSITORY = re.compile(
    r"(?:\bgh\b[^;|&]{0,200}?(?:\brepos/|(?:-R|--repo)[ =]|\brepo (?:view|clone) |//github\.com/)"
    r"|api\.github\.com/repos/|\bgit clone\b[^;|&]{0,80}?github\.com[/:])"
    r"['\"]?([\w.-]+/[\w.-]+)"
)
_GIT_REMOTE = re.compile(r"\bgithub\.com:([\w.-]+/[\w.-]+?)(?:\.git)?(?![\w.-])")
_GH_ITEM = re.compile(r"\bgh (?:issue|pr) (?:view|diff|checkout) #?(\d+)\b")
_GITHUB_ITEM = re.compile(r"github\.com/[^/]+/[^/]+/(?:issues|pull)/(\d+)\b")


def links_in(text: str) -> list[str]:
    found = (urls.without_sentence_punctuation(url.rstrip("*")) for url in _LINK.findall(text))
    remotes = (f"https://github.com/{name}" for name in _GIT_REMOTE.findall(text))
    return list(dict.fromkeys([*found, *remotes]))


def repositories(command: str) -> Iterator[str]:
    """The GitHub repositories that a command or an API call looks into."""
    for name in _REPOSITORY.findall(command):
        yield f"github.com/{name.lower().removesuffix('.git')}"


def repository_of(url: str) -> str:
    return "/".join(urls.identity(url).lower().split("/")[:3])


def read_by_gh(request: Request, url: str) -> bool:
    """Whether GitHub's own tools got at a page, as they do where a private one gives a 404."""
    item = _GITHUB_ITEM.search(url)
    named = f"github.com/{request.arguments.get('owner')}/{request.arguments.get('repo')}".lower()
    return repository_of(url) in (named, *repositories(request.command)) or (
        item is not None and item[1] in _GH_ITEM.findall(request.command)
    )
