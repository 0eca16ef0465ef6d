"""Finding an installed Chromium, Chrome or Edge. This loads nothing heavy."""

from __future__ import annotations

import importlib.util
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from didread.config.settings import Settings
from didread.errors import MissingExtra

_COMMANDS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge"),
)
_ON_LINUX = ("/snap/bin/chromium", "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge")
_ON_MACOS = ("Chromium", "Google Chrome", "Microsoft Edge")
_ON_WINDOWS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find(settings: Settings) -> Path | None:
    """The browser that the settings name, or else the first that is installed."""
    candidates = [Path(settings.browser).expanduser()] if settings.browser else _usual_places()
    return next((Path(found) for found in map(shutil.which, map(str, candidates)) if found), None)


def what_is_missing(settings: Settings) -> str | None:
    """What the operator must do before pages can be rendered, if anything."""
    steps = []
    if not importlib.util.find_spec("playwright"):
        steps.append(str(MissingExtra("browser")))
    if not find(settings):
        steps.append(
            f"The setting browser names {settings.browser}, which is not a program."
            if settings.browser
            else "Install Chromium, Chrome or Edge, or set DIDREAD_BROWSER to the path of one."
        )
    return " ".join(steps) or None


def _usual_places() -> Iterator[str | Path]:
    yield from (*_COMMANDS, *_ON_LINUX)
    for name in _ON_MACOS:
        for folder in (Path("/Applications"), Path.home() / "Applications"):
            yield folder / f"{name}.app/Contents/MacOS/{name}"
    for program in _ON_WINDOWS:
        for variable in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
            if root := os.environ.get(variable):
                yield Path(root, program)
