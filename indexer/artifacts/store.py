"""The layout of `.scrooge/`, and publishing into it."""

import contextlib
import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from ..base.files import make_scrooge_home, temporary_name
from ..base.guarded import discard, is_link_free, make_folder, remove_links, touch, write_file
from ..base.hashing import digest
from ..errors import DamagedError, ScroogeError
from ..git.repository import Repository
from .location import IGNORE_FILE, locate_store, personal_stores
from .proof import has_proof, write_proof

T = TypeVar("T")
IGNORE_ALL = b"*\n"
MOST_REPAIRS = 50


class Store:
    """Paths only: opening a store reads no artifact and imports nothing heavy."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.path, self.notice, self.leftover = locate_store(repo)
        self.commits = self.path / "commits"
        self.preview = self.path / "preview.json"  # a manifest, during a first build
        self.worktrees = self.path / "worktrees"
        self.worktree = self.worktrees / repo.worktree_id
        self.overlay = self.worktree / "overlay.json"
        self.open_segments: WeakValueDictionary[Path, object] = WeakValueDictionary()

    def prepare(self) -> None:
        """Make the store ready for use: there, hidden from git, ours, and free of links."""
        if not self._is_ready():
            self._claim()
        remove_links(self.path)

    def _is_ready(self) -> bool:
        marker = self.path / IGNORE_FILE
        try:
            is_ours = is_link_free(marker) and has_proof(self.path, self.repo)
            return is_ours and marker.is_file() and marker.read_bytes() == IGNORE_ALL
        except OSError:
            return False

    def _claim(self) -> None:
        if not self.repo.root.is_dir():
            raise ScroogeError(f"{self.repo.root} is gone")
        if locate_store(self.repo).path != self.path or not is_link_free(self.path):
            raise ScroogeError(f"{self.path} was replaced while in use; try again")
        marker = self.path / IGNORE_FILE
        try:
            if self.path.parent == personal_stores():
                make_scrooge_home()  # readable by its owner only
            self.path.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(marker):
                write_file(marker, IGNORE_ALL)
            else:
                marker.write_bytes(IGNORE_ALL)  # a temporary file would show in `git status`
            write_proof(self.path, self.repo)
        except OSError as error:
            message = f"cannot write the index to {self.path} ({error.strerror})"
            raise ScroogeError(f"{message}; make the folder writable, or free some space") from None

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
                touch(folder)  # so that a collection under way takes it for new
                return folder
        discard(folder)
        temporary = temporary_name(folder)
        try:
            make_folder(temporary)
            for name, data in files.items():
                (temporary / name).write_bytes(data)
            os.rename(temporary, folder)
        except OSError:
            if not folder.is_dir():  # or else another process has just written the same segment
                raise
        finally:
            discard(temporary)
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
