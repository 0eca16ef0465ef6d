"""Each formula once, as TeX. Renderers put it on the page two or three times over."""

from __future__ import annotations

import re

from turbohtml import Document, Element

_SOURCES = (
    "math",
    'script[type^="math/tex"]',
    'img:is([class*="tex"], [class*="math"], [class*="ql-img"])',
)
_RENDERINGS = ".katex, .mwe-math-element, mjx-container"
_DISPLAYED = '[display="block"], [display="true"], .katex-display, [type*="mode=display"]'
_PICTURE_CLASS = re.compile(r"\b(?:latex|tex|math|ql-img-\w+-\w+)(?!\S)")
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_TEX_OF = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munder": "{}_{{{}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
_UNSEEN = ("annotation", "annotation-xml", "mphantom")
_DEEPEST = 50


def to_tex(document: Document) -> None:
    for source in [each for kind in _SOURCES for each in document.select(kind)]:
        if source.tag == "math":
            _write(source.closest(_RENDERINGS) or source, _from_mathml(source), source)
        elif source.tag == "img":
            if _PICTURE_CLASS.search(source.attr("class") or ""):
                _write(source, source.attr("alt") or "", source)
        else:
            _remove_mathjax_output(source)
            _write(source, source.text, source)


def _write(place: Element, tex: str, source: Element) -> None:
    """The element keeps its attributes, so that a hidden formula stays hidden."""
    tex = " ".join(tex.split()).strip("$")
    if wrapped := _STYLE_WRAPPER.fullmatch(tex):
        tex = wrapped[1].strip()
    displayed = source.closest(_DISPLAYED) is not None
    marks = "$$" if displayed else "$"
    place.tag = "div" if displayed else "span"
    place.text = tex and f"{marks}{tex}{marks}"


def _remove_mathjax_output(script: Element) -> None:
    while isinstance(before := script.previous_sibling, Element) and "MathJax" in (
        before.attr("class") or ""
    ):
        before.extract()


def _from_mathml(math: Element) -> str:
    annotation = math.select_one('annotation[encoding*="tex" i]')
    return annotation.text if annotation else math.attr("alttext") or _translated(math, 0)


def _translated(element: Element, depth: int) -> str:
    if element.tag in _UNSEEN:
        return ""
    children = [child for child in element if isinstance(child, Element)]
    if not children or depth > _DEEPEST:
        text = element.text.strip()
        return rf"\text{{{text}}}" if element.tag == "mtext" and text else text
    parts = [_translated(child, depth + 1) for child in children]
    match element.tag:
        case tag if tag in _TEX_OF and len(parts) == (3 if tag.endswith(("bsup", "rover")) else 2):
            return _TEX_OF[tag].format(*parts)
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mfenced":
            return f"{element.attr('open', '(')}{','.join(parts)}{element.attr('close', ')')}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr":
            return " & ".join(parts)
    return "".join(parts)
