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

from didread.hosts.registry import HOSTS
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


def events_of(host: str, folder: Path) -> dict[str, dict]:
    """One turn, in which a stop with no web use comes before the fetch."""
    url, page = "https://site.test/page", " ".join(_WORDS)
    (record := folder / "record.jsonl").write_text('{"type": "event_msg", "payload": {}}\n' * 2000)
    if host == "opencode":
        ran, fetched = (
            {
                "type": "tool",
                "tool": tool,
                "state": {"status": "completed", "input": given, "output": page},
            }
            for tool, given in (("bash", {"command": "ls"}), ("webfetch", {"url": url}))
        )
        plain, checked = (
            [
                {"info": {"role": "assistant"}, "parts": [part]}
                for part in (call, {"type": "text", "text": url})
            ]
            for call in (ran, fetched)
        )
        return {
            "A prompt": {"event": "prompt", "prompt": "Hello"},
            "A stop, with no web use": {"event": "idle", "messages": plain},
            "Before a fetch": {"event": "tool", "tool": "webfetch", "args": {"url": url}},
            "A stop that is checked": {"event": "idle", "messages": checked},
        }
    prompt, before, after, stop, answer, tool = (
        ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "prompt_response", "web_fetch")
        if host == "gemini-cli"
        else (
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "Stop",
            "last_assistant_message",
            "mcp__a__fetch",
        )
    )
    fetch = {"tool_name": tool, "tool_input": {"url": url}, "tool_use_id": "t"}
    shell = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": f"{url} " * 99}
    stopped = {"hook_event_name": stop, "transcript_path": str(record), answer: f"See {url}"}
    return {
        "A prompt": {"hook_event_name": prompt, "prompt": "Hello"},
        "Another tool's result": {"hook_event_name": after, **shell},
        "A stop, with no web use": stopped,
        "Before a fetch": {"hook_event_name": before, **fetch},
        "A fetch's result": {
            "hook_event_name": after,
            **fetch,
            "tool_response": f"{page} {url}?page=2",
        },
        "A stop that is checked": stopped,
    }


def hook_events(folder: Path) -> None:
    bare, times = [], {}
    for number in range(9):
        for host in HOSTS:
            bare.append(run([sys.executable, "-c", "import json, sqlite3"])[0])
            for name, event in events_of(host, folder).items():
                sent = json.dumps(event | {"session_id": f"s{number}"}).encode()
                seconds, _ = run([*DIDREAD, "hook", host], sent, HOME=str(folder))
                times.setdefault(name, {}).setdefault(host, []).append(seconds)
    start = median(bare)
    print(f"\n| Times a bare start ({start * 1000:.0f} ms) | {' | '.join(HOSTS)} |")
    print("|---" * (len(HOSTS) + 1) + "|")
    for name, taken in times.items():
        cells = (f"{median(taken[host]) / start:.1f}" if host in taken else "" for host in HOSTS)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scaling(Path(scratch))
        hook_events(Path(scratch))
