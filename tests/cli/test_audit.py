import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.transcripts.runs import URL, fetches, lines, says, user

EXAMPLE = Path(__file__).parents[2] / "examples" / "transcript.jsonl"
HONEST = lines(user("Hours?"), fetches(), says(f"It opens at nine ({URL})."))


def test_the_example_is_caught_three_ways(cli):
    done = cli("audit", EXAMPLE)
    assert done.returncode == 1
    assert (
        "Errors: 1 cited page never opened, 1 cited page that failed to load,"
        " 1 quotation not found."
    ) in " ".join(done.stdout.split())


def test_a_folder_as_json_and_as_a_page(cli, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "a.json").write_text('{"name": "not a transcript"}')
    (tmp_path / "deep" / "b.jsonl").write_text(HONEST)
    done = cli("audit", tmp_path, "--json", "--html", tmp_path / "report.html")
    [row] = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 0
    assert (row["file"], row["ok"], row["findings"]) == (str(tmp_path / "deep/b.jsonl"), True, [])
    assert row["citations"][0]["grade"] == row["ledger"][0]["grade"] == "full"
    assert "a.json: unknown format" in done.stderr
    assert "It opens at nine" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_named_file_that_cannot_be_audited_fails_the_run_but_does_not_stop_it(cli, tmp_path):
    (tmp_path / "good.jsonl").write_text(HONEST)
    done = cli("audit", tmp_path / "missing.jsonl", tmp_path / "good.jsonl")
    assert done.returncode == 2
    assert "1 answer in 1 transcript" in done.stdout


def test_a_transcript_cannot_drive_the_terminal(cli, tmp_path):
    (path := tmp_path / "[red].jsonl").write_text(lines(user("\x1b[2J[/b]"), fetches(), says("Hi")))
    shown = cli("audit", path).stdout
    assert "\x1b" not in shown
    assert "[red].jsonl" in shown


@pytest.fixture
def warned(tmp_path):
    (tmp_path / "clean.jsonl").write_text(HONEST)
    (tmp_path / "warned.jsonl").write_text(HONEST.replace("at nine (", "at nine for 4,750 boats ("))
    return tmp_path


@pytest.mark.parametrize(
    ("gate", "status"), [("warning", 1), ("figure_not_found", 1), ("never_read", 0), ("typo", 2)]
)
def test_a_gate_sets_the_status(cli, warned, gate, status):
    assert cli("audit", warned, "--fail-on", gate).returncode == status


def test_the_files_with_warnings_are_named(cli, warned):
    done = cli("audit", warned)
    assert done.returncode == 0 and "clean.jsonl" not in done.stdout
    assert "warned.jsonl, turn 1: figure_not_found" in done.stdout


@pytest.mark.parametrize("form", ["--all", "--json"])
def test_the_report_and_the_status_outlive_a_closed_pipe(warned, form):
    command = [sys.executable, "-m", "didread", "audit", warned, form, "--html", warned / "r.html"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as audit:
        audit.stdout.close()
    assert audit.returncode == 0 and "4,750" in (warned / "r.html").read_text("utf-8")
