"""Each agent's files, and what Scrooge puts in them."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ....indexer.git.repository import Repository
from ....indexer.settings.values import listed_tools
from .claude_settings import ClaudeSettings
from .entries import ConfigEntry
from .environment import VARIABLES
from .program import absolute_program, short_program
from .servers import CodexServer, JsonServer
from .texts import IgnoreRule, Instructions, PiExtension

LOCAL_SETTINGS = ".claude/settings.local.json"
# pi reads only the first of these, so a new AGENTS.md would hide the user's CLAUDE.md.
PI_CONTEXT_FILES = ("AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD")
# Codex's own 10 s is too little for a first start, in which Python compiles the libraries.
CODEX_START_SECONDS = 60


class AgentFolder(NamedTuple):
    """An agent's folder, in a project or else the user's own."""

    folder: Path
    repo: Repository | None
    every: bool  # for removal: include every file that an earlier `setup` may have written

    def choose(self, names: Sequence[str], default: str) -> list[Path]:
        """An agent reads only the first of `names` that exists, so that one is chosen."""
        folder = self.repo.root if self.repo else self.folder
        found = [folder / name for name in names if (folder / name).is_file()] or [folder / default]
        return found if self.every else found[:1]

    @property
    def program(self) -> str:
        """A project's files are shared with people whose Scrooge lies elsewhere."""
        return short_program() if self.repo else absolute_program()

    @property
    def command(self) -> dict[str, object]:
        return {"command": self.program, "args": ["serve"]}


class Host(NamedTuple):
    title: str
    executable: str
    user_folder: Callable[[], Path]
    project_folder: str
    entries_at: Callable[[AgentFolder], list[ConfigEntry]]
    project_note: str = ""  # shown after a set-up for one project
    # The agent's folders on a machine that it reaches remotely, as over SSH.
    remote_folders: Callable[[], list[Path]] = list

    def entries(self, repo: Repository | None, every: bool = False) -> list[ConfigEntry]:
        """For one project, or else for all of the user's."""
        folder = repo.root / self.project_folder if repo else self.user_folder()
        return self.entries_at(AgentFolder(folder, repo, every))

    def is_present(self, repo: Repository | None) -> bool:
        in_project = repo is not None and (repo.root / self.project_folder).is_dir()
        has_folder = self.user_folder().is_dir() or bool(self.remote_folders())
        return in_project or has_folder or bool(shutil.which(self.executable))


def plugin_entries(repo: Repository) -> list[ConfigEntry]:
    """Claude Code's hooks for one project. They name a path, so they stay out of git."""
    entries: list[ConfigEntry] = [_claude_settings(repo.root / LOCAL_SETTINGS)]
    if repo.common_dir:
        entries.append(IgnoreRule(repo.common_dir / "info" / "exclude", f"/{LOCAL_SETTINGS}"))
    return entries


def _claude_settings(path: Path) -> ClaudeSettings:
    # The same command at every level: Claude Code runs identical hooks only once.
    return ClaudeSettings(path, absolute_program(), typed=short_program())


def _claude(place: AgentFolder) -> list[ConfigEntry]:
    if place.repo:
        servers, hooks = place.repo.root / ".mcp.json", plugin_entries(place.repo)
    else:
        servers = _folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json"
        hooks = [_claude_settings(place.folder / "settings.json")]
    # Without `alwaysLoad` the model sees only the names of the tools, until it asks for them.
    fields = {"type": "stdio"} | place.command
    return [JsonServer(servers, fields, {"alwaysLoad": True}, strict=True), *hooks]


def _pi(place: AgentFolder) -> list[ConfigEntry]:
    tools = listed_tools(place.repo)
    return [
        PiExtension(place.folder / "extensions" / "scrooge.ts", place.program),
        *(Instructions(path, tools) for path in place.choose(PI_CONTEXT_FILES, "AGENTS.md")),
    ]


def _codex(place: AgentFolder) -> list[ConfigEntry]:
    fields = {"startup_timeout_sec": CODEX_START_SECONDS, "env_vars": list(VARIABLES)}
    return [CodexServer(place.folder / "config.toml", place.command | fields)]


def _cursor(place: AgentFolder) -> list[ConfigEntry]:
    # Cursor starts servers in the home folder, and ignores a `cwd` field.
    fields = place.command | {"args": ["serve", "-C", "${workspaceFolder}"]}
    return [JsonServer(place.folder / "mcp.json", fields, replaces={"args": ["serve"]})]


def _vscode(place: AgentFolder) -> list[ConfigEntry]:
    fields = {"type": "stdio"} | place.command
    folders = [] if place.repo else [each / "data/User" for each in _vscode_remotes()]
    if not folders or place.folder.is_dir():
        folders.append(place.folder)
    return [JsonServer(folder / "mcp.json", fields, section="servers") for folder in folders]


def _gemini(place: AgentFolder) -> list[ConfigEntry]:
    folders = {place.folder}
    if place.every and not place.repo:  # Scrooge 0.1.0 wrote here whatever GEMINI_CLI_HOME said
        folders.add(Path.home() / ".gemini")
    return [JsonServer(folder / "settings.json", place.command) for folder in sorted(folders)]


def _opencode(place: AgentFolder) -> list[ConfigEntry]:
    paths = place.choose(("opencode.jsonc", "opencode.json"), "opencode.json")
    fields = {"type": "local", "command": [place.program, "serve"]}
    return [JsonServer(path, fields, section="mcp") for path in paths]


def _gemini_folder() -> Path:
    return _folder("GEMINI_CLI_HOME", "~") / ".gemini"


def _opencode_folder() -> Path:
    return _folder("XDG_CONFIG_HOME", "~/.config") / "opencode"


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _vscode_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Code/User"
    if sys.platform == "win32":
        return _folder("APPDATA", "~/AppData/Roaming") / "Code/User"
    return _folder("XDG_CONFIG_HOME", "~/.config") / "Code/User"


def _vscode_remotes() -> list[Path]:
    """The folders of VS Code's server, which runs under WSL, over SSH and in containers."""
    folders = (
        _folder("VSCODE_AGENT_FOLDER", "~/.vscode-server"),
        Path.home() / ".vscode-server-insiders",
        Path.home() / ".vscode-remote",  # Codespaces
    )
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


_TRUST = "reads a project's files only once you trust its folder"
HOSTS = {
    "claude": Host(
        "Claude Code",
        "claude",
        lambda: _folder("CLAUDE_CONFIG_DIR", "~/.claude"),
        ".claude",
        _claude,
        "will ask you to approve the server in .mcp.json",
    ),
    "pi": Host(
        "pi", "pi", lambda: _folder("PI_CODING_AGENT_DIR", "~/.pi/agent"), ".pi", _pi, _TRUST
    ),
    "codex": Host(
        "Codex", "codex", lambda: _folder("CODEX_HOME", "~/.codex"), ".codex", _codex, _TRUST
    ),
    "cursor": Host("Cursor", "cursor", lambda: Path.home() / ".cursor", ".cursor", _cursor),
    "vscode": Host(
        "VS Code", "code", _vscode_folder, ".vscode", _vscode, remote_folders=_vscode_remotes
    ),
    "gemini": Host("Gemini CLI", "gemini", _gemini_folder, ".gemini", _gemini, _TRUST),
    "opencode": Host("OpenCode", "opencode", _opencode_folder, ".opencode", _opencode),
}
