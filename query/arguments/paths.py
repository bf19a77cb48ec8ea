"""Paths between a user's spelling, the index's and an answer's."""

import os
import unicodedata
from bisect import bisect_left
from itertools import chain
from pathlib import Path

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.git.entries import index_name
from ...indexer.source.selection import Selection, composed
from ..index.snapshot import File, Snapshot


def normal_forms(text: str) -> list[str]:
    """`text`, and the other spellings that a file system may have for it."""
    return list(dict.fromkeys([text, composed(text), unicodedata.normalize("NFD", text)]))


def starting_folders(root: Path, argument: str) -> list[Path]:
    """Where a relative path is read from, in order.

    Answers give paths from the root, so that reading comes first. A path that starts with a dot
    segment, or is found only there, is taken from the working folder.
    """
    here = _working_folder(root)
    return [here, root] if argument.split("/")[0] in (".", "..") else [root, here]


def index_path(snapshot: Snapshot, argument: str) -> str:
    """The index's name for a file or folder, which need not exist; "" for the root."""
    root = snapshot.repo.root

    def from_folder(folder: Path, text: str) -> str | None:
        path = Path(os.path.normpath(folder / text))
        if _below(root, path) is None:
            path = Path(os.path.realpath(path.parent), path.name)
        if _below(root, path) is None:
            path = Path(os.path.realpath(path))
        return _below(root, path)

    def exists(path: str) -> bool:
        return not path or bool(snapshot.file(path)) or is_folder(snapshot, path)

    if "\0" in argument:
        raise ScroogeError("a path cannot hold a NUL character")
    folders = starting_folders(root, argument)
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
    # Two files may differ only in their normal form, so the exact spelling comes first.
    respelt = (_indexed_spelling(snapshot, path) for path in inside)
    return next(filter(exists, chain(inside, respelt)), inside[0])


def files_ending(snapshot: Snapshot, ending: str) -> list[File]:
    """The indexed files whose path ends in `ending`, which starts after a slash."""
    ending = composed(f"/{ending}")
    paths = (path for path in snapshot.paths if composed(path).endswith(ending))
    return [file for path in paths if (file := snapshot.file(path))]


def files_at(snapshot: Snapshot, path: str) -> list[int]:
    """The number of the file at an index path, or those of the files below it, in path order."""
    paths = snapshot.column("path")
    prefix = f"{path}/" if path else ""
    return [n for n in snapshot.file_numbers if paths[n] == path or paths[n].startswith(prefix)]


def is_folder(snapshot: Snapshot, path: str) -> bool:
    paths, prefix = snapshot.paths, f"{path}/"
    at = bisect_left(paths, prefix)
    return at < len(paths) and paths[at].startswith(prefix)


def why_not_indexed(snapshot: Snapshot, path: str, rev: str | None) -> str:
    """Tells "no such file" from "left out", for a path that the snapshot lacks.

    `rev` is the revision that was asked for, if any. The files on disk say nothing about one.
    """
    shown = show_path(path)
    for folder, reason in snapshot.left_out.items():
        if path.startswith(f"{folder}/"):
            return f"{shown} lies in {show_path(folder)}, which is not searched ({reason})"
    prefix = snapshot.prefix_of(path)
    is_on_disk = any(os.path.lexists(snapshot.repo.root / each) for each in normal_forms(path))
    if rev is None and is_on_disk:
        reason = (
            Selection(snapshot.parts[prefix].settings).excluded(path.removeprefix(prefix))
            or "git ignores it, or it holds no indexed file"
        )
        return f"{shown} is not indexed ({reason}); see `scrooge config allow`"
    return f"No such file or folder: {shown}. Try find."


def _below(root: Path, path: Path) -> str | None:
    depth = len(root.parts)
    if Path(composed(str(Path(*path.parts[:depth])))) != Path(composed(str(root))):
        return None
    return index_name(os.fsencode("/".join(path.parts[depth:])))


def _indexed_spelling(snapshot: Snapshot, path: str) -> str:
    """The file or folder whose name is `path` in another normal form, or else `path`."""

    def spellings() -> dict[str, str]:
        found: dict[str, str] = {}
        for each in snapshot.paths:
            while not each.isascii():
                found.setdefault(composed(each), each)
                each = each.rpartition("/")[0]
        return found

    if path.isascii():
        return path
    return snapshot.memo("path spellings", spellings).get(composed(path), path)


def _working_folder(root: Path) -> Path:
    try:
        here = Path.cwd()
    except OSError:
        return root
    return here if here.is_relative_to(root) else root
