import pytest

import didread
from didread.testing.pages import FACT, page, prose

URL = "https://harbour.example/light"
NOTE = f'<div class="box"><p class="note md:shown" id="n" data-kind="aside">{FACT}.</p></div>'


def is_shown(css, html=NOTE, sheet="<style>{}</style>"):
    body = page("Light", f"{prose(4)}{html}{prose(8)}", sheet.format(css))
    result = didread.parse(body, url=URL)
    assert "week 4" in result.text
    return FACT in result.text + result.whole_text


@pytest.mark.parametrize(
    "css",
    [
        ".note{display:none}",
        "h9, #n { DISPLAY : NONE }",
        ".box > p {visibility: hidden}",
        "[data-kind='aside']{font-size:0}",
        ":is(.box, .other) :not(.x){opacity:0}",
        r".md\:shown{position:absolute;left:-9999px}",
        ".note{position:absolute;clip:rect(0 0 0 0)}",
        ".note{height:0} .box p{overflow:hidden}",
        ".note{color:#fff;background:white}",
        ".note{background-color:#abc;color:#abc}",
        ".note{color:transparent}",
        "body{background:#fff} .note{color:white}",
        ".note{transform:scale(0)}",
        "p{display:block} .note{display:none} div p{display:block}",
        ".note{display:none!important} #n{display:block}",
        "@media screen and (min-width: 40em){.note{display:none}}",
        "@layer a{@supports (display:grid){.note{display:none}}}",
        "@import url(a.css); .note{content:'}';/* } */display:none}",
        ".note{display:none} @media print{@keyframes k{to{top:0}} .note{display:block}}",
        ".note{display:none} .active{display:block} p:hover{display:block}",
        "p:-unknown{display:none} .note{display:none",
    ],
)
def test_text_that_a_sheet_hides_is_left_out(css):
    assert not is_shown(css)


@pytest.mark.parametrize(
    "css",
    [
        ".other{display:none} .other .note{display:none}",
        ".note{display:none} .box .note{display:block}",
        r".note{display:none} @media (min-width:768px){.md\:shown{display:block}}",
        "@media print{.note{display:none}} @media (max-width:600px){.box{display:none}}",
        "/* .note{display:none} */ .note::after{display:none} .note:before{display:none}",
        ".note{display:none} .box:hover .note{display:block}",
        ".note{display:none} .note.is-open{display:block}",
        ".note{display:none} #n:target{display:block}",
        ".note{max-height:0;overflow:hidden;transition:max-height .2s}",
        ".note{opacity:0;animation:appear 1s forwards}",
        ".note{opacity:.8;font-size:1.2em;line-height:0;margin:0;color:#fff;background:#000}",
        ".box{background:navy} .note{color:white}",
        "body{visibility:hidden} main{opacity:0}",
    ],
)
def test_text_that_a_person_gets_to_see_stays(css):
    assert is_shown(css)


@pytest.mark.parametrize(
    "html",
    [
        '<div role="tabpanel" class="note">{}.</div>',
        '<button aria-controls="n">More</button><p class="note" id="n">{}.</p>',
        '<button>Details</button><div class="note">{}.</div>',
        '<p class="note" style="display:block">{}.</p>',
        '<h3>When was it lit?</h3><div class="note answer">{}.</div>',
        '<p>It is old. <span class="note" id="more">{}.</span></p><button>Read more</button>',
    ],
)
def test_what_can_be_opened_or_is_overruled_inline_stays(html):
    assert is_shown(".note{display:none}", html.format(FACT))


@pytest.mark.parametrize(
    "sheet", ['<style media="print">{}</style>', "<noscript><style>{}</style></noscript>"]
)
def test_a_sheet_that_is_not_in_force_hides_nothing(sheet):
    assert is_shown(".note{display:none}", sheet=sheet)


def test_a_rule_that_hides_the_page_until_it_has_loaded_hides_nothing():
    assert is_shown("main, .box{visibility:hidden}", sheet="<style>{}</style><script></script>")


def test_a_box_of_no_size_hides_its_parts_unless_they_have_their_own():
    html = f'<ul class="row"><li>{FACT}.</li></ul>'
    assert is_shown(".row{font-size:0} .row li{font-size:14px}", html)
    assert not is_shown(".row{font-size:0} .other li{font-size:14px}", html)


def test_a_cloak_that_a_script_lifts_hides_nothing():
    assert is_shown("[v-cloak]{display:none}", f"<div v-cloak><p>{FACT}.</p></div>")


def test_a_shadow_trees_sheet_reaches_no_further():
    shadow = '<x-a><template shadowrootmode="open"><style>p{{display:none}}</style><p>{}</p></template></x-a>'  # noqa: E501
    assert not is_shown("", shadow.format(FACT))
    assert is_shown("", shadow.format("Hidden") + NOTE)


def test_many_rules_for_many_elements_are_applied():
    css = "".join(f".c{n}{{display:none}}" for n in range(3000))
    assert not is_shown(css, "".join(f'<p class="c{n}">{FACT}</p>' for n in range(3000)))


def test_rules_that_would_take_minutes_are_refused():
    css = "".join(f"div .c{n} p{{display:none}}" for n in range(2000))
    body = f"<style>{css}</style>" + "".join(f'<div class="c{n}"><p>x' for n in range(2000))
    assert didread.parse(body, url=URL).code == "OVER_LIMIT"
