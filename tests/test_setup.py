"""`setup`, `uninstall` and `plugin`, in a temporary home."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from scrooge.indexer.base import jsonc
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.git.repository import find_repository
from scrooge.query.agents.install.claude_settings import READING_COMMANDS
from scrooge.query.agents.install.environment import VARIABLES
from scrooge.query.agents.install.hosts import HOSTS
from scrooge.query.agents.install.setup import present_agents, registration_faults
from scrooge.query.agents.instructions import instructions, server_instructions
from scrooge.query.cli.app import ALIASES, SECTIONS, app
from scrooge.query.tools.registry import TOOLS

PROGRAM = Path(shutil.which("scrooge", path=Path(sys.executable).parent)).as_posix()
EVERY_AGENT = [word for name in HOSTS for word in ("--agent", name)]
CODEX_FIELDS = {"startup_timeout_sec": 60, "env_vars": list(VARIABLES)}
CURSOR_FIELDS = {"args": ["serve", "-C", "${workspaceFolder}"]}
ROOT = Path(__file__).parents[1]
THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit.sh"}]}
THEIR_FILES = {
    ".claude.json": json.dumps({"projects": {"/x": {}}, "mcpServers": {}}, indent=2),
    ".claude/settings.json": json.dumps(
        {
            "hooks": {"PreToolUse": [THEIR_HOOK]},
            "env": {"A": "é"},
            "permissions": {"allow": ["Bash(npm test)", "Bash(scrooge map *)"]},
        },
        indent=4,
    ),
    ".codex/config.toml": '# mine\n[mcp_servers.db]\ncommand = "db" # note\n\n# tui\n[tui]\nx = 1',
    ".cursor/mcp.json": "{ }",
    ".gemini/settings.json": '{\n\t// mine\n\t"mcpServers": {"db": {"command": "db"}} // too\n}\n',
    ".config/opencode/opencode.jsonc": '/* mine */\n{\n  "theme": "x",\n}\n',
    ".pi/agent/CLAUDE.md": "Be brief.",
}


def registration_problems(repo):
    return [fault.text for fault in registration_faults(repo)]


@pytest.fixture
def scrooge(repo, monkeypatch):
    monkeypatch.chdir(repo.root)

    def run(*arguments, input=None):
        return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False).output

    return run


def write(folder, files, encode=str.encode):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encode(text))


def contents(*folders):
    found = (path for folder in folders for path in folder.rglob("*"))
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_mode)
        for path in found
        if ".scrooge" not in path.parts
    }


def load(path):
    return jsonc.parse(path.read_text(encoding="utf-8"))


def test_each_agent_gets_its_own_shape(scrooge, repo, home):
    scrooge("setup", "--yes", *EVERY_AGENT)
    command = {"command": PROGRAM, "args": ["serve"]}
    assert load(home / ".claude.json")["mcpServers"]["scrooge"] == {
        "type": "stdio",
        **command,
        "alwaysLoad": True,
    }
    assert tomllib.loads((home / ".codex/config.toml").read_text()) == {
        "mcp_servers": {"scrooge": command | CODEX_FIELDS}
    }
    assert load(home / ".cursor/mcp.json") == {"mcpServers": {"scrooge": command | CURSOR_FIELDS}}
    assert load(home / ".gemini/settings.json") == {"mcpServers": {"scrooge": command}}
    assert load(HOSTS["vscode"].user_folder() / "mcp.json") == {
        "servers": {"scrooge": {"type": "stdio", **command}}
    }
    assert load(home / ".config/opencode/opencode.json") == {
        "mcp": {"scrooge": {"type": "local", "command": [PROGRAM, "serve"]}}
    }
    assert instructions() in (home / ".pi/agent/AGENTS.md").read_text()
    assert "scrooge" in (repo.root / ".git/hooks/post-commit").read_text()
    assert repo.git("status", "--porcelain") == ""
    assert registration_problems(find_repository(repo.root)) == []


@pytest.mark.parametrize("scope", ["user", "project"])
def test_installing_twice_then_uninstalling_leaves_nothing(scrooge, repo, home, scope):
    before = contents(home, repo.root)
    scrooge("setup", "--yes", "--scope", scope, *EVERY_AGENT)
    installed = contents(home, repo.root)
    assert "Nothing to change" in scrooge("setup", "--yes", "--scope", scope, *EVERY_AGENT)
    assert contents(home, repo.root) == installed != before
    scrooge("uninstall")
    assert contents(home, repo.root) == before


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
    ],
    ids=["plain", "bom-crlf", "utf-16", "latin-1"],
)
def test_the_users_files_come_back_byte_for_byte(scrooge, home, encode):
    write(home, THEIR_FILES, encode)
    before = contents(home)
    scrooge("setup", "--yes", *EVERY_AGENT)
    assert all(contents(home)[home / name] != before[home / name] for name in THEIR_FILES)
    scrooge("uninstall", "--yes")
    assert contents(home) == before


def test_the_users_entries_and_later_edits_are_kept(scrooge, home):
    write(home, THEIR_FILES)
    scrooge("setup", "--yes", *EVERY_AGENT)
    assert load(home / ".claude/settings.json")["hooks"]["PreToolUse"][0] == THEIR_HOOK
    assert (home / ".gemini/settings.json").read_text().count("//") == 2
    assert not (home / ".pi/agent/AGENTS.md").exists()  # it would hide their CLAUDE.md

    codex, cursor = home / ".codex/config.toml", home / ".cursor/mcp.json"
    codex.write_text(codex.read_text() + "\n# later\n[later]\ny = 2\n")
    cursor.write_text(jsonc.put(cursor.read_text(), ("mcpServers", "db"), {"command": "db"}))
    scrooge("uninstall")
    assert codex.read_text() == THEIR_FILES[".codex/config.toml"] + "\n\n# later\n[later]\ny = 2\n"
    assert load(cursor) == {"mcpServers": {"db": {"command": "db"}}}


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { db = { command = "db" } }\n',
        'mcp_servers.db.command = "db"\n',
        "[mcp_servers]\n[other]\n",
        '[mcp_servers.scrooge]\ncommand = "/old/scrooge"\n[mcp_servers.scrooge.env]\nA = "1"\n[x]',
    ],
)
def test_every_toml_spelling_stays_valid(scrooge, home, text):
    write(home, {".codex/config.toml": text})
    path, theirs = home / ".codex/config.toml", tomllib.loads(text)["mcp_servers"].get("db")
    scrooge("setup", "--yes", "--agent", "codex")
    assert tomllib.loads(path.read_text())["mcp_servers"]["scrooge"]["command"] == PROGRAM
    scrooge("uninstall")
    servers = tomllib.loads(path.read_text()).get("mcp_servers", {})
    assert "scrooge" not in servers and servers.get("db") == theirs


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude", ".claude/settings.json", '{"hooks": '),
        ("claude", ".claude/settings.json", '{"hooks": {"PreToolUse": {}}}'),
        ("claude", ".claude.json", "// Claude Code reads no comments\n{}"),
        ("cursor", ".cursor/mcp.json", "[]"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": {"scrooge": {"command": "node"}}}'),
        ("codex", ".codex/config.toml", "[a]\nx = 1\nx = 2\n"),
        ("pi", ".pi/agent/AGENTS.md", "<!-- scrooge:start -->\nmy notes\n"),
        ("pi", ".pi/agent/extensions/scrooge.ts", "// mine"),
    ],
)
def test_a_file_that_cannot_be_edited_is_reported_and_left(scrooge, home, agent, name, text):
    write(home, {name: text})
    with pytest.raises(ScroogeError, match=f"~/{name} was left alone"):
        scrooge("setup", "--yes", "--agent", agent, "--agent", "gemini")
    assert (home / name).read_text() == text
    assert "scrooge" in load(home / ".gemini/settings.json")["mcpServers"]


def test_nothing_changes_without_consent(scrooge, repo, home):
    before = contents(home, repo.root)
    shown = scrooge("setup", "--dry-run", "--agent", "claude")
    assert "add Claude Code: MCP server in ~/.claude.json" in shown and "post-commit" in shown
    scrooge("setup", "--agent", "claude", input="n\n")
    done = repo.run("setup", "--agent", "claude", stdin=subprocess.DEVNULL)
    assert done.returncode == 2 and "--yes" in done.stderr
    assert contents(home, repo.root) == before


def test_agents_are_found_by_their_folders(scrooge, home, tmp_path, monkeypatch):
    monkeypatch.setattr("scrooge.query.agents.install.hosts.shutil.which", lambda name: None)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    for folder in (tmp_path / "claude", home / ".gemini"):
        folder.mkdir()
    monkeypatch.chdir(home)  # no repository, so no git hooks
    scrooge("setup", "--yes")
    assert {path.name for path in (tmp_path / "claude").iterdir()} == {
        ".claude.json",
        "settings.json",
    }
    assert set(contents(home)) == {
        home / name for name in (".gemini", ".gemini/settings.json", ".gitconfig")
    }


def test_a_moved_installation_is_noticed_and_mended(scrooge, repo, home):
    scrooge("setup", "--yes", *EVERY_AGENT)
    for path, content in contents(home).items():
        if content:
            path.write_bytes(content[0].replace(PROGRAM.encode(), b"/gone/scrooge"))
    cursor = home / ".cursor/mcp.json"
    cursor.write_text(jsonc.put(cursor.read_text(), ("mcpServers", "scrooge", "env"), {"A": "1"}))
    problems = registration_problems(find_repository(repo.root))
    assert len(problems) == 8
    assert all("/gone/scrooge cannot be found; run `scrooge setup" in each for each in problems)

    scrooge("setup", "--yes", *EVERY_AGENT)
    assert registration_problems(find_repository(repo.root)) == []
    assert load(cursor)["mcpServers"]["scrooge"]["env"] == {"A": "1"}
    assert (home / ".claude/settings.json").read_text().count("agent-hook") == 4


def test_git_hooks_go_with_the_last_agent(scrooge, repo):
    scrooge("setup", "--yes", "--agent", "codex", "--agent", "cursor")
    scrooge("uninstall", "--agent", "codex")
    assert (repo.root / ".git/hooks/post-commit").exists()
    scrooge("uninstall", "--agent", "cursor")
    assert not (repo.root / ".git/hooks/post-commit").exists()


def test_shared_files_name_no_path(scrooge, repo):
    scrooge("setup", "--yes", "--scope", "project", *EVERY_AGENT)
    repo.commit()
    assert ".mcp.json" in repo.git("ls-files")
    assert repo.git("grep", "-lF", PROGRAM, check=False) == ""


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_links_are_kept_but_a_project_cannot_point_outside(scrooge, repo, home):
    write(home, {"dotfiles/mcp.json": "{}", ".cursor/keep": ""})
    (home / ".cursor/mcp.json").symlink_to(home / "dotfiles/mcp.json")
    (repo.root / ".mcp.json").symlink_to(home / "dotfiles/mcp.json")
    with pytest.raises(ScroogeError, match="link out of the project"):
        scrooge("setup", "--yes", "--scope", "project", "--agent", "claude")
    assert (home / "dotfiles/mcp.json").read_text() == "{}"
    scrooge("setup", "--yes", "--agent", "cursor")
    assert (home / ".cursor/mcp.json").is_symlink()
    assert "scrooge" in load(home / "dotfiles/mcp.json")["mcpServers"]


def test_the_plugin_touches_this_project_only(scrooge, repo, home):
    before, in_home = contents(repo.root), contents(home)
    assert scrooge("plugin", "status").startswith("not installed")
    scrooge("plugin", "install")
    assert scrooge("plugin", "status").startswith("installed")
    assert repo.git("status", "--porcelain") == "" and contents(home) == in_home

    settings = load(repo.root / ".claude/settings.local.json")
    assert "Bash(scrooge query *)" in settings["permissions"]["allow"]
    for (group,) in settings["hooks"].values():
        (hook,) = group["hooks"]
        assert hook["timeout"] == 3
        assert shlex.split(hook["command"]) == [PROGRAM, "agent-hook"]

    scrooge("plugin", "uninstall")
    assert contents(repo.root) == before


def test_the_allowed_commands_are_the_reading_ones():
    assert set(READING_COMMANDS) == {*(each.name for each in SECTIONS["Read"]), *ALIASES, "status"}


def test_instructions_name_the_reading_tools(scrooge):
    assert scrooge("instructions") == instructions()
    assert len(server_instructions().encode()) < 2048
    for tool in TOOLS.keys() - {"status", "reindex", "statistics"}:
        assert f"scrooge_{tool}" in server_instructions()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_entries_of_the_first_release_are_upgraded_and_removed(scrooge, repo, home, newline):
    command = {"command": PROGRAM, "args": ["serve"]}
    theirs = "# mine\n[tui]\nx = 1\n"
    released = {
        ".codex/config.toml": f'[mcp_servers.scrooge]\ncommand = "{PROGRAM}"\nargs = ["serve"]\n'
        + theirs,
        ".cursor/mcp.json": json.dumps({"mcpServers": {"scrooge": command | {"env": {"A": "1"}}}}),
        ".pi/agent/extensions/scrooge.ts": (
            ROOT / "tests/data/release-0.1.0/pi-extension.ts"
        ).read_text(),
    }
    codex = home / ".codex/config.toml"
    for is_upgraded in (False, True):
        write(home, released, lambda text: text.replace("\n", newline).encode())
        faults = registration_faults(find_repository(repo.root))
        assert [fault.still_works for fault in faults] == [True] * 3
        if is_upgraded:
            scrooge("setup", "--yes", "--agent", "codex", "--agent", "cursor", "--agent", "pi")
            assert registration_problems(find_repository(repo.root)) == []
            servers = tomllib.loads(codex.read_text())["mcp_servers"]
            assert servers == {"scrooge": command | CODEX_FIELDS}
            servers = load(home / ".cursor/mcp.json")["mcpServers"]
            assert servers == {"scrooge": command | CURSOR_FIELDS | {"env": {"A": "1"}}}
        scrooge("uninstall")
        assert codex.read_bytes() == theirs.replace("\n", newline).encode()
        assert [name for name in released if (home / name).exists()] == [".codex/config.toml"]


@pytest.mark.parametrize("limit", ["startup_timeout_sec", "startup_timeout_ms"])
def test_the_users_own_values_in_an_entry_survive(scrooge, home, limit):
    pinned = {"command": PROGRAM, "args": ["serve", "-C", "/shop"]}
    codex = (
        f'[mcp_servers.scrooge]\ncommand = "{PROGRAM}"\n{limit} = 5\n'
        'env_vars = [\n  "MINE", # why\n  {name = "HF_HOME", source = "local"},\n]\n'
        '[mcp_servers.scrooge.env]\nA = "1"\n'
    )
    cursor = json.dumps({"mcpServers": {"scrooge": pinned}})
    write(home, {".codex/config.toml": codex, ".cursor/mcp.json": cursor})
    scrooge("setup", "--yes", "--agent", "codex", "--agent", "cursor")
    assert (home / ".cursor/mcp.json").read_text() == cursor
    text = (home / ".codex/config.toml").read_text()
    ours = [name for name in VARIABLES if name != "HF_HOME"]
    assert "# why" in text
    assert tomllib.loads(text)["mcp_servers"]["scrooge"] == {
        "command": PROGRAM,
        "args": ["serve"],
        limit: 5,
        "env_vars": ["MINE", {"name": "HF_HOME", "source": "local"}, *ours],
        "env": {"A": "1"},
    }


def test_codex_is_asked_for_every_variable_that_the_server_reads():
    folders = ("indexer", "query", "githooks")
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    source = "".join(path.read_text("utf-8") for path in paths if "agents" not in path.parts)
    # A variable that is only assigned, as `environ["NAME"] = ...`, is not read.
    read = set(re.findall(r'(?<!\[)"((?:SCROOGE|HF|XDG)_[A-Z_]+)"', source))
    assert "SCROOGE_HOME" in read and read <= set(VARIABLES)


def test_gemini_follows_its_home_variable(scrooge, home, tmp_path, monkeypatch):
    scrooge("setup", "--yes", "--agent", "gemini")
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "moved"))
    scrooge("setup", "--yes", "--agent", "gemini")
    assert "scrooge" in load(tmp_path / "moved/.gemini/settings.json")["mcpServers"]
    scrooge("uninstall")
    assert not (tmp_path / "moved").exists() and not (home / ".gemini").exists()


@pytest.mark.parametrize("has_desktop", [False, True])
@pytest.mark.parametrize("server", [".vscode-server", ".vscode-server-insiders", ".vscode-remote"])
def test_a_remote_vscode_gets_the_file_that_it_reads(scrooge, home, server, has_desktop):
    desktop = HOSTS["vscode"].user_folder()
    for folder in [home / server] + [desktop] * has_desktop:
        folder.mkdir(parents=True)
    before = contents(home)
    assert "vscode" in present_agents(None)
    scrooge("setup", "--yes", "--agent", "vscode")
    assert "scrooge" in load(home / server / "data/User/mcp.json")["servers"]
    assert (desktop / "mcp.json").exists() == has_desktop
    scrooge("uninstall")
    assert contents(home) == before
