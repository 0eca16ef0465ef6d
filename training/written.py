"""Plainly built pages, to teach what the corpora are short of.

The corpora are mostly large commercial pages, and their labels often leave out what an agent came
for: the key facts above the prose, a one-line paragraph, a table, a listing of code. These pages
put a corpus article's own paragraphs in simple templates, among just such things. Each keeps the
article's URL, and so its fold.
"""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from random import Random

import turbohtml

from benchmarks.corpora import Row

_SECTIONS = ["Home", "About", "News", "Docs", "Blog", "Products", "Pricing", "Contact", "Sign in"]
_FACTS = ["Price", "Version", "Released", "Weight", "Deadline", "Capacity", "Status", "Opens"]
_VALUES = ["$49 a month", "4.2.1", "3 March 2026", "1.4 kg", "12,500", "98.5%", "Stable", "09:30"]
_CODE = ["pip install {0}", "def {0}(x):\n    return x + 1", '{{\n  "{0}": true\n}}', "{0} --help"]
_LEADS = ["hero", "summary", "intro", "key-facts", "lead", "banner", "infobox", "highlights", ""]
_ASIDES = ["note", "callout", "admonition warning", "alert", "tip", "box", ""]


class _Author:
    def __init__(self, paragraphs: list[str], random: Random) -> None:
        self.random, self.pick = random, random.choice
        self._paragraphs = [escape(paragraph) for paragraph in paragraphs]
        self._words = " ".join(self._paragraphs).split()

    def several(self, make: Callable[[], str], least: int, most: int) -> str:
        return "".join(make() for _ in range(self.random.randint(least, most)))

    def phrase(self, least: int = 2, most: int = 7) -> str:
        at = self.random.randrange(len(self._words) - most)
        return " ".join(self._words[at : at + self.random.randint(least, most)]).capitalize()

    def link(self) -> str:
        return f'<a href="/{self.random.randrange(999)}">{self.phrase()}</a>'

    def paragraph(self) -> str:
        return f"<p>{self._paragraphs.pop() if self._paragraphs else self.phrase(15, 50)}</p>"

    def facts(self) -> str:
        wrapper, item = self.pick(
            [
                ("ul", "<li>{}: {}</li>"),
                ("dl", "<dt>{}</dt><dd>{}</dd>"),
                ("table", "<tr><th>{}</th><td>{}</td></tr>"),
                ("div", '<div class="stat"><span>{}</span> <b>{}</b></div>'),
                ("div", "<p>{}: {}</p>"),
            ]
        )
        items = self.several(lambda: item.format(self.pick(_FACTS), self.pick(_VALUES)), 2, 5)
        return f"<{wrapper}>{items}</{wrapper}>"

    def items(self, nested: bool = True) -> str:
        def item() -> str:
            below = self.items(False) if nested and self.random.random() < 0.3 else ""
            return f"<li>{self.phrase(1, 9)}{below}</li>"

        return self.pick(["<ul>{}</ul>", "<ol>{}</ol>"]).format(self.several(item, 2, 4))

    def extra(self) -> str:
        code = f"<pre><code>{self.pick(_CODE).format(self.pick(_FACTS).lower())}</code></pre>"
        sentence = f"<p>{self.phrase(3, 12)}.</p>"
        return self.pick(
            [
                *(code, f"<figure>{code}</figure>", sentence, sentence, self.facts(), self.items()),
                f"<h2>{self.phrase()}</h2>{self.paragraph()}",
                f"<p>{self.phrase()} {self.link()}.</p>",
                f"<blockquote>{sentence}</blockquote>",
                f'<div class="{self.pick(_ASIDES)}">{sentence}</div>',
                f"<details><summary>{self.phrase()}</summary>{sentence}</details>",
            ]
        )

    def menu(self) -> str:
        names = self.random.sample(_SECTIONS, self.random.randint(2, 8))
        item = self.pick(['<li><a href="/{0}">{0}</a></li>', '<a href="/{0}">{0}</a> '])
        return f"<ul>{''.join(map(item.format, names))}</ul>"

    def contents(self) -> str:
        """A manual's menu, which may be far longer than the page."""
        return f"<ul>{self.several(lambda: f'<li>{self.link()}</li>', 30, 250)}</ul>"


def page(article: Row, random: Random) -> tuple[Row, bytes] | None:
    paragraphs = [line for line in article["text"].split("\n") if len(line) > 100]
    if len(paragraphs) < 8:
        return None
    author = _Author(paragraphs[::-1], random)
    pick, title = author.pick, author.phrase(3, 8)
    lead = pick(["", author.facts(), author.facts(), f"<p>{author.phrase(5, 20)}.</p>"])
    tag = pick(["div", "section", "header"])
    holder = pick(["div", "div", "section", "aside"])
    top = f"<h1>{title}</h1>"
    name = pick(_LEADS)
    top = pick(
        [
            f'<{tag} class="{name}">{top}{lead}</{tag}>',
            f'{top}<{holder} class="{name}">{lead}</{holder}>',
        ]
    )
    text = author.several(author.extra, 0, 2) + author.several(author.paragraph, 1, 6)
    text += author.several(lambda: pick([author.extra, author.paragraph])(), 2, 14)
    main = pick(
        [
            *("<main>{}{}</main>", "<article>{}{}</article>", "{}{}", "{}<main>{}</main>"),
            "{}<article>{}</article>",
            *("<main>{}<article>{}</article></main>", '<div id="content">{}{}</div>'),
        ]
    ).format(top, text)

    related = (
        f"<h3>Related</h3><ul>{author.several(lambda: f'<li>{author.link()}</li>', 3, 6)}</ul>"
    )
    comment = pick(['<div class="comment">{}</div>', '<li class="comment">{}</li>'])
    signature = pick(["", f'<b class="author">{author.phrase(1, 2)}</b>'])
    comments = pick(["", "<h3>Comments</h3>"]) + author.several(
        lambda: comment.format(signature + author.paragraph()), 1, 12
    )
    before = pick(["<nav>{}</nav>", "<header><nav>{}</nav></header>", '<div class="menu">{}</div>'])
    after = [
        pick(["", f"<aside>{related}</aside>", f'<div class="sidebar">{related}</div>']),
        pick(["", "", f'<section id="comments">{comments}</section>']),
        pick(["", "", '<div class="cookie-banner">We use cookies. <button>Accept</button></div>']),
        pick(["<footer>{}</footer>", '<div class="footer">{}</div>']).format(
            pick(["", author.menu()]) + f"<p>© 2026 {author.phrase(1, 3)}</p>"
        ),
    ]
    head = pick(["", '<meta property="og:type" content="article">'])
    head += f"<title>{pick([title, title + ' | ' + author.phrase(1, 3), author.phrase()])}</title>"
    menu = author.contents() if "nav" in before and random.random() < 0.25 else author.menu()
    body = f"{head}{before.format(menu)}{main}{''.join(after)}"
    wanted = "\n".join(turbohtml.parse(main).stripped_strings)
    return {
        "id": article["id"],
        "url": article["url"],
        "text": wanted,
        "written": True,
    }, body.encode()
