# ruff: noqa: E501
"""What a page says by its looks must read the same in the text."""

import pytest

import didread
from didread.testing.pages import page, prose

URL = "https://harbour.example/guide/light"


def markdown(html, head="", url=URL):
    body = page("Light", f"{prose(3)}<p>Before.</p>{html}<p>After.</p>{prose(8)}", head)
    return didread.parse(body, url=url).text.partition("Before.")[2].partition("After.")[0].strip()


def masked(address, key=0x2A):
    return bytes([key, *(byte ^ key for byte in address.encode())]).hex()


def row(*cells):
    return f"<table><tr><th>Plan<th>A<th>B<tr><td>Crane{''.join(f'<td>{c}' for c in cells)}</table>"


HEAD = "| Plan | A | B |\n| --- | --- | --- |\n"
NUMBERS = {
    "cents": ('<p>It is <span>$</span><span>9</span><span class="cents">99</span> a day.</p>', "It is $9.99 a day."),
    "cents after text": ('<p>It is $1,299 <small class="priceCents">50</small> now.</p>', "It is $1,299.50 now."),
    "raised cents": ("<p>It is £4<sup>50</sup> or 1.299<sup>00 €</sup>.</p>", "It is £4.50 or 1.299,00 €."),
    "cents with their own point": ('<p>It is $9<span class="cents">.99</span> now.</p>', "It is $9.99 now."),
    "small cents": ("<p>It is $9<small>99</small> or $9<span>99</span>.</p>", "It is $9.99 or $9 99."),
    "cents in a box": ('<div><div>$9</div><div class="cents">99</div></div>', "$9.99"),
    "words for screen readers": ('<p>Rated 4<span class="sr-only"> out of </span>5 here.</p>', "Rated 4 5 here."),
    "raised cents with their point": ("<p>It is $1,299<sup>.99</sup> or 19<sup>€95</sup>, not 2<sup>.25</sup>.</p>", "It is $1,299.99 or 19€95, not 2^(.25)."),
    "centred is not cents": ('<div><div>Size 8</div><div class="text-center">10</div></div>', "Size 8\n\n10"),
    "nor is a century": ('<p>Top 10 <span class="century">19</span> and 5 <b class="centered">12</b>.</p>', "Top 10 19 and 5 **12**."),
    "a late footnote": ("<p>It was built<sup>30</sup> for $500<sup>31</sup> in all.</p>", "It was built^30 for $500^31 in all."),
    "runs from Word": ('<p><span lang=EN-GB>In 20</span><span lang=EN-GB>24 it was </span><span style="font-size:11pt">1</span>5%.</p>', "In 2024 it was 15%."),
    "runs from Google Docs": ('<p><span class="c0">It was 1</span><span class="c0 c2">25 pounds.</span></p>', "It was 125 pounds."),
    "a time": ("<p>It sails at <span>12:</span><span>30</span> daily.</p>", "It sails at 12:30 daily."),
    "a power is no price": ("<p>About 10<sup>30</sup> ways.</p>", "About 10^30 ways."),
    "a score": ("<p>It ended <span>3</span><span>1</span>, then <b>2</b><b>0</b>.</p>", "It ended 3 1, then **2** **0**."),
    "a badge": ('<p>Berth 12<span class="count">4</span> and <span class="n">7</span>5 boats.</p>', "Berth 12 4 and 7 5 boats."),
    "a highlight": ("<p>In <mark>18</mark>74 it was lit.</p>", "In 1874 it was lit."),
    "a counter": ('<p>Boats: <span class="digit">4</span><span class="digit">2</span>.</p>', "Boats: 42."),
    "footnote": ('<p>It cost 450<a href="#fn1">1</a> pounds, see step <a href="#s">2</a>.</p>', "It cost 450[1] pounds, see step 2."),
    "fraction": ("<p>Add 1<sup>1</sup>&frasl;<sub>2</sub> cups or <sup>3</sup>/<sub>4</sub>.</p>", "Add 1 1⁄2 cups or 3/4."),
    "stacked fraction": ('<p>Add 2<span class="frac"><span class="num">1</span><span class="den">3</span></span> cups.</p>', "Add 2 1/3 cups."),
}  # fmt: skip
NAMES = {
    "dotted": ("<p><span>symtable.</span><span>Class</span> and <span>std::</span><span>Vec</span></p>", "symtable.Class and std::Vec"),
    "in two codes": ("<p>Call <code>cache.</code><code>get</code>, <kbd>Ctrl</kbd><kbd>C</kbd>.</p>", "Call `cache.get`, `Ctrl` `C`."),
    "no false picture": ('<p>It is !<a href="/send">Send</a> here.</p>', "It is [!Send](https://harbour.example/send) here."),
    "route": ('<p>See <a href="#/config">settings</a> or <a href="#!/faq">help</a>.</p>', f"See [settings]({URL}#/config) or [help]({URL}#!/faq)."),
    "mask": (f'<pre>npm i <a href="/cdn-cgi/l/email-protection" class="__cf_email__" data-cfemail="{masked("tides@4.2.1")}">[email&#160;protected]</a></pre>', "```\nnpm i tides@4.2.1\n```"),
    "masked link": (f'<p>Ask <a href="/cdn-cgi/l/email-protection#{masked("k@h.example")}">the keeper</a> first.</p>', "Ask [the keeper](mailto:k@h.example) first."),
}  # fmt: skip
TABLES = {
    "roles": ('<div role="table"><div role="row"><span role="columnheader">Day</span><span role="columnheader">Week</span></div><div role="row"><div><span role="cell">8</span></div><span role="cell">45</span></div></div>', "| Day | Week |\n| --- | --- |\n| 8 | 45 |"),
    "across": ("<table><tr><th>Plan<th>A<th>B<tr><td colspan=3>Extras<tr><td>Power<td colspan=2>Free</table>", HEAD + "| Extras |  |  |\n| Power | Free | Free |"),
    "long span": (f"<table><tr><th>Plan<th>A<th>B<tr><td>Power<td colspan=2>{'x' * 101}</table>", HEAD + f"| Power | {'x' * 101} | (as left) |"),
    "icon font": (row('<i class="fa fa-check"></i>', '<span class="bi bi-x-lg"></span>'), HEAD + "| Crane | ✓ | ✗ |"),
    "sprite": (row('<svg><use href="#icon-tick"/></svg>', "<svg><title>Not included</title></svg>"), HEAD + "| Crane | ✓ | Not included |"),
    "picture file": (row('<img src="/i/yes.png">', '<img src="/i/no.png">'), HEAD + "| Crane | ✓ | ✗ |"),
    "unknown icons": (row('<svg><path d="M1"/></svg>', '<svg><path d="M2"/></svg>'), HEAD + "| Crane | (icon 1) | (icon 2) |"),
    "boxes": (row("<input type=checkbox checked>", "<input type=checkbox>"), HEAD + "| Crane | [x] | [ ] |"),
}  # fmt: skip
LISTS = {
    "letters": ('<ol type="a" start=26><li>Keep east.<li>Sound the horn.</ol>', "z. Keep east.\naa. Sound the horn."),
    "numerals": ('<ol style="list-style: upper-roman" start=4><li>Keep east.<li value=9>Stop.</ol>', "IV. Keep east.\nIX. Stop."),
    "features": ('<ul><li><i class="fa fa-check"></i>Power<li><i class="fa fa-times"></i>Crane</ul>', "- ✓ Power\n- ✗ Crane"),
    "boxes": ('<p><label><input type=checkbox checked>Insured</label> <span role=checkbox aria-checked=false></span>Paid</p>', "[x] Insured [ ] Paid"),
}  # fmt: skip
STRUCK = {
    "paragraph": ('<p style="text-decoration: line-through">Fires are allowed.</p>', "~~Fires are allowed.~~"),
    "class": ('<p>It is <span class="line-through">$80</span> $50 or <b class="price--old">$9</b>.</p>', "It is ~~$80~~ $50 or **~~$9~~**."),
    "another kind of strike": ('<p>See <span class="tag-rail-strike">the news</span> here.</p>', "See the news here."),
    "only on hover": ('<p>It is <span class="hover:line-through">$80</span> now.</p>', "It is $80 now."),
    "row": ('<table><tr><th>Day<th>Fee<tr style="text-decoration:line-through"><td>Mon<td>4</table>', "| Day | Fee |\n| --- | --- |\n| ~~Mon~~ | ~~4~~ |"),
    "diff": ('<pre><span class="line diff remove">a = 1</span>\n<span class="line diff add">a = 2</span>\nb</pre>', "```\n-a = 1\n+a = 2\nb\n```"),
    "signed diff": ('<pre><span class="token deleted">- a\n</span><ins>+ b\n</ins></pre>', "```\n- a\n+ b\n```"),
    "diff table": ('<table><tr><td class="blob-num">1<td class="blob-code blob-code-deletion"><span data-code-marker="-">a</span><tr><td class="blob-num">1<td class="blob-code blob-code-addition">b</table>', "```\n-a\n+b\n```"),
    "new lines of a tutorial": ("<pre>a\n<ins>b</ins>\nc</pre>", "```\na\nb\nc\n```"),
    "within code": ("<pre>run <del>--old</del> --new</pre>", "```\nrun ~~--old~~ --new\n```"),
}  # fmt: skip
PICTURES = {
    "chart": ('<figure><img src="c.png" alt="Landings fell from 410 tonnes to 95"></figure>', "![Landings fell from 410 tonnes to 95]()"),
    "in a line": ('<p>Press <img src="k.png" alt="the red button"> twice.</p>', "Press ![the red button]() twice."),
    "decoration": ('<img src="l.png" alt="The Harbour Press company logo"><img src="a.jpg" alt="IMG_2041.jpg">', ""),
}  # fmt: skip
CASES = {
    f"{group}: {name}": case
    for group, cases in {
        "number": NUMBERS, "name": NAMES, "table": TABLES, "list": LISTS, "struck": STRUCK, "picture": PICTURES,
    }.items()
    for name, case in cases.items()
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_it_reads_as_it_looks(name):
    html, expected = CASES[name]
    assert markdown(html) == expected


def test_a_style_sheet_strikes_and_letters_too():
    sheet = "<style>.was{text-decoration:line-through} .rules{list-style-type:lower-alpha}</style>"
    html = '<ol class="rules"><li>Pay <span class="was">$8</span> $5.</ol>'
    assert markdown(html, sheet) == "a. Pay ~~$8~~ $5."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("item,price\ngreen tea,£3.50\nblack coffee,£2.80\nhot chocolate,£3.10", "cp1252"),
        ("Książki można pożyczać w środy, a część z nich jest dostępna również w sobotę.", "iso8859-2"),
    ],
)  # fmt: skip
def test_a_file_that_declares_no_encoding_reads_as_it_was_written(text, encoding):
    assert didread.parse(text.encode(encoding), url=URL, headers={"content-type": "text/csv"}).text == text  # fmt: skip


@pytest.mark.parametrize("kind", ["text/csv", "text/html"])
def test_undeclared_pounds_stay_pounds(kind):
    rows = "".join(f"<p>0{n}/03/2026,Quayside Supplies,Rope,£{100 + n}.50\n" for n in range(9))
    body = (rows if "html" in kind else rows.replace("<p>", "")).encode("cp1252")
    assert "£100.50" in didread.parse(body, url=URL, headers={"content-type": kind}).text


def test_atom_text_is_markup_only_if_it_says_so():
    feed = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>Releases</title>'
        "<entry><title>Vec&lt;T&gt; &amp;amp; co</title><summary>Returns Vec&lt;Tide&gt;.\nSoon.</summary></entry>"
        '<entry><title type="html">&lt;b&gt;4.1&lt;/b&gt;</title><summary type="html">&lt;b&gt;Old&lt;/b&gt;</summary></entry></feed>'
    )
    assert didread.parse(feed, url=URL).text == (
        "# Releases\n\n## Vec<T> &amp; co\n\nReturns Vec<Tide>.\nSoon.\n\n## 4.1\n\n**Old**"
    )
