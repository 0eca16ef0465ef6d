import pytest

import didread
from benchmarks import manuals
from didread.testing.pages import prose
from tests.needs import need

URL = "https://works.example/docs/pumps.html"
NAMES = [f"{part}_{measure}" for part in ("gate", "weir", "pump") for measure in range(40)]
MENU = "".join(f'<li><a href="{n}.html">Chapter about part {n}</a>' for n in range(30))


@pytest.mark.parametrize(
    "frame",
    [
        '<div class="sidebar"><ul>{}</ul></div><div class="body" role="main">{}</div>',
        '<div id="left"><ul>{}</ul></div><div id="right">{}</div>',
    ],
)
@pytest.mark.parametrize(
    "entry",
    [
        '<dl><dt class="sig"><span>works.</span><span>{}</span>()</dt><dd>{}</dd></dl>',
        '<div class="member"><div class="name"><a href="/src"><code>{}</code></a></div>{}</div>',
    ],
)
def test_a_reference_keeps_every_name_and_loses_its_menu(frame, entry):
    entries = "".join(entry.format(name, prose(2)) for name in NAMES)
    body = f"<title>Pumps</title>{frame.format(MENU, f'<h1>Pumps</h1><pre>import works</pre>{entries}')}"  # noqa: E501
    text = didread.parse(body, url=URL).text
    assert [name for name in NAMES if name not in text] == []
    assert "Chapter about" not in text


def test_manuals_that_nothing_was_fitted_to_lose_next_to_nothing():
    present = all((manuals.FOLDER / manual.package).exists() for manual in manuals.UNSEEN)
    need(present, "the manuals are missing: run python -m benchmarks.manuals")
    _, total = manuals.scores(manuals.UNSEEN, 40)
    assert total.pages > 300
    assert total.lost <= 0.003 * total.blocks
    assert total.harmed <= 0.03 * total.pages
    assert total.leaked <= 0.25 * total.menu_items
