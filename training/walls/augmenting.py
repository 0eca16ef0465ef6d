"""Examples of what the corpora lack: tiny real pages, notices in free words, and bare text."""

from __future__ import annotations

import html
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from didread.content.walls import Evidence, prose, signals
from didread.values.codes import Code
from didread.values.results import Page
from training.walls.examples import BANNERS, HERE, SEED, Example, as_judged, made_up_words, phrases
from training.walls.furniture import MENU, NAMES, REMINDERS, banner_of, block, dressed, tasters_of

_ALSO_SUBJECTS = (
    *("Maintenance", "Security", "Verification", "Error handling", "Access", "Domains", "Blocked"),
    *("@ 404", "@ 500", "The @ 403", "Flight 404", "Model 502", "Wartung", "Mantenimiento"),
)


def augmented(pages: list[Example]) -> list[Example]:
    """With written pages, excerpts of real ones, and each as a provider would send it."""
    random = Random(SEED)
    asides = [each for each in pages if each.origin == "ordinary"]
    pages = [replace(e, weight=0.3) if e.origin == "assembled" else e for e in pages]
    pages += [*_written(random, asides), *_excerpts(random, asides)]
    pages += [*_stock_notices(random, asides), *_lookalikes(random, asides)]
    views = [view for each in pages if each.evidence.source for view in _views(each, random)]
    return [*pages, *views, *_shells(random, asides), *_messages(random)]


def _views(example: Example, random: Random) -> Iterator[Example]:
    """As Markdown with no markup: the main text or all of it, now and then with no title."""
    page = example.page
    if example.code is Code.PAYWALL or not page.text:
        return
    for text in dict.fromkeys(filter(None, (page.text, page.whole_text))):
        title = example.evidence.title if random.random() < 0.75 else ""
        view = Page(url=page.url, requested_url=page.url, title=title, text=text)
        weight = example.weight * 0.3
        yield replace(
            example, page=view, evidence=Evidence(), weight=weight, sample=None, is_a_copy=True
        )


def _written(random: Random, asides: list[Example]) -> Iterator[Example]:
    notices = signals.sections_of(HERE / "notices.txt")
    real = signals.sections_of(HERE / "pages.txt")
    for section, lines in (*notices.items(), ("about", real["about"]), ("plain", real["plain"])):
        code, origin = (Code(section), "notice") if section in notices else (None, section)
        for line in lines:
            for copy in range(8 if origin == "plain" else 4):
                name = random.choice(NAMES)
                named = line.replace("@.", f"{name.split()[0].lower()}.").replace("@", name)
                title, heading, text = (part.strip() for part in named.split("|", 2))
                heading = title if heading == "=" else heading
                if code and heading and title == name and random.random() < 0.3:
                    title = heading
                if name.split()[0].lower() not in title.lower() and random.random() < 0.6:
                    title += f" {random.choice('|-–·')} {name}"
                body = dressed(random, title, heading, text.split(" ~ "), asides, code)
                if seen := as_judged(body):
                    weight = 0.25 if code else 0.5
                    yield Example(*seen, code, line, origin, weight, is_a_copy=copy > 0)


def _excerpts(random: Random, ordinary: list[Example]) -> Iterator[Example]:
    """A sentence or two of a real page is a real page, and its cookie banner alone is a wall."""
    for example in ordinary:
        said = [each.text for each in example.texts.main.sentences if not each.level]
        said = [text for text in said if not any(b.match(text) for b in BANNERS.values())]
        long = [text for text in said if len(text) > prose.LABEL]
        title, heading = example.evidence.title, example.page.title
        found: list[tuple[Code | None, str, str, list[str]]] = []
        if long and random.random() < 0.9:
            at = random.randrange(len(long))
            text = long[at : at + random.choice((1, 1, 2, 3))]
            if random.random() < 0.3:
                text = [" ".join(text[0].split()[: random.randint(4, 10)]) + "."]
            if random.random() < 0.4:
                title = heading = random.choice([*NAMES, *MENU[:-1], ""])
            found.append((None, title, heading * (random.random() < 0.6), text))
        if len(banner := banner_of(example)) > 1:
            found.append((Code.CONSENT_WALL, random.choice(NAMES), "", banner))
            if random.random() < 0.2:  # the same words are a page where they are the subject
                policy = random.choice(("Cookie policy", "Cookie Policy", "Privacy policy"))
                found.append((None, policy, policy, banner))
        for code, *parts in found:
            if seen := as_judged(dressed(random, *parts, ordinary, code)):
                yield Example(
                    *seen, code, example.family, "excerpt", 1 if code else 0.3, is_a_copy=True
                )


