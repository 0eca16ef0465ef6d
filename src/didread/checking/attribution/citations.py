"""Which links are citations, and which claim each one backs."""

from __future__ import annotations

import ipaddress
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import BLANK, LINK, Shape, Span
from didread.checking.answer.links import Form, Link
from didread.checking.evidence.shelf import Shelf
from didread.checking.evidence.sources import Record, Source, site
from didread.text import urls, words

_LONGEST_NAME = 5  # words

_PLACEHOLDER_HOST = re.compile(
    r"[^.]*|(?:.*\.)?(?:example\.(?:com|org|net)|(?:your|my)-?(?:domain|site|company|app|server)\..*"
    r"|your-.*)|.*\.(?:localhost|local|internal|lan|invalid)"
)
_TEMPLATE = re.compile(
    r"[{}<>]|\$[A-Z(]|/:[a-z]|YOUR[_-]|XXX|/your[_-](?:user|org|repo|id)|/\*|\*\."
)
_COMMAND = re.compile(
    r"(?:^\$ |\b(?:curl|wget|git (?:clone|remote)|pip3? install|npm (?:i|install)|go get)\b)"
    r"(?: (?:-\S+|[a-z]+|\S*[=/]\S*)){0,1}(?: -\S+| origin| post| get){0,6} [\"']?$"
)
_TITLE_THEN_LINK = re.compile(rf"(?:[:：–—-]|^)[ *\n]*{LINK}[\0 .]*$")
_WORD = re.compile(rf"[{words.CJK}]{{2}}|[^\W_]+")


@dataclass(eq=False)
class Cite:
    link: Link
    sentence: Sentence
    source: Source
    claim: Span | None = None

    @property
    def url(self) -> str:
        if self.link.url.lower().startswith(("http://", "https://")):
            return self.link.url
        # A site's name stands for the page of that site that was tried.
        return self.source.url if self.source.grade else f"https://{self.link.url}"

    @property
    def place(self) -> Span:
        return self.link.start, self.link.end


def source_of(link: Link, record: Record) -> Source:
    """A DOI, a paper's number or a site's name stands for whichever such page was seen."""
    source = record.source(link.url)
    if source.was_read:
        return source
    if link.form is Form.DOI:
        pattern = re.escape(link.url.removeprefix("https://doi.org/").lower()) + r"(?![\w-])"
    elif link.form is Form.ARXIV:
        pattern = r"arxiv\.org/\w+/" + re.escape(link.url.partition("/abs/")[2]) + r"(?!\d)"
    elif "/" not in link.url.rstrip("/"):
        pattern = r"^(?:[\w-]+\.)*" + re.escape(site(link.url)) + r"(?![\w.-])"
    else:
        return source
    return record.best_with(pattern) or source


def find_cites(document: Document, record: Record, shelf: Shelf) -> list[Cite]:
    cites: list[Cite] = []
    seen: set[Link] = set()
    for sentence in document.sentences:
        written = list(_written_cites(document, sentence, record, shelf))
        cites += written
        sources = {cite.source for cite in written}
        for link in sentence.links:
            if link.form is Form.ATTACHED and link not in seen:
                seen.add(link)
                if (source := record.source(link.url)) not in sources:
                    cites.append(Cite(link, sentence, source, (link.start, link.end)))
    return cites


def _written_cites(
    document: Document, sentence: Sentence, record: Record, shelf: Shelf
) -> Iterator[Cite]:
    for slot, links in enumerate(sentence.slots):
        for link in links:
            if link.url and link.form is not Form.IN_CODE:
                source = source_of(link, record)
                if _Setting(document, sentence, slot, link).cites(source, record, shelf):
                    yield Cite(link, sentence, source)


