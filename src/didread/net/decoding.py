"""Content codings, undone a piece at a time and checked to their end."""

from __future__ import annotations

import sys
import zlib
from collections.abc import AsyncIterator

_PIECE = 1 << 18
_MOST_CODINGS = 4
_GZIP_MARK = b"\x1f"

Chunks = AsyncIterator[bytes]


class DecodingError(Exception):
    """The data is damaged, or ends before its coding does."""


def decoded(chunks: Chunks, content_encoding: str) -> Chunks:
    """Raises `DecodingError`, after all that could be decoded.

    A piece may be empty: that lets the caller take a turn while input gives no output.
    """
    names = (name.strip() for name in content_encoding.lower().split(","))
    decoders = [_DECODERS[name] for name in names if name in _DECODERS]
    for decoder in decoders[::-1][:_MOST_CODINGS]:
        chunks = decoder(chunks)
    return chunks


async def _gzip(chunks: Chunks) -> Chunks:
    """As browsers do, it takes a body that is plain after all, or has bytes after its end."""
    member, is_plain = None, False
    async for data in chunks:
        if is_plain := is_plain or bool(data and not member and not data.startswith(_GZIP_MARK)):
            yield data
            continue
        yield b""
        while data:
            if not member or member.eof:
                if not data.startswith(_GZIP_MARK):
                    return
                member = zlib.decompressobj(zlib.MAX_WBITS | 16)
            while piece := _inflated(member, data):
                yield piece
                data = member.unconsumed_tail
            yield b""
            data = member.unused_data
    if member and not member.eof:
        raise DecodingError("the gzip data is incomplete")


async def _deflate(chunks: Chunks) -> Chunks:
    """With zlib's header, as the standard says, or without, as some servers send it."""
    stream, data = None, b""
    async for chunk in chunks:
        yield b""
        data += chunk
        if not stream:
            if len(data) < 2:
                continue
            has_header = data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
            stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        while piece := _inflated(stream, data):
            yield piece
            data = stream.unconsumed_tail
        data = b""
    if data or (stream and not stream.eof):
        raise DecodingError("the deflate data is incomplete")


def _inflated(stream: zlib._Decompress, data: bytes) -> bytes:
    try:
        return b"" if stream.eof else stream.decompress(data, _PIECE)
    except zlib.error as error:
        raise DecodingError(error) from None


async def _brotli(chunks: Chunks) -> Chunks:
    import brotli  # type: ignore[import-untyped]

    stream, has_begun = brotli.Decompressor(), False
    async for data in chunks:
        has_begun |= bool(data)
        yield b""
        try:
            while not stream.is_finished() and (
                piece := stream.process(data, output_buffer_limit=_PIECE)
            ):
                yield piece
                data = b""
        except brotli.error as error:
            raise DecodingError(error) from None
    if has_begun and not stream.is_finished():
        raise DecodingError("the Brotli data is incomplete")


async def _zstandard(chunks: Chunks) -> Chunks:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    frame = None
    async for data in chunks:
        yield b""
        while data or (frame and not (frame.eof or frame.needs_input)):
            if not frame or frame.eof:
                frame = zstd.ZstdDecompressor()
            try:
                yield frame.decompress(data, _PIECE)
            except zstd.ZstdError as error:
                raise DecodingError(error) from None
            data = frame.unused_data
    if frame and not frame.eof:
        raise DecodingError("the Zstandard data is incomplete")


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstandard}
