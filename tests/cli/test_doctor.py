import json

from tests.providers.texts import API_KEY


def states(done):
    return {row["part"]: row["state"] for row in map(json.loads, done.stdout.splitlines())}


def test_the_defaults_need_nothing(cli):
    done = cli("doctor", "--json")
    found = states(done)
    assert done.returncode == 0 and "missing" not in found.values()
    assert found.keys() >= {"store", "settings file", "browser", "reader http", "extras"}


def test_it_names_what_is_missing_and_no_secret(cli, monkeypatch, key):
    monkeypatch.setenv("FIRECRAWL_API_KEY", API_KEY)
    monkeypatch.setenv("POCKET_PRIVATE_KEY", key)
    monkeypatch.setenv("DIDREAD_SEARXNG_URL", f"http://me:{API_KEY}@127.0.0.1:9/?token={API_KEY}")
    monkeypatch.setenv("DIDREAD_READERS", "firecrawl exa pocket")
    done = cli("doctor", "--searcher", "searxng")
    assert done.returncode == 1
    assert "EXA_API_KEY" in done.stdout and "POCKET_MAX_TOTAL_ATOMIC" in done.stdout
    assert API_KEY not in done.stdout + done.stderr and key[2:] not in done.stdout + done.stderr
