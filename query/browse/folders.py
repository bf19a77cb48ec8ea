"""The indexed files as a tree of folders, and as much of that tree as there is room to show."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import log2
from typing import NamedTuple

from ...indexer.base.wording import show_path
from ..index.snapshot import File, Snapshot

# Entries are shown cheapest first. A folder's next entry costs 1 more. Opening a subfolder costs
# `LEVEL_COST`, and `HALVING_COST` for each halving of weight from the folder's weightiest entry.
LEVEL_COST = 16
HALVING_COST = 4
INDENT = "  "


class Leaf(NamedTuple):
    path: str
    weight: float


@dataclass(eq=False)
class Folder:
    path: str
    level: int = 0
    folders: dict[str, Folder] = field(default_factory=dict)
    files: list[Leaf] = field(default_factory=list)
    file_count: int = 0  # at any depth, like the weight
    weight: float = 0

    @classmethod
    def holding(cls, files: Iterable[File], weight_of: Callable[[File], float]) -> Folder:
        root = cls("")
        for file in files:
            folder, weight = root, weight_of(file)
            root.file_count += 1
            root.weight += weight
            for name in file.path.split("/")[:-1]:
                if name not in folder.folders:
                    path = f"{folder.path}/{name}" if folder.path else name
                    folder.folders[name] = cls(path, folder.level + 1)
                folder = folder.folders[name]
                folder.file_count += 1
                folder.weight += weight
            folder.files.append(Leaf(file.path, weight))
        return root

    def at(self, path: str) -> Folder | None:
        folder = self
        for name in path.split("/") if path else ():
            if name not in folder.folders:
                return None
            folder = folder.folders[name]
        return folder

    def chain_end(self, deepest: float = float("inf")) -> Folder:
        """The end of a chain such as `src/main/java`, in which each folder holds only the next."""
        folder = self
        while len(folder.folders) == 1 and not folder.files and folder.level < deepest:
            (folder,) = folder.folders.values()
        return folder


def _weight(file: File) -> float:
    """Ranks are logarithmic: summed as they are, many small files would outweigh a central one."""
    return file.rank**4


def root_folder(snapshot: Snapshot) -> Folder:
    return snapshot.memo("folders", lambda: Folder.holding(snapshot.files, _weight))


class FolderListing:
    """The entries below a folder, in the order in which they are shown: high and weighty first."""

    def __init__(self, top: Folder, *, depth: int | None = None, with_files: bool = True) -> None:
        self._top = top
        self._deepest = float("inf") if depth is None else top.level + depth
        self._with_files = with_files
        self._children: dict[Folder, Sequence[Folder | Leaf]] = {}
        self._parents = list(self._reveal())

    def __len__(self) -> int:
        return len(self._parents)

    def show(self, size: int) -> tuple[list[str], list[str]]:
        """The lines for the first `size` entries, and the paths of those that stay unopened."""
        shown = Counter(self._parents[:size])
        lines: list[str] = []
        paths: list[str] = []
        waiting = [(self._top, _label(self._top, ""), "")]
        while waiting:
            folder, label, indent = waiting.pop()
            children = self._children[folder]
            entries = sorted(children[: shown[folder]], key=lambda entry: entry.path)
            below = [each for each in entries if isinstance(each, Folder) and each in shown]
            beside = [each for each in entries if each not in shown]
            names = [_label(each, folder.path) for each in beside]
            if len(entries) < len(children):
                names.append(f"+{len(children) - len(entries)} more")
            lines.append(f"{indent}{label} {', '.join(names)}".rstrip())
            paths += (each.path + "/" * isinstance(each, Folder) for each in beside)
            waiting += ((each, _label(each, folder.path), indent + INDENT) for each in below[::-1])
        return lines, paths

    def _reveal(self) -> Iterator[Folder]:
        """For each entry in turn, the folder that it lies in."""
        order = count()
        waiting = [(0.0, next(order), self._top, 0)] if self._list(self._top) else []
        while waiting:
            cost, _, parent, position = heapq.heappop(waiting)
            yield parent
            children = self._children[parent]
            if position + 1 < len(children):
                heapq.heappush(waiting, (cost + 1, next(order), parent, position + 1))
            if isinstance(child := children[position], Folder) and self._list(child):
                cost += LEVEL_COST + HALVING_COST * log2(children[0].weight / child.weight)
                heapq.heappush(waiting, (cost, next(order), child, 0))

    def _list(self, folder: Folder) -> Sequence[Folder | Leaf]:
        entries: list[Folder | Leaf] = []
        if folder.level < self._deepest:
            entries += (each.chain_end(self._deepest) for each in folder.folders.values())
            entries += folder.files if self._with_files else ()
        self._children[folder] = sorted(entries, key=lambda entry: (-entry.weight, entry.path))
        return entries


def _label(entry: Folder | Leaf, parent: str) -> str:
    name = show_path(entry.path[len(parent) :].lstrip("/") or ".")
    return f"{name}/ ({entry.file_count})" if isinstance(entry, Folder) else name
