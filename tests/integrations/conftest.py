import pytest

from didread.testing import fixed
from didread.testing.pages import ARTICLE, LONG, SHORT


@pytest.fixture
async def site(serve):
    return await serve({"/a": fixed(SHORT), "/b": fixed(ARTICLE), "/long": fixed(LONG)})


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
