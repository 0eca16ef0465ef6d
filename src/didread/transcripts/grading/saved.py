"""Pages that one tool saves, for another to read. Until then the model has seen nothing of them."""

from __future__ import annotations

import re

from didread.transcripts.grading import failures
from didread.transcripts.grading.purposes import Request
from didread.transcripts.outputs import Output, fields_of, unwrap

_LONGEST_NOTICE = 600
_SAYS_SO = re.compile(
    r"(?:^|[.:!] )\W{0,4}(?:successfully )?(?:(?:the )?(?:(?:full|web|fetched|raw|parsed"
    r"|page) ?){0,2}"
    r"(?:page|contents?|pdf|document|html|markdown|file|results?|output|data|text|response|body)"
    r"(?: \([^()\n]{1,60}\)| (?:of|from|at) \S{1,300})?(?: has been| was| is"
    r"| is now)?(?: successfully)? )?"
    r"(?:\w{1,20} and )?(?:saved|stored|written|wrote|downloaded|cached)\b[^\n]{0,200}?\b(?:to"
    r"|under|as|in|at)\b",
    re.IGNORECASE | re.MULTILINE,
)
_ALSO_SAVED = re.compile(r"\balso saved to ([^\]\n]+)\]")  # Claude Code, below a summary of a PDF
_WHERE = re.compile(r"(?:saved|local|file|output)_?(?:to|as|path|file)", re.IGNORECASE)
_FILE = re.compile(r"(?<![\w.-])[\w-]++(?:\.\w{1,8})++(?![\w/])")
_KEY = re.compile(r"\b(?:key|id|name|handle|variable)\W{1,4}([\w.-]*\w)", re.IGNORECASE)
_LINK = re.compile(r"https?://\S+")


def names_for_a_copy(request: Request, output: Output) -> set[str]:
    """What the copy may be called, if this reply only says where the page was put."""
    is_the_page = "<untrusted-web-text-" in output.text or "prompt" in request.arguments
    if is_the_page or len(output.text) > _LONGEST_NOTICE:
        return set()
    fields = fields_of(output.data)
    names_a_file = any(_WHERE.fullmatch(str(key)) and value for key, value in fields.items())
    has_a_page = any(map(fields.get, ("content", "text", "markdown")))
    if not ((names_a_file and "url" in fields and not has_a_page) or _SAYS_SO.search(output.text)):
        return set()
    told = _LINK.sub(" ", output.text)
    given = [v for v in request.arguments.values() if isinstance(v, str) and v and v in told]
    names = {*_FILE.findall(told), *_KEY.findall(told), *given}
    return set() if failures.code_in(output) else names


class SavedPages:
    def __init__(self) -> None:
        self._names: dict[str, set[str]] = {}  # by URL

    def keep(self, request: Request, output: Output) -> bool:
        """Whether this reply was only a notice of a copy."""
        if names := names_for_a_copy(request, output):
            self._names.update(dict.fromkeys(request.urls, names))
        elif also := _ALSO_SAVED.search(output.text[-600:]):
            self._names.update({url: {*_FILE.findall(also[1])} for url in request.urls})
        return bool(names)

    def all_opened(self) -> list[str]:
        opened, self._names = list(self._names), {}
        return opened

    def opened_by(self, request: Request, output: Output) -> list[str]:
        """A command may reach a file without naming it."""
        if not self._names or output.is_error or request.writes_prose:
            return []
        asked = unwrap(dict(request.arguments)).text
        opened = [
            url
            for url, names in self._names.items()
            if request.command or any(name in asked for name in names)
        ]
        for url in opened:
            del self._names[url]
        return opened
