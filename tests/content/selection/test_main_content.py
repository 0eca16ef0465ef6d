import os

import pytest

import didread
from benchmarks import content, corpora
from didread.testing.pages import FACT, page, prose

URL = "https://harbour.example/light"
STORY = (
    "<p>The harbour board met on Tuesday to decide the future of the old light, which has guided"
    " ships past the reef for a century and a half but now costs more to paint than to power.</p>"
    "<p>Members heard from pilots, who said that satellite fixes fail in the narrows, and from the"
    " treasurer, who said that dues have not covered repairs in any of the last six years.</p>"
    "<p>Nobody spoke for demolition.</p>"
    "<p>A trust has offered to take the tower on, provided that it may open the gallery to visitors"
    " in summer and let the keeper's cottage. The board will answer by the end of the month.</p>"
)
MENU = "".join(f'<li><a href="/{n}">{n} desk</a></li>' for n in ("News", "Sport", "Arts", "Money"))
COMMENT = (
    '<li class="comment"><b class="comment-author">Visitor {0}</b><p>I have sailed past it {0}'
    " times, and I must say that I would be sorry to see it go, whatever the treasurer thinks of"
    ' the bill for paint.</p><a class="reply" href="#reply">Reply</a></li>'
)


def site(main, after=""):
    return (
        f"<title>The old light | Harbour Press</title><header><nav><ul>{MENU}</ul></nav></header>"
        f'{main}<aside class="sidebar"><h3>Most read</h3><ul>{MENU}</ul></aside>{after}'
        '<div class="cookie-notice">We use cookies to improve our site. <button>OK</button></div>'
        "<footer><p>© Harbour Press. All rights reserved.</p></footer>"
    )


def test_furniture_goes_and_stays_within_reach():
    comments = f'<ol id="comments">{"".join(map(COMMENT.format, range(12)))}</ol>'
    body = site(f"<article><h1>The old light</h1>{STORY}{prose(6)}</article>", comments)
    result = didread.parse(body, url=URL)
    assert "Nobody spoke for demolition." in result.text
    for furniture in ("Sport desk", "Most read", "cookies", "All rights", "sailed past"):
        assert furniture not in result.text and furniture in result.whole_text
    assert set(result.text.split("\n")) <= set(result.whole_text.split("\n"))
    assert "whole=true" in result.note and result.left_out > 1500


def test_a_page_that_is_nearly_all_links_says_what_was_left_out():
    links = "".join(f'<li><a href="/{n}">Harbour number {n}</a>' for n in range(200))
    body = f"<nav><ul>{links}</ul></nav><main><h1>Harbours</h1>{prose(2)}</main>"
    assert "whole=true" in didread.parse(body, url=URL).note


def test_menus_alone_are_not_worth_a_note():
    assert not didread.parse(site(f"<main>{STORY}{prose(6)}</main>"), url=URL).note


@pytest.mark.parametrize(
    "hero",
    [
        '<section class="hero"><h1>The old light</h1><p>{}</p><p>Tickets: $12</p></section>',
        '<header class="masthead"><h1>The old light</h1><ul><li>{}<li>Tickets: $12</ul></header>',
        '<h1>The old light</h1><div class="kpi"><div>{}</div><div>Tickets: $12</div></div>',
        '<div class="top"><h1>Visit</h1><dl><dt>History<dd>{}<dt>Entry<dd>Tickets: $12</dl></div>',
        '<h1>The old light</h1><aside class="facts"><p>{}</p><p>Tickets: $12</p></aside>',
    ],
)
@pytest.mark.parametrize("head", ["", '<meta property="og:type" content="article">'])
def test_key_facts_above_the_prose_stay(hero, head):
    body = head + site(f"{hero.format(FACT)}<article>{STORY}{prose(8)}</article>")
    text = didread.parse(body, url=URL).text
    assert FACT in text and "Tickets: $12" in text


