"""Find the repository around a folder, seldom starting git: agent hooks do it on every call.

For their sake, the module that runs git is imported only where it is needed.
"""

import os
from collections import namedtuple
from pathlib import Path

from ..base.files import STORE_NAME
from ..errors import ScroogeError

SETTINGS_NAME = ".scrooge.toml"


# Not `typing.NamedTuple`: importing `typing` would take a tenth of an agent hook's time.
class Repository(namedtuple("Repository", "root git_dir common_dir", defaults=(None, None))):
    """A git work tree, a bare repository (`root` is its git folder) or a folder outside git."""

    root: Path
    git_dir: Path | None
    common_dir: Path | None  # differs from git_dir in a linked worktree

    @property
    def is_git(self) -> bool:
        return self.git_dir is not None

    @property
    def is_bare(self) -> bool:
        return self.git_dir == self.root

    @property
    def main_root(self) -> Path:
        """The folder that all linked worktrees have in common."""
        if self.common_dir is None or self.common_dir == self.git_dir:
            return self.root
        return self.common_dir.parent if self.common_dir.name == ".git" else self.common_dir

    @property
    def worktree_id(self) -> str:
        if self.git_dir is None or self.git_dir == self.common_dir:
            return "main"
        return f"linked-{self.git_dir.name}"


def find_repository(start: Path | str | None = None) -> Repository:
    """The repository around `start`. Inherited `GIT_*` variables play no part."""
    try:
        folder = Path(os.path.realpath(os.path.expanduser(start or ".")))
    except (OSError, ValueError) as error:
        raise ScroogeError(f"cannot open {start or 'the working folder'}: {error}") from None
    if os.path.isfile(folder):
        folder = folder.parent
    if not os.path.isdir(folder):
        raise ScroogeError(f"{folder} is not a folder; name a repository with -C or repo_path")
    home = Path(os.path.realpath(os.path.expanduser("~")))
    if folder == home or folder == folder.parent or folder in home.parents:
        found = None if folder in (home, folder.parent) else repository_at(folder)
        if found:
            return found
        raise ScroogeError(
            f"{folder} is no repository, and too broad to index as a folder; "
            "run scrooge inside a project, or name one with -C or repo_path"
        )
    # A dotfiles repository in the home folder does not own every project below it.
    around = [each for each in (folder, *folder.parents) if each not in (home, each.parent)]
    enclosing = filter(None, map(repository_at, around))
    if found := next(enclosing, None):
        # What looks like a bare repository may be some files of the one around it.
        outer = next(enclosing, None) if found.is_bare and found.root in around else None
        return outer if outer and _tracks(outer, found.root / "HEAD") else found
    for each in around:
        if os.path.isdir(each / STORE_NAME / "worktrees") or os.path.isfile(each / SETTINGS_NAME):
            return Repository(each)
    return Repository(folder)


def repository_at(folder: Path) -> Repository | None:
    git_dir = folder / ".git"
    if os.path.isfile(git_dir):
        git_dir = _follow(git_dir, "gitdir:")
        if not os.path.isfile(git_dir / "HEAD"):
            raise ScroogeError(
                f"{folder / '.git'} points to a missing git folder; try `git worktree repair`"
            )
    if os.path.isfile(git_dir / "HEAD"):
        link = git_dir / "commondir"
        if os.path.isfile(link):
            return Repository(folder, git_dir, _follow(link))
        return Repository(git_dir if _is_bare(folder, git_dir) else folder, git_dir, git_dir)
    is_git_folder = os.path.isfile(folder / "HEAD") and all(
        os.path.isdir(folder / part) for part in ("objects", "refs")
    )
    if is_git_folder and folder.name != ".git":
        return Repository(folder, folder, folder)
    return None


def _is_bare(folder: Path, git_dir: Path) -> bool:
    """A `.git` with no work tree of its own, as kept beside a set of linked worktrees."""
    config = b""
    for name in ("config", "config.worktree"):
        if os.path.isfile(git_dir / name) and os.access(git_dir / name, os.R_OK):
            config += (git_dir / name).read_bytes()
    # Git need not be asked if the word occurs only in the line that `git init` writes.
    if b"bare" not in config.replace(b"\tbare = false\n", b"").lower():
        return False
    from .command import git

    answer = git(Repository(folder), "rev-parse", "--is-bare-repository", accept=(0, 128))
    return answer.strip() == b"true"


def _tracks(repo: Repository, path: Path) -> bool:
    from .command import git

    return not repo.is_bare and bool(git(repo, "ls-files", "--", f":(literal){path}"))


def _follow(link: Path, prefix: str = "") -> Path:
    target = os.fsdecode(link.read_bytes()).removeprefix(prefix).strip()
    return Path(os.path.realpath(link.parent / target))
