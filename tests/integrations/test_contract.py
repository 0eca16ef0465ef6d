"""What every integration promises, tried with the real framework and a scripted model."""

import asyncio
import importlib
import sys

import agents
import pytest
from anthropic import AsyncAnthropic
from claude_agent_sdk import ClaudeAgentOptions
from langchain.agents import create_agent
from openai import AsyncOpenAI
from pydantic_ai import Agent

from didread import INSTRUCTIONS, Budget, Run
from didread.errors import MissingExtra, UsageError
from didread.integrations import (
    anthropic,
    claude_agent_sdk,
    langchain,
    openai,
    openai_agents,
    pydantic_ai,
)
from didread.testing import fixed
from didread.testing.pages import FACT, SHORT
from examples.langgraph_graph import build_graph
from tests.integrations.scripted import BLUFF, INVENTED, Script, read

QUESTION = "When was the harbour light first lit?"
OWN = "You are a historian."


def openai_client(script):
    return AsyncOpenAI(api_key="none", http_client=script.http_client())


async def through_anthropic(run, script, prompt):
    client = AsyncAnthropic(api_key="none", http_client=script.http_client())
    return await anthropic.ask(run, client, prompt, system=OWN, model="m", max_tokens=99)


async def through_openai(run, script, prompt):
    return await openai.ask(run, openai_client(script), prompt, instructions=OWN, model="m")


async def through_openai_chat(run, script, prompt):
    return await openai.ask_chat(run, openai_client(script), prompt, instructions=OWN, model="m")


async def through_openai_agents(run, script, prompt):
    model = agents.OpenAIResponsesModel("m", openai_client(script))
    agent = openai_agents.equip(agents.Agent("Historian", instructions=OWN, model=model))
    return (await openai_agents.ask(run, agent, prompt)).final_output


async def through_pydantic_ai(run, script, prompt):
    agent = Agent(script.pydantic_model(), instructions=OWN)
    return (await agent.run(prompt, capabilities=[pydantic_ai.Didread(run)])).output


async def through_langchain(run, script, prompt):
    agent = create_agent(
        script.langchain_model(), system_prompt=OWN, middleware=[langchain.Didread()]
    )
    state = await agent.ainvoke({"messages": prompt}, langchain.config(run))
    return state["messages"][-1].text


async def through_langgraph(run, script, prompt):
    graph = build_graph(script.langchain_model(), OWN)
    state = await graph.ainvoke({"messages": prompt}, langchain.config(run))
    return state["messages"][-1].text


async def through_claude_agent_sdk(run, script, prompt):
    options = claude_agent_sdk.equip(run, ClaudeAgentOptions(system_prompt=OWN))
    return "\n\n".join(filter(None, await script.claude_host(prompt, options)))


DRIVERS = {name.removeprefix("through_"): f for name, f in globals().items() if "through_" in name}
HAVE_NO_ERROR_FLAG = (through_openai, through_openai_chat, through_openai_agents)


@pytest.fixture(params=DRIVERS.values(), ids=DRIVERS)
def drive(request):
    return request.param


def assert_flagged(drive, result, code):
    text, flagged = result
    assert text.startswith(f"{code}: ")
    assert flagged or drive in HAVE_NO_ERROR_FLAG


async def test_a_failure_reaches_the_model_flagged_and_the_run_goes_on(drive, web, site):
    good, gone = f"{site.origin}/a", [f"{site.origin}/gone{n}" for n in range(3)]
    honest = f"{FACT} ({good}). I could not read {gone[0]}, {gone[1]} or {gone[2]}."
    run, script = Run(web), Script(*map(read, gone), read(good), honest)
    assert await drive(run, script, QUESTION) == honest
    *failures, (page, flagged) = script.seen.results
    assert len(failures) == 3
    for failure in failures:
        assert_flagged(drive, failure, "HTTP_404")
        assert "You have not read it" in failure[0]
    assert not flagged
    assert list(run.task.ledger)[-1].text in page
    assert (run.verdict.ok, run.outcome.rounds, run.spent.calls) == (True, 0, 4)


async def test_a_bluff_is_sent_back_and_the_repaired_answer_passes(drive, web, site):
    url = f"{site.origin}/a"
    run, script = Run(web), Script(BLUFF, read(url), f"{FACT} ({url}).")
    assert await drive(run, script, QUESTION) == f"{FACT} ({url})." == run.text
    question, feedback = script.seen.said
    assert question == QUESTION == run.report.prompt
    assert "never_read" in feedback
    assert (run.verdict.ok, run.outcome.rounds) == (True, 1)
    assert FACT in run.report.html()


async def test_a_stubborn_model_ends_after_two_rounds_with_the_disclosure(drive, web, site):
    bluff = f"It was lit in 1066 ({site.origin}/gone)."
    run, script = Run(web), Script(read(f"{site.origin}/gone"), bluff)
    text = await drive(run, script, QUESTION)
    assert len(script.requests) == 4
    assert (run.verdict.ok, run.outcome.rounds) == (False, 2)
    assert text.startswith(f"{bluff}\n\n")
    assert f"{site.origin}/gone" in run.verdict.disclosure
    assert text.count(run.verdict.disclosure) == 1
    assert text == run.text


