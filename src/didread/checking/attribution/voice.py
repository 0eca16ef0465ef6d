"""Whether some sentences tell of the writer's own attempt to read, or of the answer's subject.

There is no end to the ways of putting either, so this goes by who and what they speak of: the
writer, the user and the page at hand, or other people at another time.
"""

from __future__ import annotations

from didread.checking.answer.document import Document, Sentence

_SIGNS = {"trouble", "to_user", "speaker", "at_hand", "lack"}
_OTHER_TALK = ("reported", "absent", "local", "has_read", "went_well")
_FEWEST_SIGNS = 3
_EDGE = 3  # an admission opens or closes an answer; a long middle has the signs by chance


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
