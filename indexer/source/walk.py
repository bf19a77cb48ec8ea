"""List the files of a folder outside git."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..base.gitignore import IgnorePatterns, Position
from .selection import Selection, list_folder, too_many_files

MAX_GITIGNORE_BYTES = 256_000


def walk_folder(
    root: Path, rules: Selection, limit: int, left_out: list[str] | None = None
) -> list[str]:
    """The sorted paths that are in, by `rules` and by the `.gitignore` files on the way.

    Links are listed, not followed. So are the repositories inside the folder.
    `left_out` is given the files that `rules` exclude, and such folders, each with a slash.
    """
    left_out = [] if left_out is None else left_out
    found = set(rules.allowed_ignored(root))
    pending: list[tuple[str, list[Position]]] = [("", [])]
    while pending:
        prefix, positions = pending.pop()
        entries = list_folder(root, prefix)
        if prefix and not entries and os.path.lexists(root / prefix / ".git"):
            found.add(prefix[:-1])
        positions += [_read_gitignore(entry) for entry in entries if entry.name == ".gitignore"]
        for entry in entries:
            path = prefix + entry.name
            is_folder = entry.is_dir(follow_symlinks=False)
            if _is_git_ignored(positions, entry.name, is_folder):
                continue
            if is_folder:
                if rules.prunes(path):
                    left_out.append(f"{path}/")
                else:
                    pending.append((f"{path}/", [each.enter(entry.name) for each in positions]))
            elif rules.excluded(path):
                left_out.append(path)
            elif entry.is_symlink() or entry.is_file():
                found.add(path)
            if len(found) > limit:
                raise too_many_files(root, limit)
    return sorted(found)


def _read_gitignore(entry: os.DirEntry[str]) -> Position:
    data = b""
    if entry.is_file(follow_symlinks=False) and os.access(entry, os.R_OK):
        with open(entry, "rb") as file:
            data = file.read(MAX_GITIGNORE_BYTES)
    return IgnorePatterns(data.decode("utf-8-sig", "surrogateescape").splitlines()).root


def _is_git_ignored(positions: Sequence[Position], name: str, is_folder: bool) -> bool:
    for position in reversed(positions):  # the nearest file decides
        if pattern := position.match(name, is_folder):
            return not pattern.negated
    return False
