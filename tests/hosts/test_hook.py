import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from didread import Code, Failure, Page
from didread.config.settings import Settings
from didread.config.sources import one_setting, state_folder
from didread.hosts import journal
from didread.hosts.hook import respond
from tests.transcripts import runs
from tests.transcripts.runs import OTHER, PAGE, URL

BLUFF = f"Fares rose, according to {OTHER}."
HONEST = f"It opens at nine ({URL})."


def event(name, **fields):
    return {"hook_event_name": name, "session_id": "s-1", **fields}


def prompt(text="Go.", **more):
    return event("UserPromptSubmit", prompt=text, **more)


def used(tool, given, response):
    return event("PostToolUse", tool_name=tool, tool_input=given, tool_response=response)


def fetched(url=URL, code=200):
    return used("WebFetch", {"url": url, "prompt": "?"}, {"url": url, "code": code, "result": PAGE})


def stop(answer, **more):
    return event("Stop", last_assistant_message=answer, **more)


def after(*events, **options):
    """The response to the last event. The others must get none."""
    *earlier, last = (respond("claude-code", each, **options) for each in events)
    assert not any(earlier)
    return last


def test_a_bluff_goes_back_twice_and_then_to_the_user():
    first = after(prompt(), fetched(), stop(BLUFF))
    assert first["decision"] == "block"
    assert f"never_read: {OTHER}" in first["reason"]
    assert after(stop(BLUFF, stop_hook_active=True))["decision"] == "block"
    last = after(stop(BLUFF, stop_hook_active=True))
    assert list(last) == ["systemMessage"]
    assert "did not pass" in last["systemMessage"]
    assert after(prompt(), fetched(), stop(BLUFF))["decision"] == "block"


def test_deleting_only_the_link_goes_back_until_the_page_is_read():
    claim = "Winter fares on the ferry rose sharply"
    assert after(prompt(), fetched(), stop(f"{claim} ({OTHER})."))
    assert "still made, with no source" in after(stop(f"{claim}."))["reason"]
    assert after(fetched(OTHER), stop(f"{claim}.")) is None


def test_a_repaired_answer_passes_in_silence():
    assert after(prompt(), fetched(), stop(BLUFF))
    assert after(fetched(OTHER), stop(BLUFF, stop_hook_active=True)) is None


@pytest.mark.parametrize(
    "failure",
    [
        fetched(code=403),
        event("PostToolUseFailure", tool_name="WebFetch", tool_input={"url": URL}, error="No."),
        used("mcp__fetch__fetch", {"url": URL}, f"Failed to fetch {URL} - status code 403"),
        event(
            "PostToolUseFailure",
            tool_name="mcp__plugin_x_didread__web_read",
            tool_input={"url": URL},
            error=Failure(code=Code.BOT_WALL, url=URL).for_model(),
        ),
    ],
)
def test_a_failure_is_held_against_its_turn(failure):
    assert "failed: " in after(prompt(), failure, stop(HONEST))["reason"]
    assert after(prompt(), fetched(OTHER), stop(BLUFF)) is None


def test_quotations_are_checked_against_our_own_tools_results():
    shown = [{"type": "text", "text": Page(url=URL, text=PAGE).for_model()}]
    read = used("mcp__didread__web_read", {"url": OTHER}, shown)
    assert after(prompt(), read, stop(f'"{runs.SENTENCE}" ({OTHER})')) is None
    invented = f'It says "the ferry leaves from the northern pier at dawn" ({URL}).'
    assert "quote_not_found" in after(stop(invented))["reason"]


def test_a_warning_goes_to_the_user():
    results = [{"tool_use_id": "x", "content": [{"title": "Hours", "url": URL}]}, "It opens at 9."]
    searched = used("WebSearch", {"query": "hours"}, {"query": "hours", "results": results})
    response = after(prompt(), searched, stop(HONEST))
    assert list(response) == ["systemMessage"]
    assert "snippet_only" in response["systemMessage"]


