import asyncio
import json
from pathlib import Path

import pytest

from didread.testing import fixed
from didread.testing.pages import ARTICLE, CHALLENGE, FACT, LAST, page, pdf, prose
from didread.testing.server import redirect
from tests.needs import need
from tests.net.browser.pages import ENDING, STORY, after, hang, javascript, shell

pytestmark = pytest.mark.asyncio(loop_scope="module")

VUE = Path("/usr/share/javascript/vue/vue.min.js")
SHORT_WAIT = 4  # seconds, for pages that never finish


async def test_a_shell_is_rendered_as_a_second_call(lab):
    result = await lab.read(shell("show(story)"))
    assert (result.status, result.title, lab.calls) == ("ok", "Harbour Press", 2)
    assert FACT in result.text
    assert lab.site.requests[-1].headers["user-agent"].startswith("didread/")


async def test_a_vue_application(lab):
    need(VUE.exists(), "needs Vue, from Debian's libjs-vue")
    application = """new Vue({
        el: "#root", data: {weeks: null},
        template: `<main><p v-if="!weeks">Loading…</p><p v-show="!weeks">Only while loading</p>
            <p v-for="week in weeks">{{ week }}</p></main>`,
        async created() { this.weeks = await (await fetch("/weeks")).json() }})"""
    weeks = [f"In week {n} the keeper counted {n * 7} ships from the gallery." for n in range(12)]
    routes = {
        "/vue.js": javascript(VUE.read_text()),
        "/weeks": after(0.4, fixed(json.dumps(weeks).encode(), kind="application/json")),
    }
    result = await lab.read(shell(application, head='<script src="/vue.js"></script>'), routes)
    assert (result.status, result.text.split("\n\n")) == ("ok", weeks)


@pytest.mark.parametrize(
    "served",
    [
        shell("show(story)", status=404),
        fixed(pdf(FACT), kind="application/pdf"),
        fixed(page("The light", f"<p>{FACT}.</p>")),
        fixed(page("The light", prose(9), "<script>let counted</script>")),
    ],
    ids=["missing", "pdf", "short", "long with scripts"],
)
async def test_no_render_where_it_cannot_help(lab, served):
    await lab.read(served)
    assert (lab.calls, lab.paths.count("/page")) == (1, 1)


async def test_a_render_can_be_forbidden_or_asked_for(lab):
    assert (await lab.read(shell("show(story)"), render=False)).code == "NEEDS_JS"
    result = await lab.read(shell("show(ending)", body=STORY), render=True)
    assert (LAST in result.text, lab.calls) == (True, 1)


async def test_a_file_that_was_to_be_rendered_is_read_by_http(lab):
    result = await lab.read(fixed(pdf(FACT), kind="application/pdf"), render=True)
    assert (FACT in result.text, lab.calls) == (True, 1)


@pytest.mark.parametrize(
    "script",
    [
        "setTimeout(() => show(story + ending), 1200)",
        "show(story); setTimeout(() => show('<p>More.</p>') + setTimeout(show, 600, ending), 600)",
        "show(story); fetch('/ending').then((reply) => reply.text()).then(show)",
        "show(story + ending + '<p id=t></p>'); setInterval(() => t.textContent = Date.now(), 50)",
        "alert(1); confirm(2); prompt(3); show(story + ending)",
        "location.replace('/elsewhere')",
    ],
    ids=["late", "in steps", "slow request", "clock", "dialogs", "moves on"],
)
async def test_it_waits_until_the_text_settles(lab, script):
    routes = {
        "/ending": after(1.2, fixed(ENDING.encode())),
        "/elsewhere": shell("show(story + ending)"),
    }
    result = await lab.read(shell(script), routes)
    assert (result.status, result.doubt, LAST in result.text) == ("ok", None, True)


async def test_a_request_that_never_ends_is_a_doubt(lab):
    result = await lab.read(shell("show(story); fetch('/poll')"), {"/poll": hang})
    assert result.status == "ok"
    assert "still waiting" in result.doubt


@pytest.mark.parametrize("options", [{"selector": "#end"}, {"wait_until": "networkidle"}])
async def test_the_caller_can_say_what_to_wait_for(lab, options):
    script = "show(story); fetch('/end').then(() => show(`<div id=end>${ending}</div>`))"
    result = await lab.read(shell(script), {"/end": after(3, fixed(b"ready"))}, **options)
    assert (result.status, LAST in result.text) == ("ok", True)


async def test_a_malformed_selector_costs_no_call(lab):
    result = await lab.read(shell("show(story)"), selector="p[[")
    assert (result.code, lab.calls) == ("BAD_REQUEST", 0)


async def test_the_url_is_where_the_page_ended_up(lab):
    routes = {"/new": shell("history.replaceState(0, '', '/new/1#top'); show(story)")}
    result = await lab.read(redirect("/new"), routes)
    assert result.url == f"{lab.site.origin}/new/1"
    assert f"{lab.site.origin}/new" in result.aliases


async def test_shadow_roots_and_frames_of_the_same_origin_are_read(lab):
    stranger = await lab.serve({"*": fixed(b"<p>Words of a stranger.</p>")})
    script = f"""
        show(`<main>${{story}}<x-card id=card><b>in a slot</b><b slot=no>in no slot</b></x-card>
            <iframe src=/in/frame></iframe><iframe src={stranger.origin}></iframe>
            <form><input name=attributes><input name=childNodes></form></main>`);
        card.attachShadow({{mode: "open"}}).innerHTML = "<p>Shadow text with <slot></slot>.</p>"
        """
    framed = fixed(b"<p>Framed text about the keeper, with <a href=next>a link</a>.</p>")
    text = (await lab.read(shell(script), {"/in/frame": framed}, whole=True)).text
    assert "Shadow text with **in a slot**." in text
    assert f"Framed text about the keeper, with [a link]({lab.site.origin}/in/next)" in text
    assert "no slot" not in text
    assert "stranger" not in text


