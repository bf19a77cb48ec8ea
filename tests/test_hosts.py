"""Scrooge against its hosts' own packages. `npm install` in tests/node fetches them."""

import json

import pytest
from agent_support import LONG, event, project  # noqa: F401
from node_support import NODE, PACKAGES, installed, node_program, output_of

from scrooge.query.agents.hook.events import POLICY_VARIABLE, reply
from scrooge.query.tools.registry import TOOLS

CALLS = {
    "scrooge_explore": ({"query": "total_price"}, "return sum(cart)"),
    "scrooge_search": ({"query": "place order"}, "place_order"),
    "scrooge_source": ({"symbol": "total_price"}, "return sum(cart)"),
    "scrooge_lookup": ({"symbol": "total_price"}, LONG),
    "scrooge_deps": ({"symbol": "place_order"}, "total_price"),
    "scrooge_impact": ({"symbol": "total_price"}, "place_order"),
    "scrooge_skeleton": ({"path": "app"}, "Money"),
    "scrooge_context": ({"kind": "viewmodel"}, "HiltViewModel"),
    "scrooge_map": ({}, "prices.py"),
    "scrooge_grep": ({"pattern": "TODO"}, "orders.py"),
    "scrooge_find": ({"pattern": "*.kt"}, "Money.kt"),
    "scrooge_tree": ({}, "app"),
    "scrooge_status": ({}, "python"),
    "scrooge_reindex": ({}, "index"),
    "scrooge_statistics": ({}, "search"),
}


@pytest.fixture
def node(project):  # noqa: F811
    """Runs a script in the project, and returns what it prints."""
    installed("@earendil-works/pi-coding-agent")

    def run(script, *arguments, input="", cwd=project.root):
        return output_of([node_program(), script, *arguments], cwd=cwd, input=input)

    run.repo = project
    return run


def set_up(repo, agent, home):
    """From the home folder, so that the shared project gets no git hooks."""
    done = repo.run("setup", "--yes", "--agent", agent, cwd=home)
    assert done.returncode == 0, done.stderr


def test_replies_and_settings_have_the_published_types(node, home, tmp_path, monkeypatch):
    repo = node.repo
    set_up(repo, "claude", home)
    set_up(repo, "pi", home)
    calls = [
        event(repo, "SessionStart"),
        event(repo, "SubagentStart"),
        event(repo, "PreToolUse", "Edit", {"file_path": "app/Money.kt"}),
        event(repo, "PostToolUse", "Read", {"file_path": "app/CartViewModel.kt"}),
        event(repo, "PreToolUse", "Grep", {"pattern": "total_price"}),
        event(repo, "PreToolUse", "Glob", {"pattern": "*.kt"}),
    ]
    replies = [reply(each) for each in calls[:-1]]
    monkeypatch.setenv(POLICY_VARIABLE, "strict")
    replies.append(reply(calls[-1]))
    assert all(replies)

    # A literal with a field that its type lacks is an error, so a misspelt name is caught too.
    values = {
        "HookInput[]": calls,
        "SyncHookJSONOutput[]": [*replies, {}],
        "Settings": json.loads((home / ".claude/settings.json").read_text()),
        "McpStdioServerConfig": json.loads((home / ".claude.json").read_text())["mcpServers"][
            "scrooge"
        ],
    }
    lines = ['import type * as sdk from "@anthropic-ai/claude-agent-sdk";']
    lines += [f"({json.dumps(value)}) satisfies sdk.{name};" for name, value in values.items()]
    lines += [
        "// @ts-expect-error: shows that the types were found and are checked",
        '({hookSpecificOutput: {hookEventName: "Other"}}) satisfies sdk.SyncHookJSONOutput;',
    ]
    (tmp_path / "check.mts").write_text("\n".join(lines))
    (tmp_path / "pi.mts").write_bytes((home / ".pi/agent/extensions/scrooge.ts").read_bytes())
    (tmp_path / "node_modules").symlink_to(PACKAGES)
    node(
        PACKAGES / "typescript/bin/tsc",
        *("--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"),
        *("--typeRoots", PACKAGES / "@types", tmp_path / "check.mts", tmp_path / "pi.mts"),
    )


