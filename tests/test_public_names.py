import importlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import didread

MANUAL = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")


def documented(heading):
    """The names in the first column of the tables under a heading."""
    section = MANUAL.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return sorted(name for cell in cells for name in re.findall(r"`([\w.]+)", cell))


def members(kind):
    return [name for name in dir(kind) if name[0] != "_"]


def test_the_top_level_has_the_documented_names_and_no_others():
    assert didread.__all__ == documented("`didread`")
    assert all(getattr(didread, name) for name in didread.__all__)


def test_every_other_documented_name_imports():
    rows = re.findall(r"^\| `(didread\.[\w.]+)` \| (`.*?) \|", MANUAL, re.MULTILINE)
    assert len(rows) >= 13
    for module, names in rows:
        for name in re.findall(r"`(\w+)", names):
            assert hasattr(importlib.import_module(module), name), f"{module}.{name}"


def test_a_task_has_the_documented_members_whether_or_not_it_blocks():
    assert members(didread.Task) == members(didread.BlockingTask) == documented("`Task`")
    assert inspect.signature(didread.BlockingTask.search) == inspect.signature(didread.Task.search)


def test_a_type_checker_knows_the_settings_and_what_blocking_calls_return(tmp_path):
    (tmp_path / "program.py").write_text(
        "import didread\n"
        "reveal_type(didread.BlockingWeb(timeout=5).task().read('a', find='b').text)\n"
        "didread.Web(timeout='soon')\n"
        "didread.BlockingWeb().task().read('a', fnd='b')\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "program.py"]
    said = subprocess.run(command, capture_output=True, text=True).stdout
    assert re.search(r':2: note: Revealed type is "(builtins\.)?str"', said)
    assert re.findall(r":(\d): error", said) == ["3", "4"]


def test_the_commands_are_these(cli):
    listed = cli("--help").stdout.partition("Commands:\n")[2].splitlines()
    assert " ".join(line.split()[0] for line in listed if line[2] != " ") == (
        "audit check demo doctor gather hook install log map mcp read search uninstall wallet"
    )


def test_opening_a_web_loads_nothing_heavy():
    script = "import sys, didread; didread.Web().task(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"numpy", "mcp", "playwright", "pypdfium2", "psycopg", "jinja2", "rich"}
