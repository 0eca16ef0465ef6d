"""A page as named numbers: what its words sound like, how they are laid out, and its markup."""

from __future__ import annotations

import numpy as np

from didread.content.walls import prose
from didread.content.walls.markup import COUNTED, Evidence
from didread.content.walls.model import shipped
from didread.content.walls.prose import Prose, Sentence, Texts
from didread.content.walls.wording import EXPLAINING, KIND, KINDS, NOTICE, OPENING, Floats, Wording
from didread.values.codes import Code
from didread.values.results import Page

Features = dict[str, float]

ABSENT = -12.0  # the score of a text that the page does not have
_LONGEST_SENTENCE = 240
_MOST_SENTENCES = 50  # from each of the main text and the whole
_MOST_HEADINGS = 10
OUTRIGHT = slice(0, 5)  # of the kinds: real pages have the other three in their corners


def features(page: Page, evidence: Evidence) -> Features:
    return measured(Texts.of(page, evidence.title), evidence, shipped().wording)


def measured(texts: Texts, evidence: Evidence, wording: Wording) -> Features:
    sentences = scored_sentences(texts)
    parts = texts.title_parts
    said = [each.text[:_LONGEST_SENTENCE] for each in sentences]
    wholes = [*openings(texts), evidence.form_words[:_LONGEST_SENTENCE]]
    scores = wording.scores([*wholes, *map(prose.unquoted, [*parts, *said])])
    of_openings, of_lines = scores[: len(wholes)], scores[len(wholes) :]
    of_title, of_sentences = of_lines[: len(parts)], of_lines[len(parts) :]
    return {
        **_of_openings(of_openings, of_title),
        **_of_sentences(texts, sentences, of_sentences),
        **_of_kinds(of_openings, of_lines),
        **_of_layout(texts),
        **_of_markup(evidence, texts.main),
    }


def openings(texts: Texts) -> list[str]:
    """How the whole page, its main text and its title begin."""
    headings = " ".join(each.text[:100] for each in texts.whole.headings[:2])
    whole = f"{texts.title} {headings} {texts.whole.opening}"
    return [whole, texts.main.opening, texts.title]


def scored_sentences(texts: Texts) -> list[Sentence]:
    """Those where a notice would be, in the page's order and once each."""
    whole = texts.whole
    chosen = {*texts.main.sentences[:_MOST_SENTENCES], *whole.sentences[:_MOST_SENTENCES]}
    chosen |= {*whole.headings[:_MOST_HEADINGS]}
    ordered = dict.fromkeys((*whole.sentences, *texts.main.sentences))
    return [each for each in ordered if each in chosen]


def _of_openings(of_openings: Floats, of_title: Floats) -> Features:
    whole, main, title, form = of_openings.tolist()
    parts = of_title[:, NOTICE].tolist() or [ABSENT]
    return {
        "notice_opening": whole[OPENING],
        "notice_main_opening": main[OPENING],
        "notice_title_opening": title[OPENING],
        "notice_opening_as_sentence": whole[NOTICE],
        "notice_main_as_sentence": main[NOTICE],
        "notice_form": form[OPENING],
        "notice_title": max(parts),
        "notice_title_start": parts[0],
        "notice_title_least": min(parts),
        "explaining_opening": whole[EXPLAINING],
        "explaining_main": main[EXPLAINING],
        "explaining_title": title[EXPLAINING],
    }


