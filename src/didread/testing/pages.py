"""The pages and files that the misbehaving site serves."""

from __future__ import annotations

import functools
import gzip
import struct
import zlib

FACT = "The harbour light was first lit in 1874"
LAST = "The keeper finally left in 1961"
JAPANESE = "港の灯台は明治七年に初めて点灯されました"
RUSSIAN = "Маяк в гавани впервые зажгли в 1874 году"
CHINESE = "港口的灯塔于一八七四年首次点亮"
MIB = 1 << 20


def prose(count: int) -> str:
    """Paragraphs that all differ, so that no extractor drops them as repeats."""
    return "".join(
        f"<p>In week {n} the keeper logged {n * 37 % 101} ships, trimmed the wicks, and noted "
        f"that the tide rose {n * 13 % 47} inches above the old mark on the quay, which the "
        f"pilots took as a sign of {('fog', 'gales', 'calm', 'frost')[n % 4]} to come.</p>\n"
        for n in range(1, count + 1)
    )


def page(title: str, body: str, head: str = "", charset: str = "utf-8") -> bytes:
    return (
        f'<!doctype html><html><head><meta charset="{charset}"><title>{title}</title>{head}'
        '</head><body><nav><a href="/">Home</a> <a href="/login">Account</a></nav>'
        f"<main><h1>{title}</h1>{body}</main><footer>Harbour Press</footer></body></html>"
    ).encode(charset)


def notice(title: str, text: str) -> bytes:
    """A page that is not the content, too long for a length check to catch."""
    topics = ("tides", "ferries", "weather", "moorings", "fishing", "history", "events", "jobs")
    tips = "".join(
        f"<p>You may enjoy our section on {topic}, which our editors update every week.</p>"
        for topic in topics
    )
    return page(title, f"<p>{text}</p>{tips}")


def foreign(sentence: str, charset: str) -> bytes:
    body = "".join(f"<p>{n}. {sentence}. {sentence}.</p>" for n in range(20))
    return page(sentence, body, charset=charset)


def pdf(text: str) -> bytes:
    stream = zlib.compress(f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET".encode())
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        b"/Resources<</Font<</F1 5 0 R>>>>>>",
        b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(stream), stream),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    out, xref = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        xref += b"%010d 00000 n \n" % len(out)
        out += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    return out + xref + b"trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(out)


def png(side: int = 64) -> bytes:
    rows = b"".join(b"\0" + bytes(x * y % 251 for x in range(side)) for y in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(part) - 4) + part + struct.pack(">I", zlib.crc32(part))
        for part in (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    )


ARTICLE = page("The harbour light", f"<p>{FACT}.</p>{prose(40)}<p>{LAST}.</p>")
HALF = ARTICLE[: len(ARTICLE) // 2]
SHORT = page("The harbour light", f"<p>{FACT}.</p>")
LONG = page("The keeper's log", f"{prose(1200)}<p>{LAST}.</p>")
DEEP = page("Nested", f"{'<div>' * 50_000}<p>{FACT}.</p>{prose(5)}{'</div>' * 50_000}")
HOME = notice("Harbour Press", "Welcome to Harbour Press, the news from the waterfront.")
MISSING = notice("Page not found", "Sorry, we could not find the page you were looking for.")
BUSY = notice("Please try again later", "We cannot show you this page right now.")
DENIED = notice("Access denied", "You do not have permission to view this page.")
LOGIN = notice(
    "Sign in",
    'Sign in to continue.<form method="post"><input name="user"><input type="password"></form>',
)
CHALLENGE = page(
    "Just a moment...",
    "<p>Checking your browser before you continue. Enable JavaScript and cookies.</p>",
    f"<style>{'.spinner{margin:0 auto}' * 40}</style>",
)
SHELL = (
    '<!doctype html><html><head><title>Harbour Press</title></head><body><div id="root"></div>'
    "<noscript>You need to enable JavaScript to run this app.</noscript>"
    f"<script>/*{' bundle' * 200} */ fetch('/js-shell/data').then(r => r.text())"
    ".then(t => { document.getElementById('root').innerHTML = t })</script></body></html>"
).encode()
MOVED = page("Redirecting", "", '<meta http-equiv="refresh" content="0; url=/meta-refresh/new">')
ZIPPED = gzip.compress(ARTICLE, mtime=0)


@functools.cache
def gzip_bomb() -> bytes:
    """A valid gzip stream of about 1 MB that inflates to 1 GiB."""
    deflate, filler, crc = zlib.compressobj(9, wbits=-15), b"a" * MIB, zlib.crc32(HALF)
    start = deflate.compress(HALF) + deflate.flush(zlib.Z_FULL_FLUSH)
    block = deflate.compress(filler) + deflate.flush(zlib.Z_FULL_FLUSH)
    for _ in range(1024):
        crc = zlib.crc32(filler, crc)
    trailer = struct.pack("<II", crc, len(HALF) + 1024 * MIB)
    return ZIPPED[:10] + start + block * 1024 + deflate.flush() + trailer
