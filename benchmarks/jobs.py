"""Characters that scripted research jobs need on real manuals: `python -m benchmarks.jobs`.

Needs `apt install python3.11-doc postgresql-doc-15 git-doc python-django-doc apache2-doc
sqlite3-doc nodejs-doc`, or DIDREAD_MANUALS set to a folder that they were unpacked into.
With the path of another release's `src` folder as its argument, that release runs the same jobs.
"""

import asyncio
import json
import mimetypes
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import turbohtml

import didread
from didread.testing import Server, fixed

ROOT = Path(os.environ.get("DIDREAD_MANUALS", "/usr/share/doc"))
# The views were developed on the first two.
MANUALS = {
    "python3.11/html/library": "dt[id]",
    "postgresql-doc-15/html": "dt[id]",
    "git-doc": "dt",
    "python-django-doc/html/ref": "dt[id], h3",
    "apache2-doc/manual/en/mod": "h2",
    "sqlite3": "h2[id]",
    "nodejs/api": "h4",
}
DEVELOPED_ON = ("python3.11", "postgresql-doc-15")
EACH = 5  # jobs of a kind in a manual
MOST_CALLS = 40


def letters(text):
    """What is left of a passage, however it is marked up."""
    return re.sub(r"\W|_", "", re.sub(r"\]\([^\s()]*(?:\(\S*?\)[^\s()]*)*\)", "", text)).lower()


def entries(html, selector):
    """Each entry's name and id, and the end of its second paragraph, or of its only one."""
    for head in turbohtml.parse(html).select(selector):
        paragraphs, node = [], head
        while (node := node.next_sibling) is not None and len(paragraphs) < 2:
            if (tag := getattr(node, "tag", "")) in ("h1", "h2", "h3", "h4") or (
                tag == "dt" and paragraphs
            ):
                break
            if tag:
                found = [node] if tag == "p" else node.select("p")
                paragraphs += [p.text for p in found if len(p.text) > 60]
        named = head if head.attrs.get("id") else head.select_one("[id], a[href^='#']")
        anchor = named is not None and (named.attrs.get("id") or named.attrs["href"][1:])
        name = re.split(r"[(=\[<¶#]", " ".join(head.text.split()))[0].strip()
        if paragraphs and 4 < len(name) < 60:
            yield name, anchor, letters(paragraphs[:2][-1])[-40:]


def drawn_jobs():
    """Pages are drawn at random from those too long for two windows, and entries from those."""
    for manual, selector in MANUALS.items():
        chance, counts = random.Random(manual), Counter()
        files = sorted(
            f for f in (ROOT / manual).glob("**/*.html") if 30_000 < f.stat().st_size < 900_000
        )
        for file in chance.sample(files, len(files)):
            if not (found := list(entries(file.read_bytes(), selector))):
                continue
            page, linked = str(file.relative_to(ROOT)), [entry for entry in found if entry[1]]
            name, _, answer = chance.choice(found)
            jobs = [{"kind": "Look up a name", "page": page, "find": name, "answer": answer}]
            if linked:
                name, anchor, answer = chance.choice(linked)
                link = {"page": page, "fragment": anchor, "find": name, "answer": answer}
                jobs.append({"kind": "Follow a link to a section", **link})
            yield from (job for job in jobs if counts[job["kind"]] < EACH)
            counts.update(job["kind"] for job in jobs)
            if counts["Look up a name"] >= 4 * EACH or min(counts.values()) >= EACH:
                break


def written_jobs():
    """Model-written. Those that are held out were written after the last change to `query`."""
    for line in Path(__file__).with_name("questions.tsv").read_text(encoding="utf-8").splitlines():
        use, page, query, answer = line.split("\t")
        job = {"kind": "Ask a question", "page": page, "query": query, "answer": letters(answer)}
        yield job | {"developed": use == "developed"}


