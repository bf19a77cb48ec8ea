"""The one place that runs the git program."""

import os
import subprocess
from collections.abc import Mapping

from ..errors import ScroogeError
from .repository import Repository

# Hooks inherit these, and they would point git at another repository, index or tree.
_LOCATING_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_CONFIG",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)


class GitError(ScroogeError):
    """Git ran and failed."""


def git_environment() -> dict[str, str]:
    """This process's environment, made safe for a git that must stay local and quiet."""
    kept = {name: value for name, value in os.environ.items() if name not in _LOCATING_VARIABLES}
    return kept | {
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "",  # stops the fetch in a git too old for the line above
        "GIT_NO_REPLACE_OBJECTS": "1",  # as libgit2 reads them
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }


def start_git(
    repo: Repository, *arguments: str, env: Mapping[str, str] | None = None
) -> subprocess.Popen[bytes]:
    """Start git in `repo`, with pipes on all three streams."""
    # With its own git folder broken, git would answer for a repository further up.
    ceiling = {"GIT_CEILING_DIRECTORIES": str(repo.root.parent)}
    return subprocess.Popen(
        # The file system monitor is a program that the repository's config may name.
        [_program(), "-C", str(repo.root), "-c", "core.fsmonitor=false", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=git_environment() | ceiling | dict(env or {}),
    )


def _program() -> str:
    """Windows, and a relative entry in PATH, would find a `git` in the repository first."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.access(path, os.X_OK) and os.path.isfile(path):
            return path
    raise ScroogeError("git is not on PATH; install git and try again")


def git(
    repo: Repository,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    accept: tuple[int, ...] = (0,),
) -> bytes:
    """Run git and return its output. An exit status outside `accept` is a `GitError`."""
    process = start_git(repo, *arguments, env=env)
    output, errors = process.communicate(stdin)
    if process.returncode not in accept:
        lines = errors.decode(errors="replace").strip().splitlines()
        cause = next((line for line in lines if line.startswith("fatal:")), " ".join(lines[:1]))
        if "dubious ownership" in cause:
            cause += "; if you trust it, add it to git's safe.directory setting"
        raise GitError(f"git failed: {cause.removeprefix('fatal: ') or process.returncode}")
    return output
