"""Quotations, looked for in the text that the model was shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import BLANK, CODE, LINK, Shape, Span
from didread.checking.attribution.citations import Cite
from didread.checking.attribution.claims import Claim
from didread.checking.case import Case
from didread.checking.evidence.sources import Source, printed
from didread.checking.verdict import Finding, Kind, Level, finding
from didread.checking.wording import as_words, language_of
from didread.text import words

_FEWEST_WORDS = 6
_FEWEST_CJK_CHARACTERS = 12
_NEIGHBOURS = 4  # how many sentences away a citation may be

_GAP = re.compile(rf"\.\s?\.\s?\.|[…⋯{CODE}{LINK}]|\[[^\[\]]*\]|［[^［］]*］|〔[^〔〕]*〕")
_CJK = re.compile(f"[{words.CJK}]")
_WORD = re.compile(rf"[^\W{words.CJK}]+(?:['’.,-]\w+)*")
_SIGNATURE = re.compile(rf"\n[> ]*(?:[—–―]|--?)\s?[^\n]*$|\s[—–―]\s?[^\n—–.]*{LINK}[^\n]*$")
_CALLOUT = re.compile(r"\W*\[!\w+\]|[^\w\"“]*\*\*[^*\n]{1,40}(?::\*\*|\*\*:)|[^\w\"“]*\w+[:：]")


@dataclass
class _Quotation:
    sentence: Sentence
    place: Span
    text: str
    is_block: bool = False

    @property
    def pieces(self) -> list[str]:
        return _GAP.split(self.text.replace(BLANK, ""))

    @property
    def is_long(self) -> bool:
        text = " ".join(self.pieces)
        length = len(_WORD.findall(text)) / _FEWEST_WORDS
        return length + len(_CJK.findall(text)) / _FEWEST_CJK_CHARACTERS >= 1

    @property
    def has_a_frame(self) -> bool:
        """Words of the writer's own around it, such as a draft for the user has."""
        if self.sentence.block.shape is Shape.QUOTE:
            return not _opens_with_mark(self.sentence)
        return bool(re.search(r"\w\w\w\w", self.sentence.words))

    @property
    def is_title(self) -> bool:
        long_words = [word for word in _WORD.findall(self.text) if len(word) > 4]
        capitalised = all(word[0].isupper() for word in long_words) and not self.text.isupper()
        return len(long_words) > 2 and capitalised


def check_quotations(case: Case) -> Iterator[Finding]:
    document, backing, cites = case.document, case.backing, case.cites
    claims = {claim.sentence: claim for claim in case.claims}
    cited = [page for page in dict.fromkeys(cite.source for cite in cites) if page.grade]
    in_general = cited if cites else case.shelf.read
    looked_for: set[Sentence] = set()  # as a whole, with any quotation within it
    for quotation in _quotations(document):
        if quotation.is_long and not quotation.is_title and quotation.sentence not in looked_for:
            pages, is_sure = _attributed_to(quotation, document, backing, in_general)
            is_unattributed = not pages and quotation.sentence in claims and not quotation.is_block
            if is_unattributed and _may_quote(claim := claims[quotation.sentence], case):
                pages = claim.compared
            pages = [page for page in pages if page.shown.text or not page.is_unread]
            if pages and quotation.is_block:
                looked_for.add(quotation.sentence)
            if pages and (found := _look_for(quotation, pages, is_sure, case)):
                is_error = found.level is Level.ERROR
                yield replace(found, level=Level.WARNING) if is_error and is_unattributed else found


def _may_quote(claim: Claim, case: Case) -> bool:
    """The first person may bring in a page's words: "This line stuck with me"."""
    is_speech = case.document.wording.says("speech", claim.sentence.words)
    return case.is_from_the_pages(claim) or (is_speech and case.is_all_from_the_pages)


