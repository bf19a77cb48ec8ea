"""The `tools` setting: what the servers list, and what agents are told of."""

import json
import re

import pytest
from agent_support import FILES, LONG, event
from mcp_support import talk

from scrooge.indexer.git.repository import find_repository
from scrooge.indexer.settings import load_settings
from scrooge.query.agents.hook.events import reply
from scrooge.query.agents.hook.preferences import Preferences
from scrooge.query.tools.registry import TOOLS


def named(text):
    return set(re.findall(r"scrooge_(\w+)", str(text)))


def test_only_the_listed_tools_are_offered_or_named(repo):
    repo.commit(FILES)
    repo.run("build", "--no-vectors")
    assert repo.run("config", "set", "tools", "grep,scrooge_explore").returncode == 0
    listed = {"explore", "grep"}

    async def conversation(client):
        assert named((await client.list_tools()).tools) == named(client.instructions) == listed

    talk(repo.root, conversation)
    assert named(repo.run("plugin", "bridge", input="{}\n").stdout) == listed
    assert named(repo.run("instructions").stdout) == listed
    assert repo.run("setup", "--agent", "pi", "--scope", "project", "--yes").returncode == 0
    assert named((repo.root / "AGENTS.md").read_text()) == listed
    assert named(reply(event(repo, "SessionStart"))) == listed
    search = {"command": "rg -nw total_price"}
    assert named(reply(event(repo, "PreToolUse", "Bash", search))) == {"grep"}
    assert reply(event(repo, "PreToolUse", "Read", {"file_path": LONG})) == {}
    assert repo.run("source", "total_price").returncode == 0


def test_an_unknown_tool_is_an_error_that_names_the_tools(repo):
    repo.commit({"a.py": "x = 1\n"})
    done = repo.run("config", "set", "tools", "serach")
    assert done.returncode == 2 and "'serach'; the tools are explore, search" in done.stderr
    assert repo.run("config", "set", "tools", "[]").returncode == 2
    repo.write({".scrooge.toml": 'tools = ["serach"]\n'})
    requests = '{}\n{"tool": "scrooge_tree"}\n'
    tools, call = map(json.loads, repo.run("plugin", "bridge", input=requests).stdout.splitlines())
    assert named(tools) == set(TOOLS)
    assert ".scrooge.toml, line 1: tools holds 'serach'" in call["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "'tools' = [\n  'map',  # not [find]\n  \"scrooge_tree\",\n]\nvectors = false\n",
        '# tools = ["map"]\nignore = []\n',
        'tools = "map, tree"\nignore = ["tools/"]\n',
    ],
)
def test_the_hook_reads_the_settings_as_requests_do(repo, text, encoding):
    repo.commit()
    found = find_repository(repo.root)

    def check():
        quick, settings = Preferences(found), load_settings(found)
        assert tuple(quick.tools or TOOLS) == settings.tools
        assert quick.ignores_files == bool(settings.ignore)

    (repo.root / ".scrooge.toml").write_text(text, encoding=encoding)
    check()
    if encoding == "utf-8":
        for scope in ("--global", "--local"):
            assert repo.run("config", "set", "tools", "deps", scope).returncode == 0
            check()
