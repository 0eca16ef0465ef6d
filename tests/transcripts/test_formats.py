import contextlib
import copy
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from didread.errors import UsageError
from didread.transcripts import NotAudited, audit, records, transcripts_in
from tests.transcripts.runs import (
    OTHER,
    PAGE,
    URL,
    calls,
    fetches,
    findings,
    grades,
    lines,
    says,
    user,
)

QUESTION = "When does it open?"
ANSWER = f"It opens at nine ({URL}). Fares rose ({OTHER})."
REFUSAL = "Error: 403 Forbidden"
EXCHANGED = [("a", URL, PAGE), ("b", OTHER, REFUSAL)]


def claude_code():
    return [*user(QUESTION), *fetches(), *fetches(OTHER, REFUSAL), *says(ANSWER)]


def anthropic():
    return [record["message"] for record in claude_code()]


def chat():
    made = [
        {"id": id, "function": {"name": "get_page", "arguments": json.dumps({"url": url})}}
        for id, url, _ in EXCHANGED
    ]
    return [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "content": None, "tool_calls": made},
        *({"role": "tool", "tool_call_id": id, "content": text} for id, _, text in EXCHANGED),
        {"role": "assistant", "content": ANSWER},
    ]


def responses():
    items = [{"role": "user", "content": [{"type": "input_text", "text": QUESTION}]}]
    for id, url, text in EXCHANGED:
        arguments = json.dumps({"url": url})
        items += [
            {"type": "function_call", "call_id": id, "name": "visit", "arguments": arguments},
            {"type": "function_call_output", "call_id": id, "output": text},
        ]
    said = [{"type": "output_text", "text": ANSWER, "annotations": []}]
    return [*items, {"type": "message", "role": "assistant", "content": said}]


def codex():
    context = {"role": "user", "content": "<environment_context>zsh</environment_context>"}
    first, *rest = ({"type": "response_item", "payload": item} for item in responses())
    for item in (record["payload"] for record in rest if "output" in record["payload"]):
        blocks = json.dumps([{"type": "text", "text": item["output"]}])
        item["output"] = f"Wall time: 0.5 seconds\nOutput:\n{blocks}"
    return [
        {"type": "session_meta", "payload": {"id": "s"}},
        {"type": "response_item", "payload": context},
        first,
        {"type": "event_msg", "payload": {"type": "user_message", "message": QUESTION}},
        *rest,
        {"type": "event_msg", "payload": {"type": "task_complete", "last_agent_message": ANSWER}},
    ]


def langchain(how):
    from langchain_core import load, messages

    made = [{"id": id, "name": "load_url", "args": {"url": url}} for id, url, _ in EXCHANGED]
    run = [
        messages.HumanMessage(QUESTION),
        messages.AIMessage("", tool_calls=made),
        *(messages.ToolMessage(text, tool_call_id=id) for id, _, text in EXCHANGED),
        messages.AIMessage(ANSWER),
    ]
    dumps = {"dict": messages.message_to_dict, "dumpd": load.dumpd}
    return [dumps.get(how, messages.BaseMessage.model_dump)(message) for message in run]


def events(*values):
    return "".join(f"event: x\ndata: {json.dumps(value)}\n\n" for value in values)


