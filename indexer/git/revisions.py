"""Names of commits, and what a partial clone has of them."""

from ..base.hashing import digest
from ..errors import ScroogeError
from .command import GitError, git
from .repository import Repository


def head_commit(repo: Repository) -> str | None:
    """None outside git, and before the first commit."""
    return _commit(repo, "HEAD") if repo.is_git else None


def resolve_commit(repo: Repository, rev: str) -> str:
    if not repo.is_git:
        raise ScroogeError(f"{repo.root} is not a git repository, so it has no revision {rev!r}")
    try:
        commit = _commit(repo, rev) if rev.isprintable() else None
    except GitError:  # as for `HEAD@{99}`, or `@{upstream}` where there is none
        head_commit(repo)  # fails too if it is the repository that git cannot read
        commit = None
    if commit is None:
        raise ScroogeError(f"unknown revision {rev!r}; give a branch, tag or commit of this clone")
    return commit


def has_commit(repo: Repository, rev: str) -> bool:
    try:
        return bool(resolve_commit(repo, rev))
    except ScroogeError:
        return False


def pack_state(repo: Repository) -> str:
    """Empty in a full clone. In a partial one, it changes when absent blobs may have arrived."""
    packs = ((repo.common_dir or repo.root) / "objects" / "pack").glob("*.promisor")
    names = sorted(path.name for path in packs)
    return digest(names) if names else ""


def _commit(repo: Repository, rev: str) -> str | None:
    arguments = "rev-parse", "--quiet", "--verify", "--end-of-options", f"{rev}^{{commit}}"
    found = git(repo, *arguments, accept=(0, 1)).decode().strip()
    return found if found.isalnum() else None
