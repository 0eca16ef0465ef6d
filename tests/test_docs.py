"""The manual's examples run, its tables match the code, and its links lead somewhere."""

import asyncio
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from didread.testing import fixed
from didread.testing.pages import ARTICLE

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("training/*.md")]


def programs():
    """A block that imports nothing is an excerpt of a file in examples/, which has its own test."""
    for page in PAGES:
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)
        for number, code in enumerate(blocks, 1):
            if re.search("^(?:import|from) ", code, re.MULTILINE):
                yield pytest.param(code, id=f"{page.stem}-{number}")


@pytest.mark.parametrize("code", list(programs()))
async def test_an_example_runs(code, serve, tmp_path, monkeypatch):
    site = await serve({"*": fixed(ARTICLE)})
    monkeypatch.setenv("DIDREAD_ALLOW_HOSTS", "127.0.0.1")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "example.py").write_text(code.replace("https://example.com", site.origin), "utf-8")
    command = [sys.executable, "example.py", f"{site.origin}/light"]
    done = await asyncio.to_thread(
        subprocess.run, command, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    if site.page_requests:
        assert "first lit in 1874" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_is_current(page):
    text = page.read_text("utf-8")
    refreshed = runpy.run_path(str(ROOT / "scripts/tables.py"))["refreshed"]
    assert refreshed(text) == text, "run python scripts/tables.py"
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", text, flags=re.DOTALL | re.MULTILINE)
    for target in re.findall(r"\]\((?!https?:|#|…)([^)#\s]+)", prose):
        assert (page.parent / target).exists(), target
