"""Which repository a server answers for, from all that its host and the call say about it."""

import os
from collections.abc import Sequence
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ...indexer.errors import ScroogeError
from ...indexer.git.repository import Repository, find_repository
from ...indexer.settings.values import listed_tools
from ..arguments.worktrees import answered_from, has_other_worktrees, worktree_around


def started_for(option: str | None) -> str | None:
    """The folder that the server was started for. None if the client's roots must tell."""
    # A host that does not know a variable, such as `${workspaceFolder}`, passes it on as it is.
    if option and ("${" not in option or os.path.exists(option)):
        return option
    if (repo := _repository(".")) and repo.is_git:
        return "."
    folder = os.environ.get("CLAUDE_PROJECT_DIR")
    return folder if folder and _repository(folder) else None


def tools_for(project: str | None) -> Sequence[str]:
    """The tools to list in this folder."""
    return listed_tools(_repository(project) if project else None)


def among_roots(roots: Sequence[str]) -> str | None:
    """The first root in a git repository, or else the first that can be indexed as a folder."""
    found = {folder: repo for folder in map(_folder, roots) if (repo := _repository(folder))}
    return min(found, key=lambda folder: not found[folder].is_git, default=None)


def choose_repository(
    project: str | None, agent_folder: str | None, repo_path: str | None
) -> tuple[Repository, str | None]:
    """The repository for one call, and a notice if the agent may expect another worktree."""
    path = os.path.expanduser(repo_path or "")
    if os.path.isabs(path):
        return find_repository(path), None
    project = project or agent_folder or "."
    default = _repository(project)
    worktree = worktree_around(default, agent_folder) if default and agent_folder else None
    if worktree and worktree != default and os.path.exists(worktree.root / path):
        repo = find_repository(worktree.root / path)
        return repo, answered_from(repo) if repo == worktree else None
    repo = default if default and not path else find_repository(os.path.join(project, path))
    if repo == default and not worktree and has_other_worktrees(repo):
        return repo, f"{answered_from(repo)}; for another worktree give repo_path"
    return repo, None


def _folder(root: str) -> str:
    """A root should be a `file:` URI, but some hosts send a bare path."""
    if not root.startswith("file:"):
        return root
    parts = urlsplit(root)
    is_share = os.name == "nt" and parts.netloc not in ("", "localhost")
    return url2pathname(f"//{parts.netloc}{parts.path}" if is_share else parts.path)


def _repository(folder: str) -> Repository | None:
    try:
        return find_repository(folder)
    except ScroogeError:
        return None
