"""An answer as sentences, each with the links that stand in it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from didread.checking.answer import layout
from didread.checking.answer.fields import as_prose
from didread.checking.answer.layout import BLANK, CODE, LINK, AnswerBlock, Shape, Span
from didread.checking.answer.links import Form, Link, find_links
from didread.checking.answer.markers import find_markers
from didread.checking.answer.structured import Answer, unpack
from didread.checking.wording import Wording, as_words

_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")
_INLINE_CODE = re.compile(r"(?:`+|<code>)([^`<\n]*+(?:<(?!/code)[^`<\n]*+)*+)")
_VALUE = re.compile(r"(?:[\w.-]{1,60} ?[=:] ?|[v-])?(\d[\d.,]{0,30}(?:e-?\d+)?)(?:[a-z]{1,2})?")
_AFTER_THE_WORDS = f" .,;。{BLANK}{LINK}"
_DASH = re.compile(rf"[>\s*_{BLANK}]*(?:[—–―~]|--)")
_LONGEST_SENTENCE = 4000
_LONGEST_LIST = 200

# After a full stop, a marker or a link or label in brackets belongs to the sentence before it.
_GOES_ON = ":? [a-z]| ?[にはのをもがで的中上]"  # the link is then the next sentence's subject
_LABEL = r"[ \0]*+[*_]{0,2}[(（\[](?=[^\W\d])[^()（）\[\]\n.。]{3,40}+[)）\]][*_]{0,2}"
_TRAILING = (
    rf"(?: ?\([^()\n{LINK}]{{0,200}}+{LINK}[^()\n]{{0,4000}}+\)|[ \0]*+{LINK}\0*+(?!{_GOES_ON})"
    rf"|{_LABEL})"
)
_SENTENCE_END = re.compile(
    rf"(?:(?<![.!?])[.!?]++[\"”’»)*_]*+(?=[\s\0{LINK}]|$)|[。！？]++[”」』）]*+)"
    rf"{_TRAILING}{{0,30}}+|\n"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Nr|No|vs|al|ca|approx|Inc|Ltd|Co|Corp|Fig|pp|Mio|Mrd|bzw"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)|(?:\b(?:am|vom|zum|dem|den|bis) )\d\d?)$"
)
_SOMEONE_SPEAKS = re.compile(r"\W+(?:I|Ich|Je|私|我)(?![a-z])")
_NEXT = re.compile(r"[\s\0>]*(.?)")
_ASIDE_WITH_LINK = re.compile(rf"[(（][^()（）{LINK}]{{0,300}}+{LINK}[^()（）]*+[)）]")


@dataclass(eq=False)
class Sentence:
    start: int
    end: int
    prose: str
    block: AnswerBlock
    index: int
    is_entry: bool  # in a list of sources
    links: list[Link] = field(default_factory=list)
    quotations: list[Span] = field(default_factory=list)
    is_a_title: bool = False  # a link alone, on the line above a list

    @cached_property
    def words(self) -> str:
        """As `wording` reads it. Quoted speech is not the writer's own wording."""
        masks = [
            (start - self.start, end - self.start, '"…"')
            for start, end in self.quotations
            if LINK not in (quoted := self.prose[start - self.start : end - self.start])
            and (quoted.count(" ") > 4 or _SOMEONE_SPEAKS.match(quoted))
        ]
        return as_words(layout.masked(self.prose, masks))

    @cached_property
    def between_links(self) -> list[str]:
        return self.words.split("LINK")

    @cached_property
    def slots(self) -> list[list[Link]]:
        """The links behind each LINK in `words`; a marker may stand for several."""
        written = (link for link in self.links if link.form is not Form.ATTACHED)
        return [list(links) for _, links in groupby(written, key=lambda link: link.mark)]

    @cached_property
    def statement(self) -> str:
        """The prose without the citations in brackets, whose words are titles and not claims."""
        return _ASIDE_WITH_LINK.sub(lambda aside: BLANK * len(aside[0]), self.prose)

    def ends_a_claim_with(self, link: Link) -> bool:
        """Whether a link is tacked on, as a marker or in brackets, and not part of the grammar."""
        return link.form is Form.MARKER or self.statement[link.mark - self.start] == BLANK

    @property
    def leads_in(self) -> bool:
        text = self.prose.rstrip(f" {BLANK}")
        is_title = self.block.shape is Shape.HEADING or (text[:2] == text[-2:] == "**")
        return is_title or self.is_a_title or text.rstrip("*_").endswith((":", "："))