def _messages(random: Random) -> Iterator[Example]:
    """Bare text with no title: messages, and data."""
    for line in signals.sections_of(HERE / "pages.txt")["message"]:
        page = Page(text=line.replace(" ~ ", "\n"))
        yield Example(page, Evidence(), None, line, "message", 2)
    for _ in range(300):
        lines = (made_up_words(random) for _ in range(random.randint(1, 3)))
        text = "\n".join(lines).replace(" ", random.choice(" ,=:"))
        yield Example(Page(text=text), Evidence(), None, text, "message", 0.5, is_a_copy=True)


def _stock_notices(random: Random, asides: list[Example]) -> Iterator[Example]:
    """A stock phrase alone, as bare text or as a page's heading or its one line."""
    for section, phrase, spellings in phrases():
        name, _, strength = section.partition(" ")
        if strength == "says" or (strength == "titles" and name in (Code.SOFT_404, Code.NEEDS_JS)):
            code, text, site = Code(name), spellings[0].capitalize(), random.choice(NAMES)
            layouts = (text, text, []), (site, text, []), (site, "", [text]), (site, site, [text])
            seen = as_judged(dressed(random, *random.choice(layouts), asides, code))
            for each in filter(None, (seen, (Page(text=text), Evidence()))):
                yield Example(*each, code, phrase, "message", 0.2, is_a_copy=True)
            if code is Code.SOFT_404:  # these are padded with jokes and suggestions
                for _ in range(6 if strength == "titles" else 1):
                    padding = tasters_of(random, asides)[: random.randint(1, 3)]
                    if seen := as_judged(dressed(random, text, text, padding, asides, code)):
                        yield Example(*seen, code, phrase, "message", 0.8, is_a_copy=True)


def _lookalikes(random: Random, asides: list[Example]) -> Iterator[Example]:
    """Real text under a heading that a notice might have, and lists of links with a reminder."""
    for example in random.sample(asides, 900):
        said = [e.text for e in example.texts.main.sentences if not (e.level or e.is_label)]
        said = [text for text in said if not any(b.match(text) for b in BANNERS.values())]
        if len(said) < 10:
            continue
        title, reminder = example.page.title, random.choice(REMINDERS)
        match random.randrange(3):
            case 0:
                title = random.choice(_ALSO_SUBJECTS).replace("@", random.choice(NAMES))
                body = dressed(random, title, title, said[2 : random.randint(3, 7)], asides)
            case 1:
                body = dressed(random, title, title, [said[2][:120], reminder], asides)
            case _:
                size, count = random.randint(3, 9), random.randint(25, 150)
                names = (" ".join(text.split()[:size]) for text in random.choices(said, k=count))
                items = "".join(f'<li><a href="/p">{html.escape(name)}</a>' for name in names)
                parts = [block(reminder), f"<h2>{random.choice(MENU[:-1])}</h2><ul>{items}</ul>"]
                random.shuffle(parts)
                body = dressed(random, title, "", [], asides) + "".join(parts)
        if seen := as_judged(body):
            yield Example(*seen, None, example.family, "excerpt", 0.8, is_a_copy=True)


def _shells(random: Random, asides: list[Example]) -> Iterator[Example]:
    """A site's furniture around the place that a script was to fill."""
    for number in range(200):
        furniture = dressed(random, random.choice(NAMES), "", [], asides)
        if seen := as_judged(f'{furniture}<div id="root"></div><script src="/app.js"></script>'):
            yield Example(*seen, Code.NEEDS_JS, str(number), "excerpt", 0.4, is_a_copy=True)
