"""Whose certificates are believed: the system's authorities, and the operator's bundles."""

from __future__ import annotations

import logging
import os
import ssl
from functools import cached_property
from pathlib import Path

import httpx2

from didread.values.codes import Code
from didread.values.results import Failed

# OpenSSL's own variables stand in place of the system's authorities, as everywhere. The others
# were set with another program in mind, so they only add.
_REPLACING = ("SSL_CERT_FILE", "SSL_CERT_DIR")
_ADDING = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_WRONG_DATE_OR_NAME = (9, 10, 62, 64)  # OpenSSL's X509_V_ERR numbers

logger = logging.getLogger("didread")


def is_from_a_stranger(error: BaseException) -> bool:
    """Whether a certificate failed for want of a known authority, and not by its date or name."""
    is_unverified = isinstance(error, ssl.SSLCertVerificationError)
    return is_unverified and getattr(error, "verify_code", None) not in _WRONG_DATE_OR_NAME


class Trust:
    def __init__(self) -> None:
        named = ((variable, os.environ.get(variable, "")) for variable in (*_REPLACING, *_ADDING))
        self.bundles = {variable: path for variable, path in named if path}
        self.has_the_systems = self.bundles.keys().isdisjoint(_REPLACING)

    @property
    def context(self) -> ssl.SSLContext:
        return self._loaded[0]

    @property
    def problems(self) -> dict[str, str]:
        """By variable, why its bundle cannot be used."""
        return self._loaded[1]

    def own_up_to(self, error: BaseException) -> None:
        """A certificate that could not be verified is not the site's fault if a bundle is lost."""
        if is_from_a_stranger(error) and self.problems:
            note = f"The user must mend the certificate bundle in {' and '.join(self.problems)}."
            raise Failed(Code.INTERNAL_ERROR, note) from error

    @cached_property
    def _loaded(self) -> tuple[ssl.SSLContext, dict[str, str]]:
        if self.has_the_systems:
            context = httpx2.create_ssl_context(trust_env=False)
        else:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if self.bundles:
            # As in curl, a company's intermediate or a server's own certificate is an anchor.
            context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
            # Python 3.13's strictness refuses the authorities of several inspecting proxies.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        problems, loaded = {}, set()
        for variable, path in self.bundles.items():
            if path in loaded:
                continue
            try:
                if any(Path(folder).is_dir() for folder in path.split(os.pathsep)):
                    context.load_verify_locations(capath=path)
                else:
                    context.load_verify_locations(Path(path).expanduser())
                loaded.add(path)
            except OSError as error:
                why = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else None
                problems[variable] = f"{variable} names {path}: {why or error.strerror}."
                logger.warning("A certificate bundle cannot be used. %s", problems[variable])
        return context, problems
