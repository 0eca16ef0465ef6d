"""Small runs, written as each format records them."""

import itertools
import json

URL = "https://harbour.test/hours"
OTHER = "https://ferry.test/fares"
SENTENCE = "The harbour office opens at nine and closes at five on every weekday."
PAGE = f"# Opening hours\n\n{SENTENCE} " + "Boats may moor along the eastern wall. " * 12

_ids = (f"call_{n}" for n in itertools.count())


def record(role, content, **more):
    return {"type": role, "sessionId": "s", "message": {"role": role, "content": content}, **more}


def user(text, **more):
    return [record("user", text, **more)]


def says(text):
    return [record("assistant", [{"type": "text", "text": text}])]


def calls(name, arguments, output, *, is_error=False, **more):
    id = next(_ids)
    result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error}
    return [
        record("assistant", [{"type": "tool_use", "id": id, "name": name, "input": arguments}]),
        record("user", [result], **more),
    ]


def fetches(url=URL, output=PAGE, **more):
    return calls("fetch", {"url": url}, output, **more)


def lines(*parts):
    return "".join(json.dumps(item) + "\n" for part in parts for item in part)


def grades(audited):
    return [(entry.url, entry.grade, entry.code) for entry in audited.ledger if entry.url]


def findings(audited, *levels):
    chosen = levels or ("error",)
    return [finding.kind for finding in audited.verdict.findings if finding.level in chosen]
