import pytest
from anthropic.types import TextBlock
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseOutputMessage

from didread import DidreadError, Ledger, check
from didread.checking import answer_text

READ, UNREAD = "https://a.org/tower", "https://b.org/bell"
LEDGER = Ledger([{"url": READ, "grade": "full", "text": "The tower opened in 1874."}])


def test_anthropic_blocks_after_the_last_tool_are_the_answer():
    citation = {
        "type": "web_search_result_location",
        "url": READ,
        "cited_text": "opened in 1874",
        "encrypted_index": "x",
    }
    content = [
        {"type": "text", "text": "Let me search."},
        {"type": "server_tool_use", "name": "web_search"},
        {"type": "text", "text": "It is old: "},
        TextBlock(type="text", text="it opened in 1847.", citations=[citation]),
    ]
    message = {"role": "assistant", "content": content}
    text, verdict = answer_text(message), check(message, LEDGER)
    assert text == "It is old: it opened in 1847."
    (cited,), (finding,) = verdict.citations, verdict.findings
    assert (text[slice(*cited.claim)], cited.evidence) == ("it opened in 1847.", "opened in 1874")
    assert (finding.kind, finding.subject) == ("figure_not_found", "1847")


def test_an_openai_annotation_on_a_written_link_is_one_citation():
    text = f"It is old ([a.org]({READ}))."
    note = {"type": "url_citation", "url": READ, "title": "", "start_index": 10, "end_index": 40}
    part = {"type": "output_text", "text": text, "annotations": [note]}
    message = ResponseOutputMessage(
        id="m", type="message", role="assistant", status="completed", content=[part]
    )
    verdict = check({"output": [{"type": "web_search_call"}, message]}, LEDGER)
    assert (verdict.ok, len(verdict.citations)) == (True, 1)


def test_a_chat_annotation_is_a_citation():
    place = {"url": UNREAD, "title": "", "start_index": 0, "end_index": 8}
    notes = [{"type": "url_citation", "url_citation": place}]
    message = ChatCompletionMessage(role="assistant", content="It rings.", annotations=notes)
    (finding,) = check({"choices": [{"message": message}]}, LEDGER).findings
    assert (finding.kind, finding.url) == ("never_read", UNREAD)


def test_malformed_citations_are_passed_over():
    assert check([{"type": "output_text", "text": "x", "annotations": 1.5}], Ledger()).ok


def test_something_else_is_a_programming_error():
    with pytest.raises(DidreadError, match="not bytes"):
        check(b"It is old.", LEDGER)
