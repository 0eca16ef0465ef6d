import pytest

import didread
from didread import DidreadError, Ledger

LINES = [
    '{"url": "https://a.example/post", "grade": "partial", "text": "a\u2028b", "own": 1}',
    '{"url": "https://b.example/x", "grade": "failed", "code": "HTTP_403", "title": null}',
    '{"query": "tides", "grade": "unknown", "turn": 0}',
]


def test_a_ledger_as_people_save_it(tmp_path):
    (tmp_path / "clean").write_bytes("\n".join(LINES).encode())
    (tmp_path / "saved").write_bytes(("\r\n\r\n".join(LINES) + "\r\n").encode("utf-8-sig"))
    ledger = Ledger.load(tmp_path / "clean")
    ledger.save(tmp_path / "again")
    assert [entry.grade for entry in ledger] == ["partial", "failed", "unknown"]
    assert (
        list(ledger)
        == list(Ledger.load(tmp_path / "saved"))
        == list(Ledger.load(tmp_path / "again"))
    )


@pytest.mark.parametrize(
    "line",
    ['{"url": "x", "gra', "[]", '{"url": "x"}', '{"grade": "full"}', '{"url": 1, "grade": "full"}'],
)
def test_a_bad_line_is_named(line, tmp_path):
    (tmp_path / "ledger").write_text(f"{LINES[1]}\n\n{line}\n")
    with pytest.raises(DidreadError, match="line 3 "):
        Ledger.load(tmp_path / "ledger")


def test_recording_what_you_fetched_yourself():
    ledger = Ledger()
    ledger.record(didread.parse("", url="https://a.example/gone", status=404))
    ledger.record(url="https://a.example/seen", grade="full", text="Seen.")
    assert [(entry.grade, entry.code) for entry in ledger] == [("failed", "HTTP_404"), ("full", "")]