def anthropic_stream():
    pieces = [{"type": "text_delta", "text": text} for text in (ANSWER[:25], ANSWER[25:])]
    return events(
        {"type": "message_start", "message": {"role": "assistant", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": piece} for piece in pieces),
        {"type": "message_stop"},
    )


def chat_stream():
    pieces = [{"delta": {"content": ANSWER[:25]}}, {"delta": {"content": ANSWER[25:]}}]
    return events(*({"choices": [piece]} for piece in pieces)) + "data: [DONE]\n"


RUNS = {
    "claude code": lambda: lines(claude_code()),
    "claude code, as a list": claude_code,
    "codex": lambda: lines(codex()),
    "anthropic": anthropic,
    "anthropic, a message a line": lambda: lines(anthropic()),
    "anthropic, streamed": lambda: {
        "request": {"messages": anthropic()[:-1]},
        "response": anthropic_stream(),
    },
    "chat": lambda: {"messages": chat()},
    "chat, streamed": lambda: {"request": {"messages": chat()[:-1]}, "response": chat_stream()},
    "chat, a log of requests": lambda: lines(
        {"request": {"messages": chat()[:n]}, "response": {"choices": [{"message": chat()[n]}]}}
        for n in (2, 5)
    ),
    "responses": lambda: {
        "request": {"input": responses()[:-1]},
        "response": {"output": responses()[-1:]},
    },
    "responses, streamed": lambda: {
        "request": {"input": responses()[:-1]},
        "response": events({"type": "response.output_item.done", "item": responses()[-1]}),
    },
    "langgraph state": lambda: {"values": {"messages": langchain("model_dump")}},
    "langchain, messages_to_dict": lambda: langchain("dict"),
    "langchain, dumpd": lambda: langchain("dumpd"),
}


@pytest.mark.parametrize("name", RUNS)
def test_one_run_gets_one_verdict_in_every_format(name, audit_of):
    [audited] = audit_of(RUNS[name]())
    assert (audited.prompt, audited.answer) == (QUESTION, ANSWER)
    assert grades(audited) == [(URL, "full", ""), (OTHER, "failed", "HTTP_403")]
    assert findings(audited) == ["failed"]


def test_each_line_may_be_a_conversation_of_its_own(audit_of):
    bluff = [{"role": "user", "content": "And fares?"}, *chat()[2:3], *chat()[4:]]
    first, second = audit_of(lines([{"messages": chat()}, {"messages": bluff}]))
    assert (URL, "full", "") in grades(first)
    assert (URL, "unknown", "") in grades(second)


def server_tool(name, arguments, content):
    return [
        {"type": "server_tool_use", "id": name, "name": name, "input": arguments},
        {"type": f"{name}_tool_result", "tool_use_id": name, "content": content},
    ]


def fetched(**source):
    document = {"type": "document", "title": "Hours", "source": source}
    return {"type": "web_fetch_result", "url": URL, "content": document}


@pytest.mark.parametrize(
    ("content", "grade", "code"),
    [
        (fetched(type="text", data=PAGE), "full", ""),
        (fetched(type="text", data=""), "failed", "EMPTY_PAGE"),
        (fetched(type="base64", data="JVBERi0="), "opaque", ""),
        ({"error_code": "max_uses_exceeded"}, "failed", "BUDGET"),
        ({"error_code": "url_not_accessible"}, "failed", "UNREACHABLE"),
    ],
)
def test_anthropics_own_fetch(content, grade, code, audit_of):
    blocks = [*server_tool("web_fetch", {"url": URL}, content), {"type": "text", "text": "Nine."}]
    [audited] = audit_of({"type": "message", "role": "assistant", "content": blocks})
    assert grades(audited) == [(URL, grade, code)]


def test_citations_beside_the_text_are_checked(audit_of):
    hits = [{"type": "web_search_result", "url": URL, "title": "Hours", "encrypted_content": "x"}]
    blocks = server_tool("web_search", {"query": "hours"}, hits) + [
        {"type": "text", "text": "So. ", "citations": [{"url": url, "cited_text": "So"}]}
        for url in (URL, OTHER)
    ]
    [audited] = audit_of({"role": "assistant", "content": blocks})
    cited = [(citation.url, citation.grade) for citation in audited.verdict.citations]
    assert cited == [(URL, "snippet"), (OTHER, None)]
    assert findings(audited) == ["never_read"]


@pytest.mark.parametrize(
    ("action", "errors"),
    [
        ({"type": "search", "query": "hours"}, []),
        ({"type": "open_page"}, []),
        (None, []),
        ({"type": "search", "sources": [{"type": "url", "url": URL}]}, ["never_read"]),
    ],
)
def test_hits_that_were_not_kept_accuse_nobody(action, errors, audit_of):
    searched = {"type": "web_search_call", "status": "completed", "action": action}
    [audited] = audit_of({"output": [searched, responses()[-1]]})
    assert findings(audited) == errors
    assert errors or "cannot_check" in findings(audited, "note")


def test_turns_that_the_provider_holds_accuse_nobody(audit_of):
    request = {"model": "m", "previous_response_id": "resp_1", "input": responses()[:3]}
    [audited] = audit_of({"request": request, "response": {"output": responses()[-1:]}})
    assert audited.verdict.ok


@pytest.mark.parametrize("kept_as", ["progress", "sidechain", "file", "background"])
def test_a_sub_agents_calls_count(kept_as, audit_of, tmp_path):
    work = [r | {"isSidechain": True} for r in claude_code()[:-1] + says("Not the answer.")]
    launched = {"agentId": "a1", "status": "async_launched" if kept_as == "background" else "done"}
    start, report = calls("Agent", {"prompt": "Find out."}, "Found.", toolUseResult=launched)
    between = {
        "progress": [{"type": "progress", "data": {"message": r, "agentId": "a1"}} for r in work],
        "sidechain": work,
    }.get(kept_as, [])
    if not between:
        (tmp_path / "run" / "subagents").mkdir(parents=True)
        (tmp_path / "run" / "subagents" / "agent-a1.jsonl").write_text(lines(work))
    notice = user("<task-notification><task-id>a1</task-id>") if kept_as == "background" else []
    [audited] = audit_of(lines(user("Go."), [start, *between, report], notice, says(ANSWER)))
    assert grades(audited) == [(URL, "full", ""), (OTHER, "failed", "HTTP_403")]
    assert [path.name for path in transcripts_in(tmp_path)] == ["run.jsonl"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text + '{"type": "assistant", "message": {"con',
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "\n\n").rstrip(),
        lambda text: "Starting…\n" + text.replace("\n", ",\n"),
        lambda text: "".join(json.dumps(json.loads(x), indent=2) for x in text.splitlines()),
    ],
)
def test_a_file_as_people_save_it(saved, audit_of):
    [audited] = audit_of(saved(lines(claude_code())))
    assert findings(audited) == ["failed"]


