"""Parts of a long text: a window, an outline, literal matches, the best passages.

A view's text is the page's own, verbatim. Only the `[offset N]` labels are added.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from didread.text import words
from didread.text.markdown import LINK_TARGET, without_link_targets
from didread.text.spans import Span

_CONTEXT = 200
_PASSAGE = 700
_MOST_PASSAGES = 6
_FENCE_OR_HEADING = re.compile(r"\n(?:[ >]*(`{3,}|~{3,})(.*)|(#{1,6}) .+)")
# What Markdown puts between characters that a person sees side by side.
_MARKUP = rf"(?:{LINK_TARGET}|[*_`\\\[\u00ad]){{0,8}}"
_GAP = rf"(?:{LINK_TARGET}|[\s*_`\\\[|>]){{1,40}}"
_KIN = (
    *("'‘’ʼ", '"“”„«»', (*"-‐‑–—−", "--"), ("...", "…")),
    *(("ffi", "ﬃ"), ("ffl", "ﬄ"), ("ff", "ﬀ"), ("fi", "ﬁ"), ("fl", "ﬂ")),
)
_LOOK_ALIKES = {one: f"(?:{'|'.join(map(re.escape, kin))})" for kin in _KIN for one in kin}
_LETTER = re.compile("|".join(map(re.escape, sorted(_LOOK_ALIKES, key=len, reverse=True))) + "|.")
_IN_QUOTATION_MARKS = re.compile(r"\s*[\"'“‘](.*\S.*)[\"'”’]\s*")


@dataclass(frozen=True, slots=True)
class View:
    text: str
    spans: tuple[Span, ...] = ()  # the parts of the page's text that it shows
    note: str = ""


def window(text: str, offset: int, limit: int) -> View:
    end = len(text) if offset + limit >= len(text) else _boundary(text, offset, offset + limit)
    return View(text[offset:end], ((offset, end),))


def _boundary(text: str, start: int, limit: int) -> int:
    """The last end of a block before `limit`; failing that of a line, a sentence or a word."""
    floor = start + (limit - start) // 4
    for separator in ("\n\n", "\n", ". ", "。", " "):
        if (at := text.rfind(separator, floor, limit)) > start:
            end = at + len(separator)
            fence = _open_fence(text, end)
            return fence if fence is not None and fence > floor else end
    return limit


def _structure(text: str) -> Iterator[tuple[int, str, int]]:
    """Each fence line and each heading outside code: offset, line, and a heading's depth."""
    opener = ""
    for line in _FENCE_OR_HEADING.finditer(f"\n{text}"):
        marks, info, hashes = line.groups("")
        if hashes and not opener:
            yield line.start(), line[0][1:], len(hashes)
        elif marks and "`" not in info and (not opener or (marks.startswith(opener) and not info)):
            opener = "" if opener else marks
            yield line.start(), line[0][1:], 0


def _open_fence(text: str, end: int) -> int | None:
    """Where the code block that `end` would split begins."""
    if text.find("```", 0, end) < 0:
        return None
    fences = [offset for offset, _, depth in _structure(text[:end]) if not depth]
    return fences[-1] if len(fences) % 2 else None


def outline(text: str, limit: int) -> View:
    headings = [
        (depth, f"[offset {offset}] {without_link_targets(line)[:200]}")
        for offset, line, depth in _structure(text)
        if depth
    ]
    if not headings:
        return View("", note="The page has no headings: use find, query or offset.")
    for deepest in range(6, min(headings)[0] - 1, -1):
        lines = [line for depth, line in headings if depth <= deepest]
        if (size := sum(len(line) + 1 for line in lines)) <= limit:
            break
    # Thinned evenly, so that the outline still reaches the end of the page.
    shown = window("\n".join(lines[:: math.ceil(size / limit)]), 0, limit).text.rstrip()
    counted = _share(shown.count("\n") + 1, len(headings), "heading")
    return View(shown, note=f"This outline has {counted}; read a section by its offset.")


def find(text: str, whole_text: str, needle: str, limit: int, offset: int = 0) -> View:
    """Every place from `offset` on where `needle` stands, whatever its case, spacing and markup."""
    spelled = unicodedata.normalize("NFC", _lower(needle)).split()
    pattern = re.compile(_GAP.join(map(_spelling, spelled)))
    matches = list(pattern.finditer(_lower(text)))
    places = _merged(_context(text, match) for match in matches if match.start() >= offset)
    excerpts: list[tuple[Span | None, str]] = [(span, _labelled(text, span)) for span in places]
    more_elsewhere = len(pattern.findall(_lower(whole_text))) != len(matches)
    rest = left_out(text, whole_text) if more_elsewhere else ""
    for start, end in _merged(_context(rest, match) for match in pattern.finditer(_lower(rest))):
        excerpts.append((None, f"[outside the main text]\n{rest[start:end].strip()}"))
    if not excerpts:
        if matches:
            return View("", note="The words to find stand only before that offset.")
        if phrase := _IN_QUOTATION_MARKS.fullmatch(needle):  # as one would ask a search engine
            return find(text, whole_text, phrase[1], limit, offset)
        return View("", note="The words to find are nowhere in the page's text.")
    shown = _fitting(excerpts, limit)
    note = f"This shows {_share(len(shown), len(excerpts), 'matching passage')}."
    if len(shown) < len(places):
        note += f" For the next ones, find again from offset {places[len(shown)][0]}."
    return _joined(shown, note)


