"""Where the rivals are: in the environment that $DIDREAD_RIVALS names, or else in this one."""

import os
import shutil
import sys
from pathlib import Path

PACKAGES = "trafilatura httpx2 mcp-server-fetch crawl4ai langchain-community beautifulsoup4"


def program(name: str) -> str:
    named = os.environ.get("DIDREAD_RIVALS")
    folder = Path(named, Path(sys.executable).parent.name) if named else Path(sys.executable).parent
    if not (found := shutil.which(name, path=folder)):
        raise SystemExit(f"{name} is missing. In $DIDREAD_RIVALS, pip install {PACKAGES}")
    return found


def environment() -> dict[str, str]:
    """With no Node on the PATH, so that mcp-server-fetch uses its Python extractor."""
    return os.environ | {"PATH": str(Path(program("python")).parent)}
