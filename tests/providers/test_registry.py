"""Another package's provider, named through its entry point."""

import json
import os

import pytest

SHELF = """
from didread import Hit, Hits, Page

class Shelf:
    def __init__(self, year="1874"):
        self.year = year

    async def read(self, request, receipt):
        return Page(text=f"The harbour light was first lit in {self.year}, and it still burns.")

    async def search(self, request, receipt):
        return Hits(query=request.query, hits=(Hit(url="https://docs.test/light"),))
"""
URL = "https://docs.test/light"


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch, isolated):
    (tmp_path / "shelves.py").write_text(SHELF)
    (facts := tmp_path / "shelves-1.dist-info").mkdir()
    (facts / "METADATA").write_text("Metadata-Version: 2.1\nName: shelves\nVersion: 1\n")
    (facts / "entry_points.txt").write_text(
        "[didread.providers]\nmy-shelf = shelves:Shelf\nbroken = missing:Nothing\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


def test_it_is_named_on_the_command_line(cli):
    assert "lit in 1874" in cli("read", URL, "--reader", "my-shelf").stdout
    assert URL in cli("search", "light", "--searcher", "my-shelf").stdout
    rows = map(json.loads, cli("doctor", "--json", "--reader", "my-shelf").stdout.splitlines())
    assert {"reader my-shelf", "broken"} <= {row["part"] for row in rows}


def test_its_options_come_from_the_file_and_the_environment(cli, tmp_path, monkeypatch):
    (config := tmp_path / "config.toml").write_text(
        'readers = ["my-shelf"]\n[providers.my-shelf]\nyear = 1901\n'
    )
    assert "lit in 1901" in cli("read", URL, "--config", config).stdout
    monkeypatch.setenv("DIDREAD_MY_SHELF_YEAR", "1902")
    assert "lit in 1902" in cli("read", URL, "--config", config).stdout
    config.write_text("[providers.my-shelf]\nyaer = 1901\n")
    assert "the nearest is year" in cli("read", URL, "--config", config).stderr


def test_one_that_cannot_be_loaded_is_named(cli):
    assert "broken cannot be loaded" in cli("read", URL, "--reader", "broken").stderr
