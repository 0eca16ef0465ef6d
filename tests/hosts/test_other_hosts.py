"""Each host's events, with no host. `test_real_hosts` has the real ones."""

import json
import subprocess
import sys

import pytest

from didread import Page
from didread.hosts.hook import respond
from tests.hosts.test_hook import BLUFF, HONEST, after, event, fetched, prompt, stop, used
from tests.transcripts import runs
from tests.transcripts.runs import OTHER, PAGE, SENTENCE, URL
from tests.transcripts.test_notices import DATA, DOWNLOADS

BEGINS = event("PreToolUse", tool_name="WebFetch", tool_input={"url": OTHER}, tool_use_id="t")


def stored(home):
    return "".join(path.read_text() for path in (home / "state").rglob("*") if path.is_file())


def test_a_fetch_that_was_refused_permission_is_a_failed_read():
    assert "failed: " in after(prompt(), BEGINS, stop(BLUFF))["reason"]
    ended = fetched(OTHER) | {"tool_use_id": "t"}
    assert after(prompt(), BEGINS, ended, stop(BLUFF)) is None


def test_a_background_agents_work_counts_when_it_reports():
    failure, running = fetched(OTHER, 403) | {"agent_id": "a1"}, [{"id": "a1", "status": "running"}]
    assert after(prompt(), failure, stop("It has begun.", background_tasks=running)) is None
    report = f"<task-notification><task-id>a1</task-id>See {URL}</task-notification>"
    reason = after(prompt("Hello?"), prompt(report, source="system"), stop(f"{BLUFF} {HONEST}"))
    assert f"failed: {OTHER}" in reason["reason"]
    assert f"never_read: {URL}" in reason["reason"]


@pytest.mark.parametrize(
    "foreign",
    [
        {"hook_event_name": "preToolUse", "conversation_id": "c", "tool_name": "WebFetch"},
        {"hook_event_name": "Stop", "sessionId": "s"},
        BEGINS | {"timestamp": "2031-03-01T10:00:00Z"},
        {"hook_event_name": "PreToolUse", "tool_name": "WebFetch"},
    ],
)
def test_another_programs_event_does_no_harm(foreign, cli):
    done = cli("hook", "claude-code", "--max-calls", 0, stdin=json.dumps(foreign))
    assert (done.returncode, done.stdout) == (0, "")


def test_a_doubt_about_a_claim_goes_to_the_user_as_the_disclosure():
    read = used("mcp__fetch__fetch", {"url": URL}, PAGE)
    response = after(prompt(), read, stop(f"A berth costs $4,750 a year ({URL})."))
    assert "Figures not found in the cited text" in response["systemMessage"]


def test_a_download_from_a_template_survives_the_journal():
    ran = used("Bash", {"command": f"python - <<EOF\n{DOWNLOADS[1]}\nEOF"}, {"stdout": "57"})
    assert after(prompt(), fetched(), ran, stop(f"Floods rose. Source: {DATA}")) is None


SECRET = "hunter2hunter2"
LINK = f"https://robot:{SECRET}@wiki.test/a?token={SECRET}"


@pytest.mark.parametrize(
    "leaky",
    [
        prompt(f"Read {LINK}"),
        prompt(f"Log in: the password is {SECRET}, and API_KEY={SECRET}"),
        used("mcp__fetch__fetch", {"url": URL, "password": SECRET}, {"links": {LINK: [LINK]}}),
        used("mcp__fetch__fetch", {"url": URL}, json.dumps({"html": f'<a href="{LINK}">'})),
        event("PostToolUseFailure", tool_name="WebFetch", tool_input={"url": LINK}, error=LINK),
        used("Bash", {"command": f'didread read "{LINK}"'}, {"stdout": LINK}),
    ],
)
def test_no_secret_of_a_prompt_or_a_result_is_kept(leaky, isolated):
    assert after(prompt(), leaky, fetched(), stop(f"{BLUFF} See {LINK}"))["decision"] == "block"
    assert SECRET not in stored(isolated)


