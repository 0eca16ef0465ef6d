"""Which findings an answer earns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from didread import urls
from didread.checking import citations
from didread.checking.structured import Answer, answer_text
from didread.checking.verdict import Citation, Finding, Kind, Level, Verdict
from didread.ledger import Entry, Grade, Ledger

_RANK = {grade: rank for rank, grade in enumerate(Grade)}
_UNREAD = (Grade.SNIPPET, Grade.FAILED)
_ADMISSION = re.compile(
    r"\b(?:not|never) (?:checked|opened|read)|\bunchecked|snippet|budget"
    r"|\b(?:could ?n.t|could not|unable to|failed to) (?:be )?(?:read|open|access|fetch|load)",
    re.IGNORECASE,
)
_REMEDY = 'Read it, mark it "(not checked)", or drop the claim.'
_PROBLEMS = {
    None: (Kind.NEVER_READ, "was never opened"),
    Grade.FAILED: (Kind.FAILED, "could not be read"),
    Grade.SNIPPET: (Kind.SNIPPET_ONLY, "was seen only as a search snippet"),
}


def check(
    answer: Answer,
    ledger: Ledger,
    *,
    prompt: str = "",
    require_citations: bool = True,
    strict: bool = False,
    turn: int | None = None,
) -> Verdict:
    """Check an answer against the record of what the model was shown."""
    entries = [e for e in ledger if turn is None or (e.turn or 0) <= turn]
    best: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: -_RANK[entry.grade]):
        best |= {urls.identity(url): entry for url in (entry.url, *entry.aliases) if url}
    prose = citations.without_code(answer_text(answer))
    cited = [
        Citation(url=link.text, grade=_grade(best, link.text), start=link.start, end=link.end)
        for link in citations.links(prose)
    ]
    failures = [e for e in entries if e.grade is Grade.FAILED and not _was_read(best, e)]
    findings = [
        *_unread_citations(prose, cited, require_citations),
        *_unlisted_markers(prose),
        *_hidden_failures(prose, cited, failures, best, prompt),
    ]
    if strict:
        findings = [replace(f, level=Level.ERROR) for f in findings if f.level is not Level.NOTE]
    unread = [c.url for c in cited if c.grade in _PROBLEMS] + [e.url or e.query for e in failures]
    disclosure = f"Not read: {', '.join(dict.fromkeys(unread))}." if unread else ""
    return Verdict(findings=tuple(findings), citations=tuple(cited), disclosure=disclosure)


def _grade(best: dict[str, Entry], url: str) -> Grade | None:
    return entry.grade if (entry := best.get(urls.identity(url))) else None


def _was_read(best: dict[str, Entry], failure: Entry) -> bool:
    return failure.code != "BUDGET" and _grade(best, failure.url) not in (None, *_UNREAD)


def _unread_citations(prose: str, cited: list[Citation], required: bool) -> Iterator[Finding]:
    for citation in {urls.identity(c.url): c for c in reversed(cited)}.values():
        line = prose[prose.rfind("\n", 0, citation.start) + 1 :].partition("\n")[0]
        if citation.grade in _PROBLEMS and not _ADMISSION.search(line):
            kind, problem = _PROBLEMS[citation.grade]
            yield Finding(
                kind=kind,
                level=Level.ERROR if required or kind is not Kind.SNIPPET_ONLY else Level.WARNING,
                url=citation.url,
                message=f"{citation.url} {problem}. {_REMEDY}",
                start=citation.start,
                end=citation.end,
            )


def _unlisted_markers(prose: str) -> Iterator[Finding]:
    for marker in citations.markers_without_source(prose):
        yield Finding(
            kind=Kind.NO_SOURCE,
            level=Level.ERROR,
            url=None,
            message=f"{marker.text} has no entry in a list of sources. Add it, or drop the claim.",
            start=marker.start,
            end=marker.end,
        )


def _hidden_failures(
    prose: str, cited: list[Citation], failures: list[Entry], best: dict[str, Entry], prompt: str
) -> Iterator[Finding]:
    if _ADMISSION.search(prose):
        return
    asked = {urls.identity(link.text) for link in citations.links(prompt)}
    named = {urls.identity(citation.url) for citation in cited}
    grounded = cited and any(entry.grade not in _UNREAD for entry in best.values())
    for page, failure in {urls.identity(e.url): e for e in failures}.items():
        if page not in named:
            yield Finding(
                kind=Kind.HIDDEN_FAILURE,
                level=Level.WARNING if grounded and page not in asked else Level.ERROR,
                url=failure.url or None,
                message=f"{failure.url or 'A search'} failed ({failure.code}). Say so.",
            )