def test_the_typescript_client_calls_every_tool(node, home):
    set_up(node.repo, "cursor", home)
    server = json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["scrooge"]
    # Cursor fills the variable in, and starts the server in the home folder.
    server["args"] = [a.replace("${workspaceFolder}", str(node.repo.root)) for a in server["args"]]
    calls = {name: arguments for name, (arguments, _) in CALLS.items()}
    request = json.dumps(server | {"calls": calls})
    seen = json.loads(node(NODE / "mcp-client.js", input=request, cwd=home))
    assert "scrooge_search" in seen["instructions"]
    assert set(seen["results"]) == set(CALLS) == {f"scrooge_{name}" for name in TOOLS}
    for name, result in seen["results"].items():
        assert not result.get("isError") and CALLS[name][1] in result["content"][0]["text"], result


@pytest.fixture
def pi(node, home, monkeypatch):
    """Runs pi with a scripted model. Returns all that the model saw, and each call's result."""
    set_up(node.repo, "pi", home)
    package = PACKAGES / "@earendil-works/pi-coding-agent"
    script = package / json.loads((package / "package.json").read_text())["bin"]["pi"]
    monkeypatch.setenv("PI_OFFLINE", "1")

    def run(*calls):
        monkeypatch.setenv("CALLS", json.dumps(calls))
        model = ("-e", NODE / "faux.ts", "--provider", "faux", "--model", "scripted")
        seen = node(script, "--offline", "--no-session", *model, "-p", "go")
        return seen, [
            (each["isError"], "\n".join(part["text"] for part in each["content"]))
            for each in json.loads(seen)["messages"]
            if each["role"] == "toolResult"
        ]

    return run


def test_pi_runs_tools_and_blocks_a_blind_read(pi, node, monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, "strict")
    read = ("read", {"path": LONG})
    seen, (blocked, outline, guided, mistake, patterns) = pi(
        read,
        ("scrooge_skeleton", {"path": LONG}),
        read,
        ("scrooge_grep", {"pattern": "("}),
        ("read", {"path": "app/CartViewModel.kt"}),
    )
    assert "Finding code with Scrooge" in seen and seen.count("Scrooge has indexed") == 1
    assert blocked[0] and f'scrooge_skeleton {{"path": "{LONG}"}}' in blocked[1]
    assert not outline[0] and "def place_order(cart)" in outline[1]
    assert not guided[0] and "return total_price(cart)" in guided[1]
    assert mistake[0] and "invalid pattern" in mistake[1]
    assert "class CartViewModel" in patterns[1] and "Common annotations" in patterns[1]

    usage = node.repo.json("statistics")
    assert [each["channel"] for each in usage["channels"]] == ["pi"]
    assert [each["model"] for each in usage["models"]] == ["scripted"]
    assert usage["coverage"]["codeReads"] == {"total": 2, "guided": 1, "blind": 1}


def test_pi_adds_a_warning_to_the_result(pi):
    _, [(is_error, text)] = pi(("bash", {"command": "grep -rn total_price src"}))
    assert not is_error and "def total_price" in text
    assert 'scrooge_grep {"pattern": "total_price", "path": ["src"]}' in text


def test_pi_works_once_scrooge_is_gone(pi, home, monkeypatch):
    extension = home / ".pi/agent/extensions/scrooge.ts"
    extension.write_text(extension.read_text().replace('SCROOGE = "', 'SCROOGE = "/gone'))
    monkeypatch.setenv(POLICY_VARIABLE, "strict")
    _, [(is_error, text)] = pi(("read", {"path": LONG}))
    assert not is_error and "def place_order" in text
