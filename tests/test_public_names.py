import subprocess
import sys

import didread

PUBLIC = """
BlockingWeb Budget Citation Code DidreadError Entry Failure Finding Gathered Grade Hit Hits
INSTRUCTIONS Kind Ledger Level Page Result Run Status Task Verdict Web
as_reader as_searcher check from_call_service parse
"""
OF_A_TASK = "attempts begin_turn budget check end_turn gather ledger name prompt read search spent"


def test_the_public_names_are_these():
    assert didread.__all__ == PUBLIC.split()
    assert all(getattr(didread, name) for name in didread.__all__)
    assert [name for name in dir(didread.Task) if name[0] != "_"] == OF_A_TASK.split()


def test_the_commands_are_these(cli):
    listed = cli("--help").stdout.partition("Commands:\n")[2].splitlines()
    assert " ".join(line.split()[0] for line in listed if line[2] != " ") == (
        "audit check demo doctor gather hook install log mcp read search uninstall wallet"
    )


def test_opening_a_web_loads_nothing_heavy():
    script = "import sys, didread; didread.Web().task(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"numpy", "mcp", "playwright", "pypdfium2", "psycopg", "jinja2", "rich"}
