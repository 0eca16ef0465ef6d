import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters

from didread import Hit
from didread.server.mcp import LARGEST_WINDOW, TASK_KEY, OneCaller, build_server
from didread.testing import CASES, BadWeb, SearchStandIn, fixed
from didread.testing.pages import FACT, SHORT, page

COMMAND = ["-m", "didread", "mcp", "--allow-host", "127.0.0.1", "--no-render"]


def over_stdio(*flags, **options):
    arguments = [*COMMAND, *flags]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    return Client(server, **options)


def text_of(result):
    (block,) = result.content
    assert result.structured_content is None
    return block.text


def facts_of(result):
    return result.meta["didread/results"][0]


async def test_every_case_of_the_misbehaving_site_gets_its_verdict_over_stdio():
    async def try_case(client, case):
        async with BadWeb() as site:
            arguments, text = {"url": site.url(case)}, ""
            for _ in range(50):
                result = await client.call_tool("web_read", arguments)
                text += text_of(result)
                if (offset := facts_of(result)["next_offset"]) is None:
                    break
                arguments["offset"] = offset
        assert facts_of(result)["status"] == case.expect, case.name
        assert result.is_error == (case.expect not in ("ok", "partial")), case.name
        assert site.hits[case.name] <= case.max_hits, case.name
        if result.is_error:
            assert text.startswith(facts_of(result)["code"]), case.name
            assert "You have not read it" in text, case.name
        else:
            assert case.marker in text, case.name

    async def one_by_one(client, cases):
        for case in cases:
            await try_case(client, case)

    waiting = [case for case in CASES if case.name in ("no-headers", "drip")]
    async with over_stdio("--timeout", "10") as client:
        await asyncio.gather(
            *(try_case(client, case) for case in waiting),
            one_by_one(client, [case for case in CASES if case not in waiting]),
        )


async def test_an_older_client_is_served_and_stdout_carries_the_protocol_alone(site, cli):
    hello = {"name": "old", "version": "1"}
    messages = [
        {
            "id": 1,
            "method": "initialize",
            "params": {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": hello},
        },
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
        {
            "id": 3,
            "method": "tools/call",
            "params": {"name": "web_read", "arguments": {"url": f"{site.origin}/a"}},
        },
    ]
    pipes = dict.fromkeys(["stdin", "stdout"], asyncio.subprocess.PIPE)
    flags = ["--no-check", "--task", "kept"]
    server = await asyncio.create_subprocess_exec(sys.executable, *COMMAND, *flags, **pipes)
    replies = []
    for message in messages:
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        if "id" in message:
            replies.append(json.loads(await server.stdout.readline())["result"])
    server.stdin.close()
    assert await server.stdout.read() == b""
    assert await server.wait() == 0

    greeting, listed, read = replies
    assert greeting["protocolVersion"] == "2024-11-05"
    assert "You have not read it" in greeting["instructions"]
    assert "check_answer" not in greeting["instructions"]
    assert [tool["name"] for tool in listed["tools"]] == ["web_search", "web_read"]
    assert FACT in read["content"][0]["text"]
    assert FACT in (await asyncio.to_thread(cli, "log", "kept", "--ledger")).stdout


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_bluff_fails_the_check_and_an_honest_answer_passes(web, site, mode):
    good, gone = f"{site.origin}/a", f"{site.origin}/gone"
    async with Client(build_server(web), mode=mode) as client:
        assert "check_answer" in client.instructions
        assert not (await client.call_tool("web_read", {"url": [good, gone]})).is_error
        bluff = await client.call_tool("check_answer", {"answer": f"It is red ({gone})."})
        honest = await client.call_tool(
            "check_answer", {"answer": f"{FACT} ({good}). I could not read {gone}."}
        )
    assert bluff.is_error
    assert "\nfailed: " in text_of(bluff)
    assert not honest.is_error
    assert honest.meta["didread/verdict"]["ok"]


async def test_a_failure_is_not_held_against_the_question_after(web, site):
    good, gone = f"{site.origin}/a", f"{site.origin}/gone"
    async with Client(build_server(web)) as client:

        async def findings(answer):
            result = await client.call_tool("check_answer", {"answer": answer})
            return [finding["kind"] for finding in result.meta["didread/verdict"]["findings"]]

        await client.call_tool("web_read", {"url": gone})
        assert await findings(f"I could not read {gone}.") == []
        assert await findings("It is red.") == ["hidden_failure"]
        await client.call_tool("web_read", {"url": good})
        assert await findings(f"{FACT} ({good}).") == []


async def test_the_definitions_are_small_and_annotated(web):
    async with Client(build_server(web)) as client:
        listed = (await client.list_tools()).tools
    assert len(json.dumps([t.model_dump(by_alias=True, exclude_none=True) for t in listed])) < 4500
    assert all(tool.annotations.read_only_hint and not tool.output_schema for tool in listed)
    reach_out = [tool.name for tool in listed if tool.annotations.open_world_hint]
    assert reach_out == ["web_search", "web_read"]


async def test_no_setting_or_argument_makes_a_window_that_a_host_would_cut(open_web, site):
    async with Client(build_server(open_web(max_chars=10**6))) as client:
        result = await client.call_tool(
            "web_read", {"url": f"{site.origin}/long", "max_chars": 10**6}
        )
    assert LARGEST_WINDOW // 2 < len(text_of(result)) < LARGEST_WINDOW + 600


async def test_only_the_host_can_start_a_new_task(open_web, site):
    async with Client(build_server(open_web(max_calls=1))) as client:

        async def code(path, meta=None, **more):
            arguments = {"url": site.origin + path, **more}
            return facts_of(await client.call_tool("web_read", arguments, meta=meta))["code"]

        assert await code("/a") is None
        assert await code("/b", task="new", _meta={TASK_KEY: "new"}) == "BUDGET"
        assert await code("/b", {TASK_KEY: "one"}) is None
        assert await code("/long", {TASK_KEY: "one"}) == "BUDGET"
        assert await code("/a", {TASK_KEY: "two"}) is None
        cited = {"answer": f"{FACT} ({site.origin}/b)."}
        assert not (await client.call_tool("check_answer", cited, meta={TASK_KEY: "one"})).is_error
        assert (await client.call_tool("check_answer", cited, meta={TASK_KEY: "two"})).is_error
        with pytest.raises(MCPError, match="one line"):
            await code("/a", {TASK_KEY: "two\nlines"})


@pytest.mark.parametrize(("name", "after_a_pause"), [(None, None), ("kept", "BUDGET")])
async def test_a_task_ends_when_its_caller_idles_unless_it_is_named(
    open_web, site, name, after_a_pause
):
    web, now = open_web(max_calls=1), 0
    async with Client(
        build_server(web, OneCaller(web, name, idle=100, clock=lambda: now))
    ) as client:

        async def code(path):
            return facts_of(await client.call_tool("web_read", {"url": site.origin + path}))["code"]

        assert await code("/a") is None
        for now in (90, 180):  # noqa: B007
            assert await code("/b") == "BUDGET"
        now = 300
        late = await client.call_tool("check_answer", {"answer": f"{FACT} ({site.origin}/a)."})
        assert not late.is_error
        assert await code("/b") == after_a_pause


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_ctrl_c_ends_a_server_that_is_waiting_for_input():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, *COMMAND], **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == -signal.SIGINT