def _quotations(document: Document) -> Iterator[_Quotation]:
    for sentence in document.sentences:
        if sentence.is_entry or document.is_a_signature(sentence):
            continue
        is_set_off = sentence.block.shape is Shape.QUOTE and not _CALLOUT.match(sentence.prose)
        if is_set_off and not _opens_with_mark(sentence):
            text = _SIGNATURE.sub("", sentence.statement)
            yield _Quotation(sentence, (sentence.start, sentence.end), text, is_block=True)
        for start, end in sentence.quotations:
            before = as_words(document.prose[max(sentence.start, start - 80) : start])
            if not document.wording.says("not_quoting", before):
                yield _Quotation(sentence, (start, end), document.prose[start + 1 : end - 1])


def _opens_with_mark(sentence: Sentence) -> bool:
    return bool(sentence.quotations) and sentence.quotations[0][0] - sentence.start < 3


def _attributed_to(
    quotation: _Quotation,
    document: Document,
    backing: dict[Sentence, list[Cite]],
    in_general: list[Source],
) -> tuple[list[Source], bool]:
    """The pages that it is put forward as coming from, and whether the answer says which."""
    sentence = quotation.sentence
    stands_alone = quotation.is_block or not quotation.has_a_frame
    lead = document.before(sentence) if stands_alone else None
    frame = f"{lead.words if lead else ''} {sentence.words if not quotation.is_block else ''}"
    if stands_alone and document.wording.says("own_words", frame):
        return [], False
    if sentence in backing:
        return [cite.source for cite in backing[sentence]], True
    if not document.wording.says("speech", frame):
        return [], False
    near = document.around(sentence, _NEIGHBOURS)
    blocks = (sentence.block, lead.block if lead else None)
    if cites := [cite for s in near if s.block in blocks for cite in backing.get(s, ())]:
        return [cite.source for cite in cites], False
    is_sourced = document.wording.says("document", frame) or not document.wording.says("you", frame)
    return (in_general if is_sourced else []), False


def _look_for(
    quotation: _Quotation, pages: list[Source], is_sure: bool, case: Case
) -> Finding | None:
    document, record = case.document, case.record

    def report(kind: Kind, problem: str, page: Source, level: Level | None = None) -> Finding:
        place = quotation.place
        subject = f"The quotation {document.opening(place)}"
        return finding(kind, subject, problem, url=page.url, place=place, level=level)

    pieces = quotation.pieces
    if record.prompt.has_words(pieces):
        return None
    if any(page.is_verbatim and page.shown.has_words(pieces) for page in pages):
        return None
    if unheld := next((page for page in pages if not page.is_verbatim), None):
        problem = f"cannot be checked: the ledger lacks the words of {printed(unheld.url)}"
        return report(Kind.CANNOT_CHECK, problem, unheld)
    page = pages[0]
    others = case.shelf.may_quote(" ".join(pieces))
    if other := next((other for other in others if other.shown.has_words(pieces)), None):
        problem = f"is not in {printed(page.url)} but on another page, {printed(other.url)}"
        return report(Kind.QUOTE_NOT_FOUND, problem, page, Level.WARNING) if is_sure else None
    if record.search_text.has_words(pieces):
        return None
    if _is_translated(quotation, pages, is_sure, document):
        return report(Kind.CANNOT_CHECK, "cannot be checked: it is a translation", page)
    if cut := next((page for page in pages if page.unseen.has_words(pieces)), None):
        problem = f"is only in the unseen part of {printed(cut.url)}"
        return report(Kind.QUOTE_NOT_FOUND, problem, cut)
    problem = f"was found nowhere in the shown text of {printed(page.url)} or any other page"
    return report(Kind.QUOTE_NOT_FOUND, problem, page)


def _is_translated(
    quotation: _Quotation, pages: list[Source], is_sure: bool, document: Document
) -> bool:
    spoken = language_of(quotation.text) or language_of(quotation.sentence.prose)
    written = {page.shown.language for page in pages}
    sentence = quotation.sentence
    lead = document.before(sentence)
    if document.wording.says("translated", f"{lead.words if lead else ''} {sentence.words}"):
        return not spoken or written != {spoken}
    return bool(spoken and written - {spoken, ""}) and (is_sure or spoken not in written)
