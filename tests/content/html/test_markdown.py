# ruff: noqa: E501
import pytest

import didread
from didread.testing.pages import page, prose

URL = "https://harbour.example/guide/light"


def markdown(html):
    """What becomes of `html` in the middle of an article."""
    text = didread.parse(
        page("Light", f"<p>Before.</p>{html}<p>After.</p>{prose(8)}"), url=URL
    ).text
    return text.partition("Before.")[2].partition("After.")[0].strip("\n")


CODE = {
    "exact": ("<pre>if a &lt; b:\n\n\tx_y *= 2  \n  z</pre>", "```\nif a < b:\n\n\tx_y *= 2  \n  z\n```"),
    "language": ('<figure><pre><code class="language-c++">f();</code></pre></figure>', "```c++\nf();\n```"),
    "sphinx": ('<div class="highlight-python"><div class="highlight"><pre>f()</pre></div></div>', "```python\nf()\n```"),
    "github": ('<div class="highlight highlight-source-shell"><pre>ls</pre></div>', "```shell\nls\n```"),
    "data attribute": ('<pre data-language="Rust">f()</pre>', "```rust\nf()\n```"),
    "fence within": ("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
    "breaks": ("<pre>a<br>  b</pre>", "```\na\n  b\n```"),
    "lines by style": ('<pre><span class="line">a</span><span class="line"></span><span class="line">b</span></pre>', "```\na\n\nb\n```"),
    "lines twice over": ('<pre><span class="line">a</span>\n<span class="line">b<br></span><div>c</div></pre>', "```\na\nb\nc\n```"),
    "trimmings": ('<pre><button>Copy</button><span class="lineno">1</span>a</pre>', "```\na\n```"),
    "gutter": ('<table><tr><td class="linenos"><pre>1\n2</pre><td><pre>a\nb</pre></table>', "```\na\nb\n```"),
    "editor": ('<div class="cm-content"><div class="cm-line">a</div><div class="cm-line"> b</div></div>', "```\na\n b\n```"),
    "in a list": ("<ol><li>Run<pre>a\n b</pre><li>Wait</ol>", "1. Run\n\n```\na\n b\n```\n\n2. Wait"),
    "inline": ("<p>Use <code>a_<b>b</b></code> or <code>`c`</code>.</p>", "Use `a_b` or `` `c` ``."),
}  # fmt: skip
TABLES = {
    "plain": ("<table><caption>Tides</caption><tr><th>Day<th>a|b<tr><td><b>Mon</b><td><p>4</p><p>m</p></table>", "Tides\n\n| Day | a\\|b |\n| --- | --- |\n| **Mon** | 4 m |"),
    "spans": ("<table><tr><th colspan=2>Port<th>Fee<tr><td rowspan=2>Hull<td>in<td>1<tr><td>out<td>2</table>", "| Port | Port | Fee |\n| --- | --- | --- |\n| Hull | in | 1 |\n| Hull | out | 2 |"),
    "icons": ('<table><tr><th>Plan<th>Boats<tr><td>Pro<td><img src="t.png" alt="Yes"></table>', "| Plan | Boats |\n| --- | --- |\n| Pro | Yes |"),
    "hidden cell": ("<table><tr><th>A<th>B<tr><td>1<td>2<td hidden>3</table>", "| A | B |\n| --- | --- |\n| 1 | 2 |"),
    "layout": ("<table><tr><td><h2>Tides</h2><p>High.</p></table>", "## Tides\n\nHigh."),
}  # fmt: skip
LISTS = {
    "nested": ("<ul><li>a<ol start=9><li>b<li><p>c</p><ul><li>d</ul></ol><li><li>e</ul>", "- a\n  9. b\n  10. c\n      - d\n- e"),
    "two lists": ("<ul><li>a</ul><p>Then:</p><ul><li>b</ul>", "- a\n\nThen:\n\n- b"),
    "tasks": ("<ul><li><input type=checkbox disabled checked> a</ul>", "- [x] a"),
    "quotation": ("<blockquote><p>One<br>two.</p></blockquote>", "> One\n> two."),
}  # fmt: skip
LINKS = {
    "relative": ('<p>See <a href="../a b">this</a> now.</p>', "See [this](https://harbour.example/a%20b) now."),
    "no scheme": ('<p>See<a href="//b.example/x)"> this </a>now.</p>', "See [this](https://b.example/x%29) now."),
    "empty": ('<p>See <a href="/x"><img src="data:image/png;base64,AAAA" alt="icon"></a><a href="/y">&#8203;</a>it.</p>', "See it."),
    "nowhere": ('<p>See <a href="javascript:go()">a</a>, <a href="#b">b</a>, <a href="http://[">c</a> and <a href="/d">d</a>.</p>', "See a, b, c and [d](https://harbour.example/d)."),
    "permalink": ('<h2>Tides<a href="#tides">¶</a></h2>', "## Tides"),
}  # fmt: skip
MATH = {
    "katex": ('<p>So <span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1^2</annotation></semantics></math></span><span class="katex-html">x12</span></span>.</p>', "So $x_1^2$."),
    "wikipedia": ('<p>So <span class="mwe-math-element"><span style="display: none;"><math alttext="{\\displaystyle a+b}"><mi>a</mi></math></span><img class="mwe-math-fallback-image-inline" alt="a+b"></span>.</p>', "So $a+b$."),
    "mathjax": ('<span class="MathJax_Preview">ab</span><div class="MathJax_Display">ab</div><script type="math/tex; mode=display">a^b</script>', "$$a^b$$"),
    "mathml": ("<p>So <math><mfrac><msup><mi>x</mi><mn>2</mn></msup><msqrt><mi>y</mi></msqrt></mfrac></math>.</p>", "So $\\frac{x^{2}}{\\sqrt{y}}$."),
    "powers": ("<p>10<sup>6</sup>, 2<sup>n + 1</sup>, x<sub>i</sub>, CO<sub>2</sub>, 1<sup>st</sup>.</p>", "10^6, 2^(n + 1), x_i, CO2, 1st."),
    "footnote": ('<p>In 1874<sup><a href="#n">2</a></sup> or 1875<a href="#m"><sup>3</sup></a>.</p>', "In 1874[2] or 1875[3]."),
}  # fmt: skip
PROSE = {
    "marks": ("<p><b>Was </b><del>$5</del>, <em>now</em> snake_case.</p>", "**Was** ~~$5~~, *now* snake_case."),
    "neighbours": ("<p><span>Price</span><span>$5</span>, <span>T</span><span>he end</span>.</p>", "Price $5, The end."),
    "no false fence": ("<p>``` is a fence<br># is a heading</p>", "\\``` is a fence\n\\# is a heading"),
    "shadow tree": ('<x-tide><template shadowrootmode="open"><p>High at noon.</p></template></x-tide>', "High at noon."),
}  # fmt: skip
CASES = CODE | TABLES | LISTS | LINKS | MATH | PROSE


@pytest.mark.parametrize("name", CASES)
def test_markup_becomes_markdown(name):
    html, expected = CASES[name]
    assert markdown(html) == expected


def test_links_follow_the_base_address():
    body = page("Light", '<p>See <a href="x">this</a>.</p>', '<base href="https://b.example/v2/">')
    assert "[this](https://b.example/v2/x)" in didread.parse(body, url=URL).text


def test_every_tab_is_there_under_its_name():
    tabs = (
        '<div><ul role="tablist"><li role="tab">npm<li role="tab">yarn</ul><div>'
        '<div role="tabpanel"><pre>npm i x</pre></div>'
        '<div role="tabpanel" hidden><pre>yarn add x</pre></div></div></div>'
    )
    assert markdown(tabs) == "**npm**\n\n```\nnpm i x\n```\n\n**yarn**\n\n```\nyarn add x\n```"