async def carry_out(web, origin, job):
    """The results that a model needs to see the answer, if it never picks a wrong excerpt."""
    url, task, results = f"{origin}/{job['page']}", web.task(), []
    text = (await web.task().read(url, max_chars=10**8)).text

    async def sees(address=url, **view):
        results.append(await task.read(address, **view))
        return job["answer"] in letters("".join(result.text for result in results))

    if job["answer"] not in letters(text):
        return None
    if "fragment" in job and await sees(f"{url}#{job['fragment']}"):
        return results
    if await sees(**{name: job[name] for name in ("find", "query") if name in job}):
        return results
    # The excerpt after which the answer comes within a window, if there is one.
    leads = [int(n) for n in re.findall(r"^\[offset (\d+)", results[-1].text, re.MULTILINE)]
    offset = next((n for n in leads if job["answer"] in letters(text[n : n + 7000])), None)
    if offset is None and not await sees(outline=True):
        leads = [int(n) for n in re.findall(r"^\[offset (\d+)", results[-1].text, re.MULTILINE)]
        offset = max((n for n in leads if job["answer"] in letters(text[n:])), default=0)
    while offset is not None and len(results) < MOST_CALLS and not await sees(offset=offset):
        offset = results[-1].next_offset
    return results


async def link_share(web, origin, pages):
    texts = [(await web.task().read(f"{origin}/{page}", max_chars=10**8)).text for page in pages]
    return [sum(map(len, re.findall(r"(?<=\])\(\S+?\)", text))) for text in texts], [
        *map(len, texts)
    ]


async def measure(jobs):
    async def serve(exchange):
        file = ROOT / exchange.path.lstrip("/")
        kind = mimetypes.guess_type(file)[0]
        await (fixed(file.read_bytes(), kind=kind) if file.is_file() else fixed(b"", 404))(exchange)

    settings = {"allow_hosts": ["127.0.0.1"], "render": False, "timeout": 120}
    async with Server(serve) as site, didread.Web(**settings) as web:
        done = [await carry_out(web, site.origin, job) for job in jobs]
        return {
            "sizes": [results and [len(r.for_model()) for r in results] for results in done],
            "links": await link_share(web, site.origin, sorted({job["page"] for job in jobs})),
        }


def run_on(source, jobs):
    environment = os.environ | ({"PYTHONPATH": source} if source else {})
    command = [sys.executable, "-P", __file__, "--measure"]
    return json.loads(
        subprocess.check_output(command, input=json.dumps(jobs).encode(), env=environment)
    )


def main(other=None):
    jobs = [*drawn_jobs(), *written_jobs()]
    runs = [run_on(source, jobs) for source in (None, *filter(None, [other]))]
    print("Each cell is characters (calls), for this tree and then the other.\n")
    for developed in (True, False):
        print(f"| {'Developed on' if developed else 'Held out'} | Jobs |" + " Needed |" * len(runs))
        for kind in (*dict.fromkeys(job["kind"] for job in jobs), "All"):
            chosen = [
                at
                for at, job in enumerate(jobs)
                if kind in (job["kind"], "All")
                and job.get("developed", job["page"].startswith(DEVELOPED_ON)) == developed
                and all(run["sizes"][at] for run in runs)
            ]
            sizes = [[size for at in chosen for size in run["sizes"][at]] for run in runs]
            print(f"| {kind} | {len(chosen)} |", *(f"{sum(s):,} ({len(s)}) |" for s in sizes))
        print()
    for run in runs:
        targets, lengths = run["links"]
        shares = sorted(part / whole for part, whole in zip(targets, lengths, strict=True))
        print(
            f"Link targets: {sum(targets) / sum(lengths):.1%} of {len(shares)} pages' text,"
            f" {shares[-1]:.1%} at most. Answers not in the text: {run['sizes'].count(None)}."
        )


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        print(json.dumps(asyncio.run(measure(json.load(sys.stdin)))))
    else:
        main(*sys.argv[1:])
