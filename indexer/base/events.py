"""Which paths below a folder were touched, as Linux's inotify reports them.

The kernel queues an event before the call that caused it returns. So reading the queue to its end
is a barrier: it yields every change that was finished by then. No thread reads it in between.
"""

import errno
import os
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from inotify_simple import INotify, flags

from .files import STORE_NAME

# For all of a process's trees together. Editors and other programs draw on the same allowance.
SHARE_FOR_FOLDERS = 1 / 2
SHARE_FOR_FILES = 1 / 10
_ALLOWANCE = Path("/proc/sys/fs/inotify/max_user_watches")
# A write through a memory map raises no event of its own, so closing the file counts as one.
_CONTENT = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.DONT_FOLLOW
_ARRIVED = flags.CREATE | flags.MOVED_TO
_ENTRIES = _ARRIVED | flags.DELETE | flags.MOVED_FROM
_ROOT_LEFT = flags.DELETE_SELF | flags.MOVE_SELF | flags.UNMOUNT
_trees: WeakValueDictionary[int, "TreeEvents"] = WeakValueDictionary()


class Touched(NamedTuple):
    """Paths are relative to the root. A folder's ends in a slash, and the root's is empty."""

    files: set[bytes]
    folders: set[bytes]  # anything below these may have changed, or may lack a watch


class TreeEvents:
    """Any method raises `OSError` if the tree cannot be watched whole."""

    def __init__(self, root: Path) -> None:
        self._root = os.fsencode(root) + b"/"
        self._allowance = int(_ALLOWANCE.read_text())
        self._inotify = INotify()
        self._folders: dict[int, bytes] = {}  # by the number of their watch
        self._files: dict[int, tuple[bytes, ...]] = {}  # hard links share one watch
        self.with_git: set[bytes] = set()  # the folders in which a `.git` was seen
        _trees[id(self)] = self

    def close(self) -> None:
        _trees.pop(id(self), None)
        self._inotify.close()

    def watch(self, folders: Iterable[bytes], skipped: Container[bytes]) -> bool:
        """Watch these folders and all below them. Returns whether there was any to watch."""
        pending, seen = list(folders), set()
        while pending:
            folder = pending.pop()
            is_internal = os.path.basename(folder[:-1]) in (b".git", STORE_NAME.encode())
            if folder in skipped and os.path.lexists(self._root + folder + b".git"):
                self.with_git.add(folder)
            if is_internal or folder in skipped or folder in seen:
                continue
            # The watch comes before the listing, so that a new entry is in one or the other.
            with suppress(FileNotFoundError, NotADirectoryError):
                self._watch_folder(folder)
                seen.add(folder)
                for entry in list(os.scandir(self._root + folder)):
                    path = folder + entry.name
                    if entry.name == b".git":
                        self.with_git.add(folder)
                    elif entry.is_dir(follow_symlinks=False):
                        pending.append(path + b"/")
                    elif path not in skipped:
                        self._watch_file(path)
        return bool(seen)

    def _watch_folder(self, folder: bytes) -> None:
        if sum(len(each._folders) for each in _open_trees()) >= self._allowance * SHARE_FOR_FOLDERS:
            raise OSError(errno.ENOSPC, "too many folders")
        mask = _CONTENT | _ENTRIES | flags.ONLYDIR | (0 if folder else _ROOT_LEFT)
        # With a slash at its end, a link would be followed.
        self._folders[self._inotify.add_watch((self._root + folder)[:-1], mask)] = folder

    def _watch_file(self, path: bytes) -> None:
        """A folder's watch misses a write through a hard link elsewhere. A file's own does not."""
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            count = sum(len(each._files) for each in _open_trees())
            has_room = count < self._allowance * SHARE_FOR_FILES
            if has_room or os.lstat(self._root + path).st_nlink > 1:
                # If it has become a folder meanwhile, that one's watch must not be narrowed.
                number = self._inotify.add_watch(self._root + path, _CONTENT | flags.MASK_ADD)
                if path not in (known := self._files.get(number, ())):
                    self._files[number] = (*known, path)

    def read(self) -> Touched:
        """All that has happened since the last call."""
        touched, arrived = Touched(set(), set()), set()
        for number, mask, _, name in self._inotify.read(timeout=0):
            if mask & (flags.Q_OVERFLOW | _ROOT_LEFT):
                touched.folders.add(b"")
            touched.files.update(self._files.get(number, ()))
            if name and number in self._folders:
                path = self._folders[number] + os.fsencode(name)
                if name == ".git":
                    touched.folders.add(self._folders[number])
                elif mask & flags.ISDIR:
                    touched.folders.add(path + b"/")
                else:
                    touched.files.add(path)
                    arrived.update([path] if mask & _ARRIVED else [])
            if mask & flags.IGNORED:  # the watch has ended with what it watched
                self._files.pop(number, None)
                self._folders.pop(number, None)
        for path in arrived:
            self._watch_file(path)
        return touched


def _open_trees() -> list[TreeEvents]:
    return [tree for each in _trees.valuerefs() if (tree := each())]
