"""The content of files on disk, named by the ids that git would give them."""

import contextlib
import os
import stat
import time
from collections.abc import Collection
from pathlib import Path

from ..base.checksummed import read_checksummed, write_checksummed
from ..base.files import SETTLED_NS
from .attributes import as_git_stores, working_tree_encodings
from .blobs import blob_id
from .entries import SUBMODULE, SYMLINK, Changes, Content, TreeEntry, index_name
from .repository import Repository
from .size_limit import is_worth_reading, within_limit

_OPEN_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class WorkTree:
    """Hashes files, and remembers the results in `saved` while their `lstat` stays the same."""

    def __init__(self, repo: Repository, saved: Path) -> None:
        self._repo = repo
        self._root = os.fsencode(repo.root) + b"/"
        self._saved = saved
        self._known: dict[str, list[str]] | None = (
            None  # by path: a key made from `lstat`, the blob
        )
        self._on_disk: dict[str, bytes] = {}
        self._encodings: dict[str, str] = {}  # empty for a path that has none
        self._algorithm = "sha1"

    def scan(
        self, paths: Collection[bytes], algorithm: str, limit: int, encodings: dict[str, str]
    ) -> Changes:
        """`encodings` keeps git's answers for as long as the caller knows them to hold."""
        before = (read_checksummed(self._saved) or {}) if self._known is None else self._known
        self._algorithm = algorithm
        self._on_disk = {index_name(path): self._root + path for path in paths}
        new = [path for path in paths if index_name(path) not in encodings]
        named = working_tree_encodings(self._repo, new)
        encodings.update((index_name(path), named.get(path, "")) for path in new)
        self._encodings = encodings
        folders = {os.path.dirname(path) for path in self._on_disk.values()}
        linked = {each for each in folders if os.path.realpath(each) != os.path.normpath(each)}
        known: dict[str, list[str]] = {}
        found: Changes = {}
        for name, path in self._on_disk.items():
            behind_link = bool(linked) and os.path.dirname(path) in linked
            found[name] = None if behind_link else self._entry(name, limit, before, known)
        if known != before:
            with contextlib.suppress(OSError):  # it only saves time
                write_checksummed(self._saved, known)
        self._known = known
        return found

    def _entry(
        self, name: str, limit: int, before: dict[str, list[str]], after: dict[str, list[str]]
    ) -> TreeEntry | None:
        path = self._on_disk[name]
        now = time.time_ns()
        try:
            status = os.lstat(path)
        except OSError:
            return None
        if stat.S_ISLNK(status.st_mode):
            return TreeEntry(blob_id(os.readlink(path), self._algorithm), SYMLINK)
        if stat.S_ISDIR(status.st_mode) and os.path.lexists(path + b"/.git"):
            return TreeEntry("", SUBMODULE)
        if not stat.S_ISREG(status.st_mode):
            return None
        key = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino} {limit}"
        key += self._encodings.get(name, "")
        old_key, blob = before.get(name, ("", ""))
        if old_key != key:
            content = self.read(name, TreeEntry(""), limit)
            if content.skipped:
                return TreeEntry("", content.skipped)
            blob = content.blob
        if max(status.st_mtime_ns, status.st_ctime_ns) < now - SETTLED_NS:
            after[name] = [key, blob]
        return TreeEntry(blob)

    def read(self, path: str, entry: TreeEntry, limit: int) -> Content:
        """Read a file of the last scan."""
        try:
            with open(os.open(self._on_disk[path], os.O_RDONLY | _OPEN_FLAGS), "rb") as file:
                size = os.fstat(file.fileno()).st_size
                data = file.read() if is_worth_reading(path, size, limit) else None
        except OSError as error:
            return Content("", 0, None, f"unreadable ({error.strerror})")
        data = within_limit(data, limit) if size > limit else data
        if data is None:  # only its name and size are kept, so only they need an id
            return Content(f"size-{size}", size, None)
        if encoding := self._encodings.get(path):
            data = as_git_stores(data, encoding)
        return Content(blob_id(data, self._algorithm), len(data), data)
