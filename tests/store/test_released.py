"""A store that a released version wrote opens whole. `released/` holds dumps of real ones."""

import contextlib
import json
import os
import sqlite3
from decimal import Decimal
from pathlib import Path

import pytest

import didread
from didread.testing import fixed
from didread.testing.pages import SHORT

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def released(either_store, request):
    dump = (RELEASED / f"schema_2.{either_store}.sql").read_text("utf-8")
    if either_store == "postgres":
        request.getfixturevalue("postgres").sql(dump)
        return
    (home := Path(os.environ["DIDREAD_HOME"])).mkdir()
    with contextlib.closing(sqlite3.connect(home / "didread.db")) as database:
        database.executescript(dump)


async def test_its_ledger_and_log_are_whole(released, web):
    task = web.task("light")
    seen, gone = task.ledger
    assert (seen.url, seen.grade, len(seen.text)) == ("https://docs.test/light", "partial", 388)
    assert "3 wicks at the café" in seen.text and "80 wicks" in seen.unseen
    assert (gone.grade, gone.code, task.prompt) == ("failed", "HTTP_404", "When was it lit?")
    assert [(a.provider, a.code, a.cost) for a in task.attempts] == [
        ("pocket", "", Decimal("0.005")),
        ("pocket", "HTTP_404", Decimal("0.005")),
    ]
    assert (await task.check("He trimmed 3 wicks in 1874 (https://docs.test/light).")).ok


async def test_what_was_left_of_its_budget_is_left(released, web, serve):
    task, site = web.task("light"), await serve({"*": fixed(SHORT)})
    assert (task.spent.calls, task.spent.usd) == (2, Decimal("0.01"))
    assert (await task.read(f"{site.origin}/a")).budget_left == "0 calls, $0.04"
    assert (await task.read(f"{site.origin}/b")).code == "BUDGET"


def test_its_wallet_is_whole(released, cli):
    wallet = json.loads(cli("wallet", "--json").stdout)
    assert (wallet["spent_atomic"], len(wallet["payments"])) == (10_000, 2)


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(didread.StoreError, match=r"SQLite 3\.36 or later"):
        didread.Web().task()
