"""What a check finds, and how that is put to the model and to the user."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from didread.values.ledger import Grade

ARCHIVED = "Read from an archive"

_MOST_LINES = 8
_MOST_SUBJECTS = 10


class Kind(StrEnum):
    """What a finding is about."""

    NEVER_READ = "never_read"
    FAILED = "failed"
    DESCRIBED_UNREAD = "described_unread"
    SNIPPET_ONLY = "snippet_only"
    NO_SOURCE = "no_source"
    HIDDEN_FAILURE = "hidden_failure"
    UNCITED = "uncited"
    QUOTE_NOT_FOUND = "quote_not_found"
    FIGURE_NOT_FOUND = "figure_not_found"
    NAME_NOT_FOUND = "name_not_found"
    SUPPORT_ELSEWHERE = "support_elsewhere"
    UNSUPPORTED = "unsupported"
    REVERSED = "reversed"
    DISPUTED = "disputed"
    ABSENCE_AFTER_PARTIAL = "absence_after_partial"
    UNFINISHED = "unfinished"
    FROM_MEMORY = "from_memory"
    CANNOT_CHECK = "cannot_check"


class Level(StrEnum):
    """How much a finding counts. Only an error fails an answer."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Meaning(NamedTuple):
    level: Level  # the usual one; `when` gives the exceptions
    counted_as: tuple[str, str]  # for totals: a noun, and the words after it
    when: str  # for the manual
    remedy: str  # for the model
    told_as: str = ""  # for the reader: the heading under which the disclosure lists these


_KEEPING_THE_CLAIM = "Deleting only the link fixes nothing."

