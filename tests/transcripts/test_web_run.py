"""Codex's `web.run`, called directly and from a script. OpenAI's side of it is written by hand."""

import json

import pytest

from tests.transcripts.runs import OTHER, PAGE, SENTENCE, URL, findings, grades, lines

RULE = "\n" + "-" * 80 + "\n"


def item(heading, reference, rest):
    return f"{heading}\n\ue200cite\ue202{reference}\ue201 [wordlim: 200] {rest}"


def view(named, numbered, total, heading=f"Hours ({URL})"):
    text = " ".join(f"L{number}: {line}" for number, line in numbered)
    source = f'Source: open({{"ref_id":"{named}","lineno":null}}); Total lines: {total}'
    return item(heading, "turn1view0", f"Content type: text/html; {source}\n{text}")


HITS = RULE.join(item(f"T ({u})", f"turn0search{n}", "Nine.") for n, u in enumerate((URL, OTHER)))
LINKED = SENTENCE.replace("harbour office", "\ue200cite\ue2023†harbour office†harbour.test\ue201")
REFUSED = view("turn0search1", [(0, "Failed to fetch: (403) Forbidden")], 1, "Internal Error ()")


def direct(output):
    call = {"type": "function_call", "namespace": "web", "name": "run", "arguments": "{}"}
    return [call, {"type": "function_call_output", "output": output}]


def scripted(output, source="text(await tools.web__run({open: [{ref_id: ref}]}))"):
    printed = "Script completed\nWall time 0.8 seconds\nOutput:\n" + output
    call = {"type": "custom_tool_call", "name": "exec", "input": source}
    return [call, {"type": "custom_tool_call_output", "output": printed}]


def as_json(output):
    return scripted(json.dumps({"result": output}))


def rollout(*exchanges, answer="Done."):
    items = [each | {"call_id": f"c{n}"} for n, pair in enumerate(exchanges) for each in pair]
    items = [{"role": "user", "content": "Go."}, *items, {"role": "assistant", "content": answer}]
    return lines({"type": "response_item", "payload": each} for each in items)


@pytest.mark.parametrize("call", [direct, scripted, as_json])
def test_hits_pages_and_failures_are_told_apart(call, audit_of):
    opened = RULE.join([view("turn0search0", [(0, LINKED), (1, PAGE[-300:])], 2), REFUSED])
    [audited] = audit_of(rollout(call(HITS), call(opened), answer=f'"{SENTENCE}" ({URL})'))
    assert grades(audited) == [
        *((url, "snippet", "") for url in (URL, OTHER)),
        (URL, "full", ""),
        (OTHER, "failed", "HTTP_403"),
    ]
    assert "quote_not_found" not in findings(audited, "error", "warning")


def test_windows_of_lines_add_up(audit_of):
    windows = (direct(view(URL, [(n, PAGE), (n + 1, "More.")], 4)) for n in (0, 2))
    assert [grade for _, grade, _ in grades(audit_of(rollout(*windows))[0])] == ["partial", "full"]


@pytest.mark.parametrize(("output", "errors"), [(HITS, ["never_read"]), ("gAAAAencrypted", [])])
def test_an_invented_source_is_caught_if_the_hits_were_kept(output, errors, audit_of):
    [audited] = audit_of(rollout(direct(output), answer="So says https://made-up.test/page."))
    assert findings(audited) == errors


def test_a_call_that_only_the_script_shows_is_read_from_it(audit_of):
    source = f'text(await tools.mcp__fetch__fetch({{url: "{OTHER}"}}))'
    [audited] = audit_of(rollout(scripted("Error: 403", source)))
    assert grades(audited) == [(OTHER, "failed", "HTTP_403")]


@pytest.mark.parametrize(("printed", "grade"), [(PAGE, "full"), ("512 characters", "opaque")])
def test_a_page_is_shown_only_if_the_script_prints_it(printed, grade, audit_of):
    logged = {"type": "McpToolCall", "id": "exec-1", "server": "fetch", "tool": "fetch"}
    logged |= {"arguments": {"url": URL}, "result": {"content": [{"type": "text", "text": PAGE}]}}
    records = rollout(scripted(printed, "tools.mcp__fetch__fetch(x)")).splitlines(keepends=True)
    event = {"type": "event_msg", "payload": {"type": "item_completed", "item": logged}}
    records.insert(2, lines([event]))
    assert grades(audit_of("".join(records))[0]) == [(URL, grade, "")]
