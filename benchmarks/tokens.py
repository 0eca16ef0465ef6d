"""Tokens shown for a page, beside the rivals: `python -m benchmarks.tokens`.

Needs `pip install "tokenizers>=1"`, which downloads GPT-2's tokenizer from huggingface.co.
"""

import contextlib
import json
import pickle
import subprocess
import sys
from statistics import mean, median

URL = "https://site.example/"


def unless_it_raises(extract, html):
    with contextlib.suppress(Exception), contextlib.redirect_stdout(sys.stderr):
        return extract(html)


def rivals_texts(bodies):
    import trafilatura
    from mcp_server_fetch.server import extract_content_from_html

    return {
        "trafilatura, Markdown": [trafilatura.extract(b, output_format="markdown") for b in bodies],
        "trafilatura, Markdown with links": [
            trafilatura.extract(b, url=URL, output_format="markdown", include_links=True)
            for b in bodies
        ],
        "mcp-server-fetch, all windows": [
            unless_it_raises(extract_content_from_html, body.decode(errors="replace"))
            for body in bodies
        ],
    }


def main():
    from tokenizers import Tokenizer

    import didread
    from benchmarks import rivals
    from benchmarks.speed.site import real_pages
    from didread.engine.views import source_of, window

    bodies = real_pages()
    pages = [didread.parse(body, url=URL) for body in bodies]
    sources = [source_of(p, whole=False) for p in pages if isinstance(p, didread.Page)]
    theirs = subprocess.check_output(
        [rivals.program("python"), "-P", __file__, "rivals"],
        input=pickle.dumps(bodies),
        env=rivals.environment(),
    )
    texts = {
        "didread, first window": [window(source, 0, 8000).text for source in sources],
        "didread, all windows": [source.text for source in sources],
        **json.loads(theirs),
    }
    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2").compile()
    print("| Text | Median tokens | Mean |\n|---|---|---|")
    for name, shown in texts.items():
        sizes = [len(tokenizer.encode(text or "").ids) for text in shown]
        print(f"| {name} | {median(sizes):,.0f} | {mean(sizes):,.0f} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["rivals"]:
        print(json.dumps(rivals_texts(pickle.load(sys.stdin.buffer))))
    else:
        main()
