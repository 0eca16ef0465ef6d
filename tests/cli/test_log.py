import asyncio
import json
import time
from decimal import Decimal

import pytest
from click.testing import CliRunner

from didread import as_reader
from didread.cli import didread
from didread.store import attempts
from didread.testing import fixed
from didread.testing.pages import FACT
from didread.values.attempts import Attempt


def log(*args):
    return CliRunner().invoke(didread, ["log", *args], catch_exceptions=False)


def totals(*args):
    rows = map(json.loads, log("--summary", "--json", *args).output.splitlines())
    return {(r["by"], r["value"]): (r["attempts"], r["failed"], r["calls"], r["usd"]) for r in rows}


@pytest.fixture
def history(either_store, web):
    now, paid = time.time(), {"counted": True, "cost": Decimal("0.005")}
    for tenant, attempt in [
        ("", Attempt(now - 3 * 86400, "http", "https://a.test/1", "HTTP_503", counted=True)),
        ("", Attempt(now, "http", "https://a.test/1", "PAYWALL")),
        ("x", Attempt(now, "exa", "https://b.test/2", "BOT_WALL", **paid)),
        ("x", Attempt(now, "exa", "https://b.test/3", "BOT_WALL", **paid)),
        ("x", Attempt(now, "exa", "a query", **paid)),
    ]:
        state = web.task("t", tenant=tenant)._state
        state.open_blocking()
        web.store.run_blocking(attempts.append, state.id, attempt)


def test_the_summary_totals_by_host_code_and_provider(history):
    summary = totals()
    assert summary["all", ""] == (5, 3, 4, "0.015")
    assert summary["code", "BOT_WALL"] == summary["host", "b.test"] == (2, 2, 2, "0.01")
    assert summary["provider", "http"] == (2, 1, 1, "0")
    text = log("--summary").output
    assert text.startswith("5 attempts, 3 failed, 4 calls, $0.015\n")
    assert text.index("b.test") < text.index("a.test")


def test_the_summary_narrows_by_age_tenant_and_task(history):
    narrowed = [("--days", "1"), ("--tenant", "x"), ("t",), ("--tenant", "nobody")]
    assert [totals(*args)["all", ""][0] for args in narrowed] == [4, 3, 2, 0]


def test_a_tenants_task_is_found_under_its_tenant(history):
    assert "t  (tenant x)" in log().output
    assert "b.test" in log("t", "--tenant", "x").output and "b.test" not in log("t").output
    assert log("missing", "--summary").exit_code == 2


@pytest.mark.parametrize("args", ["--ledger", "--days 1", "--prune 1 --tenant x", "--prune nan"])
def test_options_that_make_no_sense_are_refused(args):
    assert log(*args.split()).exit_code == 2


async def test_the_log_names_each_view_and_a_render_that_worked_is_no_failure(open_web, serve, cli):
    shell = b'<div id="root"></div><script src="/app.js"></script>'
    site = await serve({"*": fixed(shell)})
    renderer = as_reader(lambda url: f"{FACT}. " * 30)
    task = open_web(readers=["http", renderer]).task("run")
    await task.read(f"{site.origin}/app", find="harbour")
    await open_web().task("run").read(f"{site.origin}/never")
    trace = (await asyncio.to_thread(cli, "log", "run")).stdout
    assert trace.count("NEEDS_JS") == 2 and trace.count('find="harbour"') == 2
    assert "3 attempts, 1 failed" in (await asyncio.to_thread(cli, "log", "--summary")).stdout
