"""Every way in which other people's text reaches a parser of ours, as a function of that text."""

import asyncio
import contextlib
import itertools
import json
import tempfile
from pathlib import Path

import didread
from didread.hosts import hook
from didread.net.mended_head import mended_head
from didread.net.robots import parse_rules
from didread.providers.causes import cause_in
from didread.providers.site import listings
from didread.report import Report
from didread.testing.pages import FACT, prose
from didread.text import untrusted_json, urls
from didread.text.rate_limits import is_rate_limit
from didread.transcripts import audit
from tests.transcripts import runs

URL = "https://harbour.test/notes"
ARTICLE = f"<title>Notes</title><h1>Notes</h1>{prose(4)}"
CLAIM = f'The notes say "{FACT}", at 1,250 metres ({URL}). They do not mention a ferry.'

# Text is put where the @ is.
BODIES = {
    "text/html": [
        "@",
        "<title>@</title><h1>@</h1>",
        f"{ARTICLE}<p>@</p>",
        f"{ARTICLE}<pre><code class='@'>@</code></pre><table><tr><td>@<td>@</table>",
        f"{ARTICLE}<div class='@' id='@' style='@'><a href='@'>@</a><img alt='@' src='@'></div>",
        f"<style>@</style><script>@</script><noscript>@</noscript>{ARTICLE}",
        "<meta http-equiv=refresh content='@'><meta name=date content='@'><script>@</script>",
        f'<script type="application/ld+json">{{"articleBody": "@"}}</script>{ARTICLE}',
    ],
    "text/markdown": ["@", "---\ntitle:@", "---\n@\n---\n# @"],
    "text/plain": ["@"],
    "text/csv": ["a,b\n@"],
    "application/json": ["@", '{"error": "@"}'],
    "application/xml": ["<?xml version='1.0'?><a>@</a>", "<html xmlns='x'><p>@</p></html>"],
    "application/rss+xml": ["<rss><channel><item><title>@</title><description>@</description>"],
    "image/svg+xml": ["<svg><text>@</text></svg>"],
}

_sessions = itertools.count()


def _body(kind, frame):
    def read(text):
        body = frame.replace("@", text).encode(errors="replace")
        return didread.parse(body, url=URL, headers={"content-type": kind}).for_model()

    return read


def address(text):
    for url in (text, f"https://{text}", f"{URL}/{text}", f"{URL}?{text}"):
        urls.identity(url), urls.found_in(url), urls.without_sentence_punctuation(url)
        urls.join(URL, url), urls.host(url)
        with contextlib.suppress(didread.UsageError):
            urls.tidy(url)


def redirected(text):
    return didread.parse(ARTICLE, url=f"{URL}/{text}", requested_url=f"{URL}?{text}").for_model()


def headers(text):
    mended_head(b"HTTP/1.1 200 OK\r\n" + text.encode(errors="replace"))
    names = ("content-type", "content-range", "retry-after", "ratelimit", "server", "link")
    is_rate_limit(403, sent := dict.fromkeys(names, text), text)
    didread.parse(ARTICLE, url=URL, status=206, headers=sent)


def robots(text):
    for file in (text, f"User-agent: *\nDisallow: /{text}"):
        parse_rules(file, "didread").can_fetch(f"{URL}/{text[:500]}", "us")


def provider_json(text):
    untrusted_json.Loose.parse(text)
    didread.from_call_service(text, {"body": {"url": URL}})


def site_listing(text):
    sitemap = f"<urlset><url><loc>{URL}/{text}</loc></url>{text}".encode(errors="replace")
    listings.sitemap_as_page(sitemap, URL, 10**7)
    listings.links_in(text, URL)
    cause_in(text)


def notebook(text):
    outputs = [{"output_type": "error", "traceback": [text]}, {"data": {"text/html": text}}]
    cells = [
        {"cell_type": kind, "source": text, "outputs": outputs} for kind in ("markdown", "code")
    ]
    didread.parse(json.dumps({"cells": cells, "nbformat": 4}), url=f"{URL}.ipynb")


def views(text):
    """A provider's text, and what a model may pick from it."""

    async def read():
        reader = didread.as_reader(lambda _: f"# Notes\n\n{FACT}. {text}")
        async with didread.Web(readers=[reader], only_known_urls=True) as web:
            task, needle = web.task(prompt=URL), f"{text[:60]} absent"
            for view in ({"offset": 9}, {"outline": True}, {"find": needle}, {"query": needle}):
                (await task.read(URL, **view)).for_model()

    asyncio.run(read())


def _checked(answer, page=FACT, prompt=""):
    ledger = didread.Ledger()
    ledger.record(url=URL, grade="full", text=page)
    ledger.record(url=f"{URL}/lost", grade="failed", code="HTTP_403")
    verdict = didread.check(answer, ledger, prompt=prompt)
    return Report(answer=answer, verdict=verdict, ledger=ledger, prompt=prompt)


def answer(text):
    _checked(f"{text} ({URL})")


def citation(text):
    _checked(f'It says "{text}" ({URL}). See {URL}/{text}')


def checked_page(text):
    _checked(CLAIM, page=text, prompt=text)


def report(text):
    _checked(f"{CLAIM} {text}", page=f"{FACT} {text}").html()


def transcript(text):
    run = runs.lines(
        runs.user("When?"),
        runs.fetches(URL, text),
        runs.calls("WebSearch", {"query": "notes"}, text),
        runs.calls("Bash", {"command": f"curl {URL} {text}"}, text, is_error=True),
        runs.says(CLAIM),
    )
    with tempfile.TemporaryDirectory() as folder:
        for content in (
            run,
            json.dumps(text)[1:],
            json.dumps([{"role": "assistant", "content": text}]),
        ):
            (file := Path(folder, "run.jsonl")).write_text(content)
            with contextlib.suppress(didread.UsageError):
                list(audit(file))


def hook_events(text):
    session = {"session_id": f"session-{next(_sessions)}"}
    used = {"hook_event_name": "PostToolUse", "tool_response": f"{URL} {text}"}
    for event in (
        {"hook_event_name": "UserPromptSubmit", "prompt": f"{URL} {text}"},
        used | {"tool_name": "WebFetch", "tool_input": {"url": URL}},
        used | {"tool_name": "Bash", "tool_input": {"command": f"curl {URL} {text}"}},
        used | {"tool_name": "mcp__web__search", "tool_input": {"query": text}},
    ):
        hook.respond("claude-code", session | event)


PARSERS = {
    f"{kind} {number}": _body(kind, frame)
    for kind, frames in BODIES.items()
    for number, frame in enumerate(frames)
} | {
    parser.__name__: parser
    for parser in (
        *(address, redirected, headers, robots, provider_json, site_listing, notebook, views),
        *(answer, citation, checked_page, report, transcript, hook_events),
    )
}
