"""The cheap way out of an error: delete the link, and keep the claim."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from didread.checking.answer.document import Document, Sentence
from didread.checking.attribution.admissions import admissions
from didread.checking.verdict import Finding, Kind, Level, Verdict
from didread.text import urls, words

_UNREAD = (Kind.NEVER_READ, Kind.FAILED, Kind.DESCRIBED_UNREAD, Kind.SNIPPET_ONLY)
_FEWEST_TERMS = 3
_SAME_CLAIM = 0.8  # the share of its terms that a claim must keep


def kept_claims(
    old: str, old_verdict: Verdict, new: str, new_verdict: Verdict
) -> Iterator[Finding]:
    """The errors of an answer whose claims stand in its revision with no source and no caveat."""
    errors = [f for f in old_verdict.findings if f.kind in _UNREAD and f.level is Level.ERROR]
    cited = (citation.url for citation in new_verdict.citations)
    settled = set(map(urls.identity, (*cited, *new_verdict.read)))
    errors = [error for error in errors if urls.identity(error.url or "") not in settled]
    if not errors:
        return
    before, after = (Document(text, knows=lambda url: False) for text in (old, new))
    bare = {s: set(words.terms(s.statement)) for s in _bare_sentences(after, new_verdict)}
    for error in errors:
        # An error that was itself carried over has no citation: its place is the claim.
        places = [c.claim for c in old_verdict.citations if c.url == error.url and c.claim]
        places = places or [(error.start or 0, error.end or 0)]
        for sentence in (s for place in places for s in before.sentences_in(*place)):
            claim = set(words.terms(sentence.statement))
            if kept := next((s for s, terms in bare.items() if _repeats(terms, claim)), None):
                message = f"{error.subject} was not read, yet the claim that rested on it is still"
                message += " made, with no source."
                yield replace(error, message=message, start=kept.start, end=kept.end)
                break


def _repeats(terms: set[str], claim: set[str]) -> bool:
    if len(claim) < _FEWEST_TERMS:  # so few could stand in a longer sentence by chance
        return len(claim) > 1 and terms == claim
    return len(terms & claim) >= max(_FEWEST_TERMS, _SAME_CLAIM * len(claim))


def _bare_sentences(document: Document, verdict: Verdict) -> list[Sentence]:
    """Those with no citation, in an answer with no general caveat."""
    if any(any(admissions(document, s)) for s in document.sentences if not s.links):
        return []
    claims = [citation.claim for citation in verdict.citations if citation.claim]
    backed = {sentence for claim in claims for sentence in document.sentences_in(*claim)}
    return [s for s in document.sentences if s not in backed and not s.links]
