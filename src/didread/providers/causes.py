"""Why a site failed, from the message of the browser or the HTTP library behind a service."""

from __future__ import annotations

import re

from didread.values.codes import Code

_LONGEST_MESSAGE = 4000
_CHROMIUM_ERROR = re.compile(r"\berr_[a-z_]+")
# In order, since a message may hold the words of several.
_CAUSES = {
    Code.ROBOTS: r"(?:disallow|block|denied|not allowed)[^\n]{0,40}robots\.txt",
    Code.PRIVATE_ADDRESS: "non-public ip",
    Code.NO_SUCH_HOST: "name_not_resolved|enotfound|(?:not|n't) (?:be )?resolve",
    Code.TLS_ERROR: r"err_cert_|err_ssl_|\bssl\b|\bcertificate\b",
    Code.REDIRECT_LOOP: "too.many.redirects",
    Code.TIMEOUT: "timed?[ _]?out",
    Code.UNREACHABLE: "err_connection|err_address|err_empty_response|econn|(?:not|n't) connect",
    Code.EMPTY_PAGE: "no content available",
}


def cause_in(message: str) -> Code | None:
    # The words of the page's own address say nothing.
    words = (word for word in message[:_LONGEST_MESSAGE].lower().split() if "://" not in word)
    said = " ".join(words)
    if exact := _CHROMIUM_ERROR.search(said):  # the advice around it lists other causes too
        said = exact[0]
    return next((code for code, sign in _CAUSES.items() if re.search(sign, said)), None)


def blames_the_page(message: str) -> bool:
    """For a 403 with no code, which may as well be about the key."""
    said = message[:_LONGEST_MESSAGE].lower()
    return bool(re.search(r"\b(?:(?:web)?site|url|domain)\b", said)) and "api key" not in said
