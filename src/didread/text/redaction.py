"""The secrets that URLs carry, however they are spelt: found, and taken out.

An ordinary URL must come through unchanged, since one with a secret is kept from other tasks and
from remote readers. So a name that could mean something else counts only with a random value.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

SENTENCE_PUNCTUATION = ".,;:!?。，、；：！？"

# Passwords. A quotation mark ends one only where it would end a string in JSON or HTML.
_LETTER = r'(?:[^\s/?#"]|"(?![\s,:>}\]]))'
_WITH_A_BARE_SLASH = r"[^\s/?#:@\[\"]{0,256}+:(?!\d*+[/?#])[^\s@\"]{1,256}+(?<!/)@"
_HOST = r"(?:(?:[\w-]{1,63}\.){1,9}[a-z]{2,63}\b|localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\])"
_WITH_NO_SCHEME = rf"(?!(?:mailto|sips?|xmpp|acct|https?):)[\w.%+-]{{1,256}}+:{_LETTER}"
_OWN_PASSWORD = re.compile(
    rf"(\W{{0,8}}(?:https?:[/\\]*+|[a-z][a-z\d+.-]*+://)|//)(?:{_LETTER}+@|{_WITH_A_BARE_SLASH})"
    rf"|{_WITH_NO_SCHEME}+@(?={_HOST}|[\w-]++[:/])",
    re.IGNORECASE,
)
_ANY_PASSWORD = re.compile(
    r"(?:(?<=://)|(?<=:\\/\\/))"
    rf"(?:[^\s/?#:&,;\"'<>\\]*(?::{_LETTER}*)?@|{_WITH_A_BARE_SLASH})"
    rf"|(?<![^\s\"'`(<\[]){_WITH_NO_SCHEME}{{1,256}}@(?={_HOST}/|[\w.-]{{1,253}}+:\d)",
    re.IGNORECASE,
)
_ESCAPED_PASSWORD = re.compile(
    r"((?::|%(?:25)?3A)(?:%(?:25)?2F){2})(?:(?!%(?:25)?(?:2[36F]|3F))[^\s/?#&\"\\])+(?:%(?:25)?40|@)",
    re.IGNORECASE,
)

# Parameters, also in a URL that is escaped inside another, in JSON or in HTML.
_ESCAPED_BREAK = r"%(?:25){0,2}(?:2[36]|3[BF])"
_PARAMETER = re.compile(
    rf"(?P<start>[?&;#]|\\u0026|{_ESCAPED_BREAK})"
    rf"(?P<name>(?:[\w.$\[\]-]|(?!{_ESCAPED_BREAK}|%(?:25){{0,2}}3D)%){{1,120}}+)"
    r"(?P<equals>=|\\u003d|%(?:25){0,2}3D)",
    re.IGNORECASE,
)
_IN_A_VALUE = r"(?:[^\s&#\"'<>)\]`*\\。，、；）]|[')\]`*]++(?=[\w%])|\\/)"
_VALUE = re.compile(f"{_IN_A_VALUE}*+")
_VALUE_IN_A_PATH = re.compile(rf"(?:(?!\?){_IN_A_VALUE})*+")
_ESCAPED_VALUE = re.compile(rf"(?:(?!%(?:25){{0,2}}2[36]){_IN_A_VALUE})*+")

# These match a name as lower-case words with spaces between.
_SECRET_NAME = re.compile(
    r"(?:token|secret|signature|pass ?(?:word|wd|phrase|code)|credentials?|authori[sz]ation"
    r"|(?:api|access|secret|private|auth|app|licen[sc]e|subscription|master) ?key(?: ?id)?"
    r"|sess(?:ion)? ?id|saml ?response|client assertion|code verifier"
    r"|\b(?:key|sig|auth|pwd|pw|pass|jwt|bearer|hmac|t?otp))$"
)
_DOUBTFUL_NAME = re.compile(
    r"token(?! (?:id|address|type))|secret|passw|key$|\b(?:auth|oob|access|invite|reset)"
    r"(?: ?code)?\b|^(?:code|ticket|sid|session|sess|app ?id|sign|sas|pat|cookie|tk)$"
)
_ORDINARY_NAME = re.compile(
    r"\b(?:page|paging|pagination|next|prev|previous|continuation|cursor|sync) ?(?:token|key)$"
    r"|\b(?:sort|order|group|search|filter|cache|row|partition|primary|foreign|issue|project"
    r"|space|public|pub|site|product|category|lang|locale) ?key$"
)
_ISSUE_KEY = re.compile(r"key=[A-Z][A-Z\d]{1,9}-\d{1,6}")
_ORDINARY_VALUE = re.compile(r"true|false|[01]|redacted-[\da-f]{6}")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_RUN = re.compile(r"[A-Za-z\d]{8,}")

# Secrets with no name: by the place that they have in a path, or by their issuer's prefix.
_AFTER_A_PATH = re.compile(
    r"/(?:services/T[A-Z\d]{2,16}/B[A-Z\d]{2,16}/|api/webhooks/\d{1,24}/|bot\d{5,16}(?::|%3A)"
    r"|(?P<doubtful>(?:(?:access|auth|api)[_-]?(?:token|key)|token|secret|magic-link"
    r"|reset[_-]password|password[_/-]reset)[/=](?!0x)))(?P<secret>[\w-]{8,}+)"
)
_ISSUED = re.compile(
    r"(?:(?<=[/=?])|(?<=%3D))(?:eyJ[\w-]{8,}+(?:\.[\w-]++){2}|(?:A[KS]IA[A-Z\d]{16}|AIza[\w-]{35})\b"
    r"|(?P<doubtful>gh[opsur]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|sk-|hf_)[\w-]{20,}+)"
)


def without_password(url: str) -> str:
    """Drop a URL's own `user:password@`. That of a URL inside it is part of its address."""
    found = _OWN_PASSWORD.match(url) if "@" in url else None
    return (found[1] or "") + url[found.end() :] if found else url


