import gzip
import random
import sys
import zlib

import brotli
import pytest

from didread.net.decoding import DecodingError, decoded
from didread.testing.pages import FACT, page, prose

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CODINGS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("Deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=4)),
    ("zstd", zstd.compress),
    ("deflate, identity, br", lambda data: brotli.compress(zlib.compress(data))),
]
each_coding = pytest.mark.parametrize(("name", "encode"), CODINGS)


async def decode(data, name, size):
    async def chunks():
        for start in range(0, len(data), size):
            yield data[start : start + size]

    pieces = [piece async for piece in decoded(chunks(), name)]
    assert max(map(len, pieces), default=0) <= 1 << 20
    return b"".join(pieces)


@each_coding
@pytest.mark.parametrize("size", [1, 7, 65536])
async def test_a_whole_body_is_decoded_however_it_arrives(name, encode, size):
    for body in (b"", random.Random(1).randbytes(900), bytes(1 << 18), b"ab" * 2_000_000):
        assert await decode(encode(body), name, size) == body
    assert await decode(b"", name, size) == b""


@each_coding
async def test_a_body_that_is_cut_anywhere_is_noticed(name, encode):
    whole = encode(prose(3).encode())
    for length in range(1, len(whole)):
        with pytest.raises(DecodingError):
            await decode(whole[:length], name, 100)


@each_coding
async def test_a_cut_page_is_never_ok(name, encode, web, serve):
    whole = encode(page("Log", f"<p>{FACT}.</p>{prose(400)}"))

    async def send(x):
        await x.head(content_encoding=name)
        await x.write(whole if x.path == "/whole" else whole[:-9])

    site = await serve({"*": send})
    assert FACT in (await web.task().read(f"{site.origin}/whole")).text
    cut = await web.task().read(f"{site.origin}/cut", max_chars=500_000)
    assert cut.code == ("UNREACHABLE" if name == "zstd" else "CUT")  # its one block is lost whole
