"""What is particular to one framework: streams, sessions, structured output, blocking calls."""

import asyncio

import agents
import pytest
from anthropic import AsyncAnthropic
from claude_agent_sdk import ClaudeAgentOptions, HookMatcher
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.agents.structured_output import ToolStrategy
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from openai import AsyncOpenAI
from pydantic import BaseModel
from pydantic_ai import Agent

from didread import BlockingWeb, Budget, DidreadError, Run
from didread.errors import UsageError
from didread.integrations import (
    anthropic,
    claude_agent_sdk,
    langchain,
    openai,
    openai_agents,
    pydantic_ai,
)
from didread.testing.pages import FACT
from tests.integrations.scripted import BLUFF, INVENTED, Call, Script, read


class Finding(BaseModel):
    summary: str
    sources: list[str]


def finding(url):
    return {
        "summary": "In short, the light has now been burning for a very long time",
        "sources": [url],
    }


def sdk_agent(script, **options):
    client = AsyncOpenAI(api_key="none", http_client=script.http_client())
    return agents.Agent("Historian", model=agents.OpenAIResponsesModel("m", client), **options)


def langchain_agent(script, *middleware, **options):
    middleware = [langchain.Didread(), *middleware]
    return create_agent(script.langchain_model(), middleware=middleware, **options)


@pytest.fixture
def url(site):
    return f"{site.origin}/a"


@pytest.fixture
def bluff_then_read(url):
    return Script(BLUFF, read(url), f"{FACT} ({url}).")


async def test_a_model_that_never_stops_calling_is_told_to_answer_and_then_cut_off(web, url):
    script = Script(read(url))
    client = AsyncAnthropic(api_key="none", http_client=script.http_client())
    with pytest.raises(DidreadError, match="no answer in 3 requests"):
        await anthropic.ask(Run(web), client, "When?", max_steps=3, model="m", max_tokens=9)
    assert [body.get("tool_choice") for body in script.bodies] == [None, None, {"type": "none"}]


@pytest.mark.parametrize("ask", [openai.ask, openai.ask_chat])
async def test_openai_continues_a_history_and_survives_broken_json(web, url, ask):
    script = Script(Call("web_read", '{"url": "htt'), read(url), f"{FACT} ({url}).")
    client = AsyncOpenAI(api_key="none", http_client=script.http_client())
    run, history = Run(web), []
    for prompt in ("When?", "Sure?"):
        await ask(run, client, prompt, history=history, model="m")
    assert script.seen.said == ["When?", "Sure?"]
    assert script.seen.results[0][0].startswith("BAD_REQUEST")
    assert run.verdict.ok


async def test_agents_sdk_sessions_get_each_message_once(web, bluff_then_read):
    agent = openai_agents.equip(sdk_agent(bluff_then_read))
    session = agents.SQLiteSession("chat")
    await openai_agents.ask(run := Run(web), agent, "When?", session=session)
    session.close()
    assert run.verdict.ok
    assert len(bluff_then_read.seen.said) == 2


async def test_agents_sdk_sends_back_into_the_servers_chain_of_responses(web, bluff_then_read):
    agent = openai_agents.equip(sdk_agent(bluff_then_read))
    await openai_agents.ask(Run(web), agent, "When?", previous_response_id="resp_0")
    chain = [body["previous_response_id"] for body in bluff_then_read.bodies]
    assert chain == ["resp_0", "resp_1", "resp_2"]
    assert len(bluff_then_read.bodies[1]["input"]) == 1


async def test_agents_sdk_sends_back_to_the_agent_that_took_over(web, bluff_then_read):
    expert = openai_agents.equip(sdk_agent(bluff_then_read))
    front = sdk_agent(
        Script(Call("transfer_to_historian", {})), handoffs=[expert], instructions="Route."
    )
    asked = [{"role": "user", "content": [{"type": "input_text", "text": "When?"}]}]
    await openai_agents.ask(run := Run(web), front.clone(name="Front"), asked)
    assert (run.verdict.ok, run.outcome.rounds, run.task.prompt) == (True, 1, "When?")


async def test_agents_sdk_checks_a_paused_run_when_it_resumes(web, url):
    @agents.function_tool(needs_approval=True)
    def pay() -> str:
        return "Paid."

    script = Script(read(url), Call("pay", {}), f"{FACT} ({url}).")
    agent, run = openai_agents.equip(sdk_agent(script, tools=[pay])), Run(web)
    paused = await openai_agents.ask(run, agent, "When?")
    with pytest.raises(UsageError, match="no checked answer"):
        _ = run.verdict
    state = paused.to_state()
    state.approve(paused.interruptions[0])
    await openai_agents.ask(run, agent, state)
    assert run.verdict.ok


async def test_agents_sdk_refuses_to_run_an_equipped_agent_unchecked():
    with pytest.raises(UsageError, match="ask"):
        await agents.Runner.run(openai_agents.equip(sdk_agent(Script("Hi."))), "Hi.")


async def test_pydantic_ai_checks_structured_output(web, url):
    script = Script(
        Call("final_result", finding(INVENTED)), read(url), Call("final_result", finding(url))
    )
    agent, run = Agent(script.pydantic_model(), output_type=Finding), Run(web)
    result = await agent.run("When?", capabilities=[pydantic_ai.Didread(run)])
    assert result.output == Finding(**finding(url))
    assert (run.verdict.ok, run.outcome.rounds) == (True, 1)


async def test_pydantic_ai_survives_broken_json(web, url):
    script = Script(*(Call("web_read", '{"url": "htt') for _ in range(3)), "I could not look.")
    await Agent(script.pydantic_model()).run("When?", capabilities=[pydantic_ai.Didread(Run(web))])
    assert [text[:11] for text, _ in script.seen.results] == ["BAD_REQUEST"] * 3