def redact(text: str) -> str:
    """Remove the passwords and tokens of any URLs in `text`. JSON stays valid.

    A token leaves a short digest behind, so URLs that differ only by it stay different pages.
    """
    if "@" in text:
        text = _ANY_PASSWORD.sub("", without_password(text))
    if "%" in text:
        text = _ESCAPED_PASSWORD.sub(r"\1", text)
    if "=" in text or "%" in text or "\\" in text:
        text = _with_digests(text, _parameters(text))
    text = _with_digests(text, _unnamed(_AFTER_A_PATH, text, "secret"))
    return _with_digests(text, _unnamed(_ISSUED, text, 0))


def _with_digests(text: str, secrets: Iterator[tuple[int, str]]) -> str:
    parts, done = [], 0
    for start, secret in secrets:
        parts += [text[done:start], "redacted-", _digest(secret)]
        done = start + len(secret)
    return "".join([*parts, text[done:]])


def _digest(secret: str) -> str:
    import hashlib  # a hook starts for every event, and most hold no secret

    return hashlib.sha256(_unescaped(secret).encode(errors="replace")).hexdigest()[:6]


def _unescaped(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)


def _parameters(text: str) -> Iterator[tuple[int, str]]:
    """Where each secret value starts, and the value."""
    at = 0
    while parameter := _PARAMETER.search(text, at):
        at = parameter.end()
        is_secret = _names_a_secret(parameter["name"])
        if is_secret is False:
            continue
        if parameter["equals"].startswith("%"):
            pattern = _ESCAPED_VALUE
        else:
            pattern = _VALUE_IN_A_PATH if parameter["start"] == ";" else _VALUE
        if is_secret or _looks_random(_unescaped(_matched(pattern, text[at : at + 64], 0))):
            value = _matched(pattern, text, at)
            secret = value.rstrip(SENTENCE_PUNCTUATION)
            is_an_issue = _ISSUE_KEY.fullmatch(f"{parameter['name']}={secret}")
            if secret and not (is_an_issue or _ORDINARY_VALUE.fullmatch(secret)):
                yield at, secret
            at += len(value)


def _matched(pattern: re.Pattern[str], text: str, at: int) -> str:
    return found[0] if (found := pattern.match(text, at)) else ""


def _unnamed(pattern: re.Pattern[str], text: str, group: str | int) -> Iterator[tuple[int, str]]:
    for found in pattern.finditer(text):
        secret = found[group]
        is_secret = not found["doubtful"] or _looks_random(secret[:256])
        if is_secret and not _ORDINARY_VALUE.fullmatch(secret):
            yield found.start(group), secret


@lru_cache(maxsize=1024)
def _names_a_secret(name: str) -> bool | None:
    """None if that depends on the value."""
    words = " ".join(_WORD.findall(_unescaped(_unescaped(name)))).lower()
    if _ORDINARY_NAME.search(words):
        return False
    if _SECRET_NAME.search(words):
        return True
    return None if _DOUBTFUL_NAME.search(words) else False


def _looks_random(value: str) -> bool:
    """Unlike words, a number or a product's code: digits among small letters, or a long jumble."""
    for run in _RUN.findall(value):
        if run.isdigit() or run == "redacted":
            continue
        if run.isalpha():
            if len(run) >= 16 and len(_WORD.findall(run)) > len(run) / 4:
                return True
        elif len(run) >= 16 or (len(value) >= 10 and not run.isupper()):
            return True
    return False
