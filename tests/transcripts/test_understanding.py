"""Calls and answers in unusual places are read, or else the run is not audited. None passes."""

import json
import subprocess
import sys

import pytest

from didread.checking import Verdict
from didread.checking.repair import Review
from didread.errors import UsageError
from didread.transcripts import NotAudited, ToolNames, audit
from tests.transcripts.runs import OTHER, URL, calls, fetches, findings, grades, lines, says, user

BLUFF = f"Fares rose, according to {OTHER}."
CALL = json.dumps({"name": "visit", "arguments": {"url": OTHER}})
REFUSED = user("Fares?") + fetches(OTHER, "Error: 403")
COMPLAINT = Review("", Verdict(findings=(), citations=(), disclosure=""), 0, True).message + OTHER


def chat(*middle):
    said = [{"role": role, "content": text} for role, text in middle]
    return [{"role": "user", "content": "Fares?"}, *said, {"role": "assistant", "content": BLUFF}]


def around(*messages):
    first, last = chat()
    return [first, *messages, last]


@pytest.mark.parametrize(
    "call",
    [
        f"<think>Use <tool_call> now.</think>\n<tool_call>\n{CALL}\n</tool_call>",
        f"<tool_call><function=visit>\n<parameter=url>\n{OTHER}\n</parameter></function></tool_call>",
        f"<tool_call>visit\n<arg_key>url</arg_key><arg_value>{OTHER}</arg_value></tool_call>",
        CALL,
    ],
)
@pytest.mark.parametrize(
    "result", [("user", "<tool_response>\nError: 403\n</tool_response>"), ("tool", "Error: 403")]
)
def test_a_call_in_tags_is_read(call, result, audit_of):
    [audited] = audit_of(chat(("assistant", call), result))
    assert grades(audited) == [(OTHER, "failed", "HTTP_403")]
    assert not audited.verdict.ok


def test_tagged_calls_and_results_pair_up_in_order(audit_of):
    both = "".join(f"<tool_call>{CALL.replace(OTHER, url)}</tool_call>" for url in (URL, OTHER))
    results = "".join(f"<tool_response>Error: {code}</tool_response>" for code in (404, 403))
    turns = [("human", "Fares?"), ("gpt", both), ("tool", results), ("gpt", BLUFF)]
    [audited] = audit_of({"conversations": [{"from": who, "value": text} for who, text in turns]})
    assert [code for _, _, code in grades(audited)] == ["HTTP_404", "HTTP_403"]


@pytest.mark.parametrize(
    ("run", "named"),
    [
        (chat(("assistant", "<tool_call>visit the page</tool_call>")), "<tool_call>"),
        (chat(("assistant", f"Action: visit\nAction Input: {OTHER}")), "Action Input"),
        (chat(("assistant", '[TOOL_CALLS][{"name": "visit"}]')), "TOOL_CALLS"),
        (chat(("assistant", f"<web_fetch>\n<url>{OTHER}</url>\n</web_fetch>")), "web_fetch"),
        (chat(("assistant", "Looking."), ("user", "Observation: 403")), "a result with no call"),
        *(
            (chat(("assistant", call), ("user", "Error: 403")), "visit")
            for call in (
                json.dumps({"action": "visit", "url": OTHER}),
                f"I will look.\n```json\n{CALL}\n```",
                f'[visit(url="{OTHER}")]',
                f"<go_visit><url>{OTHER}</url></go_visit>",
                f'<code>\nprint(visit_webpage("{OTHER}"))\n</code>',
            )
        ),
        (around({"role": "assistant", "content": [json.loads(CALL)]}), "visit"),
        (around({"role": "assistant", "content": "So.", "actions": [json.loads(CALL)]}), "visit"),
        (around({"role": "browser.open", "content": "403"}), "browser.open"),
        (lines(chat()[:1], [{"type": "fetch", "url": OTHER, "status": 403}], chat()[1:]), "fetch"),
        (lines(REFUSED) + '{"role": "assistant", "content": "So.",}\n', "last line"),
        (chat(("ipython", "403")), "ipython"),
        (around({"role": "assistant", "content": [{"toolUse": {"name": "visit"}}]}), "toolUse"),
        (around({"role": "assistant", "content": "", "toolCalls": [{"id": 1}]}), "toolCalls"),
        (around({"type": "computer_call", "call_id": "c"}), "computer_call"),
        ({"messages": chat(), "intermediate_steps": [["visit", "403"]]}, "intermediate_steps"),
        (lines([{"type": "tool.execution_start", "data": {}}], chat()), "tool.execution_start"),
        ({"trail": [{"tool": "visit", "args": {"url": OTHER}}]}, "tool"),
        (lines(REFUSED, calls("hand_in", {"text": BLUFF + " So it is."}, "ok")), "hand_in"),
        (lines(user("Go."), calls("python", {"code": "final_answer(x)"}, "")), "final_answer"),
    ],
)
def test_a_call_that_cannot_be_read_is_named(run, named, audit_of):
    with pytest.raises(NotAudited, match=f"was not audited: .*{named}"):
        audit_of(run)


@pytest.mark.parametrize(
    "answer",
    [
        "Qwen writes `<tool_call>` tags.",
        f"So:\n```\n<tool_call>{CALL}</tool_call>\n```",
        f"Send this:\n```json\n{CALL}\n```",
        "It returns a List<function>.",
        "Action: update(config) before Friday.",
        "<search>\n<form></form>\n</search>",
    ],
)
def test_an_answer_about_calls_is_no_call(answer, audit_of):
    [audited] = audit_of([*chat()[:1], {"role": "assistant", "content": answer}])
    assert audited.answer == answer


