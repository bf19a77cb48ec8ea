"""Proof that a store was made here, and did not arrive with a download.

Its `owner` file has two lines, and either is proof. The first is the inode of the store's folder,
which an archive cannot choose. The second lets a repository be copied: it is a hash of two random
keys, one in the git folder and one in the user's SCROOGE_HOME, which only this user has together.
"""

import contextlib
import json
import os
from pathlib import Path

from ..base.files import make_scrooge_home, scrooge_home, write_atomic
from ..git.repository import Repository

OWNER_FILE = "owner"
KEY_FILE = "scrooge-key"
_LONGEST_LINE = 1 << 20


def inode_of(folder: Path) -> str:
    return str(folder.stat().st_ino)


def has_proof(store: Path, repo: Repository) -> bool:
    try:
        inode, signature = _first_lines(store / OWNER_FILE)
        return inode == inode_of(store) or (bool(signature) and signature == _signature(repo))
    except OSError:
        return False


def has_proof_in_summary(store: Path, repo: Repository) -> bool:
    """A worktree's summary also records its folder's inode. Legacy stores have no other proof."""
    for name in (repo.worktree_id, "main"):
        folder = store / "worktrees" / name
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            header = json.loads(_first_lines(folder / "summary")[0])
            if header["owner"] == inode_of(folder):
                return True
    return False


def is_legacy_store(store: Path) -> bool:
    """Whether it looks like a store from before the `owner` file. That proves nothing."""
    return not os.path.lexists(store / OWNER_FILE) and any(store.glob("worktrees/*/summary"))


def write_proof(store: Path, repo: Repository) -> None:
    signature = ""
    if repo.common_dir:
        with contextlib.suppress(OSError):  # without the keys, only a copy loses its index
            for folder in (make_scrooge_home(), repo.common_dir):
                if not os.path.lexists(folder / KEY_FILE):
                    write_atomic(folder / KEY_FILE, os.urandom(16).hex().encode())
            signature = _signature(repo)
    write_atomic(store / OWNER_FILE, f"{inode_of(store)}\n{signature}".strip().encode())


def _signature(repo: Repository) -> str:
    from hashlib import sha256

    if repo.common_dir is None:
        return ""
    keys = [_first_lines(folder / KEY_FILE)[0] for folder in (scrooge_home(), repo.common_dir)]
    return sha256(" ".join(keys).encode()).hexdigest()


def _first_lines(path: Path) -> tuple[str, str]:
    """Two lines of a file that may be anyone's, and so may be a link, a pipe or endless."""
    if path.is_symlink() or not path.is_file():
        raise FileNotFoundError(path)
    with path.open(encoding="ascii", errors="replace") as file:
        return file.readline(_LONGEST_LINE).strip(), file.readline(_LONGEST_LINE).strip()