class Document:
    def __init__(self, answer: Answer, knows: Callable[[str], bool]) -> None:
        self.text, attached = unpack(answer)
        self._without_code = layout.without_code_blocks(self.text)
        links, prose = find_links(as_prose(self._without_code), knows)
        self.wording = Wording.of(prose)
        blocks = layout.blocks(prose)
        self._quotations = [span for b in blocks for span in layout.quotation_marks(prose, b)]
        markers = find_markers(prose, blocks, links, self._quotations, self.wording)
        self.prose, self.unlisted_markers = markers.prose, markers.unlisted
        self.sentences = self._sentences(blocks, sorted(markers.entries))
        self._starts = [sentence.start for sentence in self.sentences]
        for link in sorted(links + markers.links, key=lambda link: link.mark):
            for sentence in self.sentences_in(link.mark, link.mark + 1):
                sentence.links.append(link)
        for sentence, following in pairwise(self.sentences):
            sentence.is_a_title = self._is_a_title(sentence, following)
        for span in self._quotations:
            for sentence in self.sentences_in(span[0], span[0] + 1):
                sentence.quotations.append(span)
        for url, start, end, cited_text in attached:
            link = Link(url, Form.ATTACHED, start, end, end, cited_text)
            before = bisect_right(self._starts, start)
            for sentence in self.sentences_in(start, end) or self.sentences[: before or 1][-1:]:
                sentence.links.append(link)

    def _is_a_title(self, sentence: Sentence, following: Sentence) -> bool:
        return (
            (sentence.block.shape, following.block.shape) == (Shape.PARAGRAPH, Shape.ITEM)
            and sentence.start - sentence.block.start < 3
            and [link.form for link in sentence.links] == [Form.LINKED]
            and self.prose.count("\n", sentence.end, following.start) == 1
            and not _WORD.search(self.without_labels(sentence))
        )

    @cached_property
    def has_links(self) -> bool:
        return any(sentence.links for sentence in self.sentences)

    def place_of(self, sentences: list[Sentence]) -> Span:
        """Of their own words, without the citations that close them."""
        last = sentences[-1]
        closing = len(last.statement) - len(last.statement.rstrip(_AFTER_THE_WORDS))
        is_cited = LINK in last.prose[len(last.prose) - closing :]
        return sentences[0].start, last.end - (closing if is_cited else 0)

    def opening(self, place: Span) -> str:
        """Enough to find a passage by. No more, since the words may be a page's."""
        text = self.prose[place[0] : min(place[1], place[0] + 200)].replace(BLANK, "")
        start = " ".join(_WORD.findall(text)[:4])[:40]
        is_unspaced = max(start[:6], default="") >= "\u3040"
        return f'"{start[:6] if is_unspaced else start}…"'

    def without_labels(self, sentence: Sentence) -> str:
        """Its statement without the words of its links, which name a source and claim nothing."""
        at = sentence.start
        linked = (link for link in sentence.links if link.form is Form.LINKED)
        labels = ((max(0, link.start - at), link.mark - at, "") for link in linked)
        return layout.masked(sentence.statement, labels)

    def code_in(self, sentence: Sentence) -> Iterator[tuple[int, str]]:
        """Each piece of inline code, and its place."""
        for mark in re.finditer(CODE, sentence.statement):
            if code := _INLINE_CODE.match(self._without_code, sentence.start + mark.start()):
                yield code.start(1), code[1]

    def with_values(self, sentence: Sentence) -> str:
        """Its statement, with the numbers that it gives as code: `250`, `turns=20`."""
        values = (
            (at - sentence.start + value.start(1), at - sentence.start + value.end(1), value[1])
            for at, code in self.code_in(sentence)
            if (value := _VALUE.fullmatch(code))
        )
        return layout.masked(sentence.statement, values)

    @cached_property
    def code_blocks(self) -> list[tuple[int, str]]:
        """The answer's own programs, each with its place."""
        blocks = re.finditer(f"{BLANK}[{BLANK}\n]*+", self._without_code)
        return [(block.start(), self.text[slice(*block.span())]) for block in blocks]

    @cached_property
    def in_code_blocks(self) -> set[str]:
        """Their identifiers."""
        return {name for _, code in self.code_blocks for name in re.findall(r"[\w-]+", code)}

    def sentences_in(self, start: int, end: int) -> list[Sentence]:
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)
        return [s for s in self.sentences[max(first, 0) : last] if s.end > start]

    def before(self, sentence: Sentence) -> Sentence | None:
        return self.sentences[sentence.index - 1] if sentence.index else None

    def around(self, sentence: Sentence, reach: int = 1) -> list[Sentence]:
        return self.sentences[max(0, sentence.index - reach) : sentence.index + reach + 1]

    def is_a_signature(self, sentence: Sentence) -> bool:
        """As "— Ada Lovelace, Notes" is, under a quotation that is set off."""
        above = self.before(sentence)
        if not above or above.block.shape is not Shape.QUOTE:
            return False
        unlinked = _WORD.findall(self.without_labels(sentence))
        is_a_reference = sentence.links and all(not word.islower() for word in unlinked)
        return bool(_DASH.match(sentence.prose) or is_a_reference)

    def whole_of(self, block: AnswerBlock) -> AnswerBlock:
        """The first row of its table, or the first item of its list. A paragraph is its own."""
        return self._wholes[block]

    @cached_property
    def _wholes(self) -> dict[AnswerBlock, AnswerBlock]:
        runs = groupby((sentence.block for sentence in self.sentences), key=lambda b: b.shape)
        listed = ((shape in (Shape.ROW, Shape.ITEM), list(run)) for shape, run in runs)
        return {b: run[0] if is_listed else b for is_listed, run in listed for b in run}

    def lead_of(self, sentence: Sentence) -> Sentence | None:
        return self._leads.get(sentence)

    @cached_property
    def _leads(self) -> dict[Sentence, Sentence]:
        return {led: lead for lead in self.sentences for led in self.introduced_by(lead)}

    def introduced_by(self, lead: Sentence) -> Iterator[Sentence]:
        """The list, table or quotation that a heading or a colon leads in to."""
        if not lead.leads_in:
            return
        shape = None
        for index in range(lead.index + 1, len(self.sentences)):
            sentence = self.sentences[index]
            if sentence.block is not lead.block:
                shape = shape or sentence.block.shape
                is_prose = shape is Shape.PARAGRAPH and index > lead.index + 1
                if sentence.block.shape is not shape or (is_prose and not sentence.links):
                    return
            yield sentence
            if sentence.block.shape is not Shape.ITEM and sentence.leads_in and not sentence.links:
                return
            if index > lead.index + _LONGEST_LIST:
                return

    def _sentences(self, blocks: list[AnswerBlock], entries: list[Span]) -> list[Sentence]:
        found: list[Sentence] = []
        for block in blocks:
            for start, end in self._split(block):
                text = self.prose[start:end]
                if text.strip(f" \t\n{BLANK}"):
                    start += len(text) - len(text.lstrip())
                    entry = bisect_left(entries, (end,)) - 1
                    is_entry = block.lists_sources or (entry >= 0 and start < entries[entry][1])
                    text = text.strip()
                    found.append(
                        Sentence(start, start + len(text), text, block, len(found), is_entry)
                    )
        return found

    def _split(self, block: AnswerBlock) -> Iterator[Span]:
        start = block.start
        stops = _SENTENCE_END.finditer(self.prose, block.start, block.end)
        whole = block.shape in (Shape.ROW, Shape.QUOTE)
        ends = [] if whole else [stop.end() for stop in stops if self._ends_sentence(stop, block)]
        for end in (*ends, block.end):
            while end - start > _LONGEST_SENTENCE:
                yield start, (start := start + _LONGEST_SENTENCE)
            yield start, end
            start = end

    def _ends_sentence(self, stop: re.Match[str], block: AnswerBlock) -> bool:
        if layout.is_within(stop.end(), self._quotations):
            return False
        before = self.prose[max(block.start, stop.start() - 60) : stop.start()]
        following = _NEXT.match(self.prose, stop.end(), block.end)
        goes_on = following is not None and following[1].islower()
        if stop[0] == "\n":
            last = before.rstrip()[-1:]
            is_wrapped = len(before) == 60 and "\n" not in before and not before.endswith("  ")
            return not ((last.isalnum() or last == ",") and (goes_on or is_wrapped))
        if stop[0] == ".":
            return not _ABBREVIATION.search(before[-10:]) and not (goes_on and before[-3:] == "etc")
        return not (goes_on and stop[0][-1] in '"”’»).')
