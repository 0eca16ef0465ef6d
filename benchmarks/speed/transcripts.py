"""How an audit scales, and what a hook event costs. Needs a POSIX system, for a child's usage."""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from didread.transcripts import audit

DIDREAD = [sys.executable, "-P", "-m", "didread"]  # as `install` writes it
USUAL_TURNS = 40
_WORDS = [f"{a}{b}{c}" for a in "bcdfglmnprst" for b in ("an", "er", "ol", "ut") for c in "aeiouy"]


def session(turns: int):
    """Each turn reads two pages and a file. Every tenth answer invents a source and a quotation."""
    rng = random.Random(0)

    def prose(sentences: int) -> list[str]:
        return [" ".join(rng.choices(_WORDS, k=12)).capitalize() + "." for _ in range(sentences)]

    def record(role: str, content) -> dict:
        return {"type": role, "sessionId": "s", "message": {"role": role, "content": content}}

    for turn in range(turns):
        yield record("user", f"Question {turn}?")
        page, url = prose(120), f"https://site.test/{turn}"
        for n, (name, given, text) in enumerate(
            [
                ("mcp__fetch__fetch", {"url": url}, " ".join(page)),
                ("WebFetch", {"url": f"{url}/more", "prompt": "Sum up"}, " ".join(prose(15))),
                ("Read", {"file_path": "notes.md"}, " ".join(prose(600))),
            ]
        ):
            id = f"t{turn}-{n}"
            yield record(
                "assistant", [{"type": "tool_use", "id": id, "name": name, "input": given}]
            )
            yield record("user", [{"type": "tool_result", "tool_use_id": id, "content": text}])
        answer = f'It says "{page[40]}" ({url}). So did https://site.test/{turn // 2}.'
        if turn % 10 == 9:
            answer += f'\n\nIt adds "{prose(1)[0]}" ({url}).\n\nSource: https://other.test/{turn}'
        yield record("assistant", [{"type": "text", "text": answer}])


def run(command: list[str], stdin: bytes = b"", **environment: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DIDREAD_", "XDG_"))}
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=inherited | environment
    )
    with child.stdin:
        child.stdin.write(stdin)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode in ((0, 1) if "audit" in command else (0,))
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def scaling(folder: Path) -> None:
    paths = {turns: folder / f"{turns}.jsonl" for turns in (USUAL_TURNS * 10**n for n in range(3))}
    for turns, path in paths.items():
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(record) + "\n" for record in session(turns))
    # Before this process loads the checker: a child's peak counts its parent's size at the fork.
    commands = {
        turns: run([*DIDREAD, "audit", "--json", str(path)]) for turns, path in paths.items()
    }
    print("| Turns | File | Library, CPU | Times the row above | Command, CPU | Peak memory |")
    print("|---|---|---|---|---|---|")
    previous = None
    for turns, path in paths.items():
        times = []
        for _ in range(5 if turns < 1000 else 1):
            started = time.process_time()
            assert sum(1 for _ in audit(path)) == turns
            times.append(time.process_time() - started)
        seconds, (whole, peak) = median(times), commands[turns]
        growth = f"{seconds / previous:.1f}" if previous else ""
        size = path.stat().st_size / 1e6
        cells = (f"{size:.0f} MB", f"{seconds:.2f} s", growth, f"{whole:.2f} s", f"{peak:.0f} MB")
        print(f"| {turns:,} | {' | '.join(cells)} |")
        previous = seconds


def hook_events(folder: Path) -> None:
    url = "https://site.test/page"
    fetch = {"tool_name": "WebFetch", "tool_input": {"url": url, "prompt": "Sum up"}}
    digest = {"code": 200, "url": url, "result": " ".join(_WORDS)}
    shell = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": f"{url} " * 99}
    events = {
        "A prompt": {"hook_event_name": "UserPromptSubmit", "prompt": "Hello"},
        "Another tool's result": {"hook_event_name": "PostToolUse", **shell},
        "A stop, with no web use": {"hook_event_name": "Stop", "last_assistant_message": "Hello"},
        "Before a fetch": {"hook_event_name": "PreToolUse", **fetch},
        "A fetch's result": {"hook_event_name": "PostToolUse", **fetch, "tool_response": digest},
        "A stop that is checked": {
            "hook_event_name": "Stop",
            "last_assistant_message": f"See {url}",
        },
    }
    times: dict[str, list[float]] = {name: [] for name in ("bare", *events)}
    for _ in range(15):
        times["bare"].append(run([sys.executable, "-c", "import json, sqlite3"])[0])
        for name, event in events.items():
            sent = json.dumps(event | {"session_id": "s"}).encode()
            times[name].append(run([*DIDREAD, "hook", "claude-code"], sent, HOME=str(folder))[0])
    bare = median(times.pop("bare"))
    print(f"\n| Hook event | CPU | Times a bare start ({bare * 1000:.0f} ms) |\n|---|---|---|")
    for name, taken in times.items():
        print(f"| {name} | {median(taken) * 1000:.0f} ms | {median(taken) / bare:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scaling(Path(scratch))
        hook_events(Path(scratch))