def _of_sentences(texts: Texts, sentences: list[Sentence], scores: Floats) -> Features:
    notice = dict(zip(sentences, scores[:, NOTICE].tolist(), strict=True))
    chance = dict(zip(sentences, _chances(scores[:, NOTICE]).tolist(), strict=True))
    main = [each for each in dict.fromkeys(texts.main.sentences) if each in notice]
    body = [each for each in sentences if not each.level]
    paragraphs = [each for each in main if not (each.level or each.is_label)]
    ranked = [*sorted(notice.values(), reverse=True), *[ABSENT] * 3]
    best = max(range(len(sentences)), key=lambda at: notice[sentences[at]], default=0)
    below = sentences[sentences.index(texts.heading) + 1 :] if texts.heading in notice else main

    def highest(some: list[Sentence]) -> float:
        return max((notice[each] for each in some), default=ABSENT)

    def other(some: list[Sentence]) -> float:
        return sum(each.size * (1 - chance[each]) for each in some)

    def share(some: list[Sentence]) -> float:
        return sum(each.size * chance[each] for each in some) / (1 + sum(e.size for e in some))

    return {
        "notice_best": ranked[0],
        "notice_second": ranked[1],
        "notice_third": ranked[2],
        "notice_heading": notice.get(texts.heading, ABSENT) if texts.heading else ABSENT,
        "notice_any_heading": highest([each for each in sentences if each.level]),
        "notice_body": highest(body),
        "notice_paragraph": highest(paragraphs),
        "notice_main": highest(main),
        "notice_main_start": highest(main[:3]),
        "notice_below_heading": highest(below[:2]),
        "notice_least": min((notice[each] for each in paragraphs), default=-ABSENT),
        "notice_share": share(sentences),
        "notice_share_of_main": share(main),
        "notice_share_of_paragraphs": share(paragraphs),
        "notice_size": sum(each.size * chance[each] for each in body),
        "other_size": other([each for each in sentences if not each.is_label]),
        "other_main": other(main),
        "other_paragraphs": other(paragraphs),
        "other_headings": sum(1 - chance[each] for each in sentences if each.level),
        "other_before_best": other(sentences[:best]),
        "other_after_best": other(sentences[best + 1 : best + 4]),
        "explaining_best": float(scores[:, EXPLAINING].max(initial=ABSENT)),
        "explaining_count": float(_chances(scores[:, EXPLAINING]).sum()),
        "best_size": sentences[best].size if sentences else 0,
    }


def _of_kinds(of_openings: Floats, of_sentences: Floats) -> Features:
    """For each kind: its share of the opening, and its strongest sentence."""
    opening = _shares(of_openings[:2, KIND]).mean(0)
    strength = _shares(of_sentences[:, KIND]) * _chances(of_sentences[:, NOTICE, None])
    strongest, total = strength.max(0, initial=0), strength.sum(0)
    return {
        "notice_outright": float(strength[:, OUTRIGHT].sum(1).max(initial=0)),
        "notice_outright_count": float(total[OUTRIGHT].sum()),
        **{f"kind_opening_{k}": v for k, v in zip(KINDS, opening.tolist(), strict=True)},
        **{f"kind_best_{k}": v for k, v in zip(KINDS, strongest.tolist(), strict=True)},
        **{f"kind_count_{k}": v for k, v in zip(KINDS, total.tolist(), strict=True)},
    }


def _of_layout(texts: Texts) -> Features:
    main, whole, topic = texts.main, texts.whole, texts.topic
    return {
        "other_all_main": main.size + main.labels + main.linked,
        "other_all": whole.size + whole.labels + whole.linked,
        "other_prose": whole.size,
        "other_code": whole.code,
        "main_size": main.size,
        "main_linked": main.linked,
        "labels": whole.labels,
        "linked": whole.linked,
        "links": whole.links,
        "link_size": whole.linked / (1 + whole.links),
        "unfilled": whole.unfilled + ("{{" in texts.title),
        "sentences": len(whole.sentences),
        "headings": len(whole.headings),
        "heading_level": texts.heading.level if texts.heading else 7,
        "heading_size": texts.heading.size if texts.heading else 0,
        "topic_size": topic.size if topic else 0,
        "title_size": prose.length(texts.title),
        "title_parts": len(texts.title_parts),
    }


def _of_markup(evidence: Evidence, main: Prose) -> Features:
    hints = [*evidence.hints.values()]
    return {
        "source_size": len(evidence.source),
        "source_for_each_character": len(evidence.source) / (20 + main.size + main.labels),
        "scripted": evidence.scripted,
        "framed": evidence.framed,
        "notice_empty_mount": evidence.empty_mount,
        "notice_password_field": evidence.password_field,
        "notice_hints_of_a_form": (of_a_form := hints.count(Code.LOGIN_WALL)),
        "notice_hints_of_an_app": (of_an_app := hints.count(Code.NEEDS_JS)),
        "notice_hints_of_a_maker": len(hints) - of_a_form - of_an_app,
        "notice_unindexed": evidence.unindexed,
        "asks_for_scripts": evidence.asks_for_scripts,
        "other_dated": evidence.dated,
        "other_described": evidence.described,
        **{f"tag_{name}": evidence.tags.get(name, 0) for name in COUNTED},
    }


def _chances(log_odds: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def _shares(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(1, keepdims=True))
    shares: Floats = raised / raised.sum(1, keepdims=True)
    return shares
