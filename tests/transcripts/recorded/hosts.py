"""Makes the hosts' records beside this file, by running each real host with a scripted model.

    python -m tests.transcripts.recorded.hosts [PYTHON]

With a PYTHON that has `harbor`, it also has Harbor turn Codex's rollout into ATIF.
The hosts' own instructions to the model are left out, and so is this machine's folder.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner

from didread.cli import didread
from tests.hosts import stage
from tests.hosts.test_real_hosts import ARGUMENTS, READS
from tests.transcripts.runs import OTHER, URL

HERE = Path(__file__).parent
ANSWER = f"It opens at nine ({stage.OPEN}). Fares rose ({stage.SHUT})."
TO_ATIF = """
import sys, pathlib
from harbor.agents.installed.codex import Codex
folder = pathlib.Path(sys.argv[1])
print(Codex(folder)._convert_events_to_trajectory(folder).model_dump_json(exclude_none=True))
"""


def trimmed(value):
    if isinstance(value, dict):
        return {key: trimmed(inner) for key, inner in value.items() if "passthrough" not in key}
    if isinstance(value, list):
        return [trimmed(inner) for inner in value]
    is_theirs = isinstance(value, str) and len(value) > 300 and stage.SITE not in value
    return value[: value.find(">") + 1 if value[0] == "<" else 0] + "…" if is_theirs else value


def save(name, text, home):
    records = [json.loads(text)] if name.endswith(".json") else map(json.loads, text.splitlines())
    text = "".join(json.dumps(trimmed(record)) + "\n" for record in records)
    for real, neutral in ((str(home)[1:], "home/user"), (stage.OPEN, URL), (stage.SHUT, OTHER)):
        text = text.replace(real, neutral)
    (HERE / name).write_text(text, encoding="utf-8")


def record(host, home):
    stage.furnish(host, home)
    variables = {"HOME": str(home), "XDG_CONFIG_HOME": None, "CODEX_HOME": None}
    CliRunner().invoke(didread, ["install", host], env=variables | {"GEMINI_CLI_HOME": None})
    for hook in (*home.glob(".codex/hooks.json"), *home.glob(".config/opencode/plugins/*")):
        hook.unlink()
    for settings in home.glob(".gemini/settings.json"):
        settings.write_text(json.dumps(json.loads(settings.read_text()) | {"hooks": {}}))
    done = stage.perform(host, home, [*READS, ANSWER], [*ARGUMENTS[host], "When does it open?"])
    save(f"{host}.stream.jsonl", printed := done["runs"][0]["stdout"], home)
    if host == "opencode":
        export = ["export", json.loads(printed.partition("\n")[0])["sessionID"]]
        save("opencode.json", stage.perform(host, home, [], export)["runs"][0]["stdout"], home)
        return
    [saved] = (*home.glob(".codex/sessions/**/*.jsonl"), *home.glob(".gemini/tmp/*/chats/*"))
    save(f"{host}.jsonl", saved.read_text("utf-8"), home)
    if host == "codex" and sys.argv[1:]:
        command = ["unshare", "--net", sys.argv[1], "-c", TO_ATIF, saved.parent]
        save("atif.json", subprocess.check_output(command, text=True), home)


if __name__ == "__main__":
    for name in ARGUMENTS:
        with tempfile.TemporaryDirectory() as scratch:
            record(name, Path(scratch))
