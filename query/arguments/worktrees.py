"""Which of a repository's worktrees a folder lies in, or a request's paths point into."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.git.command import git
from ...indexer.git.repository import Repository, find_repository
from .globs import split_negation
from .paths import normal_forms, starting_folders


class ToolArguments(Protocol):
    """A dataclass that holds the arguments of the tool that it names."""

    tool: ClassVar[str]


R = TypeVar("R", bound=ToolArguments)

# The arguments that can start with a path, each with a regex that it must match to count as one.
# A bare name or a branch may well be spelt like the folder of a worktree.
_HAS_SLASH = r"[^/\\]*[/\\]"
_PATH_ARGUMENTS = {
    **dict.fromkeys(("path", "module", "focus"), r"(?s)."),
    **dict.fromkeys(("symbol", "to", "chunk_id", "file_pattern", "find.pattern"), _HAS_SLASH),
    "symbols": _HAS_SLASH,
    "impact.base": _HAS_SLASH + ".*:",
}


def worktree_around(repo: Repository, folder: Path | str) -> Repository | None:
    """The innermost worktree of `repo` that holds `folder`, even within a submodule."""
    folder = Path(os.path.realpath(folder))
    for each in (folder, *folder.parents) if repo.is_git else ():
        if os.path.lexists(each / ".git"):
            with suppress(ScroogeError):
                found = find_repository(each)
                if found.common_dir == repo.common_dir and not found.is_bare:
                    return found
    return None


def has_other_worktrees(repo: Repository) -> bool:
    """Those whose folder is gone do not count, though git lists them until they are pruned."""
    if not _may_have_worktrees(repo):
        return False
    for record in os.fsdecode(git(repo, "worktree", "list", "--porcelain")).split("\n\n"):
        first, *attributes = record.split("\n")
        folder = first.removeprefix("worktree ")
        is_there = os.path.isdir(folder) and "bare" not in attributes
        if is_there and not os.path.samefile(folder, repo.root):
            return True
    return False


def answered_from(worktree: Repository) -> str:
    """The notice that names a worktree. The answer's paths start there."""
    is_main = worktree.git_dir == worktree.common_dir
    return f"from {'main checkout' if is_main else 'worktree'} {show_path(str(worktree.root))}"


def locate(repo: Repository, request: R) -> tuple[Repository, R]:
    """The worktree that a request's paths point into, and the request as that one reads it."""
    if not _may_have_worktrees(repo):
        return repo, request
    named: set[Repository] = set()

    def moved(name: str, text: str) -> str:
        shape = _PATH_ARGUMENTS.get(name) or _PATH_ARGUMENTS.get(f"{request.tool}.{name}")
        if not shape or "\0" in text or not re.match(shape, text):
            return text
        can_negate = name == "file_pattern" or (request.tool, name) == ("search", "path")
        sign, path = split_negation(text) if can_negate else ("", text)
        if not (place := _place(repo, path.strip())):
            return text
        worktree, absolute = place
        # Whoever leaves out a whole worktree wants an answer from elsewhere.
        if sign and Path(absolute.rstrip("*/")) == worktree.root:
            return text
        named.add(worktree)
        return sign + absolute

    request = _with_texts(request, moved)
    if len(named) > 1:
        roots = " and ".join(sorted(show_path(str(each.root)) for each in named))
        raise ScroogeError(
            f"the paths lie in different worktrees, {roots}; ask about one at a time"
        )
    return next(iter(named), repo), request


def _may_have_worktrees(repo: Repository) -> bool:
    return repo.common_dir is not None and os.path.isdir(repo.common_dir / "worktrees")


def _with_texts(value: Any, change: Callable[[str, str], str], name: str = "") -> Any:
    """A copy of a request, in which `change` has been given each text and its argument's name."""
    if isinstance(value, str):
        return change(name, value)
    if isinstance(value, list | tuple):
        return tuple(_with_texts(each, change, name) for each in value)
    if is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in fields(value)]
        return replace(value, **{n: _with_texts(getattr(value, n), change, n) for n in names})
    return value


def _place(repo: Repository, text: str) -> tuple[Repository, str] | None:
    """The worktree that `text` leads into, and `text` made absolute. None if it leads nowhere."""
    # An agent in a nested worktree may still spell paths from the main checkout.
    for start in dict.fromkeys([*starting_folders(repo.root, text), repo.main_root]):
        readings = (_descend(start, each) for each in normal_forms(text))
        folder, rest = min(readings, key=lambda reading: len(reading[1]))
        worktree = worktree_around(repo, folder)
        if worktree and (os.path.isabs(text) or worktree != worktree_around(repo, start)):
            return worktree, f"{folder.as_posix()}/{rest}"
        if os.path.lexists(folder / rest) and worktree == repo:
            break
    return None


def _descend(start: Path, text: str) -> tuple[Path, str]:
    """The last folder that `text` names, and what follows it: a file, a symbol or a glob."""
    folder, rest = str(start), text
    for separator in re.finditer(r"[/\\]|\Z", text):
        deeper = os.path.join(start, text[: separator.end()].replace("\\", "/"))
        if not os.path.isdir(deeper):
            break
        folder, rest = deeper, text[separator.end() :]
    return Path(os.path.realpath(folder)), rest
