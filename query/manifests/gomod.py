"""Go's go.mod and go.work."""

import re
from collections.abc import Iterator
from posixpath import join
from typing import NamedTuple

from ..index.snapshot import Snapshot
from .files import folders_with, nearest, once, relative, text_at

_TOKEN = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|([()]|=>|(?:(?!//|=>)[^\s()"`])+)')


class GoModule(NamedTuple):
    folder: str
    name: str  # its import path
    requires: tuple[str, ...]
    # By import path, the folders that stand for other modules: replacements, and its workspace.
    local: dict[str, str]


@once
def modules(snapshot: Snapshot) -> dict[str, GoModule]:
    """By folder, the shallowest first."""
    found = {}
    for folder in folders_with(snapshot, "go.mod"):
        lines = _directives(text_at(snapshot, join(folder, "go.mod")))
        if names := _arguments(lines, "module"):
            requires = tuple(_arguments(lines, "require"))
            found[folder] = GoModule(folder, names[0], requires, dict(_replaced(lines, folder)))
    workspaces = {}
    for folder in folders_with(snapshot, "go.work"):
        lines = _directives(text_at(snapshot, join(folder, "go.work")))
        used = (relative(folder, path) for path in _arguments(lines, "use"))
        members = {found[each].name: each for each in used if each in found}
        workspaces[folder] = dict(_replaced(lines, folder)) | members
    for module in found.values():
        workspace = nearest(workspaces, module.folder) or {}
        if workspace.get(module.name) == module.folder:
            module.local.update(workspace)
    return found


def _directives(text: str) -> list[list[str]]:
    """The words of each line. A line in a block starts with the block's verb."""
    found, block = [], []
    for line in text.splitlines():
        words = [word for groups in _TOKEN.findall(line) if (word := "".join(groups))]
        if words[-1:] == ["("]:
            block = words[:-1]
        elif words == [")"]:
            block = []
        elif words:
            found.append(block + words)
    return found


def _arguments(lines: list[list[str]], verb: str) -> list[str]:
    return [words[1] for words in lines if words[0] == verb and len(words) > 1]


def _replaced(lines: list[list[str]], folder: str) -> Iterator[tuple[str, str]]:
    for words in lines:
        if words[0] == "replace" and words[-2:-1] == ["=>"] and words[-1].startswith("."):
            yield words[1], relative(folder, words[-1])