def test_our_own_result_can_still_be_quoted_once_a_secret_is_taken_out(isolated):
    shown = Page(url=URL, text=f"{PAGE} [Book]({LINK})").for_model()
    read = used("mcp__didread__web_read", {"url": URL}, [{"type": "text", "text": shown}])
    assert after(prompt(), read, stop(f'"{SENTENCE}" ({URL})')) is None
    invented = f'It says "the ferry leaves from the northern pier at dawn" ({URL}).'
    assert "quote_not_found" in after(stop(invented))["reason"]
    assert SECRET not in stored(isolated)


def test_a_journal_of_the_released_version_still_opens(isolated):
    (folder := isolated / "state" / "hooks" / "claude-code-s-1").mkdir(parents=True)
    for name, facts in {
        "1-7.prompt": {"prompt": "Go.", "source": None},
        "2-7.web": {"tool_name": "WebFetch", "tool_input": {"url": OTHER}, "error": "Status 403"},
        "3-7.other": {"tool_name": "Read", "tool_input": {"text": ""}, "tool_response": URL},
        "4-7.sent-back": {"sent_back": BLUFF},
    }.items():
        (folder / name).write_text(json.dumps(facts))
    assert "HTTP_403" in after(stop(f"{BLUFF} {HONEST}"))["reason"]
    assert list(after(stop(BLUFF))) == ["systemMessage"]


def test_gemini_cli_repeats_our_reason_and_the_rejected_answer():
    def send(name, **fields):
        return respond("gemini-cli", event(name, **fields))

    send("BeforeAgent", prompt="Go.")
    failed = {"llmContent": "Error", "error": {"message": "Request failed with status code 403"}}
    send("AfterTool", tool_name="web_fetch", tool_input={"prompt": OTHER}, tool_response=failed)
    for rounds in (1, 2):
        denial = send("AfterAgent", prompt_response="\n".join([BLUFF] * rounds))
        assert denial["decision"] == "deny"
        send("BeforeAgent", prompt=denial["reason"])
    honest = f"{BLUFF}\n{BLUFF}\nI could not read {OTHER}."
    assert send("AfterAgent", prompt_response=honest) is None
    assert list(send("AfterAgent", prompt_response="\n".join([BLUFF] * 3))) == ["systemMessage"]


def test_codex_has_a_search_that_fires_no_event_in_its_rollout(tmp_path):
    def turn(*items):
        started = {"type": "event_msg", "payload": {"type": "task_started"}}
        return [started, *({"type": "response_item", "payload": item} for item in items)]

    failed = turn({"type": "web_search_call", "status": "failed", "action": {"url": OTHER}})
    stopped = stop(BLUFF, transcript_path=str(path := tmp_path / "rollout.jsonl"))
    path.write_text(runs.lines(failed, turn()))
    assert respond("codex", stopped) is None
    path.write_text(runs.lines(turn(), failed))
    assert respond("codex", stopped)["decision"] == "block"


IDLE = {"event": "idle", "session_id": "s"}
IDLE["messages"] = [{"info": {"role": "assistant"}, "parts": [{"type": "text", "text": BLUFF}]}]


@pytest.mark.parametrize(
    ("host", "sent"),
    [
        ("codex", stop(BLUFF, transcript_path=__file__.replace("other_hosts", "install"))),
        ("gemini-cli", event("AfterAgent", prompt_response=BLUFF)),
        ("opencode", IDLE),
    ],
)
def test_a_stop_with_no_web_use_loads_nothing_heavy(host, sent):
    command = [sys.executable, "-X", "importtime", "-m", "didread", "hook", host]
    done = subprocess.run(command, input=json.dumps(sent), capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert not any(name in done.stderr for name in ("click", "didread.checking", "dataclasses"))
