"""Whether some sentences tell of the writer's own attempt to read, or of the answer's subject.

There is no end to the ways of putting either, so this goes by who and what they speak of: the
writer, the user and the page at hand, or other people at another time.
"""

from __future__ import annotations

import re
from functools import cache

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.links import Form
from didread.checking.evidence.overlap import Wanted
from didread.checking.wording import as_words, load

_SIGNS = {"trouble", "to_user", "speaker", "at_hand", "lack"}
_OTHER_TALK = ("reported", "absent", "local", "has_read", "went_well")
_FEWEST_SIGNS = 3
_MOST_BESIDE = 1.5  # the weight of the other terms
_LONGEST_FOREIGN = 16  # words
_EDGE = 3  # an admission opens or closes an answer; a long middle has the signs by chance

_LABEL = re.compile(r"^[^:L]{1,30}: ")  # such as "Ferry: ", but not one with a LINK in it


def is_in_a_story(document: Document, sentence: Sentence) -> bool:
    """As "the site was down" is, when it stands beside "fans could not buy tickets"."""
    says = document.wording.says
    names_a_page = any(not sentence.ends_a_claim_with(link) for link in sentence.links)
    near = _passage(document, sentence)
    if names_a_page or any(says(cue, s.words) for s in near for cue in ("speaker", "to_user")):
        return False
    earlier = [s for s in near if s.index < sentence.index]
    if says("opens_with_page", sentence.words):  # what follows may be from another source
        near = earlier
    elif says("someone_elses", sentence.words) and not document.has_links:
        return True  # with no other page to tell it from, the writer's own is just "the page"
    is_reported = any(says("reported", s.words) for s in earlier)
    return is_reported or any(says("story", s.words) for s in near)


def hints_at_failure(document: Document, sentence: Sentence) -> bool:
    """In words that are too loose to excuse a citation, or to tell which page is meant."""
    says, words = document.wording.says, sentence.words
    if sentence.links:
        return False
    is_set_back = says("attempt", words) and says("setback", words)
    return (
        (is_set_back or _has_the_signs(document, sentence))
        and not any(says(cue, words) for cue in ("hearsay", "absent", "local", "went_well"))
        and not is_in_a_story(document, sentence)
    )


def tells_only_of_a_rebuff(document: Document, sentence: Sentence) -> bool:
    """As in "I hit a wall with LINK": a setback, and too little else to be a claim."""
    wording, words = document.wording, _LABEL.sub("", sentence.words)
    if any(wording.says(cue, words) for cue in ("link_tells", "own_advice", *_OTHER_TALK)):
        return False
    if says_could_not(words):
        return len(words.split()) <= _LONGEST_FOREIGN
    # A link with a label may stand for the thing, and not for the page: "[The ferry](…) failed".
    is_bare = all(link.form is Form.BARE for link in sentence.links)
    is_own = wording.says("speaker", words) or (is_bare and wording.says("opens_with_link", words))
    if not (is_own and wording.says("rebuff", words)):
        return False
    rest = " ".join(wording.split("rebuff", words))
    rest = " ".join(wording.split("trouble", rest)).replace("LINK", "")
    return not any(map(str.isdigit, rest)) and Wanted(rest).total <= _MOST_BESIDE


def says_could_not(words: str) -> bool:
    """In a language that has no wording of its own."""
    return any(phrase in words for phrase in _could_not())


@cache
def _could_not() -> list[str]:
    return [as_words(phrase) for phrase in load("languages")["could_not"].split(",")]


def _has_the_signs(document: Document, sentence: Sentence) -> bool:
    """As in "You need an account for this one, and I have none": no phrase, but several signs."""
    if _EDGE <= sentence.index < len(document.sentences) - _EDGE:
        return False
    says, near = document.wording.says, _passage(document, sentence)
    own = {cue for cue in _SIGNS if says(cue, sentence.words)}
    signs = {cue for cue in _SIGNS for s in near if says(cue, s.words)}
    return (
        len(own) > 1
        and len(signs) >= _FEWEST_SIGNS
        and ("trouble" in own or {"to_user", "at_hand"} <= signs)
        and not any(says(cue, s.words) for s in near for cue in _OTHER_TALK)
    )


def _passage(document: Document, sentence: Sentence) -> list[Sentence]:
    """With its neighbours, but for those that rest on a source of their own."""
    return [s for s in document.around(sentence) if s is sentence or not s.links]