PITCH = f"<h2>Why visit</h2><p>{FACT}, and the lamp has burned on every night since then.</p>"


def test_a_second_copy_for_phones_is_shown_once():
    copies = f'<div class="wide">{PITCH}</div><div class="narrow">{PITCH}</div>'
    result = didread.parse(site(f"<article>{STORY}{prose(4)}{copies}{prose(8)}</article>"), url=URL)
    assert (result.text.count(FACT), result.whole_text.count(FACT)) == (1, 2)


@pytest.mark.parametrize(
    "again", ['<h2>The new light</h2><div class="b">{}</div>', "<blockquote>{}</blockquote>"]
)
def test_words_that_are_repeated_on_purpose_stay(again):
    html = f"<article>{STORY}{prose(4)}{PITCH}{again.format(PITCH)}{prose(8)}</article>"
    assert didread.parse(site(html), url=URL).text.count(FACT) == 2


def test_a_short_page_keeps_all_but_its_menus():
    body = page("Hours", '<p>Open 9 to 5.</p><div class="share">Closed Mondays</div>')
    assert didread.parse(body, url=URL).text == "# Hours\n\nOpen 9 to 5.\n\nClosed Mondays"


@pytest.mark.parametrize("count", [8, 40, 1200, 12_000])
def test_every_paragraph_of_a_plain_page_stays(count):
    text = didread.parse(page("Log", f"{prose(count)}<p>{FACT}.</p>"), url=URL).text
    assert text.count("In week") == count and text.endswith(f"{FACT}.")


@pytest.mark.skipif(not os.environ.get("DIDREAD_CORPORA"), reason="DIDREAD_CORPORA is not set")
@pytest.mark.parametrize(
    ("corpus", "least"), [("wcxb", 0.864), ("news", 0.96), ("multilingual", 0.915)]
)
def test_accuracy_holds_on_the_fold_that_training_never_saw(corpus, least):
    unseen = (each for each in corpora.pages(corpus) if corpora.fold(each[0]) == corpora.HELD_OUT)
    outputs = [(content.ours(body, truth["url"]), truth) for truth, body in unseen]
    assert corpora.METRICS[corpus](outputs) >= least


@pytest.mark.parametrize(
    "notice",
    [
        "This article has been retracted.",
        "<b>RETRACTED ARTICLE:</b> see the journal's notice",
        "Correction: an earlier version gave the wrong year.",
        "This guidance was withdrawn on 3 March 2026",
        "An Author Correction to this article was published in May.",
        "This article has a correction.",
        "Please see the retraction notice.",
        "Update, 4 May: We misstated the number of boats.",
    ],
)
@pytest.mark.parametrize(
    "place", ["{1}{0}", "{0}{1}", f"<header><ul>{MENU}</ul>{{1}}</header>{{0}}"]
)
def test_a_retraction_or_correction_stays_wherever_it_stands(notice, place):
    article = f"<article><h1>The old light</h1>{STORY}{prose(8)}</article>"
    body = site(place.format(article, f'<div class="banner">{notice}</div>'))
    assert notice[-16:] in didread.parse(body, url=URL).text


@pytest.mark.parametrize(
    "form",
    [
        "<h2>References</h2><ol>{}</ol>",
        "<section><h3>Works cited</h3><div><ul>{}</ul></div></section>",
        '<div role="doc-endnotes"><ol>{}</ol></div>',
    ],
)
@pytest.mark.parametrize(
    "entry", ['<li><a href="/{0}">Tides, vol. {0}</a>', "<li>Tides, vol. {0}."]
)
def test_a_reference_list_stays(form, entry):
    references = form.format("".join(map(entry.format, range(12))))
    body = site(f"<article><h1>The old light</h1>{STORY}{prose(8)}</article>{references}")
    text = didread.parse(body, url=URL).text
    assert text.count("Tides, vol.") == 12 and "Sport desk" not in text
