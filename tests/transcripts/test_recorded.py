"""One run, as each real library and host recorded it. The programs in `recorded` made the files."""

import contextlib
import copy
import gzip
import json
import random
import sqlite3
from pathlib import Path

import pytest

from didread.errors import UsageError
from didread.transcripts import NotAudited, audit, files, transcripts_in
from tests.transcripts.runs import OTHER, URL, findings, grades, lines
from tests.transcripts.test_formats import ANSWER, places

RECORDED = Path(__file__).with_name("recorded")
UNREADABLE = {"smolagents.json": "tool-call", "no-content.otlp.json": "without their content"}
SAME_RUN = sorted(
    {p.name for p in transcripts_in(RECORDED)} - {*UNREADABLE, "gemini-api.grounded.json"}
)


def loaded(name):
    return list(files.records_in(RECORDED / name))


def is_the_run(audited):
    read_and_refused = [(url, grade) for url, grade, _ in grades(audited)]
    assert read_and_refused == [(URL, "full"), (OTHER, "failed")]
    return audited.answer.endswith(ANSWER) and "failed" in findings(audited)


@pytest.mark.parametrize("name", SAME_RUN)
def test_the_bluff_is_caught_in_every_record(name):
    [audited] = audit(RECORDED / name)
    assert is_the_run(audited)


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_record_that_cannot_be_read_is_not_audited(name):
    with pytest.raises(NotAudited, match=f"{name} was not audited: .*{UNREADABLE[name]}"):
        next(audit(RECORDED / name))


@pytest.mark.parametrize("name", [name for name in SAME_RUN if name.endswith(".jsonl")])
def test_lines_may_be_saved_as_one_list(name, audit_of):
    [audited] = audit_of(loaded(name))
    assert is_the_run(audited)


def test_grounding_is_cited_by_bytes_and_a_retrieval_may_fail():
    [audited] = audit(RECORDED / "gemini-api.grounded.json")
    cited = [(audited.answer[c.start : c.end], c.grade) for c in audited.verdict.citations]
    assert cited == [("Café hours: it opens at nine.", "opaque"), ("Fares rose.", "failed")]


def test_a_streamed_gemini_answer_is_one_answer(audit_of):
    [whole] = loaded("gemini-api.grounded.json")
    [last] = whole["candidates"]
    text = last["content"]["parts"][0]["text"]
    first = {"content": {"role": "model", "parts": [{"text": text[:9]}]}}
    last["content"]["parts"] = [{"text": text[9:]}]
    [audited] = audit_of(lines({"candidates": [chunk]} for chunk in (first, last)))
    assert (audited.answer, "failed" in findings(audited)) == (text, True)


@pytest.mark.parametrize("name", ["genai.console.jsonl", "openinference.console.jsonl"])
def test_spans_come_in_any_order(name, audit_of):
    random.Random(0).shuffle(spans := loaded(name))
    [audited] = audit_of(lines(spans))
    assert is_the_run(audited)


def test_the_traces_of_one_conversation_are_its_turns(audit_of):
    spans = loaded("genai.console.jsonl")
    later = copy.deepcopy(next(span for span in reversed(spans) if span["name"].startswith("chat")))
    later["context"]["trace_id"], later["start_time"] = "later", "2999-01-01"
    sides = [f"gen_ai.{side}.messages" for side in ("input", "output")]
    history = [message for side in sides for message in json.loads(later["attributes"][side])]
    asked, said = (
        {"role": role, "parts": [{"type": "text", "content": text}]}
        for role, text in (("user", "Sure?"), ("assistant", f"Yes, at nine ({URL})."))
    )
    later["attributes"] |= dict(zip(sides, ([*history, asked], [said]), strict=True))
    first, second = audit_of(lines([later, *spans]))
    assert is_the_run(first)
    assert (second.prompt, second.verdict.citations[0].grade) == ("Sure?", "full")


def test_each_sample_is_a_conversation_with_a_name(audit_of):
    [log] = loaded("inspect.json")
    second = copy.deepcopy(log["samples"][0]) | {"id": 2, "events": []}
    second["messages"][1:-1] = second["messages"][3:-1]
    first, other = audit_of(log | {"samples": [*log["samples"], second]})
    assert (first.conversation, other.conversation) == ("sample 1, epoch 1", "sample 2, epoch 1")
    assert [url for url, _, _ in grades(other)] == [OTHER]


@pytest.mark.parametrize("embedded", [True, False])
def test_an_atif_sub_agents_calls_count(embedded, audit_of, tmp_path):
    [run] = loaded("atif.json")
    (tmp_path / "sub.json").write_text(json.dumps(run))
    ref = {"trajectory_id": "a"} if embedded else {"trajectory_path": "/elsewhere/sub.json"}
    asks = {"source": "agent", "observation": {"results": [{"subagent_trajectory_ref": [ref]}]}}
    asks["tool_calls"] = [{"tool_call_id": "t", "function_name": "task", "arguments": {}}]
    steps = [{"source": "user", "message": "Go."}, asks, {"source": "agent", "message": ANSWER}]
    agents = [run | {"trajectory_id": "a"}] * embedded
    [audited] = audit_of(run | {"steps": steps, "subagent_trajectories": agents})
    assert is_the_run(audited)


@pytest.mark.parametrize(
    ("suffix", "pack"), [(".zst", files.zstd.compress), (".gz", gzip.compress)]
)
def test_a_compressed_file_is_found_and_read_unless_it_is_cut(suffix, pack, tmp_path):
    packed = pack((RECORDED / "codex.jsonl").read_bytes())
    (tmp_path / f"rollout.jsonl{suffix}").write_bytes(packed)
    [path] = transcripts_in(tmp_path)
    assert is_the_run(next(audit(path)))
    path.write_bytes(packed[:-200])
    with pytest.raises(NotAudited, match="damaged or cut short"):
        list(audit(path))


def test_another_programs_database_is_no_transcript(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE notes (text)")
    with pytest.raises(UsageError, match="unknown format"):
        list(audit(tmp_path / "other.db"))


@pytest.mark.parametrize("name", [*SAME_RUN, "gemini-api.grounded.json"])
def test_no_odd_value_crashes_a_reader(name, audit_of):
    odd = [None, 0, -1.5, True, "", "\ud800", "http://[", [], [None], [{}], {}, {"url": 1}]
    chance, text = random.Random(name), json.dumps(loaded(name))
    for _ in range(8):
        spots = list(places(run := json.loads(text)))
        for owner, key in chance.sample(spots, k=len(spots) // 25 + 1):
            owner[key] = copy.deepcopy(chance.choice(odd))
        with contextlib.suppress(UsageError):
            for audited in audit_of(lines(run)):
                assert json.loads(json.dumps(audited.to_json()))["ok"] == audited.verdict.ok