async def test_pydantic_ai_repairs_while_it_streams_events(web, url, bluff_then_read):
    agent, run = Agent(bluff_then_read.pydantic_model()), Run(web)
    async with agent.run_stream_events("When?", capabilities=[pydantic_ai.Didread(run)]) as stream:
        events = [event async for event in stream]
    assert events[-1].result.output == f"{FACT} ({url})."


@pytest.mark.parametrize("delta", [False, True])
async def test_pydantic_ai_run_stream_cannot_send_back_but_discloses(web, bluff_then_read, delta):
    agent, run = Agent(bluff_then_read.pydantic_model()), Run(web)
    async with agent.run_stream("When?", capabilities=[pydantic_ai.Didread(run)]) as stream:
        async for _ in stream.stream_text(delta=delta):
            pass
    assert "did not pass" in run.text


async def test_langchain_checks_structured_output(web, url):
    script = Script(Call("Finding", finding(INVENTED)), read(url), Call("Finding", finding(url)))
    agent, run = langchain_agent(script, response_format=ToolStrategy(Finding)), Run(web)
    state = await agent.ainvoke({"messages": "When?"}, langchain.config(run))
    assert state["structured_response"] == Finding(**finding(url))
    assert (run.verdict.ok, run.outcome.rounds) == (True, 1)


async def test_langchain_resumes_from_a_checkpoint_with_a_named_run(web, site, url):
    script = Script(read(url), read(f"{site.origin}/b"), f"{FACT} ({url}).")
    approval = HumanInTheLoopMiddleware({"web_read": True})
    agent = langchain_agent(script, approval, checkpointer=InMemorySaver())
    approve = Command(resume={"decisions": [{"type": "approve"}]})
    for step in ({"messages": "When?"}, approve, approve):
        await agent.ainvoke(step, langchain.config(run := Run(web, "chat"), thread_id="chat"))
    assert (run.verdict.ok, run.spent.calls, run.task.prompt) == (True, 2, "When?")


async def test_one_langchain_agent_serves_many_runs(web, site, url):
    agent, runs = langchain_agent(Script(f"{FACT} ({url}).")), [Run(web), Run(web)]
    await runs[0].task.read(url)
    await runs[1].task.read(f"{site.origin}/b")
    await agent.abatch([{"messages": "When?"}] * 2, [langchain.config(run) for run in runs])
    assert [run.verdict.ok for run in runs] == [True, False]
    with pytest.raises(UsageError, match=r"config\(run\)"):
        await agent.ainvoke({"messages": "When?"})


@pytest.mark.parametrize("framework", ["langchain", "pydantic_ai", "openai_agents"])
async def test_code_that_does_not_await_uses_a_blocking_web(framework, bluff_then_read):
    def work():
        with BlockingWeb(allow_hosts=["127.0.0.1"], render=False) as web:
            run = Run(web, budget=Budget(calls=1))
            if framework == "langchain":
                langchain_agent(bluff_then_read).invoke(
                    {"messages": "When?"}, langchain.config(run)
                )
            elif framework == "pydantic_ai":
                agent = Agent(bluff_then_read.pydantic_model())
                agent.run_sync("When?", capabilities=[pydantic_ai.Didread(run)])
            else:
                agent = openai_agents.equip(sdk_agent(bluff_then_read))
                run.wait_for(openai_agents.ask(run, agent, "When?"))
        return run

    run = await asyncio.to_thread(work)
    assert (run.verdict.ok, run.outcome.rounds, run.spent.calls) == (True, 1, 1)


def test_the_wrong_kind_of_web_is_refused_with_the_remedy(web):
    with BlockingWeb() as blocking, pytest.raises(UsageError, match="from a Web"):
        claude_agent_sdk.equip(Run(blocking))
    with pytest.raises(UsageError, match="BlockingWeb"):
        langchain_agent(Script("Hi.")).invoke({"messages": "Hi."}, langchain.config(Run(web)))


async def test_claude_options_keep_what_the_user_set(web):
    own_hook, own_server = HookMatcher(hooks=[]), {"type": "stdio", "command": "notes"}
    own = ClaudeAgentOptions(
        allowed_tools=["Read"], hooks={"Stop": [own_hook]}, mcp_servers={"notes": own_server}
    )
    options = claude_agent_sdk.equip(Run(web), own)
    assert options.allowed_tools == ["Read", "mcp__didread__web_search", "mcp__didread__web_read"]
    assert options.disallowed_tools == ["WebFetch", "WebSearch"]
    assert options.mcp_servers["notes"] == own_server
    assert options.hooks["Stop"][0] is own_hook
    assert (own.allowed_tools, own.hooks) == (["Read"], {"Stop": [own_hook]})
    unseen = await options.hooks["Stop"][1].hooks[0]({"session_id": "s"}, None, {})
    assert "checked nothing" in unseen["systemMessage"]


async def test_langchain_goes_on_after_arguments_that_are_not_json(web, url):
    broken = Call("web_read", '{"url": ')
    script, stubborn = Script(broken, read(url), f"{FACT} ({url})."), Script(broken)
    await langchain_agent(script).ainvoke({"messages": "When?"}, langchain.config(run := Run(web)))
    assert (script.seen.results[0][0][:11], run.text) == ("BAD_REQUEST", f"{FACT} ({url}).")
    await langchain_agent(stubborn).ainvoke({"messages": "When?"}, langchain.config(Run(web)))
    assert len(stubborn.requests) == 3
