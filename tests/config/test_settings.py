import subprocess
import sys
from dataclasses import fields

import pytest

from didread import DidreadError
from didread.config.keywords import SettingsKeywords
from didread.config.settings import Settings


def test_arguments_beat_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    file = tmp_path / "settings.toml"
    text = "timeout = 1\r\nmax-chars = 2\r\nmax_usd = 0.1\r\n"
    text += '[providers.exa]\r\nprice = 0.2\r\nurl = "a"'
    file.write_bytes(text.encode("utf-8-sig"))
    monkeypatch.setenv("DIDREAD_TIMEOUT", "3")
    monkeypatch.setenv("DIDREAD_MAX_CHARS", "4")
    monkeypatch.setenv("DIDREAD_EXA_URL", "b")
    settings = Settings.load(file, timeout=5)
    assert (settings.timeout, settings.max_chars, str(settings.max_usd)) == (5, 4, "0.1")
    assert {k: str(v) for k, v in settings.providers["exa"].items()} == {"price": "0.2", "url": "b"}


def test_the_current_folder_is_never_read(tmp_path, monkeypatch):
    for name in ("config.toml", "didread.toml"):
        (tmp_path / name).write_text("robots = false")
    monkeypatch.chdir(tmp_path)
    assert Settings.load().robots


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"timeot": 1}, "nearest is timeout"),
        ({"timeout": 0}, "above zero"),
        ({"robots": "x"}, "true or false"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(DidreadError, match=message):
        Settings.load(**given)


@pytest.mark.parametrize(
    ("providers", "nearest"),
    [
        ({"pocket": {"max_total": 5}}, "max_total_atomic"),
        ({"firecrwal": {"price": 1}}, "firecrawl"),
    ],
)
def test_a_misspelt_provider_or_option_is_refused(providers, nearest):
    with pytest.raises(DidreadError, match=f"nearest is {nearest}"):
        Settings.load(providers=providers)


def test_every_setting_is_a_typed_keyword():
    assert SettingsKeywords.__optional_keys__ == {field.name for field in fields(Settings)}


def test_a_bad_setting_is_explained_when_docstrings_are_stripped():
    command = [sys.executable, "-OO", "-c", "import didread; didread.Web(timeout='soon')"]
    assert "seconds" in subprocess.run(command, capture_output=True, text=True).stderr[-100:]
