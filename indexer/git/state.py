"""All that `git status` depends on besides the work tree, read without starting git.

These few files are compared rather than watched, since they may be links, or not exist yet.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import ScroogeError
from .command import git
from .repository import Repository, repository_at

TAIL_BYTES = 4096  # all of a ref or a usual config file, and the checksum that ends git's index
MOST_SYMBOLIC_REFS = 5  # as in git
_VARIABLES = ("GIT_", "HOME", "XDG_CONFIG_HOME", "PATH")
_IN_GIT_FOLDER = (
    *("config", "config.worktree", "index"),
    *("info/exclude", "info/attributes", "info/sparse-checkout"),
)
_INCLUDE = re.compile(r"include(if\..*)?\.path")


def git_state(repo: Repository, config_files: Iterable[str], nested: Iterable[Path]) -> object:
    """A value that differs once HEAD, the index, a setting or a `nested` repository's HEAD does."""
    paths = [*config_files, *_head_files(repo)]
    for folder in {repo.git_dir, repo.common_dir}:
        paths += (f"{folder}/{name}" for name in _IN_GIT_FOLDER)
    for folder in nested:
        paths.append(f"{folder}/.git/HEAD")
        with suppress(ScroogeError, OSError, ValueError):
            paths += _head_files(inner) if (inner := repository_at(folder)) else ()
    variables = {name: os.environ[name] for name in os.environ if name.startswith(_VARIABLES)}
    return variables, {path: _sample(path) for path in paths}


def config_files(repo: Repository) -> list[str]:
    """The files from which git takes settings and patterns, or would if they existed."""
    xdg = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    found = [
        os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"),
        os.environ.get("GIT_CONFIG_GLOBAL", "~/.gitconfig"),
        *(f"{xdg}/git/{name}" for name in ("config", "ignore", "attributes")),
    ]
    fields = os.fsdecode(git(repo, "config", "-z", "--list", "--show-origin")).split("\0")
    for origin, setting in zip(fields[::2], fields[1::2], strict=False):
        file = origin.removeprefix("file:") if origin.startswith("file:") else ""
        key, _, value = setting.partition("\n")
        found.append(file)
        if key in ("core.excludesfile", "core.attributesfile"):
            found.append(value)
        elif _INCLUDE.fullmatch(key):
            found.append(os.path.join(os.path.dirname(file), os.path.expanduser(value)))
    return sorted({os.path.join(repo.root, os.path.expanduser(each)) for each in found if each})


def _head_files(repo: Repository) -> Iterator[str]:
    """HEAD, the refs that it leads through, and the other places where git keeps refs."""
    for folder in {repo.git_dir, repo.common_dir}:
        yield from (f"{folder}/packed-refs", f"{folder}/reftable/tables.list")
    path = f"{repo.git_dir}/HEAD"
    for _ in range(MOST_SYMBOLIC_REFS + 1):
        yield path
        text = os.fsdecode(_sample(path)[1])
        if not text.startswith("ref:"):
            return
        path = f"{repo.common_dir}/{text.removeprefix('ref:').strip()}"


def _sample(path: str) -> tuple[object, bytes]:
    """Times alone would miss two writes within one tick of the clock, so the end is read too."""
    with suppress(OSError, ValueError):
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode):
            with open(path, "rb", buffering=0) as file:
                file.seek(max(0, status.st_size - TAIL_BYTES))
                return (status.st_size, status.st_ctime_ns, status.st_ino), file.read(TAIL_BYTES)
    return None, b""
