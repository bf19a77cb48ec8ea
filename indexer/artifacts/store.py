"""The layout of `.scrooge/`, and publishing into it."""

import contextlib
import os
import shutil
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from ..errors import DamagedError, ScroogeError
from ..files import make_scrooge_home, scrooge_home, temporary_name, write_atomic
from ..fingerprint import digest
from ..source.repository import Repository
from .location import OWNER_FILE, locate_store, owner_mark

T = TypeVar("T")
IGNORE_ALL = b"*\n"
MOST_REPAIRS = 50


class Store:
    """Paths only: opening a store reads no artifact and imports nothing heavy."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.path, self.notice = locate_store(repo)
        self.commits = self.path / "commits"
        self.worktrees = self.path / "worktrees"
        self.worktree = self.worktrees / repo.worktree_id
        self.overlay = self.worktree / "overlay.json"
        self.open_segments: WeakValueDictionary[Path, object] = WeakValueDictionary()

    def prepare(self) -> None:
        """Make the folder, hidden from git before anything else goes in."""
        marker = self.path / ".gitignore"
        with contextlib.suppress(OSError):
            if marker.read_bytes() == IGNORE_ALL and (self.repo.is_git or self._is_marked()):
                return
        if not self.repo.root.is_dir():
            raise ScroogeError(f"{self.repo.root} is gone")
        try:
            if self.path.is_relative_to(scrooge_home()):
                make_scrooge_home()  # readable by its owner only
            self.path.mkdir(parents=True, exist_ok=True)
            marker.write_bytes(IGNORE_ALL)  # a temporary file would show in `git status`
            if not self.repo.is_git:
                write_atomic(self.path / OWNER_FILE, owner_mark(self.path).encode())
        except OSError as error:
            message = f"cannot write the index to {self.path} ({error.strerror})"
            raise ScroogeError(f"{message}; make the folder writable, or free some space") from None

    def _is_marked(self) -> bool:
        return (self.path / OWNER_FILE).exists()

    def manifest_path(self, commit: str, fingerprint: object) -> Path:
        return self.commits / commit / f"{fingerprint}.json"

    def manifest_paths(self, pattern: str = "*") -> list[Path]:
        """The manifests whose fingerprint matches, most recently used first."""
        return sorted(self.commits.glob(f"*/{pattern}.json"), key=age)

    def segments(self, is_private: bool = False) -> Path:
        return (self.worktree if is_private else self.path) / "segments"

    def publish_segment(
        self, files: Mapping[str, bytes], checksums: Mapping[str, str], is_private: bool
    ) -> Path:
        """Write a segment under the hash of its content. It appears whole or not at all."""
        self.prepare()
        folder = self.segments(is_private) / digest(sorted(checksums.items()))
        with contextlib.suppress(OSError):
            if all((folder / name).read_bytes() == data for name, data in files.items()):
                os.utime(folder)  # so that a collection under way takes it for new
                return folder
        discard(folder)
        temporary = temporary_name(folder)
        try:
            temporary.mkdir(parents=True)
            for name, data in files.items():
                (temporary / name).write_bytes(data)
            os.rename(temporary, folder)
        except OSError:
            if not folder.is_dir():  # or else another process has just written the same segment
                raise
        finally:
            shutil.rmtree(temporary, ignore_errors=True)
        return folder

    def repairing(self, work: Callable[[], T]) -> T:
        """Run `work` again for as long as it finds something damaged, which is removed."""
        for _ in range(MOST_REPAIRS):
            try:
                return work()
            except DamagedError as error:
                self.discard_damaged(error)
        return work()

    def discard_damaged(self, error: DamagedError) -> None:
        """Remove what `error` names. The manifests that need it then count as missing."""
        path = Path(str(error.path))
        if path.is_relative_to(self.path):
            discard(path.parent if path.parent.parent.name == "segments" else path)

    def disk_bytes(self) -> int:
        total = 0
        for folder, _, names in os.walk(self.path):
            for name in names:
                with contextlib.suppress(OSError):
                    total += os.lstat(os.path.join(folder, name)).st_size
        return total


def age(path: Path) -> float:
    """Seconds since the last change, or 0 if it is gone."""
    try:
        return time.time() - path.lstat().st_mtime
    except OSError:
        return 0


def discard(path: Path) -> None:
    """Remove a file or folder. On Windows that fails while it is mapped; a later try succeeds."""
    with contextlib.suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            # Renamed first, so that no reader finds half of it under its own name.
            shutil.rmtree(path.rename(temporary_name(path)), ignore_errors=True)
        else:
            path.unlink()
