"""Site search on real manuals, served on loopback: is a right page in the top five, and how soon?

python -m benchmarks.sites [--headings] [PACKAGE ...]

It needs the Debian packages that site_topics.toml names. DIDREAD_MANUALS stands for /usr/share/doc.
"""

import asyncio
import contextlib
import functools
import html
import os
import random
import re
import statistics
import sys
import tempfile
import threading
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import didread

MANUALS = tomllib.loads(Path(__file__).with_name("site_topics.toml").read_text("utf-8"))
ROOT = Path(os.environ.get("DIDREAD_MANUALS", "/usr/share/doc"))
_HEADING = re.compile(r"<h[2-4][^>]*>(.{1,600}?)</h[2-4]>", re.DOTALL)
_LEADS_AWAY = re.compile(rb"http-equiv\W*refresh[^>]{0,200}//", re.IGNORECASE)


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Yields the manual's URL, and the paths that have been asked for."""
    asked: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            asked.append(self.path)
            file = Path(self.translate_path(self.path))
            if file.is_file() and _LEADS_AWAY.search(file.read_bytes()):
                return self.send_error(404)
            return super().do_GET()

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", asked
        server.shutdown()


async def no_names(host: str) -> list[str]:
    return []


def headings(folder: Path, number: int) -> dict[str, str]:
    """Topics that nobody chose: a seeded draw of section headings, with the page of each."""
    pages = defaultdict(set)
    for file in sorted(folder.rglob("*.html")):
        for markup in _HEADING.findall(file.read_text("utf-8", "replace")):
            words = re.findall(r"[A-Za-z][\w-]+", html.unescape(re.sub("<[^<>]*>", "", markup)))
            if 2 <= len(words) <= 8:
                pages[" ".join(words)].add(file.relative_to(folder).as_posix())
    # At most one for a page, or a long list of changes would be most of the draw.
    unique = [(text, *files) for text, files in pages.items() if len(files) == 1]
    random.Random(0).shuffle(unique)
    by_page = sorted({page: text for text, page in unique}.items())
    return {
        text: page for page, text in random.Random(0).sample(by_page, min(number, len(by_page)))
    }


async def measure(name: str, home: str, *, drawn: bool) -> str:
    manual = MANUALS[name]
    topics = headings(ROOT / manual["folder"], 30) if drawn else manual["topics"]
    ranks, requests = [], []
    with serving(ROOT / manual["folder"]) as (site, asked):
        for topic, answers in topics.items():
            asked.clear()
            settings = {"allow_hosts": ["127.0.0.1"], "render": False, "resolver": no_names}
            async with didread.Web(home=home, searchers=["site"], **settings) as web:
                found = await web.task().search(topic, site=site)
            paths = [hit.url.removeprefix(site) for hit in getattr(found, "hits", ())]
            paths = [re.sub(r"(?:^|(?<=/))$", "index.html", path) for path in paths]
            ranks.append(next((n for n, p in enumerate(paths, 1) if p in answers.split()), 0))
            requests.append(len(asked))
            if not ranks[-1]:
                print(f"missed in {name}: {topic}: {paths} {found.note}", file=sys.stderr)
    pages = sum(1 for _ in (ROOT / manual["folder"]).rglob("*.html"))
    cells = (
        f"`{name}`",
        f"{pages:,}",
        "yes" if manual.get("tuned") else "no",
        f"{sum(map(bool, ranks))} of {len(ranks)}",
        ranks.count(1),
        f"{statistics.median(requests):.0f}, at most {max(requests)}",
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    print("| Manual | Pages | Tuned on | In the top five | First | Requests |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        for name in [word for word in sys.argv[1:] if word != "--headings"] or MANUALS:
            print(asyncio.run(measure(name, home, drawn="--headings" in sys.argv)), flush=True)


if __name__ == "__main__":
    main()