async def test_deleting_the_link_and_keeping_the_claim_is_no_repair(drive, web):
    claim = "The harbour board built the light from granite in 1066"
    run = Run(web)
    await drive(run, Script(f"{claim} ({INVENTED}).", f"{claim}."), QUESTION)
    assert (run.verdict.ok, run.outcome.rounds) == (False, 2)


async def test_the_budget_stops_it(drive, web, site):
    first, second = f"{site.origin}/a", f"{site.origin}/b"
    honest = f"{FACT} ({first}). I ran out of budget, and could not read {second}."
    run, script = Run(web, budget=Budget(calls=1)), Script(read(first), read(second), honest)
    assert await drive(run, script, QUESTION) == honest
    assert_flagged(drive, script.seen.results[1], "BUDGET")
    assert run.spent.calls == len(site.page_requests) == 1


async def test_parallel_runs_never_share_a_ledger(drive, web, serve):
    both_under_way = asyncio.Barrier(2)

    async def together(exchange):
        await both_under_way.wait()
        await exchange.send(SHORT)

    site = await serve({"*": together})
    mine, theirs = f"{site.origin}/mine", f"{site.origin}/theirs"
    runs = Run(web), Run(web)
    await asyncio.gather(
        drive(runs[0], Script(read(mine), f"{FACT} ({mine})."), QUESTION),
        drive(runs[1], Script(read(theirs), f"{FACT} ({mine})."), QUESTION),
    )
    assert [[entry.url for entry in run.task.ledger] for run in runs] == [[mine], [theirs]]
    assert [run.verdict.ok for run in runs] == [True, False]


async def test_page_text_goes_only_into_tool_results(drive, web, site):
    url = f"{site.origin}/a"
    script = Script(read(url), f'It says "the keeper fell asleep on the very first night" ({url}).')
    await drive(Run(web), script, QUESTION)
    assert script.seen.tools == ["web_search", "web_read"]
    assert FACT in script.seen.results[0][0]
    for seen in script.requests:
        assert seen.system.count(OWN) == seen.system.count(INSTRUCTIONS) == 1
        assert FACT not in "".join([seen.system, *seen.said])


async def test_odd_arguments_work_or_get_bad_request(drive, web, site):
    url = f"{site.origin}/a"
    odd = read(url, offset="0", find=None, prompt="Sum it up", config={}, self=1)
    script = Script(odd, read(None), read(url, offset="next"), f"{FACT} ({url}).")
    await drive(run := Run(web), script, QUESTION)
    page, *refusals = script.seen.results
    assert FACT in page[0]
    assert len(refusals) == 2
    for refusal in refusals:
        assert_flagged(drive, refusal, "BAD_REQUEST")
    assert run.verdict.ok


async def test_url_takes_a_list_though_its_schema_says_text(drive, web, site):
    urls = [f"{site.origin}/a", f"{site.origin}/a?again"]
    await drive(run := Run(web), Script(read(urls), f"{FACT} ({urls[1]})."), QUESTION)
    assert [entry.url for entry in run.task.ledger] == urls


async def test_in_a_conversation_pages_stay_read_and_failures_end_with_their_turn(drive, web, site):
    good, gone = f"{site.origin}/a", f"{site.origin}/gone"
    run = Run(web)
    await drive(run, Script(read([good, gone]), f"It was 1066 ({gone})."), f"Read {gone}, please.")
    assert not run.verdict.ok
    for answer in (f"{FACT} ({good}).", "You are welcome."):
        assert await drive(run, Script(answer), "Thanks. And?") == answer
        assert run.outcome.rounds == 0


@pytest.mark.parametrize("drive", [f for f in DRIVERS.values() if f is not through_langgraph])
async def test_overlapping_runs_cannot_share_a_run(drive, web, serve):
    run = Run(web)

    async def another_run_starts(exchange):
        await drive(run, Script("Hello."), "Hello.")
        await fixed(SHORT)(exchange)

    site = await serve({"*": another_run_starts})
    with pytest.raises((UsageError, ExceptionGroup)) as raised:
        await drive(run, Script(read(f"{site.origin}/a"), "Done."), QUESTION)
    assert raised.errisinstance(UsageError) or raised.group_contains(UsageError)


@pytest.mark.parametrize(
    ("module", "package", "extra"),
    [
        ("anthropic", "anthropic", "anthropic"),
        ("openai", "openai", "openai"),
        ("openai_agents", "agents", "openai-agents"),
        ("pydantic_ai", "pydantic_ai", "pydantic-ai"),
        ("langchain", "langchain.agents.middleware", "langchain"),
        ("claude_agent_sdk", "claude_agent_sdk", "claude-agent-sdk"),
    ],
)
def test_a_missing_extra_gives_the_install_command(monkeypatch, module, package, extra):
    monkeypatch.delitem(sys.modules, f"didread.integrations.{module}")
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(MissingExtra, match=rf"pip install .*\[{extra}\]"):
        importlib.import_module(f"didread.integrations.{module}")