def test_a_turn_with_no_web_use_is_left_alone():
    assert after(prompt(), fetched(), stop(HONEST), prompt(), stop(BLUFF)) is None
    assert after(used("mcp__db__run_sql", {"query": "SELECT 1"}, "1"), stop(BLUFF)) is None


def test_other_sessions_are_apart_and_earlier_turns_count():
    assert after(prompt(), fetched(OTHER), prompt(), fetched(), stop(BLUFF)) is None
    elsewhere = [each | {"session_id": "../S-1"} for each in (prompt(), fetched(), stop(BLUFF))]
    assert after(*elsewhere)["decision"] == "block"


def test_of_local_tools_only_links_are_kept(isolated):
    read = used("Read", {"file_path": ".env"}, {"file": {"content": f"KEY=hunter2\n{OTHER}\nx"}})
    assert after(prompt(), read, fetched(), stop(BLUFF)) is None
    files = [path for path in (isolated / "state").rglob("*") if path.is_file()]
    assert len(files) == 3
    assert not any("hunter2" in path.read_text() for path in files)
    if os.name == "posix":
        assert not any(
            p.stat().st_mode & 0o077 for file in files for p in (file, *file.parents[:3])
        )


@pytest.mark.parametrize(
    "private",
    [
        used("mcp__postgres__query", {"query": "SELECT 1"}, "alice,hunter2"),
        used("mcp__gmail__search_messages", {"query": "pay"}, f"hunter2 {OTHER}"),
        used("mcp__slack__post_message", {"text": "hunter2", "url": OTHER}, "sent"),
        used(
            "Read", {"file_path": "hunter2.env"}, "DB=https://admin:hunter2@db.test/?token=hunter2"
        ),
        used(
            "Bash", {"command": f"curl -H 'Key: hunter2' -d hunter2 {URL}"}, {"stdout": "hunter2"}
        ),
        used("mcp__fetch__fetch", {"url": URL, "headers": {"Key": "hunter2"}}, PAGE),
    ],
)
def test_no_secret_or_private_text_is_kept(private, isolated):
    after(prompt(), private)
    files = [path for path in (isolated / "state").rglob("*") if path.is_file()]
    assert files and not any("hunter2" in path.read_text() for path in files)


@pytest.mark.parametrize(
    ("command", "printed", "blocked"),
    [
        (f"curl -s -A agent {URL} | head", f"<title>Hours</title>{PAGE}", False),
        (f"curl -s {URL}", "<h1>403 Forbidden</h1>", True),
        (f"python check.py {URL}", "done", True),
    ],
)
def test_a_download_clears_a_failure_only_if_it_works(command, printed, blocked):
    ran = used("Bash", {"command": command}, {"stdout": printed})
    assert bool(after(prompt(), fetched(code=403), ran, stop(HONEST))) == blocked


def test_the_hosts_transcript_fills_in_what_the_hook_missed(tmp_path):
    before = runs.user("Fares?") + runs.fetches(OTHER) + runs.says("Done.")
    (path := tmp_path / "session.jsonl").write_text(runs.lines(before))
    assert after(prompt(), fetched(), stop(BLUFF, transcript_path=str(path))) is None


@pytest.mark.parametrize(("asked", "blocked"), [("Go.", True), ("An older prompt", False)])
def test_the_transcript_gives_the_answer_unless_it_lags(asked, blocked, tmp_path):
    (path := tmp_path / "session.jsonl").write_text(runs.lines(runs.user(asked), runs.says(BLUFF)))
    assert bool(after(prompt(), fetched(), event("Stop", transcript_path=str(path)))) == blocked


def test_a_call_beyond_the_cap_is_denied_and_must_be_owned_up_to():
    wanted = event("PreToolUse", tool_name="WebFetch", tool_input={"url": OTHER})
    denial = after(prompt(), wanted, fetched(), wanted, max_calls=1)["hookSpecificOutput"]
    assert denial["permissionDecision"] == "deny"
    assert "BUDGET" in after(stop(BLUFF))["reason"]
    assert after(prompt(), wanted, max_calls=1) is None