def left_out(text: str, whole_text: str) -> str:
    """The lines of the whole page that its main text lacks."""
    if not whole_text:
        return ""
    kept = set(text.split("\n"))
    return "\n".join(line for line in whole_text.split("\n") if line not in kept)


def _lower(text: str) -> str:
    """Lower case of the same length, so that offsets carry over."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def _spelling(word: str) -> str:
    return _MARKUP.join(
        _LOOK_ALIKES.get(one) or _composed_or_not(one) for one in _LETTER.findall(word)
    )


def _composed_or_not(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    return re.escape(letter) if parts == letter else f"(?:{re.escape(letter)}|{re.escape(parts)})"


def _context(text: str, match: re.Match[str]) -> Span:
    start, end = max(0, match.start() - _CONTEXT), min(len(text), match.end() + _CONTEXT)
    if start:
        start = max(start, text.find(" ", start, min(start + 30, match.start())) + 1)
    if end < len(text) and (space := text.rfind(" ", max(end - 30, match.end()), end)) > 0:
        end = space
    return start, end


def _merged(contexts: Iterable[Span]) -> list[Span]:
    """Join contexts that touch, but not into one so long that it would crowd out the others."""
    spans: list[Span] = []
    for start, end in contexts:
        if spans and start <= spans[-1][1] and end - spans[-1][0] <= 2 * _PASSAGE:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def passages(text: str, query: str, limit: int) -> View:
    """The passages that best match `query`, by BM25, in the page's order."""
    patterns = [_term_pattern(term) for term in dict.fromkeys(words.terms(query))]
    if not patterns:
        return View("", note="The query has only common words: give others, or use find.")
    spans = list(_passage_spans(text))
    folded = [words.fold(without_link_targets(text[start:end])) for start, end in spans]
    scores = [0.0] * len(spans)
    for pattern in patterns:
        counts = {i: n for i, passage in enumerate(folded) if (n := len(pattern.findall(passage)))}
        rarity = math.log(1 + (len(spans) - len(counts) + 0.5) / (len(counts) + 0.5))
        for i, n in counts.items():
            scores[i] += rarity * n / (n + 0.3 + 0.9 * len(folded[i]) / _PASSAGE)
    best = sorted(range(len(spans)), key=lambda i: -scores[i])[:_MOST_PASSAGES]
    if not best or not scores[best[0]]:
        return View("", note="The page has nothing on that query: none of its words is there.")
    close = [spans[i] for i in best if scores[i] >= scores[best[0]] / 3]
    shown = _fitting([(span, _labelled(text, span)) for span in close], limit)
    note = f"This shows the {words.count(len(shown), 'passage')} closest to the query."
    absent = [
        word
        for word in re.findall(r"\w+", query)[:20]
        if (terms := words.terms(word))
        and not any(term in passage for term in terms for passage in folded)
    ]
    if absent:
        note += f" The page has nothing on: {words.one_line(', '.join(absent))}."
    return _joined(sorted(shown, key=lambda excerpt: excerpt[0] or (0, 0)), note)


def _term_pattern(term: str) -> re.Pattern[str]:
    if re.match(f"[{words.CJK}]", term):
        return re.compile(re.escape(term))
    # The look-behind comes last, so that the engine can skip ahead to the literal.
    starts_a_word = rf"{re.escape(term)}(?<![^\W_{words.CJK}].{{{len(term)}}})"
    return re.compile(starts_a_word + (r"(?![0-9])" if term.isdigit() else r"[a-z]{0,7}(?![a-z])"))


def _passage_spans(text: str) -> Iterator[Span]:
    """Runs of blocks of about one paragraph's length, each heading with what follows it."""
    start = 0
    while start < len(text):
        limit = start + _PASSAGE
        heading = text.find("\n\n#", start + 80, limit)
        if heading > 0:
            end = heading + 2
        elif (block_end := text.find("\n\n", start + _PASSAGE // 2, limit + _PASSAGE)) > 0:
            end = block_end + 2
        else:
            end = start + len(window(text[start : limit + 1], 0, _PASSAGE).text)
        yield start, end
        start = end


def _labelled(text: str, span: Span) -> str:
    return f"[offset {span[0]}]\n{text[span[0] : span[1]].strip()}"


def _fitting(excerpts: list[tuple[Span | None, str]], limit: int) -> list[tuple[Span | None, str]]:
    """As many as fit; if not even the first does, the middle of it, where a match lies."""
    room = limit + 2
    for number, (_, excerpt) in enumerate(excerpts):
        room -= len(excerpt) + 2
        if room < 0:
            skip = max(0, min(len(excerpt) - limit, _CONTEXT - limit // 3))
            return excerpts[:number] or [(None, excerpt[skip : skip + limit])]
    return excerpts


def _joined(excerpts: list[tuple[Span | None, str]], note: str) -> View:
    spans = tuple(span for span, _ in excerpts if span)
    return View("\n\n".join(excerpt for _, excerpt in excerpts), spans, note)


def _share(shown: int, total: int, noun: str) -> str:
    return ("" if shown == total else f"{shown} of ") + words.count(total, noun)
