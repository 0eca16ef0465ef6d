"""What the learned judge must get right, in words that it was not trained on."""

import subprocess
import sys
from random import Random

import pytest

import didread
from benchmarks import walls as benchmark
from didread.content import walls
from didread.content.parsing import judge_text
from didread.content.walls import features, model, signals
from didread.testing.pages import page, prose

URL = "https://site.example/page"


def read(title, body, url=URL):
    return didread.parse(f"<!doctype html><title>{title}</title>{body}", url=url)


def links(words, count):
    items = (f'<li><a href="/p/{n}">{words[n % len(words)]} {n}</a>' for n in range(count))
    return f"<ul>{''.join(items)}</ul>"


def test_the_written_sample():
    rates = benchmark.rates(benchmark.ours, list(benchmark.written()))
    counts = {name: count for name, (count, _) in rates.items()}
    assert counts["Non-pages not `ok`"] >= 45  # of 60
    assert counts["Non-pages `ok` with no doubt"] <= 1
    assert counts["Hard pages refused"] <= 7  # of 45


def test_the_model_was_trained_on_todays_features():
    found = features.features(didread.Page(text="Tides"), walls.Evidence())
    assert tuple(found) == model.shipped().names


@pytest.mark.parametrize(
    "aside",
    [
        '<script src="/_sec/cp_challenge/sec-cpt-4-1.js"></script>',
        "<script>window.KPSDK={};</script>",
        '<script src="https://captcha.px-cdn.net/a/captcha.js"></script>',
        '<p>Please ensure JavaScript is enabled for the best experience.</p><script src="/a.js">',
        "<p>Please sign in to view your prices.</p>",
        "<p>Your browser is out of date. Please upgrade it.</p>",
    ],
)
@pytest.mark.parametrize(
    "words",
    [
        ["Larch bench, model", "Folding table, model", "Canvas parasol, model"],
        ["Council approves new footbridge in ward", "School choir wins prize in district"],
    ],
)
def test_a_front_page_of_links_is_a_page_whatever_is_in_its_corner(aside, words):
    body = f"<h2>New this week</h2>{links(words, 80)}{aside}"
    assert not read("Fernhollow: gardens, news and more", body).is_error


@pytest.mark.parametrize(
    "corner",
    [
        "<form><input name=u><input type=password><button>Log in</button></form>",
        "<p>We use cookies to improve your experience. Accept all</p>",
    ],
)
def test_a_small_front_page_is_not_refused_for_its_corner(corner):
    items = links(["Wool jumper, pattern", "Felt slippers, size"], 24)
    assert not read("Fernhollow", f'{items}{corner}<script src="/a.js"></script>').is_error


def test_a_page_that_shows_a_vendors_mark_is_not_that_vendors_wall():
    text = "<p>The script keeps its settings in <code>window._cf_chl_opt</code>, as seen below.</p>"
    assert didread.parse(page("Notes on a script", text + prose(3)), url=URL).status == "ok"


def test_a_holding_notice_in_plain_words_is_at_least_doubted():
    result = read(
        "Fernhollow History Society",
        "<p>Our volunteers have taken the whole collection off the shelves while they move it to "
        "a different computer, so none of it can be looked at from here for the time being. They "
        "expect the move to last until the weekend, and they thank everyone for bearing with them. "
        "Whatever you came to read will be at the same address once they have finished.</p>",
    )
    assert result.is_error or result.doubt


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("fixed the file not found error", None),
        ("v2: no more access denied errors on start", None),
        ("# Login\n\nRun `quill login` and paste your token.", None),
        ("alpha beta", None),
        ("id,town\n1,Oslo", None),
        ("404", None),
        ("File not found.", "SOFT_404"),
        ("Access denied", "DENIED"),
        ("Internal Server Error", "ERROR_PAGE"),
    ],
)
def test_a_text_file_is_refused_only_if_it_is_a_notice(text, code):
    assert didread.parse(text, url=URL, headers={"content-type": "text/plain"}).code == code


def test_a_providers_json_is_judged_as_data():
    assert judge_text('{"order": 7, "note": "Page not found"}', url=URL).code is None
    assert judge_text('{"error": "Page not found"}', url=URL).code == "SOFT_404"


@pytest.mark.parametrize("paragraphs", [3, 300])
@pytest.mark.parametrize(
    ("slug", "is_doubted"),
    [
        ("sourdough-starter-recipe", True),
        ("mortgage-rates-rose-again-this-spring", True),  # one word is there by chance
        ("keeper-logged-ships", False),
        ("sourdough", False),
    ],
)
def test_a_page_with_nothing_to_do_with_its_url_is_doubted(paragraphs, slug, is_doubted):
    result = didread.parse(page("Harbour notes", prose(paragraphs)), url=f"{URL}/{slug}")
    assert (result.status, "URL" in (result.doubt or "")) == ("ok", is_doubted)


@pytest.mark.parametrize(
    ("path", "is_doubted"),
    [
        ("/library/sailing-basics-for-beginners/harbour-notes", False),
        ("/library/sailing-basics-for-beginners/sourdough", True),
        ("/press/release_list.item-id-1409.html", False),
        ("/story;layout=wide;controller=news;action=detail", False),
        ("/radio/keeper-journal-ships-broadcast-tuesday", False),
        ("/2019/sourdough-starter-recipe.html", True),
    ],
)
def test_a_section_a_series_or_a_parameter_in_a_url_is_not_its_subject(path, is_doubted):
    result = didread.parse(page("Harbour notes", prose(30)), url=f"https://site.example{path}")
    assert ("URL" in (result.doubt or "")) == is_doubted


def test_a_long_text_is_judged_without_loading_numpy():
    script = (
        "import sys; from didread.content.parsing import judge_text;"
        "judge_text(('A line of the log. ' * 9 + chr(10)) * 40, url='https://a.example/');"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_long_runs_and_near_misses_do_not_stall_the_judge():
    random = Random(0)
    pieces = ["[", "](", "(", "{{", "<a", "&", '"', "`", "a.", "a-", "1", ": ", *" -\n港"]
    runs = [*pieces, *("".join(random.choices(pieces, k=3)) for _ in range(25))]
    for run in runs:
        text = run * (40_000 // len(run))
        result = judge_text(f"[a](b) {text} [c](d)", url=f"{URL}/one-more-slug", title=text)
        assert result.is_error or result.text.endswith("[c](d)")


@pytest.mark.parametrize("padding", [0, 1, 2, 3, 100_000])
def test_every_mark_is_found_at_either_end_of_a_source(padding):
    for mark in signals.exact("markup"):
        for source in (mark + "é" * padding, b" " * padding + mark.encode()):
            assert mark in walls.Evidence(source=source).marks
        assert mark not in walls.Evidence(source=f"{mark[:-1]}\n{mark[1:]}").marks
