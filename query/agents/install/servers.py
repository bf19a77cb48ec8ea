"""The entry that registers Scrooge's MCP server, in each agent's format."""

import re
from abc import abstractmethod
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from ....indexer.base import jsonc
from . import entries
from .program import NAME, is_scrooge

_TABLE = "mcp_servers"
# Our table in Codex's file, as far as it is laid out in the way that we write it.
_OUR_TABLE = re.compile(rf"(?m)^\[{_TABLE}\.{NAME}\]\r?\n(?:\w+ *=.*\n?)*")


@dataclass(frozen=True)
class Server(entries.ConfigEntry):
    """An MCP server. Fields that the user added to it, such as `env`, are kept."""

    what = "MCP server"

    fields: Mapping[str, Any]
    defaults: Mapping[str, Any] = field(default_factory=dict)  # the user may change these
    # What earlier versions wrote in a field. Any other value there is the user's, and stays.
    replaces: Mapping[str, Any] = field(default_factory=dict, kw_only=True)

    @abstractmethod
    def current(self, text: str) -> Any:
        """The server's fields in `text`, or None."""

    def programs(self, text: str) -> list[str]:
        entry = self.current(text)
        command = entry.get("command") if isinstance(entry, Mapping) else None
        program = command[0] if isinstance(command, list) and command else command
        return [str(program)] if is_scrooge(program) else []

    def is_outdated(self, text: str) -> bool:
        return bool(self.changes(text).keys() - {"command", "type"})

    def changes(self, text: str) -> dict[str, Any]:
        """The fields to set."""
        entry = self.current(text)
        if entry is None:
            return {**self.fields, **self.defaults}
        if not self.is_in(text):
            raise ValueError(f"its `{NAME}` entry starts another program")
        program = self.fields["command"]
        if isinstance(program, list) and isinstance(entry["command"], list):
            program = [program[0], *entry["command"][1:]]
        wanted = self.upgraded(entry) | {"command": program}
        return {name: value for name, value in wanted.items() if entry.get(name) != value}

    def upgraded(self, entry: Mapping[str, Any]) -> dict[str, Any]:
        """Our fields and the user's. Where both have one, the user's value wins."""
        theirs = {name: value for name, value in entry.items() if value != self.replaces.get(name)}
        return {**self.fields, **theirs}


@dataclass(frozen=True)
class JsonServer(Server):
    section: str = "mcpServers"
    strict: bool = False  # the agent reads no comments or trailing commas

    def current(self, text: str) -> Any:
        return jsonc.get(entries.json_text(text, self.strict), self._keys(text))

    def added(self, text: str) -> str:
        changes = self.changes(text)
        text = entries.json_text(text, self.strict)
        for name, value in changes.items():
            text = jsonc.put(text, (*self._keys(text), name), value)
        return text

    def removed(self, text: str) -> str:
        return entries.or_nothing(jsonc.delete(text, self._keys(text)))

    def _keys(self, text: str) -> jsonc.Keys:
        if self.section != "mcp":
            return self.section, NAME
        # OpenCode 2 nests its servers one level deeper, and still reads the flat form.
        section = jsonc.get(entries.json_text(text), ["mcp"])
        is_nested = isinstance(section, dict) and "servers" in section and NAME not in section
        return ("mcp", "servers", NAME) if is_nested else ("mcp", NAME)


class CodexServer(Server):
    """tomlkit counts the comments above the next table as part of ours, and would add below them
    or delete them. So the text is edited directly, wherever that gives the same data."""

    def current(self, text: str) -> Any:
        servers = tomlkit.parse(text).unwrap().get(_TABLE, {})
        if not isinstance(servers, dict):
            raise ValueError(f"{_TABLE} is not a table")
        return servers.get(NAME)

    def added(self, text: str) -> str:
        changes, document = self.changes(text), tomlkit.parse(text)
        servers = document.get(_TABLE, {})
        if self.is_in(text):
            _update(servers[NAME], changes)
            if changes and (table := _OUR_TABLE.search(text)):
                extended = _with_lines(text, table.end(), tomlkit.dumps(changes))
                if _parses_to(extended, document.unwrap()):
                    return extended
        elif isinstance(servers, InlineTable):
            servers[NAME] = changes
        else:
            return entries.with_paragraph(text, tomlkit.dumps({_TABLE: {NAME: changes}}))
        return document.as_string()

    def removed(self, text: str) -> str:
        document = tomlkit.parse(text)
        del document.get(_TABLE, {})[NAME]
        if table := _OUR_TABLE.search(text):
            rest = entries.without_paragraph(text, *table.span())
            if _parses_to(rest, document.unwrap()):
                return rest
        return document.as_string()

    def upgraded(self, entry: Mapping[str, Any]) -> dict[str, Any]:
        """Codex passes on only the variables in `env_vars`, so ours join the user's there."""
        wanted = super().upgraded(entry)
        if "startup_timeout_ms" in entry and "startup_timeout_sec" not in entry:
            del wanted["startup_timeout_sec"]  # it would override the user's limit
        listed = wanted["env_vars"]
        if not isinstance(listed, list):
            raise ValueError("env_vars is not a list")
        names = [each.get("name") if isinstance(each, dict) else each for each in listed]
        missing = [name for name in self.fields["env_vars"] if name not in names]
        return wanted | {"env_vars": listed + missing}


def _parses_to(text: str, data: dict[str, Any]) -> bool:
    """An empty table of servers counts as the same as none."""
    with suppress(TOMLKitError):
        return {_TABLE: {}} | tomlkit.parse(text).unwrap() == {_TABLE: {}} | data
    return False


def _update(table: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    """A list that only grows is extended in place, which keeps the comments inside it."""
    for name, value in changes.items():
        old = table.get(name)
        if isinstance(old, list) and value[: len(old)] == old:
            old.extend(value[len(old) :])
        else:
            table[name] = value


def _with_lines(text: str, at: int, lines: str) -> str:
    gap = "" if text[:at].endswith("\n") else "\n"
    return text[:at] + (gap + lines).replace("\n", entries.newline_of(text)) + text[at:]
