"""The things that Scrooge puts into an agent's files, each as an edit of text and its reverse.

An absent file is the empty text. A `ValueError` means that the file must be left alone.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from ....indexer.base import jsonc
from ....templates import render
from ..instructions import instructions
from .program import NAME, is_scrooge


@dataclass(frozen=True)
class ConfigEntry(ABC):
    what: ClassVar[str]

    path: Path

    @abstractmethod
    def added(self, text: str) -> str:
        """`text` with this entry, in place of any earlier version of it."""

    @abstractmethod
    def removed(self, text: str) -> str: ...

    def programs(self, text: str) -> list[str]:
        """The programs that the entry in `text` starts."""
        return []

    def is_in(self, text: str) -> bool:
        return bool(self.programs(text))

    def is_outdated(self, text: str) -> bool:
        """Whether the entry in `text` lacks something. The user's own changes do not count."""
        return False


@dataclass(frozen=True)
class Server(ConfigEntry):
    """An MCP server. Fields that the user added to it, such as `env`, are kept."""

    what = "MCP server"

    fields: Mapping[str, Any]
    defaults: Mapping[str, Any] = field(default_factory=dict)  # the user may change these
    # What earlier versions wrote in a field. Any other value there is the user's, and stays.
    replaces: Mapping[str, Any] = field(default_factory=dict, kw_only=True)

    @abstractmethod
    def current(self, text: str) -> Any: ...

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
        """Our fields, under those that the user has set."""
        theirs = {name: value for name, value in entry.items() if value != self.replaces.get(name)}
        return {**self.fields, **theirs}


@dataclass(frozen=True)
class JsonServer(Server):
    section: str = "mcpServers"
    strict: bool = False  # the agent reads no comments or trailing commas

    def current(self, text: str) -> Any:
        return jsonc.get(json_text(text, self.strict), self._keys(text))

    def added(self, text: str) -> str:
        changes = self.changes(text)
        text = json_text(text, self.strict)
        for name, value in changes.items():
            text = jsonc.put(text, (*self._keys(text), name), value)
        return text

    def removed(self, text: str) -> str:
        return or_nothing(jsonc.delete(text, self._keys(text))) if self.is_in(text) else text

    def _keys(self, text: str) -> jsonc.Keys:
        if self.section != "mcp":
            return self.section, NAME
        # OpenCode 2 nests its servers one level deeper, and still reads the flat form.
        section = jsonc.get(json_text(text), ["mcp"])
        is_nested = isinstance(section, dict) and "servers" in section and NAME not in section
        return ("mcp", "servers", NAME) if is_nested else ("mcp", NAME)


@dataclass(frozen=True)
class TomlServer(Server):
    section: ClassVar[str] = "mcp_servers"

    def current(self, text: str) -> Any:
        servers = tomlkit.parse(text).unwrap().get(self.section, {})
        if not isinstance(servers, dict):
            raise ValueError(f"{self.section} is not a table")
        return servers.get(NAME)

    def added(self, text: str) -> str:
        changes = self.changes(text)
        document = tomlkit.parse(text)
        servers = document.get(self.section)
        if self.is_in(text):
            _update(self._servers(document)[NAME], changes)
            # tomlkit would put new fields below the comments that head the next table.
            if changes and (table := self._table(text)):
                extended = _with_lines(text, table.end(), tomlkit.dumps(changes))
                with suppress(TOMLKitError):
                    if tomlkit.parse(extended).unwrap() == document.unwrap():
                        return extended
        elif isinstance(servers, InlineTable):
            servers[NAME] = changes
        else:  # tomlkit would put it above the comments that head the next table
            return _with_paragraph(text, tomlkit.dumps({self.section: {NAME: changes}}))
        return document.as_string()

    def removed(self, text: str) -> str:
        if not self.is_in(text):
            return text
        # Deleting through tomlkit would take the comments above the next table along.
        if table := self._table(text):
            rest = _without_paragraph(text, *table.span())
            if self._is_gone(rest, text):
                return rest
        document = tomlkit.parse(text)
        del self._servers(document)[NAME]
        return document.as_string()

    def _table(self, text: str) -> re.Match[str] | None:
        """Our table, as far as it is laid out in the way that we write it."""
        return re.search(rf"(?m)^\[{self.section}\.{NAME}\]\r?\n(?:\w+ *=.*\n?)*", text)

    def _is_gone(self, rest: str, text: str) -> bool:
        """Whether `rest` says all that `text` does, but for our server."""
        expected = tomlkit.parse(text).unwrap()
        del expected[self.section][NAME]
        try:
            return {self.section: {}} | tomlkit.parse(rest).unwrap() == expected
        except ValueError:
            return False

    def _servers(self, document: tomlkit.TOMLDocument) -> MutableMapping[str, Any]:
        return document.get(self.section, {})


