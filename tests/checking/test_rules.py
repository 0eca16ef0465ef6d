import pytest

from didread import Ledger, check

LEDGER = Ledger(
    [
        {"url": "https://a.org/read", "grade": "full", "text": "It opened in 1874."},
        {"url": "https://a.org/hit", "grade": "snippet", "text": "It opened..."},
        {"url": "https://a.org/wall", "grade": "failed", "code": "BOT_WALL"},
    ]
)


@pytest.mark.parametrize(
    ("answer", "errors"),
    [
        ("It opened in 1874 (https://www.a.org/read/).", []),
        ("It opened in 1874 (https://a.org/read/more).", ["never_read"]),
        ("It opened in 1874 (https://a.org/wall).", ["failed"]),
        ("It opened in 1874 (https://a.org/hit).", ["snippet_only"]),
        ("It opened in 1874 [2].\n\n[1] https://a.org/read", ["no_source"]),
        ("It opened in 1874.", ["hidden_failure"]),
        ("I could not read https://a.org/wall.", []),
    ],
)
def test_errors(answer, errors):
    verdict = check(answer, LEDGER)
    assert [finding.kind for finding in verdict.findings if finding.level == "error"] == errors
    assert verdict.ok == (not errors)
