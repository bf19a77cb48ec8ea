"""Which paths may differ from HEAD, as `git status` sees them.

Status runs on a private copy of git's index. On the real one it would take the lock that the
user's `git add` needs, or, told not to, would hash every touched file again on every request.
"""

import contextlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from ..artifacts.sealed import read_sealed, write_sealed
from ..artifacts.store import discard
from ..files import signature, temporary_name, write_atomic
from ..fingerprint import digest
from .git import GitError, git
from .repository import Repository

_CONFIG = (
    f"core.hooksPath={os.devnull}",  # refreshing an index fires post-index-change
    "core.splitIndex=false",  # it would write a shared index into the git folder
    "core.ignoreStat=false",
    "core.trustctime=true",
    "core.checkStat=default",
)
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=dirty"),
)
_MAY_NAME_FILTERS = re.compile(rb"\[\s*(filter|include)", re.IGNORECASE)


class Status(NamedTuple):
    head: str | None
    suspects: set[bytes]  # to be compared with HEAD by content
    removed: set[bytes]


def work_tree_status(repo: Repository, folder: Path) -> Status:
    """`folder` keeps the private index between requests."""
    assert repo.git_dir
    real = repo.git_dir / "index"
    copy = folder / digest(signature(real))
    # Git may read a damaged index without complaint, so a copy counts only as git last left it.
    seal = copy.with_suffix(".seal")
    try:
        before = digest(signature(copy))
        if not copy.exists() or read_sealed(seal) != before:
            _renew(real, copy)
        output = _run_status(repo, copy, may_refresh=True)
        if (after := digest(signature(copy))) != before:
            write_sealed(seal, after)
    except (GitError, OSError):  # such as a full disk, or a read-only one
        discard(copy)
        output = b""
    # Git takes a copy that was removed meanwhile for an empty index.
    if not output or (not copy.exists() and real.exists()):
        output = _run_status(repo, real, may_refresh=False)
    head = None
    suspects: set[bytes] = set()
    removed: set[bytes] = set()
    for row in output.split(b"\0"):
        if row.startswith(b"# branch.oid ") and b"(" not in row:
            head = row.split()[2].decode()
        elif row.startswith(b"? ") and not row.endswith(b"/"):  # a folder is another repository
            suspects.add(row[2:])
        elif row.startswith(b"1 "):
            (removed if b"D" in row[2:4] else suspects).add(row.split(b" ", 8)[8])
        elif row.startswith(b"u "):
            suspects.add(row.split(b" ", 10)[10])
    suspects.update(_unwatched(repo, copy))
    return Status(head, suspects, removed - suspects)


def _run_status(repo: Repository, index: Path, may_refresh: bool) -> bytes:
    config = (part for setting in _CONFIG for part in ("-c", setting))
    env = {"GIT_INDEX_FILE": str(index), "GIT_OPTIONAL_LOCKS": str(int(may_refresh)), "EMPTY": ""}
    unset = (f"--config-env={key}=EMPTY" for key in _own_filter_keys(repo))
    return git(repo, *config, *unset, *_STATUS, env=env)


def _own_filter_keys(repo: Repository) -> list[str]:
    """Status runs clean filters. Those of the user's global config may, the repository's not."""
    assert repo.git_dir and repo.common_dir
    configs = filter(Path.exists, (repo.common_dir / "config", repo.git_dir / "config.worktree"))
    if not any(_MAY_NAME_FILTERS.search(path.read_bytes()) for path in configs):
        return []
    listing = "config", "-z", "--show-scope", "--name-only", "--get-regexp", r"^filter\."
    fields = os.fsdecode(git(repo, *listing, accept=(0, 1))).split("\0")
    scoped = zip(fields[::2], fields[1::2], strict=False)
    names = {key.rpartition(".")[0] for scope, key in scoped if scope in ("local", "worktree")}
    return [f"{name}.{key}" for name in names for key in ("clean", "process", "required")]


def _renew(real: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    for old in copy.parent.iterdir():
        if not old.name.startswith(copy.name):
            discard(old)
    temporary = temporary_name(copy)
    try:
        with real.open("rb") as source:
            temporary.write_bytes(source.read())
            written = os.fstat(source.fileno()).st_mtime_ns
        # Git rereads files that changed no earlier than its index did, so the time must carry over.
        os.utime(temporary, ns=(written, written))
        os.replace(temporary, copy)
    except FileNotFoundError:
        pass  # nothing was ever staged
    finally:
        temporary.unlink(missing_ok=True)


def _unwatched(repo: Repository, copy: Path) -> list[bytes]:
    """Files marked assume-unchanged or skip-worktree, which status passes over."""
    saved = copy.with_suffix(".flags")
    try:
        rows = saved.read_bytes().split(b"\0")
    except OSError:
        rows = []
    if not rows or rows.pop().decode("latin-1") != digest(rows):
        listing = git(repo, "ls-files", "-vz").split(b"\0")
        rows = [row for row in listing if row[:1].islower() or row[:1] == b"S"]
        with contextlib.suppress(OSError):
            write_atomic(saved, b"\0".join([*rows, digest(rows).encode()]))
    root = os.fsencode(repo.root) + b"/"
    folders = {row[2:].rpartition(b"/")[0] for row in rows}
    folders = {folder for folder in folders if os.path.isdir(root + folder)}
    # A skip-worktree file that is not on disk is outside a sparse checkout, not deleted.
    return [
        row[2:]
        for row in rows
        if row[:1] not in b"Ss"
        or (row[2:].rpartition(b"/")[0] in folders and os.path.lexists(root + row[2:]))
    ]
