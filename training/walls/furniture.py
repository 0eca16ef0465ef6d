"""Putting a few paragraphs into a made-up site's page."""

from __future__ import annotations

import html
from random import Random

from didread.values.codes import Code
from training.walls.examples import BANNERS, Example

NAMES = (
    "Alder",
    "Brightwater",
    "Corvid Labs",
    "Dunmore Books",
    "Elm & Oak",
    "Fjordline",
    "Kiosko",
)
MENU = ("Home", "News", "Shop", "About us", "Contact", "Help", "Blog", "Our services", "Sign in")
_FORM = "<form><p>Email</p><input><p>Password</p><input type=password><button>Go</button></form>"
_ACCEPT = "<p>We and our partners use your data to personalise ads.</p><button>Accept all</button>"
REMINDERS = (
    "Please enable JavaScript to see the comments.",
    "This site works best with JavaScript turned on.",
    "You are using an outdated browser.",
    "Sign in to save your favourites.",
    "Please log in to see trade prices.",
    "You must be signed in to place an order.",
    "JavaScript is disabled. For a better experience, please enable it in your browser.",
    "Your browser is no longer supported. Please update it.",
    "Please turn on JavaScript to use the map.",
)


def dressed(
    random: Random,
    title: str,
    heading: str,
    paragraphs: list[str],
    asides: list[Example],
    code: Code | None = None,
) -> str:
    """In a site's furniture, drawn alike for walls and pages so that only the words tell."""

    def sometimes(chance: float, markup: str) -> str:
        return markup if random.random() < chance else ""

    count = random.choice((2, 3, 5, 8, 30, 100))
    links = "".join(f'<a href="/{n}">{random.choice(MENU)}</a> ' for n in range(count))
    main = f"<h1>{html.escape(heading)}</h1>" * bool(heading) + "".join(map(block, paragraphs))
    if code in (Code.SOFT_404, Code.ERROR_PAGE, Code.DENIED, Code.LOGIN_WALL):
        # Some sites pad a notice with tasters of other pages.
        main += sometimes(0.12 * bool(heading), "".join(map(block, tasters_of(random, asides))))
    banners = (banner_of(each) for each in random.sample(asides, 8))
    banner = "".join(map(block, next(filter(None, banners), [])))
    return (
        f"<!doctype html><title>{html.escape(title)}</title>"
        + sometimes(0.4, f"<style>{'p{margin:0}' * random.choice((5, 50, 500))}</style>")
        + sometimes(0.4, '<script src="/site.js"></script>')
        + sometimes(0.6, f"<nav>{links}</nav>")
        + sometimes(0.08 * bool(heading), f"<header>{_FORM}</header>")
        + (sometimes(0.5, f"<main>{main}</main>") or main)
        + sometimes(0.25, f"<div>{banner}{sometimes(0.5, _ACCEPT)}</div>")
        + sometimes(0.08, block(random.choice(REMINDERS)))
        + sometimes(0.4, f"<footer>© 2025 {random.choice(NAMES)}</footer>")
    )


def block(text: str) -> str:
    if text == "<password>":
        return _FORM
    mark, _, rest = text.partition(" ")
    tag = {"##": "h2", "$": "pre"}.get(mark)
    return f"<{tag}>{html.escape(rest)}</{tag}>" if tag else f"<p>{html.escape(text)}</p>"


def banner_of(example: Example) -> list[str]:
    is_banner = BANNERS[Code.CONSENT_WALL].match
    return [each.text for each in example.texts.whole.sentences if is_banner(each.text)][:4]


def tasters_of(random: Random, asides: list[Example]) -> list[str]:
    return [each.text for each in random.choice(asides).texts.main.sentences[3:9]]
