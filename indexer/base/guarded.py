"""Every change to a store goes through here, so that none can reach a file outside it.

A store lies among the user's files, where a checkout or an archive can plant a link at any time.
Its own path is free of links, so a folder in it is safe when it equals its real path.
"""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from .files import STORE_NAME, temporary_name, write_atomic

if TYPE_CHECKING:
    from filelock import BaseFileLock


def is_link_free(path: Path) -> bool:
    return os.path.realpath(path) == str(path)


def make_folder(folder: Path) -> None:
    """Make a folder inside a store. A store that was deleted stays so until it is prepared."""
    if not is_link_free(folder):
        raise OSError(errno.ELOOP, "a link stands in place of a folder", str(folder))
    if not folder.is_dir():
        if folder.name == STORE_NAME:
            raise FileNotFoundError(errno.ENOENT, "it was deleted meanwhile", str(folder))
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)


def write_file(path: Path, data: bytes) -> None:
    """Replace `path` by a rename, which replaces a link there instead of following it."""
    make_folder(path.parent)
    write_atomic(path, data)


def touch(path: Path) -> bool:
    """Mark a file or folder as just used. False if that cannot be done."""
    with contextlib.suppress(OSError):
        if is_link_free(path):
            os.utime(path)
            return True
    return False


def discard(path: Path) -> None:
    """Remove a file or folder. On Windows that fails while it is mapped; a later try succeeds."""
    if not is_link_free(path.parent):
        return
    with contextlib.suppress(OSError):
        if path.is_dir() and is_link_free(path):
            # Renamed first, so that no reader finds half of it under its own name.
            shutil.rmtree(path.rename(temporary_name(path)), ignore_errors=True)
        else:
            path.unlink()


def try_lock(path: Path, seconds: float = 0) -> BaseFileLock | None:
    """Take a lock, or None if another process has it. The system frees it if its holder dies."""
    from filelock import FileLock, Timeout

    make_folder(path.parent)
    # Taking the lock may empty the file, which must then be no other name for a user's file.
    with contextlib.suppress(FileNotFoundError):
        if path.is_symlink() or (path.stat().st_nlink > 1 and path.stat().st_size):
            discard(path)
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(seconds, poll_interval=0.02)
    except Timeout:
        return None
    return lock


def remove_links(folder: Path | str) -> None:
    """Remove the links below `folder`, but not what they point to. Scrooge itself makes none."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            # A junction on Windows passes for a folder.
            if is_folder and (os.name != "nt" or is_link_free(Path(entry))):
                remove_links(entry.path)
            elif not entry.is_file(follow_symlinks=False):
                discard(Path(entry))
