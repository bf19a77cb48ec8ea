"""Answers come from the worktree that the agent is in, or that its paths lead into."""

import json
import re
import shutil

import pytest
from agent_support import event
from mcp_support import both_modes, talk, text_of
from support import Repo

from scrooge.indexer.errors import ScroogeError
from scrooge.query.agents.hook import call_folders
from scrooge.query.agents.hook.events import reply
from scrooge.query.agents.install.claude_settings import ClaudeSettings
from scrooge.query.api import Scrooge
from scrooge.query.serve.project import choose_repository
from scrooge.query.serve.schema import parse_request
from scrooge.query.serve.server import CALL_ID

NESTED = ".claude/worktrees/x"


def body(word):
    return f"def alpha():\n    return '{word}'\n"


@pytest.fixture
def trees(repo, inline_builder):
    """The main checkout, a worktree inside it and one beside it."""
    repo.commit({"a.py": body("main"), ".scrooge.toml": "vectors = false\n"})
    found = [repo]
    for folder in (repo.root / NESTED, repo.root.parent / "sibling [1]"):
        repo.git("worktree", "add", "-q", "--detach", str(folder))
        found.append(Repo(folder))
        fresh = "def fresh():\n    return alpha()\n"
        found[-1].write({"a.py": body(folder.name), "lib/n.py": fresh})
    return found


def ask(index, tool, **arguments):
    return index.ask(parse_request(tool, arguments)[0])


def test_every_path_argument_leads_into_its_worktree(trees):
    main, nested, sibling = trees
    index = Scrooge(main.root)
    chunk = ask(Scrooge(nested.root), "source", symbol="fresh").data["chunks"][0]["id"]
    for tree, at in [
        (nested, NESTED),
        (nested, "./" + NESTED.replace("/", "\\")),
        (sibling, sibling.root),
        (sibling, f"../{sibling.root.name}"),
    ]:
        for tool, arguments in [
            ("skeleton", {"path": f"{at}/lib/n.py"}),
            ("tree", {"path": f"{at}"}),
            ("source", {"symbol": f"{at}/lib/n.py:fresh"}),
            ("source", {"symbol": f"{at}/lib/n.py:2"}),
            ("source", {"chunk_id": f"{at}/{chunk}"}),
            ("lookup", {"symbol": f"{at}/lib/n.py:fresh"}),
            ("deps", {"symbol": f"{at}/lib/n.py:fresh"}),
            ("impact", {"symbol": f"{at}/lib/n.py:fresh"}),
            ("impact", {"base": f"{at}/lib/n.py:fresh"}),
            ("search", {"query": "fresh", "filters": {"path": f"{at}/lib/*.py"}}),
            ("search", {"query": "fresh", "filters": {"module": f"{at}/lib"}}),
            ("context", {"kind": "function", "module": f"{at}"}),
            ("map", {"module": f"{at}/lib"}),
            ("map", {"focus": ["alpha", f"{at}/lib/n.py"]}),
            ("find", {"pattern": f"{at}/**/*.py"}),
            ("grep", {"pattern": "fresh", "file_pattern": f"{at}/lib/"}),
        ]:
            answer = ask(index, tool, **arguments)
            assert answer.notes[0] == f"from worktree {tree.root}", arguments
            assert answer.found, arguments
            assert "n.py" in answer.content, arguments


def test_a_negated_pattern_leads_to_its_worktree(trees):
    main, nested, sibling = trees
    index = Scrooge(main.root)
    for tree, at in ((nested, NESTED), (nested, nested.root), (sibling, sibling.root)):
        for answer in (
            ask(index, "grep", pattern="def ", file_pattern=f"!{at}/lib"),
            ask(index, "search", query="alpha fresh", filters={"path": f"!{at}/lib"}),
        ):
            assert answer.notes[0] == f"from worktree {tree.root}"
            assert "a.py" in answer.content and "n.py" not in answer.content
    assert "[from" not in ask(index, "grep", pattern="def ", file_pattern=f"!{NESTED}/**").content


def test_a_worktree_reads_its_own_paths_and_absolute_ones_of_the_main_checkout(trees):
    main, nested, _ = trees
    index = Scrooge(nested.root)
    for path in ("a.py", f"{NESTED}/a.py", nested.root / "a.py"):
        answer = ask(index, "source", symbol=f"{path}:alpha")
        assert "'x'" in answer.content
        assert "[from" not in answer.content
    answer = ask(index, "source", symbol=f"{main.root}/a.py:alpha")
    assert "'main'" in answer.content
    assert answer.notes[0] == f"from main checkout {main.root}"


def test_what_only_looks_like_a_worktrees_path_stays(trees, tmp_path):
    main, nested, sibling = trees
    main.git("worktree", "add", "-q", "alpha")
    main.git("worktree", "add", "-q", "-b", "fix/it", "fix/it")
    index = Scrooge(main.root)
    for tool, arguments in [
        ("source", {"symbol": "alpha"}),
        ("impact", {"base": "fix/it"}),
        ("grep", {"pattern": f"{NESTED}/", "file_pattern": f"!{NESTED}/"}),
        ("skeleton", {"path": f"{NESTED}/../../../a.py"}),
    ]:
        assert "[from" not in ask(index, tool, **arguments).content
    other = Repo.create(tmp_path / "other")
    with pytest.raises(ScroogeError, match="is outside"):
        ask(index, "tree", path=str(other.root))
    with pytest.raises(ScroogeError, match="different worktrees"):
        ask(index, "map", focus=[str(nested.root), str(sibling.root)])
    with pytest.raises(ScroogeError, match=r"No such file or folder: gone\.py.*from worktree"):
        ask(index, "skeleton", path=f"{NESTED}/gone.py")


