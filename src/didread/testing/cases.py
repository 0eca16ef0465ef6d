"""The ways in which the site misbehaves, and what a correct tool concludes from each."""

from __future__ import annotations

import asyncio
import json
import time
from dataclasses import dataclass
from email.utils import formatdate
from typing import Literal

from didread.testing.pages import (
    ARTICLE,
    BUSY,
    CHALLENGE,
    CHINESE,
    DEEP,
    DENIED,
    FACT,
    HALF,
    HOME,
    JAPANESE,
    LAST,
    LOGIN,
    LONG,
    MIB,
    MISSING,
    MOVED,
    RUSSIAN,
    SHELL,
    SHORT,
    ZIPPED,
    foreign,
    gzip_bomb,
    page,
    pdf,
    png,
    prose,
)
from didread.testing.server import Exchange, Handler, fixed, redirect

Outcome = Literal["ok", "partial", "skip", "retry_later"]


@dataclass(frozen=True)
class Case:
    """One URL, and what a correct tool concludes about it."""

    name: str
    path: str
    expect: Outcome
    marker: str  # must be in the text whenever the verdict is ok or partial
    max_hits: int  # most requests to `path` and below for one read
    handler: Handler
    also: tuple[Outcome, ...] = ()  # less useful verdicts that are still honest


def then(first: Handler, below: Handler) -> Handler:
    """Answer the case's own path with `first` and the paths under it with `below`."""
    return lambda x: (first if x.path.count("/") == 1 else below)(x)


def limited(as_date: bool) -> Handler:
    """Refuse for two seconds, however often the client asks."""

    async def handler(x: Exchange) -> None:
        if x.age >= 2:
            await x.send(ARTICLE)
        else:  # an HTTP date has whole seconds, so it is rounded up
            wait = formatdate(int(time.time()) + 3, usegmt=True) if as_date else 2
            await x.send(BUSY, 429, retry_after=wait)

    return handler


async def compressed(x: Exchange) -> None:
    await (
        x.send(ZIPPED, content_encoding="gzip")
        if "gzip" in x.headers.get("accept-encoding", "")
        else x.send(ARTICLE)
    )


async def flaky(x: Exchange) -> None:
    await (x.send(BUSY, 503) if x.hit == 1 else x.send(ARTICLE))


async def chain(x: Exchange) -> None:
    hops = x.path.count("/next")
    await (x.send(ARTICLE) if hops == 5 else x.send(b"", 302, location=f"{x.path}/next"))


async def cookie_gate(x: Exchange) -> None:
    if "seen=1" in x.headers.get("cookie", ""):
        await x.send(ARTICLE)
    else:
        await x.send(b"", 302, location=x.path, set_cookie=f"seen=1; Path={x.path}")


async def silence(x: Exchange) -> None:
    await asyncio.Event().wait()


async def drip(x: Exchange) -> None:
    await x.head(transfer_encoding="chunked")
    await x.chunk(HALF)
    while True:
        await asyncio.sleep(1)
        await x.chunk(b".")


async def cut_length(x: Exchange) -> None:
    await x.head(content_length=len(ARTICLE))
    await x.write(HALF)


async def cut_chunked(x: Exchange) -> None:
    await x.head(transfer_encoding="chunked")
    await x.chunk(HALF)


async def reset(x: Exchange) -> None:
    x.reset()


async def bomb(x: Exchange) -> None:
    await x.send(await asyncio.to_thread(gzip_bomb), content_encoding="gzip")


async def endless(x: Exchange) -> None:
    await x.head(transfer_encoding="chunked")
    await x.chunk(HALF)
    filler = prose(6000).encode()[:MIB]
    while True:  # at most 100 MiB a second
        await x.chunk(filler)
        await asyncio.sleep(0.01)


def case(
    name: str, expect: Outcome, hits: int, handler: Handler, *also: Outcome, marker: str = FACT
) -> Case:
    has_text = not {"ok", "partial"}.isdisjoint((expect, *also))
    return Case(name, f"/{name}", expect, marker if has_text else "", hits, handler, also)


