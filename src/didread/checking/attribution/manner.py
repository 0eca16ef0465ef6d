"""How a claim is put: as a page's word, or as the writer's advice, guess or working."""

from __future__ import annotations

import re

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import LINK, Shape
from didread.checking.answer.links import Form
from didread.checking.attribution.claims import Basis, Claim
from didread.checking.evidence import scorer
from didread.checking.evidence.passages import fold_in_place
from didread.checking.evidence.terms import is_a_verb
from didread.checking.wording import as_words

_TOKEN = re.compile(r"[^\W\d_]+(?:'\w+)?|\d+|[:|%$€£]")
_LABEL = re.compile(r"^[^:.,]{1,40}: ")
_REACH = 400  # characters


def is_sourced(claim: Claim, at: int, document: Document) -> bool:
    """Whether the clause at a place is plainly said to come from a page.

    Not so one that is added to it: "The guide says £9, so four of you would pay £36".
    """
    sentence, wording = claim.sentence, document.wording
    if claim.basis < Basis.SAID or claim.is_own:
        return False
    closing = (link for link in sentence.links if link.mark >= at)
    if any(link.form is Form.ATTACHED or sentence.ends_a_claim_with(link) for link in closing):
        return True
    at -= sentence.start
    *_, before = wording.split("addition", fold_in_place(sentence.prose[max(0, at - _REACH) : at]))
    after, *_ = wording.split("addition", fold_in_place(sentence.prose[at : at + _REACH]))
    return LINK in before + after or (
        claim.basis is not Basis.CITED and wording.says("attributes", as_words(before + after))
    )


def tokens_of(words: str) -> set[str]:
    """Its words, and its first one apart: "Check the date" opens with a verb."""
    found = ["0" if token.isdigit() else token for token in _TOKEN.findall(words)]
    opening = _TOKEN.findall(_LABEL.sub("", words)[:30])[:1]
    return {*found, *(f"^{'VERB' if is_a_verb(token) else token}" for token in opening)}


def gives_an_order(sentence: Sentence) -> bool:
    return is_a_verb(sentence.words.partition(" ")[0])


def manner_of(claim: Claim, setting: scorer.Features) -> scorer.Features:
    sentence = claim.sentence
    return setting | {
        "basis": claim.basis,
        "retelling": scorer.retelling(tokens_of(claim.words)),
        "is_own": claim.is_own,
        "attributes": claim.attributes,
        "has_link": bool(sentence.links),
        "is_row": sentence.block.shape is Shape.ROW,
        "is_item": sentence.block.shape is Shape.ITEM,
    }