@dataclass
class _Setting:
    """A link among the words around it."""

    document: Document
    sentence: Sentence
    slot: int
    link: Link

    def cites(self, source: Source, record: Record, shelf: Shelf) -> bool:
        url, form = self.link.url, self.link.form
        if form is Form.SCHEMELESS and not self._is_given_as_source(source):
            return False
        if source.was_read:
            return True
        if source.grade is None and (_TEMPLATE.search(url) or _is_made_up(site(url), record)):
            return False
        if form is Form.MARKER:
            return True
        if form in (Form.DOI, Form.ARXIV):
            number = re.sub(r"^https://(?:doi\.org|arxiv\.org/abs)/", "", url).lower()
            is_given = any(number in page.shown.folded for page in shelf.read)
            return not (self._repeats_a_link() or is_given or number in record.prompt.folded)
        if form is Form.BARE and _COMMAND.search(self._before):
            return False
        if self._is_a_step() or (source.grade is None and self._names_a_publisher(record)):
            return False
        is_untried = source.grade is None and source not in record.asked
        is_repeated = self._only_points() or (is_untried and self._names_a_thing())
        return not (is_repeated and shelf.offers(url))

    @property
    def _before(self) -> str:
        return self.sentence.between_links[self.slot][-120:]

    @property
    def _after(self) -> str:
        return self.sentence.between_links[self.slot + 1][:120]

    def _says(self, cue: str, text: str) -> bool:
        return self.document.wording.says(cue, text)

    def _repeats_a_link(self) -> bool:
        """A site's name or a DOI, beside the address that it describes."""
        return any(link.form in (Form.LINKED, Form.BARE) for link in self._in_entry())

    def _in_entry(self) -> list[Link]:
        near, block = self.document.around(self.sentence, reach=3), self.sentence.block
        is_one = block.shape is Shape.ITEM or self.sentence.is_entry
        entry = [s for s in near if s.block is block] if is_one else [self.sentence]
        return [link for sentence in entry for link in sentence.links]

    def _is_given_as_source(self, source: Source) -> bool:
        has_path = "/" in self.link.url.rstrip("/")
        if (self.sentence.is_entry or not has_path) and self._repeats_a_link():
            return False
        if not has_path and self._is_a_name(source):
            return False
        is_attributed = self._says("source_before", self._before)
        if not has_path and source.grade is None:
            return is_attributed or self._is_listed()
        return is_attributed or self._is_offered_as_proof() or (has_path and bool(source.grade))

    def _is_a_name(self, source: Source) -> bool:
        return source.grade is None and not self.link.url.islower()  # such as Booking.com

    def _is_listed(self) -> bool:
        return self.sentence.is_entry or self._says("source_label", self.sentence.words)

    def _is_offered_as_proof(self) -> bool:
        opened = self._before.rfind("(") > self._before.rfind(")")
        is_aside = opened and re.match(r" ?\)(?: ?[.,;|。]|$)", self._after) is not None
        return self._is_listed() or is_aside or self._says("source_after", self._after)

    def _is_attributed_to(self) -> bool:
        return self._says("source_before", self._before) or self._says("source_after", self._after)

    def _is_a_step(self) -> bool:
        """As in "go to LINK and copy your token"."""
        is_step = self._says("step", f"{self._before}LINK{self._after}".strip())
        return is_step and not (self.sentence.is_entry or self._is_attributed_to())

    def _names_a_publisher(self, record: Record) -> bool:
        """A bare site in a list of sources, or as its own label, when a page of it was read."""
        host = site(self.link.url)
        is_label = self.link.label.lower().removeprefix("www.") == host
        is_bare = urls.identity(self.link.url) == host
        is_a_name = is_label or self.link.form is Form.SCHEMELESS
        beside_its_page = self.sentence.is_entry and len(self._in_entry()) > 1
        was_read = host in record.read_sites or host.partition(".")[2] in record.hosts
        return is_bare and (is_a_name or beside_its_page) and was_read

    def _names_a_thing(self) -> bool:
        """As in "it follows the [Open Recipe](…) format": the label is part of the sentence."""
        return (
            self.link.form is Form.LINKED
            and not self.sentence.ends_a_claim_with(self.link)
            and 0 < len(_WORD.findall(self.link.label)) <= _LONGEST_NAME
            and not (self._is_offered_as_proof() or self._is_attributed_to())
            and not self._says("page_noun", self.link.label)
            and not self._says("link_tells", self.sentence.words)
            and not _is_only_a_source(self.sentence, self.document)
        )

    def _only_points(self) -> bool:
        if self._is_attributed_to():
            return False
        if self.link.form is Form.BARE and self._says("pointer_before", self._before):
            return not self._is_listed()
        if self._is_offered_as_proof() and not self._says("destination", self._before):
            return False
        lead = self.document.lead_of(self.sentence)
        return self._says("pointer", f"{lead.words if lead else ''} {self.sentence.words}".strip())


