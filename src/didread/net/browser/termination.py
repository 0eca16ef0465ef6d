"""The browser's TLS, ended at our proxy, which then opens its own to the site.

Chromium cannot be given a bundle of authorities. So when the operator names one, the proxy does
the verifying, just as the HTTP client does, and Chromium talks to nobody else.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import ssl
import tempfile
from datetime import UTC, datetime
from pathlib import Path

HANDSHAKE = b"\x16"  # how TLS opens. A WebSocket with none comes through a tunnel too


class Terminated:
    """A connection from the browser, read and written in the clear."""

    def __init__(
        self, hello: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = _own_identity().wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._incoming.write(hello)

    async def read(self, size: int) -> bytes:
        """The first read also shakes hands, which is done before the site has a request."""
        while True:
            with contextlib.suppress(ssl.SSLWantReadError):
                return self._tls.read(size)
            await self._exchange()

    def write(self, data: bytes) -> None:
        self._tls.write(data)
        self._flush()

    async def drain(self) -> None:
        await self._writer.drain()

    async def _exchange(self) -> None:
        self._flush()
        if not (data := await self._reader.read(1 << 16)):
            raise EOFError
        self._incoming.write(data)

    def _flush(self) -> None:
        self._writer.write(self._outgoing.read())


@functools.cache
def _own_identity() -> ssl.SSLContext:
    """A certificate that nobody trusts, for a browser that is told not to ask."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, pem = ec.generate_private_key(ec.SECP256R1()), serialization.Encoding.PEM
    name = x509.Name.from_rfc4514_string("CN=didread")
    lifetime = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, *lifetime)
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:  # the ssl module reads only files
        file = Path(folder, "identity.pem")
        file.write_bytes(secret + unsigned.sign(key, hashes.SHA256()).public_bytes(pem))
        context.load_cert_chain(file)
    return context
