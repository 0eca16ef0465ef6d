"""What makes a finding count: levels, the reader's note, other tools, and unfinished answers."""

import agents
import pytest
from claude_agent_sdk import ClaudeAgentOptions
from langchain.agents import create_agent
from pydantic_ai import Agent

import didread
from didread import Run
from didread.integrations import claude_agent_sdk, langchain, openai_agents, pydantic_ai
from didread.testing.pages import FACT
from tests.integrations.scripted import BLUFF, INVENTED, Call, Cut, Script, Withheld, read
from tests.integrations.test_contract import DRIVERS, QUESTION, openai_client

WIKI = "https://wiki.harbour.test/keepers"
KEPT = f"Ada Finch kept the light for 31 years ({WIKI})."
SEE_THE_ENDING = ["anthropic", "openai", "openai_chat", "pydantic_ai", "langchain", "langgraph"]


def search_wiki(query: str) -> list[dict]:
    """Search the harbour's wiki."""
    return [
        {"source": WIKI, "text": "Ada Finch kept the light for 31 years."},
        {"source": f"{WIKI}/pay", "text": "A keeper was paid 52 pounds a year."},
    ]


@pytest.mark.parametrize("name", DRIVERS)
async def test_a_wrong_figure_reaches_the_reader_as_a_note(name, web, site):
    wrong = f"{FACT.replace('1874', '1847')} ({site.origin}/a)."
    run = Run(web)
    text = await DRIVERS[name](run, Script(read(f"{site.origin}/a"), wrong), QUESTION)
    assert run.verdict.ok and run.outcome.rounds == 0
    assert text.startswith(wrong) and "1847" in text.removeprefix(wrong)


async def test_a_level_can_send_a_wrong_figure_back(web, site):
    right = f"{FACT} ({site.origin}/a)."
    script = Script(read(f"{site.origin}/a"), right.replace("1874", "1847"), right)
    run = Run(web, levels={"figure_not_found": "error"})
    assert await DRIVERS["anthropic"](run, script, QUESTION) == right


def test_levels_have_the_last_word_and_are_checked(web):
    verdict = didread.check(BLUFF, didread.Ledger(), strict=True, levels={"never_read": "note"})
    assert [f.level for f in verdict.findings if f.kind == "never_read"] == ["note"]
    for wrong in ({"never_red": "error"}, {"never_read": "fatal"}):
        with pytest.raises(didread.UsageError):
            Run(web, levels=wrong)


@pytest.mark.parametrize("name", SEE_THE_ENDING)
async def test_a_cut_answer_goes_back_and_a_withheld_one_does_not_pass(name, web):
    assert await DRIVERS[name](Run(web), Script(Cut("It was"), "Hello."), "Hi") == "Hello."
    run = Run(web)
    assert "did not pass" in await DRIVERS[name](run, Script(Withheld("It was")), "Hi")
    assert ([f.kind for f in run.verdict.findings], run.outcome.rounds) == (["unfinished"], 0)


async def with_pydantic_ai(run, script):
    agent = Agent(script.pydantic_model(), tools=[search_wiki])
    await agent.run(QUESTION, capabilities=[pydantic_ai.Didread(run)])


async def with_langchain(run, script):
    agent = create_agent(script.langchain_model(), [search_wiki], middleware=[langchain.Didread()])
    await agent.ainvoke({"messages": QUESTION}, langchain.config(run))


async def with_openai_agents(run, script, tool=None):
    model = agents.OpenAIResponsesModel("m", openai_client(script))
    agent = agents.Agent(
        "Historian", model=model, tools=[tool or agents.function_tool(search_wiki)]
    )
    await openai_agents.ask(run, openai_agents.equip(agent), QUESTION)


@pytest.mark.parametrize("drive", [with_pydantic_ai, with_langchain, with_openai_agents])
async def test_what_a_retrieval_tool_returned_may_be_cited(drive, web):
    run = Run(web)
    await drive(run, Script(Call("search_wiki", {"query": "keepers"}), BLUFF, KEPT))
    assert (run.text, run.outcome.rounds) == (KEPT, 1)
    assert ["52 pounds" in entry.text for entry in run.task.ledger] == [False, True]


async def test_another_agents_word_is_no_source(web):
    model = agents.OpenAIResponsesModel("m", openai_client(Script(BLUFF)))
    helper = agents.Agent("Helper", instructions="Help.", model=model).as_tool("helper", "Asks.")
    await with_openai_agents(run := Run(web), Script(Call("helper", {"input": "?"}), BLUFF), helper)
    assert not run.verdict.ok


async def test_the_claude_sdk_records_mcp_tools_and_not_the_links_in_files(web):
    run = Run(web)
    hook = claude_agent_sdk.equip(run, ClaudeAgentOptions()).hooks["PostToolUse"][0].hooks[0]
    for name, result in {"mcp__wiki__lookup": search_wiki(""), "Read": INVENTED}.items():
        await hook({"tool_name": name, "tool_input": {}, "tool_response": result}, None, {})
    assert [entry.url for entry in run.task.ledger] == [WIKI, f"{WIKI}/pay"]


@pytest.mark.parametrize(
    ("name", "arguments", "result"),
    [
        ("fetch_page", {"url": WIKI}, "Error: 403 Forbidden"),
        ("fetch_page", {"url": "https://a.test/"}, f"{FACT}, and still burns. More at {WIKI}"),
        ("save_note", {"text": f"See {WIKI}"}, f"Saved: See {WIKI}"),
    ],
)
async def test_a_tool_that_only_mentions_a_page_has_not_read_it(web, name, arguments, result):
    await (run := Run(web)).record_tool(name, arguments, result)
    assert not (await run.review(KEPT)).passed


async def test_a_page_can_be_recorded_by_hand_and_a_figure_may_come_from_a_calculator(web):
    await (run := Run(web)).record(url=WIKI, text="Ada Finch kept the light for 31 years.")
    await run.record_tool("calculate", {"expression": "31 * 365"}, 11315)
    answer = f"Ada Finch kept the light for 31 years, or 11,315 nights ({WIKI})."
    assert (await run.review(answer)).verdict.findings == ()