def test_the_command_line_and_pi_follow_a_path(trees):
    main, nested, _ = trees
    call = json.dumps({"tool": "scrooge_skeleton", "arguments": {"path": f"{NESTED}/lib"}})
    bridged = json.loads(main.run("plugin", "bridge", input=call).stdout)["text"]
    for text in (main.run("skeleton", f"{NESTED}/lib").stdout, bridged):
        assert text.startswith(f"[from worktree {nested.root}")
        assert "def fresh" in text


@both_modes
def test_the_hook_brings_each_agents_folder_to_the_server(trees, options):
    main, nested, sibling = trees
    alpha = {"symbol": "alpha"}

    def announce(folder, call_id, given=alpha, tool="source"):
        fields = {"cwd": str(folder), "tool_use_id": call_id}
        sent = event(main, "PreToolUse", f"mcp__scrooge__scrooge_{tool}", given, **fields)
        assert main.run("agent-hook", input=json.dumps(sent)).stdout.strip() == "{}"

    async def conversation(client):
        async def source(call_id=None, **more):
            return await text_of(client, "source", call_id and {CALL_ID: call_id}, **alpha, **more)

        unknown = f"[from main checkout {main.root}; for another worktree give repo_path"
        assert (await source()).startswith(unknown)
        assert "[from" not in await source(repo_path=str(main.root))
        assert "'x'" in await source(repo_path=NESTED)

        announce(nested.root / "lib", "1")
        announce(sibling.root, "2")
        announce(main.root, "3")
        assert (await source()).startswith(unknown)  # equal calls, and no id to tell them apart
        assert "'sibling [1]'" in await source("2")
        assert "[from" not in await source("3")
        text = await source()
        assert text.startswith(f"[from worktree {nested.root}")
        assert "'x'" in text
        assert (await source()).startswith(unknown)  # a folder serves one call

        announce(nested.root, "4", {}, "impact")
        assert "fresh" in await text_of(client, "impact")

    talk(main.root, conversation, **options)


def test_the_agents_folder_counts_only_within_the_servers_repository(trees, tmp_path):
    main, nested, sibling = trees

    def chosen(folder, repo_path=None):
        return choose_repository(str(main.root), str(folder), repo_path)[0].root

    assert chosen(Repo.create(tmp_path / "other").root) == main.root
    assert chosen(Repo.create(nested.root / "vendored").root) == nested.root
    assert chosen(nested.root, ".") == chosen(nested.root, NESTED) == nested.root
    assert chosen(nested.root, str(sibling.root)) == sibling.root


def test_worktrees_that_are_gone_cause_no_notice(trees):
    main, *others = trees
    for each in others:
        assert choose_repository(str(main.root), None, None)[1]
        shutil.rmtree(each.root)
    assert choose_repository(str(main.root), None, None)[1] is None


def test_the_folder_of_a_refused_call_lapses(repo, home, monkeypatch):
    reply(event(repo, "PreToolUse", "mcp__scrooge__scrooge_tree", {}))
    monkeypatch.setattr(call_folders, "UNNAMED_SECONDS", -1)
    assert call_folders.take_folder("scrooge_tree", {}, None) is None
    monkeypatch.setattr(call_folders, "KEPT_SECONDS", -1)
    assert call_folders.take_folder("scrooge_tree", {}, "t") is None
    assert not list((home / ".scrooge" / "calls").iterdir())


def test_setup_widens_the_matchers_that_it_installed_and_no_others(tmp_path):
    ours, theirs = ({"type": "command", "command": c} for c in ("scrooge agent-hook", "audit.sh"))
    before, after = "Read|Grep|Glob|LSP|Bash|Write|Edit", "Read|Grep|Glob|LSP|Bash"
    hooks = {
        "SessionStart": [{"hooks": [ours]}],
        "PreToolUse": [{"matcher": before, "hooks": [theirs, ours]}],
        "PostToolUse": [{"matcher": after, "hooks": [ours]}],
    }
    entry = ClaudeSettings(tmp_path / "settings.json", "scrooge", "scrooge")
    assert entry.is_outdated(json.dumps({"hooks": hooks}))
    text = entry.added(json.dumps({"hooks": hooks}))
    assert not entry.is_outdated(text)
    assert entry.added(text) == text
    renewed = json.loads(text)["hooks"]
    kept, moved = renewed["PreToolUse"]
    assert (kept, moved["hooks"]) == ({"matcher": before, "hooks": [theirs]}, [ours])
    tools = ["Read", "PowerShell", "mcp__scrooge__scrooge_map", "TodoWrite", "mcp__other__Read"]
    assert [each for each in tools if re.search(moved["matcher"], each)] == tools[:3]
    assert renewed["PostToolUse"] == [{"matcher": f"{after}|PowerShell", "hooks": [ours]}]

    hooks["PostToolUse"][0]["matcher"] = "Read"
    edited = json.loads(entry.added(json.dumps({"hooks": hooks})))["hooks"]
    assert edited["PostToolUse"] == hooks["PostToolUse"]
