"""Telling our own complaint about an answer from the user's words.

Hosts hand it to the model as a user's message. It opens no turn, and its links vouch for nothing.
"""

_OPENING = "Your answer did not pass. Fix this"


def is_our_complaint(message: str) -> bool:
    """A host may put a few words, a tag or another hook's reason before it."""
    return _OPENING in message[:2000]
