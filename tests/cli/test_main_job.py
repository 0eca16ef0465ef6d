import asyncio
import json

import pytest

from didread.testing import fixed
from didread.testing.pages import LONG

LOCAL = ("--allow-host", "127.0.0.1", "--no-render")


async def test_read_check_and_log_share_a_task(cli, serve, tmp_path):
    site = await serve({"/log": fixed(LONG)})
    good, gone = f"{site.origin}/log", f"{site.origin}/gone"
    read = await asyncio.to_thread(cli, "read", good, gone, "--task", "t", "--json", *LOCAL)
    page, failure = map(json.loads, read.stdout.splitlines())
    assert (read.returncode, page["code"], failure["code"]) == (1, "TRUNCATED", "HTTP_404")
    assert page["text"] in page["for_model"]

    more = cli("read", good, "--task", "t", "--offset", page["next_offset"], *LOCAL)
    assert more.returncode == 0 and len(site.page_requests) == 2

    assert "HTTP_404" in cli("log", "t").stdout
    (tmp_path / "ledger").write_text(cli("log", "t", "--ledger").stdout)
    bluff = cli("check", "-", "--task", "t", stdin=f"It says so ({gone}).")
    honest = cli(
        "check", "-", "--ledger", tmp_path / "ledger", "--json", stdin=f"It says so ({good})."
    )
    assert (bluff.returncode, honest.returncode, json.loads(honest.stdout)["ok"]) == (1, 0, True)


async def test_check_holds_no_earlier_turns_failure_against_an_answer(cli, web, serve):
    site = await serve({})
    task = web.task("chat")
    await task.read(f"{site.origin}/gone")
    assert cli("check", "-", "--task", "chat", stdin="Hello.").returncode == 1
    await task.begin_turn("Never mind. Say hello.")
    assert cli("check", "-", "--task", "chat", stdin="Hello.").returncode == 0


async def test_page_text_cannot_drive_the_terminal(cli, serve):
    site = await serve({"/a": fixed(b"\x1b]0;title\x07plain\xc2\x9b31m text", kind="text/plain")})
    shown = (await asyncio.to_thread(cli, "read", f"{site.origin}/a", *LOCAL)).stdout
    assert "plain" in shown and not {"\x1b", "\x07", "\x9b"} & set(shown)


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["read", "http://"], 1, "not a URL"),
        (["read", "http://127.0.0.1:1/", "--offset", "-1"], 2, "offset"),
        (["read", "http://127.0.0.1:1/"], 1, "--allow-host 127.0.0.1"),
        (["read", "a.test", "--timeout", "soon"], 2, "timeout"),
        (["check", "-", "--ledger", "missing.jsonl"], 2, "missing.jsonl"),
        (["check", "-", "--task", "mistyped"], 2, "no task named"),
    ],
)
def test_bad_input_gets_one_line(args, status, words, cli):
    done = cli(*args)
    assert done.returncode == status
    assert words in (done.stdout + done.stderr).splitlines()[-1]


def test_a_state_folder_that_cannot_be_written(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DIDREAD_HOME", str(tmp_path / "file" / "state"))
    done = cli("read", "a.test", "--task", "t")
    assert done.returncode == 2 and "DIDREAD_HOME" in done.stderr


def test_the_demo(cli):
    done = cli("demo")
    assert done.returncode == 0
    assert (
        done.stdout.index("BOT_WALL")
        < done.stdout.index("NOT PASSED")
        < done.stdout.rindex("\nPASSED")
    )
    assert "described_unread" in done.stdout and "figure_not_found" in done.stdout


@pytest.mark.parametrize("victim", ["answer.html", "ledger.jsonl"])
def test_a_report_never_replaces_what_the_user_brought(cli, tmp_path, victim):
    files = {"answer.html": "Hello.", "ledger.jsonl": '{"url": "https://a.org", "grade": "full"}'}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    answer, ledger = (tmp_path / name for name in files)
    assert cli("check", answer, "--ledger", ledger, "--html", tmp_path / victim).returncode == 2
    assert cli("audit", "--html", ledger, answer).returncode == 2
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_an_answer_piped_as_utf_16_is_refused_and_not_passed(cli, tmp_path):
    (tmp_path / "ledger").write_text("")
    piped = "See https://a.org/invented.".encode("utf-16-le").decode()
    done = cli("check", "-", "--ledger", tmp_path / "ledger", stdin=piped)
    assert done.returncode == 2 and "UTF-8" in done.stderr


@pytest.mark.parametrize("flags", [["--find", "a", "--outline"], ["--selector", "p"]])
def test_flags_that_clash_are_bad_usage(cli, flags):
    assert cli("read", "http://127.0.0.1:9/", *flags, *LOCAL).returncode == 2
