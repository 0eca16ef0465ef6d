import json
from pathlib import Path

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