@dataclass(frozen=True)
class CodexServer(TomlServer):
    """Codex passes a server only the variables in `env_vars`, so ours join the user's there."""

    def upgraded(self, entry: Mapping[str, Any]) -> dict[str, Any]:
        wanted = super().upgraded(entry)
        if "startup_timeout_ms" in entry and "startup_timeout_sec" not in entry:
            del wanted["startup_timeout_sec"]  # it would override the user's limit
        listed = wanted["env_vars"]
        if not isinstance(listed, list):
            raise ValueError("env_vars is not a list")
        names = [each.get("name") if isinstance(each, dict) else each for each in listed]
        missing = [name for name in self.fields["env_vars"] if name not in names]
        return wanted | {"env_vars": listed + missing}


@dataclass(frozen=True)
class Instructions(ConfigEntry):
    what = "instructions"
    first: ClassVar[str] = "<!-- scrooge:start -->"
    last: ClassVar[str] = "<!-- scrooge:end -->"

    def is_in(self, text: str) -> bool:
        return self._span(text) is not None

    def is_outdated(self, text: str) -> bool:
        return self.added(text) != text

    def added(self, text: str) -> str:
        block = f"{self.first}\n{instructions()}{self.last}\n"
        if span := self._span(text):
            return text[: span[0]] + block.replace("\n", _newline(text)) + text[span[1] :]
        return _with_paragraph(text, block)

    def removed(self, text: str) -> str:
        span = self._span(text)
        return _without_paragraph(text, *span) if span else text

    def _span(self, text: str) -> tuple[int, int] | None:
        marks = list(re.finditer(rf"(?m)^({self.first}|{self.last})[ \t]*(?:\r?\n|\Z)", text))
        if marks and [mark[1] for mark in marks] != [self.first, self.last]:
            raise ValueError(f"it needs one {self.first} line, then one {self.last} line")
        return (marks[0].start(), marks[1].end()) if marks else None


@dataclass(frozen=True)
class PiExtension(ConfigEntry):
    what = "extension"
    mark: ClassVar[str] = "// Written by `scrooge setup`"

    program: str

    def programs(self, text: str) -> list[str]:
        found = re.findall(r'(?m)^const SCROOGE = (".*");', text) if self.is_in(text) else []
        return [jsonc.parse(each) for each in found]

    def is_in(self, text: str) -> bool:
        return text.startswith(self.mark)

    def is_outdated(self, text: str) -> bool:
        same_program = replace(self, program=next(iter(self.programs(text)), self.program))
        return same_program.added("").splitlines() != text.splitlines()

    def added(self, text: str) -> str:
        if text and not self.is_in(text):
            raise ValueError("Scrooge did not write it")
        return render("pi_extension.ts.j2", mark=self.mark, program=self.program)

    def removed(self, text: str) -> str:
        return "" if self.is_in(text) else text


@dataclass(frozen=True)
class Excluded(ConfigEntry):
    """A line in git's personal ignore file."""

    what = "ignore rule"

    pattern: str

    def is_in(self, text: str) -> bool:
        return self._lines(text) in text

    def added(self, text: str) -> str:
        is_there = self.pattern in text.splitlines()
        return text if is_there else _with_paragraph(text, self._lines(""))

    def removed(self, text: str) -> str:
        lines = self._lines(text)
        start = text.find(lines)
        return text if start < 0 else _without_paragraph(text, start, start + len(lines))

    def _lines(self, text: str) -> str:
        return f"# Added by Scrooge\n{self.pattern}\n".replace("\n", _newline(text))


def json_text(text: str, strict: bool = False) -> str:
    """`text`, checked, with an object to add to if it has none."""
    if jsonc.is_blank(text):
        text = _with_paragraph(text, "{}\n") if text.strip() else "{}\n"
    jsonc.parse(text, strict)
    return text


def or_nothing(text: str) -> str:
    return "" if text.strip() == "{}" else text


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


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
    return text[:at] + (gap + lines).replace("\n", _newline(text)) + text[at:]


def _with_paragraph(text: str, paragraph: str) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + paragraph).replace("\n", _newline(text))


def _without_paragraph(text: str, start: int, end: int) -> str:
    before, newline = text[:start], _newline(text)
    return (before.removesuffix(newline) if before.endswith(newline * 2) else before) + text[end:]