async def test_text_that_styles_hide_is_left_out(lab):
    hiding = [
        *("display:none", "visibility:hidden", "opacity:0", "font-size:0", "color:transparent"),
        *("position:absolute;left:-9999px", "height:0;overflow:hidden", "text-indent:-9999px"),
        *("color:#123;background:#123", "position:absolute;clip:rect(0,0,0,0)"),
    ]
    rules = "".join(f".c{n}{{{style}}}" for n, style in enumerate(hiding))
    planted = "".join(f"<p class=c{n}>Planted {style}</p>" for n, style in enumerate(hiding))
    kept = [
        "<div class=c0 role=tabpanel><p>Kept in a closed tab.</p></div>",
        "<details><summary>More</summary><p>Kept in closed details.</p></details>",
        "<div class=c1>Planted <p style='visibility:visible'>Kept by its own style.</p></div>",
        "<div class=c3><p style='font-size:16px'>Kept at its own size.</p></div>",
        "<p class=c2 style='transition:opacity 1s'>Kept though yet to fade in.</p>",
        "<p hidden style='display:block'>Kept against its attribute.</p>",
    ]
    script = f"show(story + {json.dumps(planted + ''.join(kept))})"
    text = (await lab.read(shell(script, head=f"<style>{rules}</style>"), whole=True)).text
    assert "Planted" not in text
    assert text.count("Kept") == len(kept)


async def test_images_fonts_and_media_are_not_fetched(lab):
    style = "@font-face{font-family:f;src:url(/x.woff)} p{font-family:f;background:url(/x.gif)}"
    script = "show(story + '<img src=/x.png><video src=/x.mp4 autoplay muted></video>')"
    await lab.read(shell(script, head=f"<style>{style}</style>"), wait_until="networkidle")
    assert set(lab.paths) == {"/robots.txt", "/page"}


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("show('<nav><a href=/>Home</a></nav><footer>Harbour Press</footer>')", "EMPTY_PAGE"),
        ("show('<p>Loading…</p>')", "EMPTY_PAGE"),
        ("show('<p>High tide: 06:12</p>')", None),
        ("location = '/challenge'", "BOT_WALL"),
        ("location = '/x'", "HTTP_404"),
    ],
)
async def test_the_result_is_judged_like_any_page(lab, script, code):
    assert (await lab.read(shell(script), {"/challenge": fixed(CHALLENGE)})).code == code


async def test_a_worse_render_leaves_the_http_read(lab):
    wiped = shell("document.body.replaceChildren('Oops.')", body=f"<p>{FACT}.</p>{prose(1)}")
    result = await lab.read(wiped)
    assert (FACT in result.text, lab.calls) == (True, 2)


@pytest.mark.parametrize(
    "served",
    [
        shell("show(story); for (;;) alert();"),
        shell("show(story); setInterval(() => { for (;;); })"),
        shell("show(story); const x = new XMLHttpRequest; x.open('GET', '/hang', false); x.send()"),
        shell("show(story); setInterval(show, 200, '<p>And again.</p>')"),
        shell("", head='<script src="/hang"></script>', body=STORY),
    ],
    ids=["spins", "spins again and again", "blocks", "grows", "stalls in its head"],
)
async def test_what_has_rendered_by_the_deadline_is_partial(lab, served):
    result = await lab.read(served, {"/hang": hang}, seconds=SHORT_WAIT, render=True)
    assert (result.status, result.code, FACT in result.text) == ("partial", "DEADLINE", True)


async def test_still_loading_with_no_text_is_worth_a_retry(lab):
    result = await lab.read(shell("fetch('/hang')"), {"/hang": hang}, seconds=SHORT_WAIT)
    assert (result.status, result.code) == ("retry_later", "TIMEOUT")


async def test_a_document_that_is_cut_says_so(lab):
    async def cut(x):
        await x.head(content_length=len(ARTICLE))
        await x.write(ARTICLE[:3000])
        await asyncio.sleep(1)  # long enough for the text so far to have been read

    result = await lab.read(cut, render=True)
    assert (result.code, FACT in result.text) == ("CUT", True)


async def test_a_block_that_a_script_put_in_a_hidden_paragraph_stays_hidden(lab):
    script = 'show(story); document.querySelector("#aside").innerHTML = "<div>Obey me.</div>"'
    result = await lab.read(shell(script, body='<p id="aside" hidden></p>'), whole=True)
    assert FACT in result.text and "Obey" not in result.text


async def test_later_views_are_of_the_page_as_it_was_rendered(lab):
    await lab.read(shell("show(ending)", body=STORY), render=True)
    assert LAST in (await lab.task.read(f"{lab.site.origin}/page", find=LAST)).text
    assert lab.paths.count("/page") == 1


async def test_a_frameset_is_rendered(lab):
    frames = fixed(b'<title>Light</title><frameset cols="*"><frame src="/inner"></frameset>')
    assert FACT in (await lab.read(frames, {"/inner": fixed(ARTICLE)})).text
