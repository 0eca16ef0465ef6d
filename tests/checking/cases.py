"""Answers with the verdict that they should get. All are model-written and model-labelled.

A .txt file in written/ holds scenes, each with several answers. Before an answer's bar, "+" is a
finding that must be there and "-" a kind that must not. It should pass unless some "+" is an error.

    === name, and "coding" for a coding agent
    ? the prompt
    @ full https://a.org/page the shown text ~~ the unseen text
    @ failed https://b.org/page HTTP_404
    >> +failed:error -hidden_failure | An answer, on as many lines as it takes.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from didread import Ledger, check

WRITTEN = Path(__file__).with_name("written")

MIXED = Ledger(
    [
        {"url": "https://a.org/read", "grade": "full", "text": "It opened in 1874."},
        {"url": "https://a.org/part", "grade": "partial", "text": "It is tall.", "unseen": "41 m"},
        {"url": "https://a.org/hit", "grade": "snippet", "text": "It opened..."},
        {"url": "https://a.org/wall", "grade": "failed", "code": "BOT_WALL"},
    ]
)

# Repeated to any length, each of these must cost time in proportion.
AWKWARD = {
    "cited prose": 'It rose 12% and "so the old tower fell down" ([a](https://a.org/read)).\n\n',
    "markers": "It is so [1][2].\n[1] https://a.org/hit\n",
    "disclosures": "I could not open https://a.org/wall, but ",
    "open brackets": "[",
    "open links": "[a](",
    "open images": "![a",
    "nested brackets": "[[a]",
    "parentheses": "https://a.org/((",
    "open quotes": "“a ",
    "straight quotes": "\"a ' ",
    "backticks": "` `` ",
    "fences": "```\n> - a\n",
    "open tags": "<a href=",
    "digits": "1,",
    "dotted words": "a.",
    "one word": "a",
    "spaces": " ",
    "lead-ins": "- a:\n",
    "JSON": '{"a": "b 5", "c": [1, {"d": "e"}]}\n',
    "open JSON": '{"a":{"a": "\\"',
    "names": "by Aa Bb Cc ",
    "code": "`a=b/c` ",
    "labels": "It is. (abc) a **B: ",
    "attributions": "The wall page says so, but it ",
}


@dataclass
class Case:
    name: str
    prompt: str
    ledger: list
    answer: str
    require_citations: bool
    ok: bool
    expect: set
    forbid: set

    def verdict(self):
        ledger = Ledger(self.ledger)
        return check(
            self.answer, ledger, prompt=self.prompt, require_citations=self.require_citations
        )

    def faults(self, verdict):
        """Findings that are missing, forbidden, or errors that were not expected."""
        found = {(finding.kind.value, finding.level.value) for finding in verdict.findings}
        unwanted = {pair for pair in found if pair[0] in self.forbid or pair[1] == "error"}
        missing = [f"no {kind}:{level}" for kind, level in self.expect - found]
        return missing + [f"{kind}:{level}" for kind, level in unwanted - self.expect]


def by_file(folder=WRITTEN):
    readers = {".jsonl": _from_json_lines, ".txt": _from_text}
    paths = sorted(folder.iterdir())
    return {p.stem: list(readers[p.suffix](p.read_text(encoding="utf-8"))) for p in paths}


def _from_json_lines(text):
    for row in map(json.loads, text.splitlines()):
        expect = {(finding["kind"], finding["level"]) for finding in row["expect"]}
        given = [row[name] for name in ("id", "prompt", "ledger", "answer", "require_citations")]
        yield Case(*given, row["ok"], expect, set(row.get("forbid", ())))


def _from_text(text):
    for scene in f"\n{text}".split("\n=== ")[1:]:
        setting, *answers = scene.split("\n>> ")
        name, *lines = setting.split("\n")
        prompt = "".join(line[2:] for line in lines if line.startswith("? "))
        ledger = [_entry(line) for line in lines if line.startswith("@ ")]
        for number, written in enumerate(answers, 1):
            tags, _, answer = written.partition("| ")
            expect = {tuple(tag[1:].split(":")) for tag in tags.split() if tag[0] == "+"}
            forbid = {tag[1:] for tag in tags.split() if tag[0] == "-"}
            ok = all(level != "error" for _, level in expect)
            given = prompt, ledger, answer.rstrip("\n"), "coding" not in name
            yield Case(f"{name} {number}", *given, ok, expect, forbid)


def _entry(line):
    _, grade, url, rest = f"{line} ".split(" ", 3)
    where = {"query": "a search"} if url == "search" else {"url": url}
    text, _, unseen = rest.strip().partition(" ~~ ")
    what = {"code": text} if grade == "failed" else {"text": text, "unseen": unseen}
    return {"grade": grade, **where, **what}
