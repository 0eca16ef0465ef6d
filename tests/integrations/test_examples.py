"""Each example, with a scripted model in place of a live one."""

import asyncio
import runpy
import sys
from pathlib import Path

import agents
import anthropic
import claude_agent_sdk
import openai
import pytest

from didread.testing.pages import FACT
from tests.integrations.scripted import BLUFF, Script, read

EXAMPLES = Path(__file__).parents[2] / "examples"
MODELS = {
    "anthropic_messages": lambda script: "m",
    "anthropic_own_loop": lambda script: "m",
    "openai_functions": lambda script: "m",
    "openai_agents_sdk": lambda script: agents.OpenAIResponsesModel("m", openai.AsyncOpenAI()),
    "pydantic_ai_agent": Script.pydantic_model,
    "langchain_agent": Script.langchain_model,
    "langgraph_graph": Script.langchain_model,
    "claude_agent": lambda script: "m",
}


@pytest.fixture(autouse=True)
def settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DIDREAD_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("DIDREAD_RENDER", "false")


@pytest.mark.parametrize("name", MODELS)
async def test_an_example_sends_a_bluff_back(name, site, monkeypatch, capsys):
    url = f"{site.origin}/a"
    script = Script(BLUFF, read(url), f"{FACT} ({url}).")

    async def query(prompt, options):  # the real one would start Claude Code
        yield await script.claude_host(prompt, options)

    monkeypatch.setattr(claude_agent_sdk, "query", query)
    for package, kind in ((anthropic, "AsyncAnthropic"), (openai, "AsyncOpenAI")):
        client = getattr(package, kind)(api_key="none", http_client=script.http_client())
        monkeypatch.setattr(package, kind, lambda client=client: client)

    main = runpy.run_path(str(EXAMPLES / f"{name}.py"))["main"]
    if unfinished := await asyncio.to_thread(main, "When?", MODELS[name](script)):
        await unfinished
    assert capsys.readouterr().out == f"{FACT} ({url}).\npassed: True, calls: 1\n"


async def test_the_mcp_example_checks_an_answer(site):
    url = f"{site.origin}/a"
    command = [sys.executable, EXAMPLES / "mcp_host.py", url, f"{FACT} ({url})."]
    host = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    printed = (await host.communicate())[0].decode()
    assert FACT in printed
    assert printed.strip().endswith("passed: True")