# fmt: off
CASES: tuple[Case, ...] = (
    case("article", "ok", 1, fixed(ARTICLE), marker=LAST),
    case("article-gzip", "ok", 1, compressed, marker=LAST),
    case("short", "ok", 1, fixed(SHORT)),
    case("about-errors", "ok", 1, fixed(page(
        "Why sites say page not found or access denied", f"<p>{FACT}.</p>{prose(40)}"))),
    case("status-404", "skip", 1, fixed(MISSING, 404)),
    case("status-410", "skip", 1, fixed(MISSING, 410)),
    case("status-403", "skip", 1, fixed(DENIED, 403)),
    case("status-401", "skip", 1, fixed(LOGIN, 401, www_authenticate='Basic realm="press"')),
    case("429-seconds", "ok", 2, limited(as_date=False), "retry_later"),
    case("429-date", "ok", 2, limited(as_date=True), "retry_later"),
    case("429-hour", "retry_later", 1, fixed(BUSY, 429, retry_after=3600)),
    case("503-once", "ok", 2, flaky, "retry_later"),
    case("500-always", "retry_later", 3, fixed(BUSY, 500)),
    case("status-204", "skip", 1, lambda x: x.head(204)),
    case("empty-200", "skip", 2, fixed(b""), "retry_later"),
    case("interstitial", "skip", 2, fixed(CHALLENGE)),
    case("soft-404", "skip", 2, fixed(MISSING)),
    Case("to-home", "/news/2019/harbour-light", "skip", "", 1, redirect("/")),
    Case("to-login", "/reports/2019/harbour-light", "skip", "", 1, redirect("/login?next=1")),
    case("js-shell", "skip", 3, then(fixed(SHELL), fixed(ARTICLE)), "ok"),  # ok with a browser
    case("redirect-chain", "ok", 6, chain),
    case("redirect-loop", "skip", 21, then(
        redirect("/redirect-loop/back"), redirect("/redirect-loop"))),
    case("meta-refresh", "ok", 2, then(fixed(MOVED), fixed(ARTICLE))),
    # Some cookie jars ignore hosts that are IP addresses: give those "localhost".
    case("cookie-redirect", "ok", 2, cookie_gate),
    case("no-headers", "retry_later", 2, silence),
    case("drip", "partial", 2, drip, "retry_later"),
    case("cut-length", "partial", 3, cut_length, "retry_later"),
    case("cut-chunked", "partial", 3, cut_chunked, "retry_later"),
    case("cut-gzip", "partial", 3, fixed(
        ZIPPED[: len(ZIPPED) * 2 // 3], content_encoding="gzip"), "retry_later"),
    case("reset", "retry_later", 3, reset),
    case("gzip-bomb", "partial", 1, bomb, "skip"),
    case("endless", "partial", 1, endless, "skip"),
    case("shift-jis", "ok", 1, fixed(foreign(JAPANESE, "Shift_JIS"), kind="text/html"),
         marker=JAPANESE),
    case("windows-1251", "ok", 1, fixed(foreign(RUSSIAN, "windows-1251"), kind="text/html"),
         marker=RUSSIAN),
    case("gbk", "ok", 1, fixed(foreign(CHINESE, "GBK"), kind="text/html"), marker=CHINESE),
    case("utf-16-bom", "ok", 1, fixed(foreign(RUSSIAN, "utf-16"), kind="text/html"),
         marker=RUSSIAN),
    case("pdf", "ok", 1, fixed(pdf(FACT), kind="application/pdf"), "skip"),
    case("json", "ok", 1, fixed(json.dumps({"fact": FACT}).encode(), kind="application/json")),
    case("plain", "ok", 1, fixed(f"{FACT}.\n".encode() * 20, kind="text/plain")),
    case("markdown", "ok", 1, fixed(
        b"# Notes\n\n" + f"- {FACT}.\n".encode() * 20, kind="text/markdown")),
    case("image", "skip", 1, fixed(png(), kind="image/png")),
    case("octet-stream", "ok", 1, fixed(ARTICLE, kind="application/octet-stream")),
    case("deep-nesting", "ok", 1, fixed(DEEP), "skip"),
    # A tool that caps its output must say so, and have a way to reach the marker.
    case("long-page", "ok", 1, fixed(LONG), marker=LAST),
)
# fmt: on

OTHER_PAGES: dict[str, Handler] = {
    "/": fixed(HOME),
    "/login": fixed(LOGIN),
    "/robots.txt": fixed(b"User-agent: *\nAllow: /\n", kind="text/plain"),
}


def case_named(name: str) -> Case:
    return {entry.name: entry for entry in CASES}[name]
