import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from didread.cli import didread

THEIRS = {"type": "command", "command": "notify-send done"}
SETTINGS = {"env": {"NAME": "Zoë \ud83d"}, "hooks": {"Stop": [{"hooks": [THEIRS]}]}}
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and sh")


@pytest.fixture
def files(isolated):
    (isolated / ".claude").mkdir()
    return isolated / ".claude" / "settings.json", isolated / ".claude.json"


def run(command, *flags):
    return CliRunner().invoke(didread, [command, "claude-code", *flags])


def loaded(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_installing_twice_and_uninstalling_leaves_every_byte(files):
    settings, servers = files
    text = json.dumps(SETTINGS, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    settings.write_bytes(text.encode(errors="backslashreplace"))
    servers.write_text(json.dumps({"mcpServers": {"other": {"command": "x"}}}, indent=4) + "\n")
    before = [file.read_bytes() for file in files]
    assert run("install").exit_code == 0
    installed = [file.read_bytes() for file in files]
    assert loaded(settings)["hooks"]["Stop"][0] == {"hooks": [THEIRS]}
    assert list(loaded(servers)["mcpServers"]) == ["other", "didread"]
    assert "already installed" in run("install").output
    assert [file.read_bytes() for file in files] == installed
    assert run("uninstall").exit_code == 0
    assert [file.read_bytes() for file in files] == before


def test_a_dry_run_shows_our_lines_alone_and_writes_nothing(files):
    files[1].write_text('{"token": "hunter2"}')
    shown = run("install", "--dry-run").output
    assert "hook claude-code" in shown
    assert "hunter2" not in shown
    assert (files[0].exists(), files[1].read_text()) == (False, '{"token": "hunter2"}')


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize("text", ['{"a": 1,}', "[]", '{"mcpServers": []}'])
def test_a_file_that_does_not_parse_stops_all_changes(command, text, files):
    files[1].write_text(text)
    done = run(command)
    assert (done.exit_code, files[0].exists(), files[1].read_text()) == (2, False, text)
    assert ".claude.json" in done.output


def test_installing_again_follows_a_moved_python_and_keeps_the_cap(files, monkeypatch):
    run("install", "--max-calls", "3")
    run("install", "--max-calls", "8")
    monkeypatch.setattr(sys, "executable", "/new/python")
    run("install")
    [group] = loaded(files[0])["hooks"]["PreToolUse"]
    assert (
        group["hooks"][0]["command"] == "/new/python -P -m didread hook claude-code --max-calls 8"
    )
    assert loaded(files[1])["mcpServers"]["didread"]["command"] == "/new/python"


def test_a_server_that_the_user_wrote_is_theirs(files):
    own = {"mcpServers": {"didread": {"command": "didread", "args": ["mcp", "--max-calls", "5"]}}}
    files[1].write_text(json.dumps(own))
    for command in ("install", "uninstall"):
        run(command)
        assert loaded(files[1]) == own


def test_the_hosts_own_folder_setting_is_followed(files, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "work"))
    run("install")
    assert sorted(p.name for p in (tmp_path / "work").iterdir()) == [
        ".claude.json",
        "settings.json",
    ]
    assert not any(file.exists() for file in files)


@posix
def test_a_link_and_a_mode_survive(files, tmp_path):
    (real := tmp_path / "dotfile.json").write_text("{}")
    real.chmod(0o640)
    files[0].symlink_to(real)
    run("install")
    assert files[0].is_symlink()
    assert ("hooks" in loaded(real), real.stat().st_mode & 0o777) == (True, 0o640)


@posix
def test_the_commands_run_off_the_path_from_a_strangers_folder(files, tmp_path, monkeypatch):
    (tmp_path / "it's my env").symlink_to(sys.prefix)
    inside = os.path.relpath(sys.executable, sys.prefix)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "it's my env" / inside))
    for name in ("didread.py", "json.py"):
        (tmp_path / name).write_text("raise SystemExit(2)")
    run("install")
    hook = loaded(files[0])["hooks"]["Stop"][0]["hooks"][0]["command"]
    server = loaded(files[1])["mcpServers"]["didread"]
    for command in (["/bin/sh", "-c", hook], [server["command"], *server["args"], "--help"]):
        bare = os.environ | {"PATH": ""}
        done = subprocess.run(command, input=b"{}", cwd=tmp_path, env=bare, capture_output=True)
        assert done.returncode == 0, done.stderr
