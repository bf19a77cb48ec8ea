"""Where a repository's store lives. A `.scrooge` that came with the files is never used.

Agent hooks load this module on every call, so it imports git and hashlib only when it needs them.
"""

import os
from collections import namedtuple
from pathlib import Path

from ..base.files import STORE_NAME, TEMPORARY_SUFFIX, scrooge_home
from ..git.repository import Repository
from .proof import OWNER_FILE, has_proof, has_proof_in_summary, is_legacy_store

IGNORE_FILE = ".gitignore"


class Location(namedtuple("Location", "path notice leftover", defaults=("", None))):
    path: Path  # free of links
    notice: str  # why it is not in the usual place, if the user should hear of that
    leftover: Path | None  # an unused store in the usual place that the notice does not mention


def locate_store(repo: Repository) -> Location:
    """The store's folder, which may not exist yet. Nothing is written."""
    found = _by_origin(repo)
    if _is_writable(found.path) or not _is_writable(scrooge_home()):
        return found
    return found._replace(path=_personal(repo))


def personal_stores() -> Path:
    return Path(os.path.realpath(scrooge_home() / "stores"))


def abandoned_store(repo: Repository, store: Path) -> Path | None:
    """A store in the usual place that is provably ours, but that `store` has replaced."""
    usual = _store_in(repo.main_root)
    is_replaced = repo.common_dir and store == _store_in(repo.common_dir) != usual
    is_ours = is_replaced and _is_plain_folder(usual) and has_proof(usual, repo)
    return usual if is_ours and not _is_tracked(repo) else None


def _by_origin(repo: Repository) -> Location:
    usual = _store_in(repo.main_root)
    is_unusable = _is_foreign(usual, repo)
    notice = ""
    # A legacy store loses its only proof when it is copied, or stashed and brought back. It may
    # well have been made here, so it is passed over without calling it foreign.
    if is_unusable and not (_is_plain_folder(usual) and is_legacy_store(usual)):
        notice = f"{STORE_NAME} was not made here and is not used (deleting it ends this notice)"
    other = _personal(repo) if is_unusable else None
    if repo.common_dir and repo.main_root != repo.common_dir:
        if _is_tracked(repo) or os.path.islink(usual):
            is_unusable = True
            notice = (
                f"{STORE_NAME} is committed or a link, so it is not used; "
                f"the index is in the git folder (`git rm -r {STORE_NAME}` ends this notice)"
            )
        in_git_folder = _store_in(repo.common_dir)
        if _is_foreign(in_git_folder, repo):
            other = _personal(repo) if is_unusable or _is_stashed(usual, repo) else None
        # A store in the git folder stays there: files that were committed may linger in the other.
        elif is_unusable or os.path.isdir(in_git_folder) or _is_stashed(usual, repo):
            other = in_git_folder
    if other is None:
        return Location(usual)
    return Location(other, notice, usual if not notice and os.path.isdir(usual) else None)


def _store_in(folder: Path) -> Path:
    return Path(os.path.realpath(folder), STORE_NAME)


def _personal(repo: Repository) -> Path:
    from hashlib import sha256

    return personal_stores() / sha256(os.fsencode(repo.main_root)).hexdigest()[:16]


def _is_foreign(store: Path, repo: Repository) -> bool:
    """Whether something is there that cannot be shown to be ours."""
    if not _is_plain_folder(store):
        return os.path.lexists(store)
    # A store gets its proof before anything else, so a half-made one passes one of the first two.
    return not (_is_unused(store) or has_proof(store, repo) or has_proof_in_summary(store, repo))


def _is_plain_folder(path: Path) -> bool:
    return os.path.isdir(path) and os.path.realpath(path) == str(path)


def _is_unused(store: Path) -> bool:
    """Whether it holds no more than the files that a store starts with."""
    try:
        with os.scandir(store) as entries:
            return all(map(_is_first_file, entries))
    except OSError:
        return not os.path.lexists(store)


def _is_first_file(entry: os.DirEntry[str]) -> bool:
    name, first = entry.name, (IGNORE_FILE, OWNER_FILE)
    is_temporary = name.startswith(first) and name.endswith(TEMPORARY_SUFFIX)
    return entry.is_file(follow_symlinks=False) and (name in first or is_temporary)


def _is_writable(folder: Path) -> bool:
    """Whether it can be written or, if it is missing, made."""
    return os.access(folder, os.W_OK) or (
        not os.path.exists(folder) and folder != folder.parent and _is_writable(folder.parent)
    )


def _is_tracked(repo: Repository) -> bool:
    assert repo.common_dir
    try:
        index = (repo.common_dir / "index").read_bytes().lower()
    except OSError:
        return False
    # Paths stand in the index as plain text, unless it is version 4 or split in two. So git
    # need only be asked about those, and about one in which the name occurs.
    is_plain = index[7:8] != b"\4" and not any(repo.common_dir.glob("sharedindex.*"))
    name = STORE_NAME.encode()
    if is_plain and name + b"/" not in index and name + b"\0" not in index:
        return False
    from ..git.command import git

    return bool(git(Repository(repo.main_root), "ls-files", "--", f":(icase){STORE_NAME}"))


def _is_stashed(store: Path, repo: Repository) -> bool:
    """`git stash --all` takes the store away, and `pop` fails if a new one stands in its place."""
    if os.path.lexists(store):
        return False
    from ..git.command import git

    stashes = git(repo, "rev-list", "--walk-reflogs", "refs/stash", "--", accept=(0, 128)).split()
    # A stash's third parent holds the files that git did not track.
    trees = b"".join(b"%b^3:%b\n" % (stash, STORE_NAME.encode()) for stash in stashes)
    return bool(trees) and b" tree " in git(repo, "cat-file", "--batch-check", stdin=trees)
