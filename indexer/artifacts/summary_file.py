"""The file that agent hooks read in place of the index.

Its first line is a JSON header. Each further line is a code file's path, a tab and the number of
its kind. Those are sorted, so a look-up reads a few lines however many there are.
"""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ..base.files import STORE_NAME
from ..git.repository import Repository
from .location import locate_store
from .proof import inode_of

FORMAT = 1
NAME = "summary"


class HookSummary:
    def __init__(self, folder: Path) -> None:
        self._path = folder / NAME
        with open(self._path, "rb") as file:
            header = json.loads(file.readline())
        if header["format"] != FORMAT:
            raise ValueError("another version of Scrooge wrote it")
        self.owner: str = header["owner"]
        self.overview: str = header["overview"]
        self.extensions: list[str] = header["extensions"]  # of code files, such as `.py`
        # Each has `name`, `text` and the fields that `build.summary` gives it.
        self.kinds: list[dict] = header["kinds"]

    def has_file(self, path: str) -> bool:
        return any(self._starting_with(f"{path}\t"))

    def has_folder(self, path: str) -> bool:
        return any(self._starting_with(f"{path}/" if path else ""))

    def kind_of(self, path: str) -> dict | None:
        return next((self._kind(line) for line in self._starting_with(f"{path}\t")), None)

    def kinds_below(self, folder: str, most: int) -> list[dict]:
        """The kinds of the first few files in a folder."""
        lines = islice(self._starting_with(f"{folder}/" if folder else ""), most)
        return [kind for line in lines if (kind := self._kind(line))]

    def _kind(self, line: bytes) -> dict | None:
        number = int(line.rpartition(b"\t")[2])
        return self.kinds[number] if number >= 0 else None

    def _starting_with(self, text: str) -> Iterator[bytes]:
        """The lines with this prefix, found by a binary search over byte positions."""
        prefix = _encode(text)
        with open(self._path, "rb") as file:

            def line_after(position: int) -> bytes:
                file.seek(position)
                file.readline()
                return file.readline()

            low, high = len(file.readline()) - 1, file.seek(0, os.SEEK_END)
            while low < high:
                middle = (low + high) // 2
                line = line_after(middle)
                low, high = (middle + 1, high) if line and line < prefix else (low, middle)
            line = line_after(low)
            while line and line.startswith(prefix):
                yield line
                line = file.readline()


def read_summary(folder: Path) -> HookSummary | None:
    try:
        return HookSummary(folder)
    except (OSError, ValueError, LookupError, TypeError):
        return None


def find_summary(repo: Repository) -> HookSummary | None:
    """This worktree's summary, if it has been indexed."""
    inner = os.path.join("worktrees", repo.worktree_id)
    usual = repo.main_root / STORE_NAME / inner
    summary = read_summary(usual)
    # A shortcut, as `locate_store` reads all of git's index to see whether the store came with a
    # clone. It did not if its summary names its own folder's inode, or if there is no summary.
    is_in_usual_place = repo.common_dir and not os.path.isdir(repo.common_dir / STORE_NAME)
    if is_in_usual_place and (not summary or summary.owner == inode_of(usual)):
        return summary
    return read_summary(locate_store(repo).path / inner)


def save_summary(folder: Path, header: dict[str, object], files: Iterable[tuple[str, int]]) -> None:
    """`files` gives each code file's place among the header's kinds, or -1."""
    from ..base.guarded import make_folder, write_file  # too heavy for the hooks, which only read

    make_folder(folder)
    first = json.dumps({"format": FORMAT, "owner": inode_of(folder), **header})
    lines = sorted(_encode(f"{path}\t{kind}\n") for path, kind in files if path.isprintable())
    write_file(folder / NAME, b"".join([first.encode(), b"\n", *lines]))


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
