"""The URL that a model asked for: how it goes on record, and where the model got it."""

from __future__ import annotations

from didread.errors import UsageError
from didread.text import urls
from didread.text.markdown import link_targets
from didread.text.words import one_line
from didread.values.ledger import Ledger


def as_requested(url: object) -> str:
    """The URL as it was typed, if that is one; else the one that was meant."""
    typed = urls.without_password(one_line(url if isinstance(url, str) else "", urls.MAX_LENGTH))
    if typed.startswith(("http://", "https://")) and " " not in typed:
        return typed
    try:
        return urls.without_password(urls.tidy(typed))
    except UsageError:
        return typed


def is_known(url: str, prompt: str, ledger: Ledger) -> bool:
    """Whether it stands in the prompt, or in something that the model was shown."""
    known = urls.found_in(prompt)
    for entry in ledger:
        if entry.text or entry.title:  # a URL does not become known by being refused
            known += [entry.url, *entry.aliases, *urls.found_in(entry.text)]
            known += [urls.join(entry.url, ref) or "" for ref in link_targets(entry.text)]
    spellings = (s for found in known for s in (found, urls.without_sentence_punctuation(found)))
    return urls.identity(url) in map(urls.identity, spellings)
