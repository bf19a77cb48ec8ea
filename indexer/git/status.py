"""Which paths may differ from HEAD, as `git status` sees them."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from ..base.guarded import discard
from .command import GitError, git
from .nested import is_worktree_of
from .private_index import PrivateIndex
from .repository import Repository

T = TypeVar("T")

_CONFIG = (
    f"core.hooksPath={os.devnull}",  # refreshing an index fires post-index-change
    "core.splitIndex=false",  # it would write a shared index into the git folder
    "core.ignoreStat=false",
    "core.trustctime=true",
    "core.checkStat=default",
)
# Makes git tell cases apart. Its cache of untracked files was filled without, so that is off too.
_EXACT_CASE = "core.ignoreCase=false", "core.untrackedCache=false"
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=dirty"),
)


class WorkTreeStatus(NamedTuple):
    head: str | None
    maybe_changed: set[bytes]  # to be compared with HEAD by content
    removed: set[bytes]
    # What git does not look into: ignored files and folders, and other repositories' work trees.
    # A folder's path ends in a slash.
    skipped: frozenset[bytes] = frozenset()
    # A place for what others work out from git's index, settings and attributes. Two statuses
    # share it only if none of those can have changed between them.
    derived: dict[object, Any] | None = None

    def memo(self, key: object, make: Callable[[], T]) -> T:
        """Work out something once for all the statuses that share `derived`."""
        kept = {} if self.derived is None else self.derived
        if key not in kept:
            kept[key] = make()
        return kept[key]

    def updated(self, files: set[bytes], theirs: "WorkTreeStatus") -> "WorkTreeStatus | None":
        """With a later status of these files alone. None if HEAD has moved in between."""
        if theirs.head != self.head:
            return None
        maybe_changed = self.maybe_changed - files | theirs.maybe_changed
        removed = (self.removed - files | theirs.removed) - maybe_changed
        skipped = self.skipped | theirs.skipped
        return self._replace(maybe_changed=maybe_changed, removed=removed, skipped=skipped)


def work_tree_status(
    repo: Repository, folder: Path, with_skipped: bool = False, only: Collection[bytes] = ()
) -> WorkTreeStatus:
    """`folder` keeps the private copy of git's index between requests.

    `only` limits it to some files, which saves git a walk of the tree.
    """
    arguments = ["--ignored=matching"] if with_skipped else []
    arguments += ["--", *(f":(literal){os.fsdecode(path)}" for path in only)]
    programs, has_exact_case = _read_config(repo)
    settings = (*_CONFIG, *_EXACT_CASE) if has_exact_case else _CONFIG
    index = PrivateIndex(repo, folder)
    with _emptied(programs) as emptied:
        output = _status_output(repo, [*settings, *emptied], arguments, index)
    head = None
    maybe_changed = set(index.overlooked())
    untracked: set[bytes] = set()
    removed: set[bytes] = set()
    skipped: set[bytes] = set()
    for row in output.split(b"\0"):
        if row.startswith(b"# branch.oid ") and b"(" not in row:
            head = row.split()[2].decode()
        elif row.startswith(b"! "):
            skipped.add(row[2:])
        elif row.startswith(b"? "):
            # A folder is another repository, which is listed as a submodule would be.
            skipped.update([row[2:]] if row.endswith(b"/") else [])
            if not (row.endswith(b"/") and is_worktree_of(repo, repo.root / os.fsdecode(row[2:]))):
                untracked.add(row[2:].removesuffix(b"/"))
        elif row.startswith(b"1 "):
            # The first letter is what is staged, and the second what has happened on disk since.
            is_gone = row[2:4] == b"D." or row[3:4] == b"D"
            (removed if is_gone else maybe_changed).add(row.split(b" ", 8)[8])
        elif row.startswith(b"u "):
            maybe_changed.add(row.split(b" ", 10)[10])
    if has_exact_case and untracked:
        untracked -= _ignored(repo, untracked)
    maybe_changed |= untracked
    return WorkTreeStatus(head, maybe_changed, removed - maybe_changed, frozenset(skipped), {})


def _status_output(
    repo: Repository, settings: list[str], arguments: list[str], index: PrivateIndex
) -> bytes:
    def run(index_file: Path, may_refresh: bool) -> bytes:
        env = {
            "GIT_WORK_TREE": str(repo.root),  # the folder that is read, whatever the config names
            "GIT_INDEX_FILE": str(index_file),
            "GIT_OPTIONAL_LOCKS": str(int(may_refresh)),
        }
        options = (part for setting in settings for part in ("-c", setting))
        return git(repo, *options, *_STATUS, *arguments, env=env)

    try:
        index.prepare()
        output = run(index.path, may_refresh=True)
        # Git takes a copy that was removed meanwhile for an empty index.
        if index.path.exists() or not index.real.exists():
            return output
    except (GitError, OSError):  # such as a full disk, or a read-only one
        discard(index.path)
    return run(index.real, may_refresh=False)


def _read_config(repo: Repository) -> tuple[set[str], bool]:
    """The keys by which status would run a program, and whether it must stop ignoring case."""
    keys = r"^(filter\..*|hook\..*\.event|core\.ignorecase)$"
    listing = git(repo, "config", "-z", "--show-scope", "--get-regexp", keys, accept=(0, 1))
    fields = os.fsdecode(listing).split("\0")
    programs: set[str] = set()
    names_case = False
    for scope, setting in zip(fields[::2], fields[1::2], strict=False):
        section = setting.partition("\n")[0].rpartition(".")[0]
        if section == "core":
            names_case = True
        elif section.startswith("hook."):
            programs.add(f"{section}.enabled")
        elif scope in ("local", "worktree"):  # the user's own filters, such as LFS, may run
            programs.update(f"{section}.{key}" for key in ("clean", "process", "required"))
    # On a file system that tells cases apart, the setting hides `A.py` behind a tracked `a.py`.
    return programs, names_case and not os.path.lexists(repo.root / ".GIT")


@contextmanager
def _emptied(keys: set[str]) -> Iterator[list[str]]:
    """Values for git's `-c` that make each key empty, which also means false."""
    if not any("=" in key for key in keys):
        yield [f"{key}=" for key in keys]
        return
    # `-c` would split such a key at its own "=", so the keys go into a config file.
    lines = []
    for key in keys:
        section, _, rest = key.partition(".")
        name, _, variable = rest.replace("\\", "\\\\").replace('"', '\\"').rpartition(".")
        lines.append(f'[{section} "{name}"] {variable} =\n')
    with TemporaryDirectory(prefix="scrooge-") as folder:
        path = Path(folder, "config")
        path.write_bytes(os.fsencode("".join(lines)))
        yield [f"include.path={path}"]


def _ignored(repo: Repository, paths: set[bytes]) -> set[bytes]:
    """Those of `paths` that git ignores under the repository's own settings."""
    asked = b"".join(b"./%b\0" % path for path in paths)
    output = git(repo, "check-ignore", "-z", "--stdin", "--no-index", stdin=asked, accept=(0, 1))
    return {path.removeprefix(b"./") for path in output.split(b"\0")}