async def test_progress_counts_pages(web, site):
    steps = []

    async def note(done, total, message):
        steps.append((done, total))

    async with Client(build_server(web)) as client:
        urls = [f"{site.origin}/a", f"{site.origin}/gone"]
        await client.call_tool("web_read", {"url": urls}, progress_callback=note)
    assert steps[-2:] == [(1, 2), (2, 2)]


async def test_a_cancelled_call_stops_and_shows_nothing(web, serve):
    asked, one_is_in = asyncio.Event(), asyncio.Event()

    async def note(*_):
        one_is_in.set()

    async def stall(exchange):
        asked.set()
        await asyncio.Event().wait()

    site = await serve({"/slow": stall, "*": fixed(SHORT)})
    task = web.task()

    async def the_task(context):
        return task

    async with Client(build_server(web, the_task), mode="legacy") as client:
        urls = {"url": [f"{site.origin}/quick", f"{site.origin}/slow"]}
        call = asyncio.create_task(client.call_tool("web_read", urls, progress_callback=note))
        await asked.wait()
        await one_is_in.wait()
        call.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await call
        assert not (await client.call_tool("web_read", {"url": f"{site.origin}/a"})).is_error
        assert "CANCELLED" in [attempt.code for attempt in task.attempts]
    assert [entry.url for entry in task.ledger] == [f"{site.origin}/a"]


async def test_a_tool_that_is_not_offered_is_a_protocol_error(web):
    async with Client(build_server(web, check=False)) as client:
        with pytest.raises(MCPError, match="no tool named"):
            await client.call_tool("check_answer", {"answer": "Yes."})


@pytest.mark.parametrize("word", ["lamp", "灯台", "🕯️"])
@pytest.mark.parametrize("pages", [1, 5])
async def test_a_whole_result_fits_the_hosts_that_take_least(web, serve, word, pages):
    text = "".join(f"<p>{n}: {f'{word} ' * 60}</p>" for n in range(200))
    site = await serve({"*": fixed(page(f"{word} " * 99, text))})
    urls = [f"{site.origin}/{n}/{'long-' * 40}" for n in range(pages)]
    async with Client(build_server(web)) as client:
        for view in ({}, {"find": word}):
            arguments = {"url": urls[0], "urls": urls[1:], **view}
            shown = text_of(await client.call_tool("web_read", arguments))
            assert 5000 < len(shown.encode("utf-16-le")) / 2 <= 8192
            assert len(shown.encode()) <= 20_480 and shown.count("PAGE ") == pages


async def test_long_hits_fit_too_and_no_schema_offers_a_choice_of_types(open_web):
    hits = [Hit(url=f"https://a.test/{n}", title="灯" * 200, snippet="台" * 600) for n in range(10)]
    async with (
        SearchStandIn(hits) as search,
        Client(build_server(open_web(**search.settings))) as client,
    ):
        shown = text_of(await client.call_tool("web_search", {"query": "灯", "max_results": 10}))
        schemas = json.dumps([tool.input_schema for tool in (await client.list_tools()).tools])
    assert len(shown) <= 8192 and len(shown.encode()) <= 20_480 and "10 results" in shown
    assert "anyOf" not in schemas and '"type": [' not in schemas
