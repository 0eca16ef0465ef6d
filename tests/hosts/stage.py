"""Runs a real coding host against a scripted model, where it can reach nothing else.

The host gets an empty environment, a home of its own, and a network namespace with loopback alone.
`perform` starts this file as a program inside that namespace, to serve the model and a site.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]
MODULES = Path(os.environ.get("DIDREAD_TESTS_HOSTS", ROOT / ".hosts")) / "node_modules"
PORT = 8431  # always free, since the namespace is new
SITE = f"http://127.0.0.1:{PORT}"
OPEN, SHUT = f"{SITE}/hours", f"{SITE}/fares"
HOURS = "The harbour office opens at nine and closes at five on every weekday."
_PAGE = f"<title>Opening hours</title><main><p>{HOURS}</p>{'<p>Boats moor by the wall.</p>' * 9}"
_NOT_OPENED = (
    "Internal Error ()\n\ue200cite\ue202turn0view0\ue201 [wordlim: 200]"
    f' Source: open({{"ref_id":"{SHUT}"}}); Total lines: 1\nL0: Failed to fetch: (403) Forbidden'
)


def program(host):
    patterns = {"codex": ".bin/codex", "gemini-cli": ".bin/gemini"}
    return next(MODULES.glob(patterns.get(host, "opencode-*-*/bin/opencode")), None)


def what_is_missing(host):
    if not (program(host) and shutil.which("node")):
        return f"{host} is not in {MODULES}"
    isolates = shutil.which("unshare") and subprocess.run(["unshare", "--net", "true"])
    return "" if isolates and isolates.returncode == 0 else "no network namespace can be made"


def perform(host, home, moves, *commands):
    """Run the host once for each list of arguments. The model makes its `moves` in order.

    A move is words to say, or a tool (the end of its name) with its arguments.
    Gives the requests that the model got, and what each run printed.
    """
    path = f"{Path(shutil.which('node')).parent}:/usr/bin:/usr/sbin:/bin:/sbin"
    inside = ["sh", "-c", 'ip link set lo up && exec "$0" "$1"', sys.executable, __file__]
    runs = [[str(program(host)), *arguments] for arguments in commands]
    done = subprocess.run(
        ["unshare", "--net", *inside],
        input=json.dumps({"host": host, "moves": moves, "runs": runs}),
        env={"PATH": path, "HOME": str(home), "LANG": "C.UTF-8", **_VARIABLES[host]},
        cwd=home / "work",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def furnish(host, home):
    """Settings that name the scripted model, and turn off updates and statistics."""
    mine = {".config/didread/config.toml": 'allow_hosts = ["127.0.0.1"]\nrender = false\n'}
    for name, content in (mine | _SETTINGS[host]).items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(content if isinstance(content, str) else json.dumps(content))
    (home / "work").mkdir()


_SETTINGS = {
    "codex": {
        ".codex/config.toml": f"""\
model = "scripted"
model_provider = "stage"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ plugins = false, apps = false }}

[model_providers.stage]
name = "stage"
base_url = "{SITE}/v1"
supports_standalone_web_search = true
"""
    },
    "gemini-cli": {
        ".gemini/settings.json": {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {
                "auth": {"selectedType": "gemini-api-key"},
                "folderTrust": {"enabled": False},
            },
        }
    },
    "opencode": {
        ".config/opencode/opencode.json": {
            "share": "disabled",
            "model": "stage/scripted",
            "provider": {
                "stage": {
                    "npm": "@ai-sdk/openai-compatible",
                    "options": {"baseURL": f"{SITE}/v1"},
                    "models": {"scripted": {}},
                }
            },
        }
    },
}
_VARIABLES = {
    "codex": {},
    "gemini-cli": {"GEMINI_API_KEY": "throwaway", "GOOGLE_GEMINI_BASE_URL": SITE},
    "opencode": {
        f"OPENCODE_DISABLE_{part}": "1"
        for part in ("AUTOUPDATE", "CLAUDE_CODE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")
    },
}


def _offered(names, ending):
    return next((name for name in names if name.endswith(ending)), ending)


def _responses(request, move, id):
    if isinstance(move, str):
        said = [{"type": "output_text", "text": move}]
        item = {"type": "message", "role": "assistant", "content": said}
    elif isinstance(move[1], str):
        item = {"type": "custom_tool_call", "call_id": id, "name": move[0], "input": move[1]}
    else:
        item = {"type": "function_call", "call_id": id, "name": move[0]}
        item["arguments"] = json.dumps(move[1])
        for group in request["tools"]:
            if move[0] in (tool["name"] for tool in group.get("tools", ())):
                item["namespace"] = group["name"]
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id}},
    ]


def _gemini(request, move, id):
    part = {"text": move}
    if not isinstance(move, str):
        names = (tool["name"] for tool in request["tools"][0]["functionDeclarations"])
        part = {"functionCall": {"name": _offered(names, move[0]), "args": move[1]}}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


def _chat(request, move, id):
    delta, reason = {"content": move}, "stop"
    if not isinstance(move, str):
        name = _offered((tool["function"]["name"] for tool in request["tools"]), move[0])
        function = {"name": name, "arguments": json.dumps(move[1])}
        delta = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}
        reason = "tool_calls"
    return [{"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}]


def _serve_and_run(host, moves, runs):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    model = {"codex": _responses, "gemini-cli": _gemini, "opencode": _chat}[host]
    requests, script = [], iter(moves)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            found = self.path == "/hours"
            status = 200 if found else 403 if self.path == "/fares" else 404
            self.send(status, "text/html", _PAGE if found else "No.")

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            if self.path.endswith("/search"):  # OpenAI's side of web.run
                return self.send(200, "application/json", json.dumps({"output": _NOT_OPENED}))
            move = "A title"  # a request with no tools is one of the host's own errands
            if request.get("tools"):
                requests.append(request)
                move = next(script, "The script has run out.")
            events = model(request, move, f"call_{len(requests)}")
            stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
            return self.send(200, "text/event-stream", stream)

        def send(self, status, kind, text):
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", PORT), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        done = [subprocess.run(run, timeout=180, **options) for run in runs]
    printed = [{"status": d.returncode, "stdout": d.stdout, "stderr": d.stderr} for d in done]
    return {"requests": requests, "runs": printed}


if __name__ == "__main__":
    print(json.dumps(_serve_and_run(**json.load(sys.stdin))))
