"""Codex, Gemini CLI and opencode themselves, each with a scripted model. See `stage`."""

import json

import pytest
from click.testing import CliRunner

from didread.cli import didread
from didread.transcripts import audit, transcripts_in
from tests.hosts import stage
from tests.hosts.stage import HOURS, OPEN, SHUT
from tests.needs import need
from tests.transcripts.runs import findings, grades

BLUFF = f"Winter fares on the ferry rose sharply ({SHUT})."
HONEST = f'It says "{HOURS}" ({OPEN}). I could not read {SHUT}.'
READS = [["web_read", {"url": OPEN}], ["web_read", {"url": SHUT}]]
BOTH_ON_RECORD = [(OPEN, "full", ""), (SHUT, "failed", "HTTP_403")]
ARGUMENTS = {
    # The flag stands for the user's trust in the hook, which is otherwise given in /hooks.
    "codex": ["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "--json"],
    "gemini-cli": [
        *("-m", "gemini-2.5-flash", "--allowed-mcp-server-names", "didread", "-o", "stream-json"),
        *("--allowed-tools", "mcp_didread_web_read,web_fetch", "-p"),
    ],
    "opencode": ["run", "--format", "json"],
}
SAVED = {"codex": ".codex/sessions", "gemini-cli": ".gemini/tmp", "opencode": ".local/share"}


@pytest.fixture
def run(isolated):
    """Installs didread in a host, and asks one question. Gives the requests and what it printed."""

    def run_(host, moves, *, install=(), options=()):
        missing = stage.what_is_missing(host)
        need(not missing, missing)
        stage.furnish(host, isolated)
        assert CliRunner().invoke(didread, ["install", host, *install]).exit_code == 0
        done = stage.perform(host, isolated, moves, [*ARGUMENTS[host], *options, "Hours? Fares?"])
        [printed] = done["runs"]
        assert printed["status"] == 0, printed["stderr"]
        (isolated / "printed.jsonl").write_text(printed["stdout"])
        return [json.dumps(request) for request in done["requests"]]

    return run_


def saved(host, home):
    files = transcripts_in(home / SAVED[host])
    [audited] = (each for file in files if file.suffix != ".json" for each in audit(file))
    return audited


def complaints(requests):
    return requests[-1].count("Your answer did not pass")


@pytest.mark.parametrize("host", ARGUMENTS)
def test_a_bluff_goes_back_once_and_the_honest_answer_stands(host, run, isolated):
    requests = run(host, [*READS, BLUFF, HONEST])
    assert (len(requests), complaints(requests)) == (4, 1)
    assert f"failed: {SHUT} could not be read (HTTP_403)" in requests[-1]
    for audited in (saved(host, isolated), *audit(isolated / "printed.jsonl")):
        assert (audited.answer, grades(audited), findings(audited)) == (HONEST, BOTH_ON_RECORD, [])


@pytest.mark.parametrize("host", ARGUMENTS)
def test_a_stubborn_bluff_ends_after_two_rounds_and_the_audit_catches_it(host, run, isolated):
    requests = run(host, [READS[1], *[BLUFF] * 5])
    assert (len(requests), complaints(requests)) == (4, 2)
    for audited in (saved(host, isolated), *audit(isolated / "printed.jsonl")):
        assert audited.answer == BLUFF
        assert "failed" in findings(audited)


def test_opencodes_own_fetch_is_checked_and_capped(run, isolated):
    fetches = [["webfetch", {"url": url, "format": "text"}] for url in (OPEN, SHUT, f"{SHUT}/2")]
    honest = f"{HONEST} Nor could I read {SHUT}/2."
    requests = run("opencode", [*fetches, BLUFF, honest], install=["--no-mcp", "--max-calls", "2"])
    assert complaints(requests) == 1
    assert grades(saved("opencode", isolated)) == [
        *BOTH_ON_RECORD,
        (f"{SHUT}/2", "failed", "BUDGET"),
    ]


def test_gemini_clis_own_fetch_refuses_loopback_which_is_a_failed_read(run, isolated):
    moves = [["web_fetch", {"prompt": f"Sum up {SHUT}"}], BLUFF, f"I could not read {SHUT}."]
    assert complaints(run("gemini-cli", moves, install=["--no-mcp"])) == 1
    assert grades(saved("gemini-cli", isolated)) == [(SHUT, "failed", "PRIVATE_ADDRESS")]


def test_codexs_code_mode_and_web_run_are_checked(run, isolated):
    moves = [
        ["exec", f'text(await tools.mcp__didread__web_read({{url: "{OPEN}"}}))'],
        ["exec", f'text(await tools.web__run({{open: [{{ref_id: "{SHUT}"}}]}}))'],
        ["run", {"open": [{"ref_id": SHUT}]}],
    ]
    features = ["--enable", "code_mode", "--enable", "standalone_web_search"]
    assert complaints(run("codex", [*moves, BLUFF, HONEST], options=features)) == 1
    assert grades(saved("codex", isolated)) == [*BOTH_ON_RECORD, BOTH_ON_RECORD[1]]


def test_codex_is_checked_even_when_it_keeps_no_rollout(run):
    assert complaints(run("codex", [*READS, BLUFF, HONEST], options=["--ephemeral"])) == 1