@pytest.mark.parametrize(
    "code", [f'js\nfetch("{URL}")', f'json\n{{"name": "web-app", "homepage": "{URL}"}}']
)
def test_code_that_the_user_asked_for_is_no_call(code, audit_of):
    assert len(audit_of(chat(("assistant", f"```{code}\n```"), ("user", "Thanks.")))) == 2


def test_a_hosts_settings_are_no_run(audit_of):
    settings = {"hooks": {"PreToolUse": [{"matcher": "*"}]}, "tools": [{"type": "web_search"}]}
    with pytest.raises(UsageError, match="unknown format"):
        audit_of(settings)


def test_the_turns_that_were_understood_still_get_their_verdicts(tmp_path):
    run = chat(("assistant", "<invoke name='x'>")) + [record["message"] for record in REFUSED]
    (path := tmp_path / "run.json").write_text(json.dumps([*run, chat()[-1]]))
    answers = audit(path)
    assert next(answers).turn == 2
    with pytest.raises(NotAudited):
        next(answers)


@pytest.mark.parametrize(
    "ending",
    [
        calls("final_answer", {"answer": BLUFF}, BLUFF),
        calls("mcp__x__submit", {"answer": {"text": "Fares rose.", "sources": [OTHER]}}, "ok")[:1],
        calls("attempt_completion", {"result": BLUFF}, "ok") + says("Submitted."),
        says(BLUFF) + calls("terminate", {"status": "success"}, "ok"),
        calls("hand_in", {"text": BLUFF}, "ok"),
    ],
)
def test_an_answer_handed_to_a_tool_is_checked(ending, audit_of):
    [audited] = audit_of(lines(REFUSED, ending), ToolNames(answer=["hand_*"]))
    assert "failed" in findings(audited)


def test_our_complaint_opens_no_turn_and_vouches_for_no_link(audit_of):
    sent_back = user("Fares?") + fetches() + says(BLUFF) + user(COMPLAINT)
    for then in ([], says(BLUFF)):
        [audited] = audit_of(lines(sent_back, then))
        assert (audited.answer, findings(audited)) == (BLUFF, ["never_read"])
    assert audit_of(lines(sent_back, says("I do not know.")))[0].verdict.ok


def test_levels_are_the_callers_to_set(tmp_path):
    (path := tmp_path / "run.jsonl").write_text(lines(user("Fares?"), fetches(), says(BLUFF)))
    assert findings(next(audit(path, levels={"never_read": "warning"})), "warning") == [
        "never_read"
    ]


def vercel_hosted(name, given, output):
    ids = {"toolCallId": "c", "toolName": name, "providerExecuted": True}
    result = {"type": "tool-result", "output": {"type": "json", "value": output}, **ids}
    return {"role": "assistant", "content": [{"type": "tool-call", "input": given, **ids}, result]}


def pydantic_hosted(name, given, output):
    ids = {"tool_call_id": "c", "tool_name": name}
    result = {"part_kind": "builtin-tool-return", "content": output, **ids}
    parts = [{"part_kind": "builtin-tool-call", "args": given, **ids}, result]
    return {"kind": "response", "parts": parts}


def inspect_hosted(name, given, output):
    used = {"type": "tool_use", "tool_type": "web_search", "id": "c", "name": name}
    used |= {"arguments": json.dumps(given), "result": json.dumps(output)}
    return {"role": "assistant", "content": [used]}


@pytest.mark.parametrize("framework", [vercel_hosted, pydantic_hosted, inspect_hosted])
@pytest.mark.parametrize(
    ("name", "given", "output", "finding"),
    [
        ("web_search", {}, {"status": "completed"}, "cannot_check"),
        ("web_search", {}, {"sources": [{"type": "url", "url": URL}]}, "never_read"),
        ("web_fetch", {"url": OTHER}, {"error_code": "url_not_accessible"}, "failed"),
        ("web_fetch", {"urls": [OTHER]}, [{"retrieved_url": OTHER}], "failed"),
    ],
)
def test_a_tool_that_the_provider_ran(framework, name, given, output, finding, audit_of):
    [audited] = audit_of(around(framework(name, given, output)))
    assert finding in findings(audited, "error", "note")


def test_an_adk_session(audit_of):
    parts = [
        ("user", {"text": "Fares?"}),
        ("model", {"functionCall": {"name": "load_web_page", "args": {"url": OTHER}}}),
        (
            "user",
            {"functionResponse": {"name": "load_web_page", "response": {"result": "Error: 403"}}},
        ),
        ("model", {"text": BLUFF}),
    ]
    events = [{"author": role, "content": {"role": role, "parts": [part]}} for role, part in parts]
    [audited] = audit_of(
        {"id": "s", "state": {}, "events": [*events, events[-1] | {"partial": True}]}
    )
    assert (audited.answer, grades(audited)) == (BLUFF, [(OTHER, "failed", "HTTP_403")])


def test_judging_text_loads_no_html_parser_and_no_event_loop():
    program = (
        "import sys, didread.hosts.review, didread.content.walls as walls; walls.load();"
        "sys.exit(' '.join({'turbohtml', 'asyncio'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
