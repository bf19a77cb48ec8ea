"""Where a repository's store lives. A `.scrooge` that came with the files is never used."""

import os
from collections import namedtuple
from pathlib import Path

from ..files import scrooge_home
from ..source.repository import STORE_NAME, Repository

OWNER_FILE = "owner"


class Location(namedtuple("Location", "path notice", defaults=("",))):
    path: Path
    notice: str  # why it is not in the usual place


def locate_store(repo: Repository) -> Location:
    """The store's folder, which may not exist yet. Nothing is written."""
    found = _by_origin(repo)
    if _is_writable(found.path) or not _is_writable(scrooge_home()):
        return found
    return Location(_personal(repo))


def _by_origin(repo: Repository) -> Location:
    usual = repo.main_root / STORE_NAME
    if repo.common_dir is None:
        if _made_here(usual):
            return Location(usual)
        notice = f"{STORE_NAME} was not made here and is not used (deleting it ends this notice)"
        return Location(_personal(repo), notice)
    if repo.main_root == repo.common_dir:
        return Location(usual)
    spare = repo.common_dir / STORE_NAME
    if _is_no_folder(usual) or _is_tracked(repo, repo.common_dir):
        return Location(
            spare,
            f"{STORE_NAME} is committed or a link, so it is not used; "
            f"the index is in the git folder (`git rm -r {STORE_NAME}` ends this notice)",
        )
    # Once a foreign store was seen, its files may linger untracked.
    return Location(spare if os.path.isdir(spare) else usual)


def owner_mark(store: Path) -> str:
    """Outside git nothing says what was downloaded, so a store records its own inode."""
    return str(store.stat().st_ino)


def _personal(repo: Repository) -> Path:
    from hashlib import sha256

    return scrooge_home() / "stores" / sha256(os.fsencode(repo.main_root)).hexdigest()[:16]


def _is_writable(folder: Path) -> bool:
    """Whether it can be written or, if it is missing, made."""
    return os.access(folder, os.W_OK) or (
        not os.path.exists(folder) and folder != folder.parent and _is_writable(folder.parent)
    )


def _is_no_folder(path: Path) -> bool:
    return os.path.islink(path) or os.path.isfile(path)


def _made_here(store: Path) -> bool:
    if _is_no_folder(store):
        return False
    try:
        return (store / OWNER_FILE).read_text(errors="replace") == owner_mark(store)
    except OSError:
        return not any(os.path.lexists(store / part) for part in ("segments", "worktrees"))


def _is_tracked(repo: Repository, common_dir: Path) -> bool:
    try:
        index = (common_dir / "index").read_bytes().lower()
    except OSError:
        return False
    # Paths stand in the index as plain text, unless it is version 4 or split in two.
    is_plain = index[7:8] != b"\4" and not any(common_dir.glob("sharedindex.*"))
    name = STORE_NAME.encode()
    if is_plain and name + b"/" not in index and name + b"\0" not in index:
        return False
    from ..source.git import git

    return bool(git(Repository(repo.main_root), "ls-files", "--", f":(icase){STORE_NAME}"))
