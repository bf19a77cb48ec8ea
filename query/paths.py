"""Paths between a user's spelling, the index's and an answer's."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ..indexer.errors import ScroogeError
from ..indexer.source.entries import index_name

if TYPE_CHECKING:
    from .tools.base import Call

_CONTROL = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")


def show_path(path: str) -> str:
    """For text answers, in which a path must stay on its line."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], path)


def index_path(call: Call, argument: str) -> str:
    """The index's name for a file or folder, which need not exist; "" for the root.

    Answers give paths from the root, so that reading comes first. A path that starts with a dot
    segment, or is found only there, is taken from the working folder.
    """
    root, snapshot = call.repo.root, call.snapshot
    here = _working_folder(root)

    def from_folder(folder: Path, text: str) -> str | None:
        path = Path(os.path.normpath(folder / text))
        if not path.is_relative_to(root):
            path = Path(os.path.realpath(path.parent), path.name)
            path = path if path.is_relative_to(root) else Path(os.path.realpath(path))
        if not path.is_relative_to(root):
            return None
        return index_name(os.fsencode("/".join(path.relative_to(root).parts)))

    def exists(path: str) -> bool:
        return not path or bool(snapshot.file(path)) or is_folder(call, path)

    if "\0" in argument:
        raise ScroogeError("a path cannot hold a NUL character")
    folders = [here, root] if argument.split("/")[0] in (".", "..") else [root, here]
    spellings = (
        argument,
        argument.replace("\\n", "\n").replace("\\t", "\t"),
        argument.replace("\\", "/"),
    )
    readings = (
        from_folder(folder, text) for text in dict.fromkeys(spellings) for folder in folders
    )
    inside = [path for path in readings if path is not None]
    if not inside:
        raise ScroogeError(f"{show_path(argument)} is outside {root}; give a path within it")
    return next(filter(exists, inside), inside[0])


def is_folder(call: Call, path: str) -> bool:
    from bisect import bisect_left

    paths, prefix = call.snapshot.paths, f"{path}/"
    at = bisect_left(paths, prefix)
    return at < len(paths) and paths[at].startswith(prefix)


def why_not_indexed(call: Call, path: str) -> str:
    """Tells "no such file" from "left out", for a path that the snapshot lacks."""
    from ..indexer.source.rules import Rules

    shown = show_path(path)
    if call.rev is None and os.path.lexists(call.repo.root / path):
        reason = (
            Rules(call.settings).excluded(path) or "git ignores it, or it holds no indexed file"
        )
        return f"{shown} is not indexed ({reason}); see `scrooge config allow`"
    return f"No such file or folder: {shown}. Try find."


def _working_folder(root: Path) -> Path:
    try:
        here = Path.cwd()
    except OSError:
        return root
    return here if here.is_relative_to(root) else root
