"""Repositories that lie in another's folder: submodules, and clones."""

import os
from pathlib import Path

from ..errors import ScroogeError
from .repository import Repository, repository_at


def open_nested(top: Repository, folder: Path) -> Repository:
    """The repository checked out at `folder`, somewhere below `top`.

    Nobody named it, and it may have come with a download. So neither it nor its `.git` may lead
    to a repository elsewhere on this machine. The error's text is a short reason.
    """
    if os.path.realpath(folder) != str(folder) or top.root not in folder.parents:
        raise ScroogeError("behind a link")
    if not os.path.lexists(folder / ".git"):
        raise ScroogeError("submodule not checked out")
    repo = _at(folder)
    if repo is None or repo.root != folder or not repo.git_dir or not repo.common_dir:
        raise ScroogeError("its .git is broken or bare")
    homes = [top.root, top.common_dir or top.root]
    places = [Path(os.path.realpath(each)) for each in (repo.git_dir, repo.common_dir)]
    is_inside = all(any(map(place.is_relative_to, homes)) for place in places)
    is_registered = places[0].parent == places[1] / "worktrees" and _points_back(places[0], folder)
    if not (is_inside or is_registered):
        raise ScroogeError("its git folder lies elsewhere")
    return repo


def is_worktree_of(repo: Repository, folder: Path) -> bool:
    found = _at(folder)
    return found is not None and found.common_dir == repo.common_dir


def _at(folder: Path) -> Repository | None:
    try:
        return repository_at(folder)
    except (ScroogeError, OSError, ValueError):
        return None


def _points_back(git_dir: Path, folder: Path) -> bool:
    """`git worktree add` records the worktree's place in the repository that it belongs to."""
    if not os.path.isfile(git_dir / "gitdir") or not os.access(git_dir / "gitdir", os.R_OK):
        return False
    target = os.fsdecode((git_dir / "gitdir").read_bytes()).strip()
    return os.path.normpath(git_dir / target) == str(folder / ".git")
