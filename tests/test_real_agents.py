"""Codex, OpenCode and pi, from tests/node, obtain the tools after `scrooge setup`.

Each runs in an empty environment with no login, and its only endpoint is a local mock.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from node_support import NODE, installed, node_program, output_of

from scrooge.query.agents.hook.events import POLICY_VARIABLE
from scrooge.query.tools.registry import TOOLS

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX environment")
NAMES = {f"scrooge_{name}" for name in TOOLS}
RELEASED_EXTENSION = Path(__file__).parent / "data/release-0.1.0/pi-extension.ts"


class Model(BaseHTTPRequestHandler):
    """Keeps each chat request and answers it with one word. As a proxy, it refuses everything."""

    def do_POST(self):
        self.server.chats.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        choice = {"index": 0, "delta": {"content": "done"}, "finish_reason": "stop"}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.chats, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def environment(home, model, tmp_path):
    """All that an agent inherits. PATH holds no agent but the one under test."""
    programs = tmp_path / "bin"
    programs.mkdir()
    for path in (shutil.which("git"), shutil.which("sh"), node_program()):
        (programs / Path(path).name).symlink_to(path)
    return {
        "HOME": str(home),
        "PATH": f"{Path(sys.executable).parent}:{programs}",
        "SCROOGE_HOME": str(home / "moved"),
        "HTTP_PROXY": model.url,
        "HTTPS_PROXY": model.url,
        "NO_PROXY": "127.0.0.1",
    }


@pytest.fixture
def set_up(repo, environment):
    repo.commit({".scrooge.toml": "vectors = false\n", "tax.py": "def levy(net): ...\n"})

    def run(agent, scope="user"):
        command = ["scrooge", "setup", "--yes", "--agent", agent, "--scope", scope]
        output_of(command, cwd=repo.root, env=environment)

    return run


@contextmanager
def app_server(command, **options):
    """Yields a function that makes one JSON-RPC call."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, **options) as process:
        watchdog = threading.Timer(240, process.kill)
        watchdog.start()

        def call(method, **params):
            request = {"id": method, "method": method, "params": params}
            print(json.dumps(request), file=process.stdin, flush=True)
            reply = next(one for one in map(json.loads, process.stdout) if one.get("id") == method)
            assert "result" in reply, reply
            return reply["result"]

        try:
            yield call
        finally:
            watchdog.cancel()
            process.terminate()


def test_codex_lists_the_tools_and_passes_our_variables_on(set_up, repo, environment, model):
    codex = installed("@openai/codex-*/vendor/*/bin/codex")
    set_up("codex")
    settings = [
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
        "feedback.enabled=false",
        'otel.metrics_exporter="none"',
        *(f"features.{name}=false" for name in ("apps", "plugins", "api_key_model_discovery")),
        'model="mock"',
        'model_provider="mock"',
        f'model_providers.mock={{name="mock", base_url="{model.url}"}}',
    ]
    command = [codex, *(word for each in settings for word in ("-c", each)), "app-server"]
    variables = environment | {"SCROOGE_MODEL": "through-codex"}
    with app_server(command, cwd=repo.root, env=variables) as call:
        call("initialize", clientInfo={"name": "test", "version": "1"})
        (server,) = call("mcpServerStatus/list")["data"]
        assert set(server["tools"]) == NAMES
        thread = call("thread/start", cwd=str(repo.root))["thread"]["id"]
        tool = {"server": "scrooge", "tool": "scrooge_lookup", "arguments": {"symbol": "levy"}}
        result = call("mcpServer/tool/call", threadId=thread, **tool)
        assert "tax.py" in result["content"][0]["text"]
    usage = repo.json("statistics", env=environment)
    assert [each["model"] for each in usage["models"]] == ["through-codex"]


def test_opencode_offers_the_tools_to_its_model(set_up, repo, environment, model):
    # The package's own launcher is made by an install script, and those are turned off.
    opencode = installed("opencode-*-*/bin/opencode")
    set_up("opencode")
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": model.url},
        "models": {"m": {}},
    }
    settings = {"provider": {"mock": provider}, "enabled_providers": ["mock"], "share": "disabled"}
    off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    variables = environment | {f"OPENCODE_DISABLE_{name}": "1" for name in off}
    variables |= {"OPENCODE_CONFIG_CONTENT": json.dumps(settings), "npm_config_offline": "true"}
    output_of([opencode, "run", "--model", "mock/m", "go"], cwd=repo.root, env=variables)
    offered = {tool["function"]["name"] for chat in model.chats for tool in chat.get("tools", [])}
    assert offered >= {f"scrooge_{name}" for name in NAMES}  # it puts the server's name in front


@pytest.mark.parametrize(
    ("user", "project", "flags"),
    [
        ("new", None, []),
        ("new", None, ["--tools", ",".join(["read", *NAMES])]),
        ("new", "new", ["--approve"]),
        ("new", "released", ["--approve"]),
        ("released", "new", ["--approve"]),
        ("new", "released", []),  # pi skips the extensions of a project that is not trusted
    ],
    ids=["user", "chosen-tools", "both", "old-project", "old-user", "untrusted"],
)
def test_pi_gets_each_tool_and_hook_once(set_up, repo, home, environment, user, project, flags):
    package = installed("@earendil-works/pi-coding-agent/package.json")
    pi = package.parent / json.loads(package.read_text())["bin"]["pi"]
    repo.commit({"long.py": "".join(f"def f{n}():\n    pass\n" for n in range(150))})
    output_of(["scrooge", "build"], cwd=repo.root, env=environment)
    folders = {"user": home / ".pi/agent", "project": repo.root / ".pi"}
    for scope, version in {"user": user, "project": project}.items():
        if version:
            set_up("pi", scope)
        if version == "released":
            shutil.copy(RELEASED_EXTENSION, folders[scope] / "extensions/scrooge.ts")

    calls = [("scrooge_lookup", {"symbol": "levy"}), ("read", {"path": "long.py"})]
    variables = {"CALLS": json.dumps(calls), POLICY_VARIABLE: "warn"}
    variables |= {"PI_OFFLINE": "1", "PI_TELEMETRY": "0", "PI_SKIP_VERSION_CHECK": "1"}
    scripted = ("-e", NODE / "faux.ts", "--provider", "faux", "--model", "scripted")
    command = [node_program(), pi, "--offline", "--no-session", *flags, *scripted, "-p", "go"]
    seen = output_of(command, cwd=repo.root, env=environment | variables)

    messages = json.loads(seen)["messages"]
    offered = [tool["name"] for each in messages for tool in each.get("toolsAdded", [])]
    assert sorted(name for name in offered if name in NAMES) == sorted(NAMES)
    lookup, read = (json.dumps(each) for each in messages if each["role"] == "toolResult")
    assert "tax.py" in lookup
    assert seen.count("Scrooge has indexed") == 1 and read.count("scrooge_skeleton") == 1
