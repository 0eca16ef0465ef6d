"""How much each English word tells, and which words are not names."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from math import log

from benchmarks.corpora import Row
from didread.checking.evidence.terms import terms_in
from didread.text import words

FEWEST_PAGES = 5
# An answer speaks of its sources in these words, which the sources have no need of.
FRAMING = """article page site website homepage post poster thread author guide tutorial chapter
docs documentation source piece listing report says said states notes adds mentions claims argues
explains describes suggests recommends advises warns points lists gives puts calls according also
however though although while roughly usually typically both either itself"""


def vocabulary_of(text: str) -> set[str]:
    return set(terms_in(text))


def term_weights(pages: list[str], claims: list[Row]) -> dict[str, str]:
    """Terms by weight: their rarity, times how often a supported claim's evidence has them."""
    seen_in = Counter(term for page in pages for term in vocabulary_of(page))
    used, found = Counter(), Counter()
    for row in claims:
        if row["supported"]:
            terms = vocabulary_of(row["claim"])
            used.update(terms)
            found.update(terms & vocabulary_of(row["evidence"]))
    usual = found.total() / used.total()
    framing = vocabulary_of(FRAMING)
    by_weight = defaultdict(list)
    for term, count in sorted(seen_in.items()):
        if count >= FEWEST_PAGES and term.isascii():
            rarity = log(1 + len(pages) / count) / log(1 + len(pages) / (FEWEST_PAGES - 1))
            kept = (found[term] + 8 * usual) / (used[term] + 8) / usual
            weight = 0.05 if term in framing else max(0.05, round(rarity * min(1, kept) * 20) / 20)
            by_weight[weight].append(term)
    return {str(w): " ".join(terms) for w, terms in sorted(by_weight.items()) if w < 1}


def ordinary_words(pages: list[str]) -> str:
    lower, upper = Counter(), Counter()
    for page in pages:
        # After a word in lower case, so neither a sentence's first word nor a heading's.
        for word in set(re.findall(r"(?<=[a-z,] )[A-Za-z][a-z]+\b(?![./@]\w)", page)):
            (lower if word.islower() else upper).update(words.terms(word))
    return " ".join(sorted(s for s, count in lower.items() if count > 1 and count > upper[s] / 3))


def verbs(pages: list[str]) -> str:
    """The words that often follow "to" or "can", and seldom an article."""
    as_verb, as_noun = Counter(), Counter()
    for page in pages:
        as_verb.update(set(re.findall(r"\b(?:to|can|should|will) ([a-z]+)\b", page)))
        as_noun.update(set(re.findall(r"\b(?:the|an?|of|in|with) ([a-z]+)\b", page)))
    common = (word for word, count in as_verb.items() if count >= FEWEST_PAGES)
    return " ".join(sorted(word for word in common if as_verb[word] > 0.8 * as_noun[word]))
