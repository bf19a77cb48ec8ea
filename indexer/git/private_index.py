"""A private copy of git's index, and the files whose edits git would overlook with it.

Status on the real index would take the lock that the user's `git add` needs, or, told not to,
would hash every touched file again on every request.
"""

import contextlib
import os
import re
import time
from pathlib import Path

from ..base.checksummed import read_checksummed, write_checksummed
from ..base.files import SETTLED_NS, signature, temporary_name
from ..base.guarded import discard, make_folder
from ..base.hashing import digest
from .command import git
from .repository import Repository

_SECOND_NS = 1_000_000_000
# One entry of `git ls-files -vz --debug`: a flag, a path, and the times that git has recorded.
_ENTRY = re.compile(rb"(?:^|\n)(\S) ([^\0]*)\0(?:  ctime: (\d+):(\d+)\n  mtime: (\d+):)?")


class PrivateIndex:
    """The copy for one request. `folder` keeps it, with notes on it, for the next."""

    def __init__(self, repo: Repository, folder: Path) -> None:
        assert repo.git_dir
        self._repo = repo
        self.real = repo.git_dir / "index"
        self.path = folder / digest(signature(self.real))
        self._notes_path = self.path.with_suffix(".notes")
        self._notes = read_checksummed(self._notes_path)

    def prepare(self) -> None:
        make_folder(self.path.parent)
        # Git may read a damaged index without complaint, so a copy counts only as git last left it.
        if not self._has_current_notes():
            self._copy()

    def overlooked(self) -> list[bytes]:
        """Files that may have changed although status, which has just run, passed over them."""
        if self._has_current_notes() and self._notes["settled"]:
            rows = [os.fsencode(row) for row in self._notes["rows"]]
        else:
            state = digest(signature(self.path))
            index = self.path if self.path.exists() else self.real
            rows, settled = _list_overlooked(self._repo, index)
            notes = {"state": state, "settled": settled, "rows": list(map(os.fsdecode, rows))}
            with contextlib.suppress(OSError):
                write_checksummed(self._notes_path, notes)
        root = os.fsencode(self._repo.root) + b"/"
        folders = {row[1:].rpartition(b"/")[0] for row in rows}
        folders = {folder for folder in folders if os.path.isdir(root + folder)}
        # A skip-worktree file that is not on disk is outside a sparse checkout, not deleted.
        return [
            row[1:]
            for row in rows
            if row[:1] not in b"Ss"
            or (row[1:].rpartition(b"/")[0] in folders and os.path.lexists(root + row[1:]))
        ]

    def _has_current_notes(self) -> bool:
        is_there = isinstance(self._notes, dict) and self.path.exists()
        return is_there and self._notes["state"] == digest(signature(self.path))

    def _copy(self) -> None:
        for old in self.path.parent.iterdir():
            if not old.name.startswith(self.path.name) or old.is_symlink():
                discard(old)
        temporary = temporary_name(self.path)
        try:
            with self.real.open("rb") as source:
                temporary.write_bytes(source.read())
                written = os.fstat(source.fileno()).st_mtime_ns
            # Git rereads the files that are no older than its index, so the time must carry over.
            os.utime(temporary, ns=(written, written))
            os.replace(temporary, self.path)
        except FileNotFoundError:
            pass  # nothing was ever staged
        finally:
            discard(temporary)


def _list_overlooked(repo: Repository, index: Path) -> tuple[list[bytes], bool]:
    """Each file as git's flag for it and its path, and whether the list can be cached.

    Git passes over files marked assume-unchanged or skip-worktree. It also compares times in
    whole seconds, and makes up for that only if a file's mtime is recent. So an edit that keeps
    an old mtime hides if it falls in the same second as the change that git recorded.
    """
    now = time.time_ns()
    listing = git(repo, "ls-files", "-vz", "--debug", env={"GIT_INDEX_FILE": str(index)})
    root = os.fsencode(repo.root) + b"/"
    rows, settled = [], True
    for flag, path, changed, nanoseconds, modified in _ENTRY.findall(listing):
        if flag.islower() or flag == b"S":
            rows.append(flag + path)
        elif changed != modified:
            recorded = int(changed) * _SECOND_NS + int(nanoseconds)
            may_still_hide = abs(now - recorded) < SETTLED_NS
            if may_still_hide or _changed_within_the_second(root + path, recorded):
                rows.append(flag + path)
            settled = settled and not may_still_hide
    return rows, settled


def _changed_within_the_second(path: bytes, recorded: int) -> bool:
    try:
        actual = os.lstat(path).st_ctime_ns
    except OSError:
        return False
    return actual != recorded and actual // _SECOND_NS == recorded // _SECOND_NS
