"""Installing in Codex, Gemini CLI and opencode, whose settings hold the user's comments."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from didread.cli import didread
from didread.hosts import status
from didread.hosts.registry import HOSTS
from didread.hosts.settings.json_syntax import Json

CODEX, GEMINI = ".codex/config.toml", ".gemini/settings.json"
OPENCODE = ".config/opencode/opencode.jsonc"


def run(*words):
    return CliRunner().invoke(didread, words)


def write(home, name, text):
    (path := home / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def state(host):
    return next((state, detail) for name, state, detail in status.rows() if name == host)


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        (
            "codex",
            CODEX,
            '# Mine\nmodel = "x"  # hunter2\n\n[mcp_servers.a]\nargs = [\n  "b",\n]\n',
        ),
        ("codex", CODEX, '\ufeffmcp_servers.a.command = "x"\r\n# The end\r\n'),
        ("gemini-cli", GEMINI, '// Mine\n{\n\t"a": ["//", 1.50], /* hunter2 */\n\t"b": {} // b\n}'),
        ("gemini-cli", GEMINI, '{"hooks":{"enabled":true,"AfterAgent":[{"hooks":[]}]}}'),
        ("opencode", OPENCODE, '{\r\n  "mcp": {\r\n    "a": {}, // hunter2\r\n  },\r\n}\r\n'),
    ],
)
def test_installing_and_uninstalling_leaves_every_byte(host, name, text, isolated):
    path = write(isolated, name, text)
    assert "hunter2" not in run("install", host, "--dry-run").output
    assert state(host)[0] == "off"
    assert run("install", host).exit_code == 0
    assert state(host)[1].startswith("hook and MCP server")
    assert path.read_text("utf-8").count("hunter2") == text.count("hunter2")
    assert "already installed" in run("install", host).output
    assert run("uninstall", host).exit_code == 0
    assert path.read_bytes() == text.encode()
    assert not any(b"didread" in p.read_bytes() for p in isolated.rglob("*") if p.is_file())


def test_an_inline_table_takes_the_server_too(isolated):
    path = write(isolated, CODEX, 'mcp_servers = { a = { command = "x" } }  # Mine\n')
    for command, names in (("install", ["a", "didread"]), ("uninstall", ["a"])):
        run(command, "codex")
        assert list(tomllib.loads(path.read_text())["mcp_servers"]) == names
        assert "# Mine" in path.read_text()


def test_what_the_user_wrote_below_our_table_survives(isolated, monkeypatch):
    path = write(isolated, CODEX, 'model = "x"\n')
    assert "/hooks" in run("install", "codex").output
    later = '\n# Work\n[projects."/a"]\ntrust_level = "trusted"\n'
    path.write_text(path.read_text() + later)
    monkeypatch.setattr(sys, "executable", "/new/python")
    run("install", "codex")
    assert tomllib.loads(path.read_text())["mcp_servers"]["didread"]["command"] == "/new/python"
    run("uninstall", "codex")
    assert path.read_text() == 'model = "x"\n' + later


@pytest.mark.parametrize(
    ("host", "name"), [("codex", CODEX), ("gemini-cli", GEMINI), ("opencode", OPENCODE)]
)
def test_settings_that_do_not_parse_stop_every_change(host, name, isolated):
    path = write(isolated, name, '{"a": [')
    done = run("install", host)
    assert (done.exit_code, path.name in done.output) == (2, True)
    assert [file for file in isolated.rglob("*") if file.is_file()] == [path]


@pytest.mark.parametrize("host", HOSTS)
def test_a_python_that_is_gone_is_reported_and_the_cap_is_kept(host, isolated, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/old place/python")
        run("install", host, "--no-mcp", "--max-calls", "37")
    assert state(host)[0] == "missing"
    run("install", host, "--no-mcp")
    assert state(host)[0] == "ok"
    assert any("37" in path.read_text() for path in isolated.rglob("*.js*"))


def test_a_plugin_of_the_same_name_is_the_users(isolated):
    path = write(isolated, ".config/opencode/plugins/didread.js", "// Mine")
    assert (run("install", "opencode").exit_code, run("uninstall", "opencode").exit_code) == (2, 0)
    assert path.read_text() == "// Mine"


def test_a_released_install_gains_the_wider_matcher(isolated):
    hook = {"type": "command", "command": "'/a b/python' -P -m didread hook claude-code"}
    old = {"hooks": {"PreToolUse": [{"matcher": "WebFetch|WebSearch", "hooks": [hook]}]}}
    path = write(isolated, ".claude/settings.json", json.dumps(old))
    run("install", "claude-code")
    [group] = json.loads(path.read_text())["hooks"]["PreToolUse"]
    assert "mcp__" in group["matcher"]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("shell", ["sh", "pwsh"])
def test_the_command_parses_in_either_shell(shell, isolated, monkeypatch):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    folder = isolated / "Program Files (x86)" / "it's $mine"
    folder.parent.mkdir()
    folder.symlink_to(sys.prefix)
    monkeypatch.setattr(
        sys, "executable", f"{folder}/{os.path.relpath(sys.executable, sys.prefix)}"
    )
    run("install", "claude-code")
    [group] = json.loads((isolated / ".claude/settings.json").read_text())["hooks"]["Stop"]
    command = group["hooks"][0]["command"]
    done = subprocess.run([shell, "-c", command], input="[]", capture_output=True, text=True)
    assert "an event is one JSON object" in done.stderr
    assert command[0] not in "'\""


values = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(["a", '//"', "/*]"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


@given(values, values, st.sampled_from([None, 2]), st.sampled_from(["", " // c", ", /* c */"]))
def test_any_edit_gives_the_data_that_was_meant_and_keeps_each_comment(old, new, indent, note):
    syntax, before, after = Json(True, True), {"a": old}, {"a": new}
    text = json.dumps(before, indent=indent)[:-1].rstrip() + f"{note}\n}}"
    result = syntax.rewritten(text, before, after)
    assert (syntax.loads(result), note in result) == (after, True)