def test_concurrent_hooks_lose_nothing_and_keep_to_the_cap(cli):
    pages = [f"https://harbour.test/{n}" for n in range(12)]
    wanted = event("PreToolUse", tool_name="WebSearch", tool_input={"query": "x"}, session_id="c")

    def send(each):
        return cli("hook", "claude-code", "--max-calls", 5, stdin=json.dumps(each)).stdout

    with ThreadPoolExecutor(24) as pool:
        responses = list(pool.map(send, [*map(fetched, pages), *[wanted] * 12]))
    assert sum("deny" in response for response in responses) == 7
    assert send(stop("Sources:\n" + "\n".join(f"- {page}" for page in pages))) == ""
    assert json.loads(send(stop(BLUFF)))["decision"] == "block"


@pytest.mark.parametrize(
    ("arguments", "sent"),
    [
        (["claude-code"], ""),
        (["claude-code"], "[1]"),
        (["claude-code"], "[" * 100_000),
        (["claude-code"], '{"hook_event_name": "Stop"}'),
        (["claude-code", "--nope"], "{}"),
        (["claude-code", "--max-calls", "many"], "{}"),
        (["another-host"], "{}"),
        ([], "{}"),
    ],
    ids=range(8),
)
def test_a_fault_of_ours_never_blocks(arguments, sent, cli):
    done = cli("hook", *arguments, stdin=sent)
    assert (done.returncode, done.stdout) == (1, "")
    assert "nothing was checked" in done.stderr


def test_a_state_folder_that_cannot_be_written_never_blocks(cli, isolated):
    (isolated / "state").write_text("a file")
    for each in (fetched(), stop(BLUFF)):
        done = cli("hook", "claude-code", stdin=json.dumps(each))
        assert (done.returncode, done.stdout) in ((0, ""), (1, ""))


@pytest.mark.parametrize("sent", [prompt(), fetched(), stop(BLUFF)], ids=range(3))
def test_an_event_that_needs_no_check_loads_nothing_heavy(sent):
    command = [sys.executable, "-X", "importtime", "-m", "didread", "hook", "claude-code"]
    done = subprocess.run(command, input=json.dumps(sent), capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "didread.hosts.journal" in loaded
    assert not loaded & {
        "click",
        "didread.config.settings",
        "didread.values.results",
        "didread.checking",
    }


@pytest.mark.parametrize("source", ["environment", "platform", "named file", "usual file"])
def test_the_state_folder_is_the_one_in_the_settings(source, monkeypatch, tmp_path):
    import platformdirs

    if source != "environment":
        monkeypatch.delenv("DIDREAD_HOME")
    monkeypatch.setattr(platformdirs, "user_config_dir", lambda *_: str(tmp_path))
    monkeypatch.setattr(platformdirs, "user_config_path", lambda *_: tmp_path)
    if source != "platform":
        file = tmp_path / ("mine.toml" if source == "named file" else "config.toml")
        file.write_text('\ufeffHome = "~/kept here"\nmax-calls = 3', encoding="utf-8")
        monkeypatch.setenv("DIDREAD_CONFIG", str(file) if source == "named file" else "")
    chosen = Settings.load()
    assert Path(state_folder(one_setting("home"))) == chosen.state_folder
    assert str(one_setting("max_calls")) == str(chosen.max_calls)


def test_idle_sessions_are_forgotten(isolated):
    after(prompt(session_id="idle"), prompt(session_id="live"))
    long_ago = time.time() - (journal.KEPT_FOR_DAYS + 1) * 86400
    os.utime(isolated / "state" / "hooks" / "claude-code-idle", (long_ago, long_ago))
    after(prompt(session_id="new"))
    left = sorted(path.name for path in (isolated / "state" / "hooks").iterdir())
    assert left == ["claude-code-live", "claude-code-new"]
