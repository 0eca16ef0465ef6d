import pytest

import didread
from didread.content.parsing import examine, judge_text
from didread.content.walls import signals
from didread.testing.pages import CHALLENGE, DENIED, prose

URL = "https://site.example/page"
SCRIPT = '<script src="/app.js"></script>'
MENU = "<nav>" + "".join(f'<a href="/s/{n}">Section number {n}</a> ' for n in range(120)) + "</nav>"
FOOTER = "<footer><p>© 2026 Harbour Press. All rights reserved.</p></footer>"
COOKIES = (
    "<div><p>We use cookies to improve your experience and to show you relevant offers.</p>"
    "<p>We and our partners store and read information on your device, such as identifiers, for"
    " personalised ads and for measurement.</p><button>Accept all</button></div>"
)
SIGN_IN_FORM = (
    "<form><label>Email</label><input name=u><label>Password</label><input type=password>"
    "<button>Continue</button></form>"
)


def html(title, body, head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body>"


def titled(title, text, head="", around=""):
    return html(title, f"{around}<main><h1>{title}</h1><p>{text}</p></main>", head)


def read(body, url=URL, **response):
    return didread.parse(body, url=url, **response)


def examined(body):
    return examine(body, URL, URL, 200, {})


# fmt: off
WALLS = [
    ("BOT_WALL", titled("shop.example", "Verifying you are human. This may take a few seconds.")),
    ("BOT_WALL", titled("Vercel Security Checkpoint", "We're verifying your browser", SCRIPT)),
    ("BOT_WALL", html("", "<script>window._cf_chl_opt={cType:'managed'}</script>")),
    ("BOT_WALL", titled("Einen Moment", "Bitte bestätigen Sie, dass Sie kein Roboter sind.")),
    ("BOT_WALL", html("Ой", "<p>Подтвердите, что вы не робот, чтобы продолжить работу.</p>")),
    ("BOT_WALL", html("https://www.example.org/search?q=tides", (
        "<b>About this page</b><p>Our systems have detected unusual traffic from your computer"
        " network. This page checks to see if it's really you sending the requests, and not a"
        " robot. Why did this happen?</p><p>This page appears when we detect requests which appear"
        " to be against our terms. The block will expire shortly after those requests stop. In the"
        " meantime, solving the above CAPTCHA will let you continue. This traffic may have been"
        " sent by malicious software, a browser plug-in, or a script.</p>"))),
    ("PARKED", titled("HTTP Server Test Page", "It tests the proper operation of a web server.")),
    ("LOGIN_WALL", html("Campus: Log in to the site", f"<h1>Campus</h1>{SIGN_IN_FORM}"
                        "<p>Your browser has to accept small files for a session to last.</p>")),
    ("DENIED", titled("Access Denied", "You don't have permission to access this server.")),
    ("DENIED", html("Stream", "<p>Sorry, this service is only available in Canada.</p>")),
    ("DENIED", html("News", "<p>Bu siteye erişim mahkeme kararıyla engellenmiştir.</p>")),
    ("DENIED", html("提示", "<p>很抱歉，您的请求已被拦截。</p>")),
    ("SOFT_404", html("Harbour Press", f"{MENU}<h2>Page not found</h2>{FOOTER}{COOKIES}")),
    ("SOFT_404", html("Shop", f"{MENU}<h1>Oops!</h1><p>We can’t find that product page.</p>")),
    ("SOFT_404", html("Presse", f"{MENU}<p>La page que vous cherchez n’existe plus.</p>")),
    ("SOFT_404", html("港", f"{MENU}<h1>お探しのページは見つかりませんでした</h1>")),
    ("SOFT_404", titled("404 – Lapa nav atrasta", "Lūdzu, pārbaudiet adresi.")),
    ("SOFT_404", html("Error", "<pre>Cannot GET /tides</pre>")),
    ("ERROR_PAGE", titled("502 Bad Gateway", "nginx")),
    ("ERROR_PAGE", titled("We'll be back soon!", "We are performing scheduled maintenance.")),
    ("ERROR_PAGE", html("Loja", "<p>Ocorreu um erro inesperado. Tente novamente.</p>")),
    ("PARKED", titled("tides.example", "This domain may be for sale. Make an offer today.")),
    ("PARKED", titled("Welcome to nginx!", "The web server is successfully installed.")),
    ("LOGIN_WALL", html("Portal", SIGN_IN_FORM)),
    ("LOGIN_WALL", html("Forum", f"{MENU}<p>You must be logged in to view this topic.</p>")),
    ("LOGIN_WALL", titled("로그인", "아이디를 입력하세요.")),
    ("CONSENT_WALL", html("Harbour Press", COOKIES)),
    ("CONSENT_WALL", html("Before you continue", f"<h1>Before you continue</h1>{COOKIES}")),
    ("NEEDS_JS", html("App", f'{MENU}<div id="root"></div>{FOOTER}{COOKIES}', SCRIPT)),
    ("NEEDS_JS", html("App", "<div>Loading…</div>", SCRIPT)),
    ("NEEDS_JS", html("App", "<p>{{ article.title }}</p><p>{{ article.body }}</p>", SCRIPT)),
    ("NEEDS_JS", titled("Unsupported browser", "Please update your browser to use this site.")),
    ("CONSENT_WALL", titled("Are you of legal drinking age?", "You must be 21 or older to enter.")),
    ("SOFT_404", titled("Not found", f"Even explorers take detours.</p>{prose(1)}", around=MENU)),
    ("LOGIN_WALL", titled("Log in", f"Members earn two points for each pound spent.{SIGN_IN_FORM}",
        around=MENU)),
    ("EMPTY_PAGE", html("Harbour Press", "")),
]

PAGES = [
    titled("Opening hours", "The museum is closed for maintenance of the lamp on Mondays."),
    titled("Forbidden City tickets", "Tickets cost 60 yuan, and sell out a week ahead."),
    titled("Peugeot 404", "The Peugeot 404 is a large family car, made from 1960 to 1975."),
    titled("Access Denied: A Study of Filtering", "The book surveys filtering in forty countries."),
    titled("Turkey blocks news site", "A court blocked access to the site on Monday, police said."),
    titled("How to fix 403 Forbidden", 'If you see "403 Forbidden", check the folder’s mode.'),
    titled("Maintenance", "We service boilers, pumps and radiators across the county. " * 5),
    titled("Tide table", "High water is at 06:12.", SCRIPT, MENU + COOKIES),
    titled("Tide table", "High water is at 06:12.", around=f"<header>{SIGN_IN_FORM}</header>"),
    titled("Tide table", "High water is at 06:12.</p><p>Please enable JavaScript to view the map."),
    titled("Oat cookies", "Bake your cookies for ten minutes, and let the cookies cool.", SCRIPT),
    html("Cookie policy", f"<h1>Cookie policy</h1>{COOKIES}"),
    html("404 Not Found - HTTP | Reference", (
        f"{MENU}<h1>404 Not Found</h1><p>The HTTP <code>404 Not Found</code> status code indicates"
        " that the server cannot find the requested resource. Links that lead to a 404 page are"
        " often called broken or dead links.</p><p>A 404 says only that the resource is missing,"
        " and not whether this is for good. If it is gone for good, send 410 instead.</p>"
        "<pre>HTTP/1.1 404 Not Found</pre>")),
    html("Sofa", f"<h1>Sofa</h1>{prose(3)}<p>Coming soon</p><p>Unavailable</p><p>Error</p>"),
    html("Notes", f"<h1>Notes</h1>{prose(6)}<form><p>Confirm you are not a robot.</p></form>"),
    html("Notes", prose(2), '<script src="/cdn-cgi/challenge-platform/scripts/main.js"></script>'),
    html("Index of /logs", "".join(f'<a href="{n}">keeper-{n}.txt</a><br>' for n in range(9))),
]

# Each has words enough to be refused, and a reason for them. None may pass without a doubt.
EXCUSED = [
    ("/page", "Security check", "All passengers are screened before the gate. Liquids must be in"
        " containers of 100 ml or less."),
    ("/page", "CAPTCHA", "A test for telling people from programs. The term dates from 2003."),
    ("/page", "Acceso denegado en MySQL tras actualizar", "Buenas, al conectar con root me sale"
        " acceso denegado aunque la contraseña es correcta."),
    ("/page", "Internal Server Error", "</p><h3>Describe the bug</h3><p>Uploads fail with an"
        " internal server error.</p><h3>Expected behavior</h3><p>The upload succeeds."),
    ("/page", "Contact", "Call 020 7946 0000 on weekdays, or write to 4 Mill Lane, Leeds.</p>"
        "<p>Please verify that you are not a robot."),
    ("/http/503", "503 Service Unavailable", "The server is currently unable to handle requests."),
    ("/films/access-denied", "Access Denied", "A thriller about a night guard, 94 minutes long."),
]
# fmt: on


@pytest.mark.parametrize(("code", "body"), WALLS, ids=[code for code, _ in WALLS])
def test_a_wall_with_a_success_status_is_refused(code, body):
    result = read(body)
    assert (result.code, result.text) == (code, "")


@pytest.mark.parametrize("body", PAGES, ids=range(len(PAGES)))
def test_a_real_page_that_resembles_one_is_not(body):
    assert read(body).status == "ok"


@pytest.mark.parametrize(("path", "title", "text"), EXCUSED, ids=[each[1] for each in EXCUSED])
def test_a_page_that_speaks_of_other_things_or_was_asked_for_is_only_doubted(path, title, text):
    url = f"https://site.example{path}"
    result = read(titled(title, text, around=MENU), url)
    assert (result.status, bool(result.doubt)) == ("ok", True)
    assert judge_text(result.text, url=url, title=f"{title} | Harbour Press").status == "ok"


def test_no_address_excuses_a_vendors_challenge():
    page = titled("Just a moment", "Hold tight while a short sum is worked out.", SCRIPT, MENU)
    url = "https://site.example/poems/just-a-moment"
    assert read(page, url).status == "ok"
    assert read(f"{page}<script>window._cf_chl_opt={{}}</script>", url).code == "BOT_WALL"


def test_a_cookie_dialog_does_not_hide_a_short_page():
    dialog = f"<h2>We value your privacy</h2>{COOKIES}"
    page = html("Hours", f"<h1>Hours</h1><p>Monday to Friday from nine to five.</p>{dialog}")
    assert read(page).status == "ok"


def test_an_article_on_cookies_is_no_part_of_the_banner_before_it():
    banner = "<p>We value your privacy. We and our partners use cookies.</p><p>Accept all</p>"
    title = "Harbour council fines ferry firm over tracking"
    story = (
        "<p>The ferry firm set advertising cookies before anyone had agreed, the council found.</p>"
        "<p>It has thirty days to ask for consent, and will appeal against the fine.</p>"
    )
    assert read(html(title, f"{banner}<h1>{title}</h1>{story}")).status == "ok"


def test_large_menus_do_not_vouch_for_thin_text():
    remark = "<h1>Well, this is awkward</h1><p>The gulls have made off with the whole lot.</p>"
    assert read(html("Harbour Press", f"{MENU * 2}<main>{remark}</main>")).doubt


@pytest.mark.parametrize(
    ("title", "text", "code"),
    [
        ("Just a moment...", "Enable JavaScript and cookies to continue", "BOT_WALL"),
        ("Press", "[Home](/) [News](/n)\n\n# Page not found\n\nTry a search.", "SOFT_404"),
        ("", "", "EMPTY_PAGE"),
        ("", "Loading...", "NEEDS_JS"),
        ("App", "# App\n\nPlease wait while the app loads", "NEEDS_JS"),
        ("Tides", "# Tides\n\nHigh water is at 06:12 on the first of May.", None),
    ],
)
def test_a_providers_markdown_gets_the_same_judgement(title, text, code):
    assert judge_text(text, url=URL, title=title).code == code


def test_thin_text_is_doubted_and_a_short_complete_page_is_not():
    thin = examined(html("Press", "<p>Welcome aboard, friends.</p>", SCRIPT))
    assert (thin.result.status, bool(thin.result.doubt), thin.may_need_js) == ("ok", True, True)
    short = examined(
        titled("The harbour light", "The harbour light was first lit in 1874.", SCRIPT)
    )
    assert (short.result.status, short.result.doubt, short.may_need_js) == ("ok", None, False)


def test_a_short_page_unrelated_to_its_url_is_doubted():
    page = html("Notes", prose(3))
    assert "URL" in read(page, "https://site.example/blog/sourdough-starter-recipe").doubt
    assert read(page, "https://site.example/blog/keeper-logged-ships").doubt is None


@pytest.mark.parametrize(
    ("requested", "final", "code"),
    [
        ("https://a.example/news/2019/light", "https://a.example/", "REDIRECTED_AWAY"),
        ("https://a.example/pricing", "https://www.a.example/en-us/", "REDIRECTED_AWAY"),
        ("https://a.example/?p=123", "https://a.example/", "REDIRECTED_AWAY"),
        ("https://a.example/news/2019/light", "https://b.example/", "REDIRECTED_AWAY"),
        ("https://a.example/index.html", "https://a.example/", None),
        ("https://a.example/en/", "https://a.example/", None),
        ("http://a.example", "https://b.example/de/home", None),
        ("https://sho.rt/x7Yq", "https://a.example/", None),
        ("https://a.example/en/docs", "https://docs.a.example/", None),
        ("https://a.example/pricing", "https://a.example/#pricing", None),
        ("https://a.example/docs/tokens", "https://a.example/docs/auth/tokens", None),
        ("https://a.example/reports/1", "https://a.example/login?next=1", "LOGIN_WALL"),
        ("https://a.example/reports/1", "https://consent.a.example/ml?to=1", "CONSENT_WALL"),
        ("https://a.example/reports/1", "https://a.example/404.html", "SOFT_404"),
    ],
)
def test_where_a_redirect_ends(requested, final, code):
    assert read(html("Harbour Press", prose(3)), final, requested_url=requested).code == code


def test_a_sign_in_page_is_the_page_when_it_was_asked_for():
    page = html("Sign in", f"<h1>Sign in</h1>{SIGN_IN_FORM}")
    assert read(page, "https://site.example/account/login.php").status == "ok"
    assert read(page, "https://site.example/blog/login-tips").code == "LOGIN_WALL"


def test_a_long_page_on_signing_in_may_be_redirected_to():
    moved = read(html("Login", prose(40)), f"{URL}/login", requested_url=f"{URL}/old")
    assert moved.status == "ok"


@pytest.mark.parametrize(
    ("status", "body", "headers", "code"),
    [
        (403, CHALLENGE, {}, "BOT_WALL"),
        (503, CHALLENGE, {}, "BOT_WALL"),
        (429, CHALLENGE, {"Retry-After": "5"}, "HTTP_429"),
        (404, CHALLENGE, {}, "HTTP_404"),
        (403, DENIED, {}, "HTTP_403"),
        (429, "Too many requests", {}, "HTTP_429"),
        (403, "", {"CF-Mitigated": "challenge"}, "BOT_WALL"),
        (202, "", {"x-amzn-waf-action": "challenge"}, "BOT_WALL"),
        (999, "", {}, "BOT_WALL"),
        (302, prose(9), {}, "HTTP_302"),
        (206, prose(9), {"Content-Range": "bytes 0-999/5000"}, "CUT"),
        (206, prose(9), {"Content-Range": "bytes 0-999/1000"}, None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_statuses_and_headers(status, body, headers, code):
    assert read(body, status=status, headers=headers).code == code


@pytest.mark.parametrize(
    ("content", "body", "code", "moved_to"),
    [
        ("0; url=/new", "<p>Redirecting…</p>", "REDIRECTED_AWAY", "https://site.example/new"),
        ("0; url=/new", prose(40), None, "https://site.example/new"),
        ("5; url=/new", prose(2), None, "https://site.example/new"),
        ("5; url=/new", prose(40), None, None),
        ("600; url=/new", prose(2), None, None),
        ("0", prose(2), None, None),
        ("0; url=/page#top", prose(2), None, None),
        ("0; url=javascript:go()", prose(2), None, None),
        ("0; url=http://[broken", prose(2), None, None),
        ("3; url=/", "<h1>Page not found</h1>", "SOFT_404", None),
        ("1; url=/pass", "<h1>Checking your browser</h1>", "BOT_WALL", None),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_meta_refresh(content, body, code, moved_to):
    parsed = examined(html("Notes", body, f'<meta http-equiv="refresh" content="{content}">'))
    assert (parsed.result.code, parsed.moved_to) == (code, moved_to)


NOT_FREE = '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'


@pytest.mark.parametrize(
    ("paragraphs", "ending", "head", "code"),
    [
        (3, "<p>Subscribe to continue reading.</p>", "", "PAYWALL"),
        (30, "<h2>This post is for paid subscribers</h2>", "", "PAYWALL"),
        (3, "<p>Il vous reste 80% de cet article à lire.</p>", "", "PAYWALL"),
        (3, "<p>Already a subscriber? Sign in</p>", NOT_FREE, "PAYWALL"),
        (3, prose(1).replace("to come.", "..."), NOT_FREE, "PAYWALL"),
        (30, "<p>Already a subscriber? Sign in</p>", "", None),
        (30, "", NOT_FREE, None),
        (3, "<p>Subscribe to our newsletter.</p>", "", None),
        (
            3,
            "<p>Most papers allow a few free articles each month, count them with a cookie, and"
            " then ask the reader to subscribe to continue reading.</p>",
            "",
            None,
        ),
        (3, "<p>Readers resent “Subscribe to continue reading” most.</p>", "", None),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_teaser_is_partial_and_keeps_its_text(paragraphs, ending, head, code):
    result = read(html("Log", f"<article><h1>Log</h1>{prose(paragraphs)}{ending}</article>", head))
    assert result.code == code
    assert "In week 2 the keeper" in result.text


def test_every_paywall_phrase_has_a_cue():
    cues = signals.listed("PAYWALL cues")
    phrases = [*signals.spellings("PAYWALL says"), *signals.spellings("PAYWALL states")]
    assert [phrase for phrase in phrases if not any(cue in phrase for cue in cues)] == []


@pytest.mark.parametrize(
    ("code", "title", "text"),
    [
        (
            "SOFT_404",
            "Harbour",
            "The gulls have made off with this page. It is gone. Try the search.",
        ),
        ("DENIED", "Harbour", "We can't yet welcome visitors who are in your country."),
        ("BOT_WALL", "Harbour", "Robots spoil it for everyone. Finish the puzzle to carry on."),
        ("PARKED", "tides.example", "Want it? Its owner would like to hear your offer."),
        ("ERROR_PAGE", "Hafen", "Unser Shop ist im Umbau. Schauen Sie später vorbei."),
        (None, "Harbour", "The gulls have gone south. Try the search for other birds."),
        (
            None,
            "Delivery – Harbour",
            "We can't post to your country, but visitors may collect orders.",
        ),
    ],
)
def test_a_notice_in_its_own_words_is_refused_or_doubted(code, title, text):
    heading = "<h1>Delivery</h1>" if "Delivery" in title else ""
    result = read(html(title, f"{heading}<p>{text}</p>"))
    assert result.code == code or (result.status == "ok" and "This may be" in result.doubt)


def test_a_notice_that_only_its_heading_gives_away_is_refused_or_doubted():
    result = read(titled("Maintenance", "Engineers are swapping some parts until six tomorrow."))
    assert result.code == "ERROR_PAGE" or "maintenance notice" in result.doubt


def test_a_title_that_is_still_a_template_marks_a_shell():
    assert read(html("{{ item.name }} | Harbour", MENU + FOOTER, SCRIPT)).code == "NEEDS_JS"


def test_a_heading_that_is_still_a_template_marks_a_shell():
    body = '<h1>{{ light.name }}</h1><p>{{ light.story }}</p><script src="/app.js"></script>'
    assert read(html("Harbour Press", body)).code == "NEEDS_JS"


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("North quay reopens | Harbour Press", "North quay reopens on Monday"),
        ("Is the north channel still blocked?", "Is the north channel still blocked?"),
    ],
)
def test_a_sign_in_box_above_a_short_page_is_no_wall(title, heading):
    box = '<div>You are not logged in.<form>Username Password <input type="password"></form></div>'
    text = (
        "<p>The dredger finished on Friday, and boats of up to two metres can pass at low tide.</p>"
    )
    assert read(html(title, f"{box}<h1>{heading}</h1>{text}")).status == "ok"