def test_a_damaged_line_might_have_held_the_read(audit_of, caplog):
    text = lines(user(QUESTION), fetches()) + "{damaged\n" + lines(says(ANSWER))
    assert audit_of(text)[0].verdict.ok
    assert "not JSON" in caplog.text


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "unknown format"),
        (b"# Notes\n\nNot JSON.\n", "unknown format"),
        (b'{"name": "x", "messages": ["a"], "input": "b"}', "unknown format"),
        (b'[\n {"role": "user", "content": "Hi"},\n {"role": "assis', "cut short"),
        (b"[" * 100_000, "not valid JSON"),
        (lines(claude_code()).encode("utf-16"), "not UTF-8"),
        (b'{"text": "' + b"a" * 300_000 + b'"}', "over 200,000 characters"),
    ],
    ids=range(7),
)
def test_what_is_not_a_transcript_is_named(content, reason, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "LARGEST_RECORD", 200_000)
    (path := tmp_path / "other.json").write_bytes(content)
    with pytest.raises(UsageError, match=f"other.json: .*{reason}"):
        list(audit(path))


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_no_odd_value_crashes_a_reader(audit_of, data):
    run = copy.deepcopy(data.draw(st.sampled_from([claude_code, codex, chat, responses]))())
    odd = st.sampled_from(
        [None, 0, 1.5, True, "", "\ud800", "http://[", [], [None], {}, {"url": 1}]
    )
    for _ in range(3):
        owner, key = data.draw(st.sampled_from(list(places(run))))
        owner[key] = copy.deepcopy(data.draw(odd))
    with contextlib.suppress(NotAudited):
        for audited in audit_of(lines(run)):
            assert json.loads(json.dumps(audited.to_json()))["ok"] == audited.verdict.ok


def test_a_record_that_starts_after_a_call_might_have_lost_the_read(audit_of):
    assert audit_of(lines(fetches(OTHER)[1:], fetches(), says(ANSWER)))[0].verdict.ok