def _is_made_up(host: str, record: Record) -> bool:
    """A local address or an example, on a host that the agent did not use."""
    if host in record.hosts:
        return False
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return _PLACEHOLDER_HOST.fullmatch(host) is not None


def tie_to_claims(document: Document, cites: list[Cite]) -> dict[Sentence, list[Cite]]:
    """Give each citation its claim, and return the citations that back each sentence."""
    own: dict[Sentence, list[Cite]] = defaultdict(list)
    backing: dict[Sentence, list[Cite]] = defaultdict(list)
    for cite in cites:
        if cite.link.form is Form.ATTACHED:
            for sentence in document.sentences_in(*cite.place):
                backing[sentence].append(cite)
        elif not cite.sentence.is_entry:
            own[cite.sentence].append(cite)
    for sentence, its_cites in own.items():
        claimed = [s for s in document.introduced_by(sentence) if s not in own and not s.is_entry]
        if _is_only_a_source(sentence, document) and not claimed:
            claimed = _uncited_before(sentence, document, backing)
            for cite in its_cites:
                cite.claim = (claimed[0].start, claimed[-1].end) if claimed else None
        else:
            _share_out(sentence, its_cites, claimed[-1].end if claimed else sentence.end)
            claimed.append(sentence)
        for backed in claimed:
            backing[backed] += its_cites
    return dict(sorted(backing.items(), key=lambda item: item[0].index))


def _is_only_a_source(sentence: Sentence, document: Document) -> bool:
    if document.wording.says("source_label", sentence.words) or document.is_a_signature(sentence):
        return True
    if sentence.block.shape is Shape.ITEM and _TITLE_THEN_LINK.search(sentence.statement):
        return not sentence.quotations
    labelled = sum(len(_WORD.findall(link.label)) for link in sentence.links)
    count = len(_WORD.findall(sentence.statement))
    return count == 0 or (sentence.statement == sentence.prose and count <= labelled)


def _uncited_before(
    source_line: Sentence, document: Document, backing: dict[Sentence, list[Cite]]
) -> list[Sentence]:
    """The paragraph, list or table that a line such as "Source: …" closes."""
    claimed: list[Sentence] = []
    sentence = document.before(source_line)
    while sentence and not (sentence.links or sentence.leads_in or sentence in backing):
        if claimed and document.whole_of(sentence.block) is not document.whole_of(
            claimed[-1].block
        ):
            break
        claimed.append(sentence)
        sentence = document.before(sentence)
    if not claimed and sentence and not sentence.is_entry and sentence in backing:
        claimed = [sentence]  # a second source for the same claim
    return claimed[::-1]


def _share_out(sentence: Sentence, cites: list[Cite], end: int) -> None:
    """In "A [1], but B [2]" each marker has its own clause; other links have the whole."""
    start, claim = sentence.start, (sentence.start, end)
    for cite in cites:
        at = cite.link.mark - sentence.start
        if sentence.ends_a_claim_with(cite.link):
            clause = sentence.statement[start - sentence.start : at]
            if len(_WORD.findall(clause)) >= 3:
                start += len(clause) - len(clause.lstrip(f" ,;)，；）{BLANK}"))
                claim = start, end if cite is cites[-1] else max(start, cite.link.start)
                start = cite.link.end
            cite.claim = claim
        else:
            cite.claim = sentence.start, end