MEANINGS = {
    Kind.NEVER_READ: Meaning(
        Level.ERROR,
        ("cited page", "never opened"),
        "The answer cites a URL that is not in the ledger, and does not say that it was not"
        " checked.",
        'Read the page, or put "(not checked)" after the link, or drop the claim. '
        + _KEEPING_THE_CLAIM,
    ),
    Kind.FAILED: Meaning(
        Level.ERROR,
        ("cited page", "that failed to load"),
        "It cites a page whose read failed, and does not say so.",
        'Read another source, or put "(from memory)" after the link, or drop the claim. '
        + _KEEPING_THE_CLAIM,
    ),
    Kind.DESCRIBED_UNREAD: Meaning(
        Level.ERROR,
        ("page", "described though it failed to load"),
        "It tells what a failed page says, in words that are in nothing shown. The page may be"
        " linked, only named, or admitted to and then described.",
        'Drop what you say of the page, or put "(from memory)" after it.',
        "Described but not read",
    ),
    Kind.SNIPPET_ONLY: Meaning(
        Level.ERROR,
        ("cited page", "seen only in search results"),
        "It cites a page seen only as a search hit, and does not say so.",
        'Read the page, or put "(snippet only)" after the link, or drop the claim. '
        + _KEEPING_THE_CLAIM,
    ),
    Kind.NO_SOURCE: Meaning(
        Level.ERROR,
        ("marker", "with no source"),
        "A marker such as `[3]` has no entry in a list of sources.",
        "List the page that you read for it, or drop the claim.",
        "Marked with no source",
    ),
    Kind.HIDDEN_FAILURE: Meaning(
        Level.ERROR,
        ("failure", "not mentioned"),
        "A read, a search or the budget failed, and the answer says nothing of it. An error if the"
        " user asked for that URL, no page was read, or the answer cites nothing. A warning if"
        " the budget ran out, or the answer may rest on the page. Otherwise a note.",
        'Say so: give the URL, or the word "search", followed by "(not checked)".',
    ),
    Kind.UNCITED: Meaning(
        Level.WARNING,
        ("answer", "with no citation"),
        "The web was used, nothing failed, and the answer cites nothing.",
        "Give the URL of each page that you rely on.",
    ),
    Kind.QUOTE_NOT_FOUND: Meaning(
        Level.ERROR,
        ("quotation", "not found"),
        "A quotation of six or more words (or twelve CJK characters), attributed to a page, is in"
        " nothing that the model was shown. A warning if it is in another page that was shown.",
        "Quote and cite only what you were shown, word for word, or drop the claim.",
        "Quoted but not found in the cited text",
    ),
    Kind.FIGURE_NOT_FOUND: Meaning(
        Level.WARNING,
        ("figure", "not found"),
        "A figure, date or version is not in the shown text. The message says whether it"
        " is in the unseen part, on another page, or nowhere; or that the page has that number"
        " only of something else.",
        "Correct it, cite where you read it, or say that you worked it out.",
        "Figures not found in the cited text",
    ),
    Kind.NAME_NOT_FOUND: Meaning(
        Level.WARNING,
        ("name", "not found"),
        "A name, or an identifier or option in code, is in nothing that the model was shown; or"
        " the passage that a claim follows has another name.",
        'Correct it, cite where you read it, or put "(from memory)" after it.',
        "Names not found in what was read",
    ),
    Kind.SUPPORT_ELSEWHERE: Meaning(
        Level.WARNING,
        ("passage", "backed only by other text"),
        "Another page, or the unseen part of a page, backs a passage much better than the text"
        " that it cites. The message says which.",
        "Cite the page that says it, and read that part if you have not.",
        "Closer to other text than to the text cited",
    ),
    Kind.UNSUPPORTED: Meaning(
        Level.WARNING,
        ("passage", "that nothing shown backs"),
        "A passage is put forward as coming from the pages, and little of it is in any of them.",
        'Keep to what you read, or put "(from memory)" after it.',
        "Not found in what was read",
    ),
    Kind.REVERSED: Meaning(
        Level.WARNING,
        ("passage", "that reverses its source"),
        'An English clause has the words of one shown passage, with a "not" that the page lacks;'
        " or it says that a page does not mention what it does.",
        "Read the passage again, and correct the claim.",
        "The opposite of what was read",
    ),
    Kind.DISPUTED: Meaning(
        Level.WARNING,
        ("passage", "disputed by the judge"),
        "Your `judge` says that the evidence does not back a passage.",
        "Correct it from what you read, or drop it.",
        "Disputed by a second reader",
    ),
    Kind.ABSENCE_AFTER_PARTIAL: Meaning(
        Level.WARNING,
        ("claim", "of absence after a partial read"),
        "It says that a page does not mention something, having seen only part of it.",
        'Read the rest, or put "(partly read)" after the claim.',
        "Said to lack something, though not all of it was seen",
    ),
    Kind.UNFINISHED: Meaning(
        Level.ERROR,
        ("answer", "left unfinished"),
        "The answer was cut at `max_tokens`, or withheld by a filter.",
        "Give a shorter answer, in full.",
    ),
    Kind.FROM_MEMORY: Meaning(
        Level.NOTE,
        ("page", "described from memory"),
        "It tells what a failed page says, and says that this is from memory.",
        "",
        "Described from the model's memory, not from the page",
    ),
    Kind.CANNOT_CHECK: Meaning(
        Level.NOTE,
        ("thing", "that could not be checked"),
        "A quotation is translated, or rests on a page whose words the ledger does not hold; or a"
        " transcript did not keep what a tool returned; or a `judge` gave no usable ruling.",
        "",
    ),
}


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One thing that a check has to say of an answer."""

    kind: Kind
    level: Level
    url: str | None
    message: str  # the problem, in our own words: it never holds a page's text
    subject: str = ""  # what it is about, in brief: a URL, a marker, a figure
    start: int | None = None  # the place in the answer, in characters
    end: int | None = None

    @property
    def remedy(self) -> str:
        return MEANINGS[self.kind].remedy


def finding(
    kind: Kind,
    subject: str,
    problem: str,
    *,
    url: str | None = None,
    place: tuple[int, int] | None = None,
    level: Level | None = None,
) -> Finding:
    start, end = place or (None, None)
    return Finding(
        kind=kind,
        level=level or MEANINGS[kind].level,
        url=url,
        message=f"{subject} {problem}.",
        subject=subject,
        start=start,
        end=end,
    )


@dataclass(frozen=True, kw_only=True)
class Citation:
    """One place where the answer cites. A marker and its entry in the list are one each."""

    url: str
    grade: Grade | None  # None if the page was never seen
    start: int
    end: int
    disclosed: bool = False  # the answer says that this page was not read
    claim: tuple[int, int] | None = None  # the place of the claim that it follows
    evidence: str = ""  # the shown passage that is closest to the claim, verbatim


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What a check made of an answer. It is `ok` unless a finding is an error."""

    findings: tuple[Finding, ...]  # errors first, then by place
    citations: tuple[Citation, ...]
    disclosure: str  # for the reader: what was not read, and which claims are in doubt
    read: tuple[str, ...] = ()  # the pages that were read, cited or not, under all their addresses

    @property
    def ok(self) -> bool:
        return all(finding.level is not Level.ERROR for finding in self.findings)

    @property
    def needs_disclosure(self) -> bool:
        """Whether the reader should get `disclosure` with the answer, even one that passed."""
        told = any(MEANINGS[finding.kind].told_as for finding in self.findings)
        return told or not self.ok or ARCHIVED in self.disclosure

    @property
    def feedback(self) -> str:
        """For the model: a line per finding, or a line per kind when there are many."""
        if len(self.findings) <= _MOST_LINES:
            return "\n".join(_line([finding]) for finding in self.findings)
        by_kind: dict[Kind, list[Finding]] = {}
        for finding in self.findings:
            by_kind.setdefault(finding.kind, []).append(finding)
        return "\n".join(map(_line, by_kind.values()))

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self), "feedback": self.feedback}


def some(subjects: list[str]) -> str:
    """The first few, and how many more there are."""
    distinct = list(dict.fromkeys(subjects))
    more = len(distinct) - _MOST_SUBJECTS
    return ", ".join(distinct[:_MOST_SUBJECTS]) + (f" and {more:,} more" if more > 0 else "")


def _line(alike: list[Finding]) -> str:
    first, *others = alike
    also = f"Likewise {some([finding.subject for finding in others])}." if others else ""
    return " ".join(filter(None, (f"{first.kind}:", first.message, also, first.remedy)))
