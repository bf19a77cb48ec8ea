"""Lists of files in which a long shared folder is written once.

    app/src/main/java/com/acme/shop/
     Cart.kt
     tax/Levy.kt
    README.md

An indented name continues the folder above it. Folders never nest, so a path has two parts at most.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ...indexer.base.wording import show_path

LEAST_SAVING = 20  # characters, below which whole paths are worth their size
_DEEPEST = 40  # folders

_Group = tuple[str, Sequence[str]]  # a folder with its slash, or "" for none, and paths inside it


def under_folders(texts: Mapping[str, str], indents_text: bool = False) -> Iterator[str]:
    """For each path, its name followed by its text. A folder stands where its first file would.

    With `indents_text`, the lines below an indented name move in with it.
    """
    place = {path: number for number, path in enumerate(texts)}
    groups = [
        (folder, sorted(paths, key=place.__getitem__)) for folder, paths in _best(sorted(texts))
    ]
    for folder, paths in sorted(groups, key=lambda group: place[group[1][0]]):
        if folder:
            yield show_path(folder)
        for path in paths:
            name = f" {path.removeprefix(folder)}" if folder else path
            text = texts[path].replace("\n", "\n ") if folder and indents_text else texts[path]
            yield show_path(name) + text


def _best(paths: Sequence[str], folder: str = "") -> list[_Group]:
    """The shortest way to write sorted paths that all lie below `folder`."""
    if len(paths) == 1 or folder.count("/") > _DEEPEST:
        return _together(folder, paths)
    groups: list[_Group] = []
    for inner, below in groupby(paths, lambda path: path[: path.find("/", len(folder)) + 1]):
        inside = list(below)
        groups += _best(inside, inner) if inner else _together("", inside)
    # The files that no deeper folder has taken can still share this one.
    loose = [group[1][0] for group in groups if not group[0]]
    apart = [group for group in groups if group[0]] + _together(folder, loose)
    return min(apart, _together(folder, paths), key=_size)


def _together(folder: str, paths: Sequence[str]) -> list[_Group]:
    saving = (len(folder) - 1) * (len(paths) - 1)
    return [(folder, paths)] if folder and saving >= LEAST_SAVING else [("", [p]) for p in paths]


def _size(groups: Sequence[_Group]) -> int:
    """Characters, apart from those of the whole paths, which are the same for any grouping."""
    return sum(
        len(folder) + 1 - (len(folder) - 1) * len(paths) for folder, paths in groups if folder
    )
