"""The agent benchmark, against a stand-in for the API on loopback, with a dummy key."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import agent
import pytest
from agent_shell import RefusedError, run_pipeline
from agent_tasks import Task
from support import program

FILES = {
    "shop/tax.py": """
        def value_added_tax(net):
            return net / 5


        def round_price(price):
            raise ValueError("a price cannot be negative")


        class Invoice:
            pass
        """,
    "shop/cart.py": "from .tax import value_added_tax\n\nTOTAL = value_added_tax(10)\n",
    "docs/cart.md": "# Cart\n",
    "vendor/copy.py": "MESSAGE = 'a price cannot be negative'\n",
}
SHELL_CALL = {"name": "shell", "input": {"command": "grep -rn 'def value_added_tax' ."}}
SCROOGE_CALL = {"name": "scrooge_lookup", "input": {"symbol": "value_added_tax"}}


@pytest.fixture
def api(monkeypatch):
    """`api.reply(request)` gives the content of each message, or an HTTP status to fail with."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            assert (self.path, self.headers["Authorization"]) == ("/v1/messages", "Bearer dummy")
            server.requests.append(request)
            reply = server.reply(request)
            is_error = isinstance(reply, int)
            body = {"error": {"message": "out of credit"}} if is_error else message(reply)
            self.send_response(reply if is_error else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.options = ["--base-url", f"http://127.0.0.1:{server.server_port}"]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def message(content):
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": "tool_use" if content[-1]["type"] == "tool_use" else "end_turn",
        "usage": {"input_tokens": 100, "cache_read_input_tokens": 5, "output_tokens": 7},
    }


def use(call):
    return {"type": "tool_use", "id": f"id_{call['name']}"} | call


def say(answer):
    return [{"type": "text", "text": f"Found it.\n<answer>\n{answer}\n</answer>"}]


def is_shell(request):
    return request["tools"][0]["name"] == "shell"


@pytest.fixture
def benchmark(repo, api, capsys):
    repo.commit(FILES)

    def run(*arguments):
        status = agent.main([str(repo.root), *api.options, *arguments])
        assert not (repo.root / ".scrooge").exists()
        return status, *capsys.readouterr()

    return run


def test_a_dry_run_derives_every_kind_of_task_and_sends_nothing(benchmark, api, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    status, output, _ = benchmark("--dry-run", "--json")
    assert {task["kind"]: task["expected"] for task in json.loads(output)["tasks"]} == {
        "symbol lookup": ["shop/tax.py:1"],
        "caller trace": ["shop/cart.py"],
        "file understanding": ["Invoice", "round_price", "value_added_tax"],
        "text search": ["shop/tax.py", "vendor/copy.py"],  # the latter is not in the index
        "file discovery": ["docs/cart.md", "shop/cart.py"],
    }
    assert "set ANTHROPIC_API_KEY" in benchmark()[2]
    assert (status, api.requests) == (0, [])


def test_both_arms_run_their_tools_and_are_measured(benchmark, api):
    def reply(request):
        if len(request["messages"]) == 1:
            return [use(SHELL_CALL), use(SCROOGE_CALL)]
        return say("shop/cart.py:3" if is_shell(request) else "shop/tax.py:1")

    api.reply = reply
    status, output, _ = benchmark("--tasks", "1", "--model", "stand-in", "--json")
    totals = json.loads(output)["totals"]
    spent = {"input_tokens": 210, "output_tokens": 14, "tool_calls": 2, "turns": 2}
    assert all(each.pop("seconds") > 0 for each in totals.values())
    assert totals == {"scrooge": spent | {"correct": 1}, "shell": spent | {"correct": 0}}
    assert (status, {request["model"] for request in api.requests}) == (0, {"stand-in"})

    for request in api.requests[1::2]:  # each arm has its own tools only
        results = request["messages"][-1]["content"]
        own, foreign = results if is_shell(request) else results[::-1]
        assert "shop/tax.py:1" in own["content"]
        assert (own.get("is_error"), foreign["is_error"]) == (None, True)


def test_turns_are_limited_and_a_failing_api_loses_no_finished_task(benchmark, api):
    api.reply = lambda request: 400 if len(api.requests) > 30 else [use(SHELL_CALL)]
    status, output, errors = benchmark("--tasks", "2")
    assert (status, len(api.requests)) == (2, 31)
    assert "symbol lookup shell 0/1 1,575 105 15 15 " in " ".join(output.split())
    assert "the API failed at task 2" in errors


@pytest.mark.parametrize(
    ("reply", "is_correct"),
    [
        ("<answer>b.py</answer> No: <answer>\n- `./a.py`\nb.py\nself.py\n</answer>", True),
        ("<answer>a.py</answer>", False),
        ("<answer>a.py\nb.py\nc.py</answer>", False),
        ("a.py\nb.py", False),
    ],
)
def test_an_answer_is_right_with_every_item_and_no_other(reply, is_correct):
    assert Task("", "", ["a.py", "b.py"], {"self.py": ""}).is_correct(reply) == is_correct


@pytest.mark.parametrize(
    ("command", "output"),
    [
        (
            'grep -rnE "/ 5|nothing" --include=*.py . 2>/dev/null',
            "./shop/tax.py:2:    return net / 5",
        ),
        ("rg -l value_added_tax -g '*.py' | sort | head -1", "shop/cart.py"),
        ("sed -n '2,2p' shop/tax.py", "return net / 5"),
        (r"find . -type f \( -name '*.md' -o -name '*.txt' \)", "./docs/cart.md"),
        ("cat shop/*.py | grep -c -e def", "2"),
        ("grep -r '$(touch made)' .", "(no output)"),
        ("find * -name nothing", "(no output)"),
    ],
)
def test_ordinary_commands_work(repo, command, output):
    program(command.split()[0])
    repo.write(FILES | {"-delete": ""})
    assert run_pipeline(repo.root, command).strip() == output


@pytest.mark.parametrize(
    "command",
    [
        "touch made",
        "./cat a",
        "cat a > made",
        "cat a; touch made",
        "cat a | tee made",
        "cat ../outside",
        "cat {outside}",
        "grep -e x {outside}",
        "grep -f ../outside a",
        "grep --include= x ../outside",
        "rg --pre touch x",
        "find . -delete",
        "find .. -name outside",
        "find . -name a -fprint made",
        "sed -i 1p a",
        "sed -n 'w made' a",
        "sort -o made a",
        "uniq a made",
        "tail -f a",
        "cat 'a",
        "",
    ],
)
def test_commands_that_could_write_or_leave_are_refused(tmp_path, command):
    root = tmp_path / "root"
    root.mkdir()
    for path in (root / "a", tmp_path / "outside"):
        path.write_text("x\n")
    with pytest.raises(RefusedError):
        run_pipeline(root, command.format(outside=tmp_path / "outside"))
    assert {path.name: path.read_text() for path in root.iterdir()} == {"a": "x\n"}
