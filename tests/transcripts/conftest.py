import json

import pytest

from didread.transcripts import audit
from tests.transcripts import runs


@pytest.fixture
def audit_of(tmp_path):
    """Audits text as it is, and any other value as one JSON document."""

    def run(content, tools=None):
        path = tmp_path / "run.jsonl"
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        path.write_text(text, encoding="utf-8", newline="")
        return list(audit(path, tools))

    return run


@pytest.fixture
def after_call(audit_of):
    """The audited answer of a run with one call."""

    def run(name, arguments, output, *, tools=None, answer="Done.", **more):
        called = runs.calls(name, arguments, output, **more)
        return audit_of(runs.lines(runs.user("Look."), called, runs.says(answer)), tools)[-1]

    return run
