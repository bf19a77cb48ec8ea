"""The indexed files as a tree of folders, and as much of that tree as there is room to show."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING

from ..paths import show_path

if TYPE_CHECKING:
    from ..snapshot import File, Snapshot

# Showing this many more entries of a folder is worth as much as going one level deeper.
ENTRIES_PER_LEVEL = 12
INDENT = "  "


@dataclass(eq=False)
class Folder:
    path: str
    level: int = 0
    folders: dict[str, Folder] = field(default_factory=dict)
    files: list[File] = field(default_factory=list)
    file_count: int = 0  # at any depth, like the rank
    rank: float = 0

    @classmethod
    def holding(cls, files: Iterable[File]) -> Folder:
        root = cls("")
        for file in files:
            folder, rank = root, file.rank
            root.file_count += 1
            for name in file.path.split("/")[:-1]:
                if name not in folder.folders:
                    path = f"{folder.path}/{name}" if folder.path else name
                    folder.folders[name] = cls(path, folder.level + 1)
                folder = folder.folders[name]
                folder.file_count += 1
                folder.rank += rank
            folder.files.append(file)
        return root

    def at(self, path: str) -> Folder | None:
        folder = self
        for name in path.split("/") if path else ():
            if name not in folder.folders:
                return None
            folder = folder.folders[name]
        return folder

    def descendants(self) -> Iterator[Folder]:
        waiting = list(self.folders.values())
        while waiting:
            yield (folder := waiting.pop())
            waiting += folder.folders.values()

    def chain_end(self, deepest: float = float("inf")) -> Folder:
        """The end of a chain such as `src/main/java`, in which each folder holds only the next."""
        folder = self
        while len(folder.folders) == 1 and not folder.files and folder.level < deepest:
            (folder,) = folder.folders.values()
        return folder


def root_folder(snapshot: Snapshot) -> Folder:
    return snapshot.memo("folders", lambda: Folder.holding(snapshot.files))


class Outline:
    """The entries below a folder, in the order in which they earn a place: high and weighty first."""

    def __init__(self, top: Folder, *, depth: int | None = None, with_files: bool = True) -> None:
        self._top = top
        self._deepest = float("inf") if depth is None else top.level + depth
        self._with_files = with_files
        self._children: dict[Folder, Sequence[Folder | File]] = {}
        self._parents = list(self._reveal())

    def __len__(self) -> int:
        return len(self._parents)

    def show(self, size: int) -> tuple[list[str], list[str]]:
        """The lines for the first `size` entries, and the paths of the files among them."""
        shown: dict[Folder, int] = {}
        for parent in self._parents[:size]:
            shown[parent] = shown.get(parent, 0) + 1
        lines: list[str] = []
        paths: list[str] = []
        waiting = [(self._top, "", "")]
        while waiting:
            folder, name, indent = waiting.pop()
            children = self._children.get(folder, ())
            entries = sorted(children[: shown.get(folder, 0)], key=lambda entry: entry.path)
            files = [entry.path for entry in entries if not isinstance(entry, Folder)]
            names = [show_path(path.rpartition("/")[2]) for path in files]
            if 0 < len(entries) < len(children):
                names.append(f"+{len(children) - len(entries)} more")
            head = f"{indent}{show_path(name or folder.path or '.')}/ ({folder.file_count})"
            lines.append(f"{head} {', '.join(names)}".rstrip())
            paths += files
            waiting += [
                (entry, entry.path[len(folder.path) :].lstrip("/"), indent + INDENT)
                for entry in reversed(entries)
                if isinstance(entry, Folder)
            ]
        return lines, paths

    def _reveal(self) -> Iterator[Folder]:
        """For each entry in turn, the folder that it lies in."""
        order = count()
        waiting = [(0, next(order), self._top, 0)] if self._list(self._top) else []
        while waiting:
            cost, _, parent, position = heapq.heappop(waiting)
            yield parent
            children = self._children[parent]
            if position + 1 < len(children):
                heapq.heappush(waiting, (cost + 1, next(order), parent, position + 1))
            if isinstance(child := children[position], Folder) and self._list(child):
                heapq.heappush(waiting, (cost + ENTRIES_PER_LEVEL, next(order), child, 0))

    def _list(self, folder: Folder) -> Sequence[Folder | File]:
        entries: list[Folder | File] = []
        if folder.level < self._deepest:
            entries += (each.chain_end(self._deepest) for each in folder.folders.values())
            entries += folder.files if self._with_files else ()
        self._children[folder] = sorted(entries, key=lambda entry: (-entry.rank, entry.path))
        return entries
