"""A commit's trees and blobs."""

import subprocess
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from .blobs import is_blob
from .command import GitError, git, start_git
from .entries import ABSENT, Changes, Content, TreeEntry, index_name, tree_entry
from .repository import Repository
from .revisions import pack_state
from .size_limit import is_worth_reading, within_limit


def tree_changes(
    repo: Repository, old: str | None, new: str
) -> Iterator[tuple[str, TreeEntry | None]]:
    """What differs between two commits; with no `old`, every file.

    Raises `GitError` if a commit or tree is missing.
    """
    if old is None:
        for row in _list_trees(repo, "ls-tree", "--full-tree", new):
            facts, path = row.split(b"\t", 1)
            mode, _, blob = facts.split()
            yield index_name(path), tree_entry(int(mode, 8), blob.decode())
        return
    fields = _list_trees(repo, "diff-tree", "--no-renames", "--ignore-submodules=none", old, new)
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, blob, change = facts.split()
        yield index_name(path), None if change == b"D" else tree_entry(int(mode, 8), blob.decode())


def tree_of(repo: Repository, commit: str | None) -> Changes | None:
    """A commit's files, or None if this clone lacks it or there is no git."""
    try:
        return dict(tree_changes(repo, None, commit)) if commit and repo.is_git else None
    except GitError:
        return None


def _list_trees(repo: Repository, command: str, *arguments: str) -> list[bytes]:
    try:
        return git(repo, command, "-r", "-z", *arguments, "--").split(b"\0")[:-1]
    except GitError as error:
        if not pack_state(repo):
            raise GitError(f"{error}; check with `git fsck`") from None
        commit = arguments[-1][:10]
        message = f"this partial clone lacks the trees of {commit}; check it out to fetch them"
        raise GitError(message) from None


def _checked(path: str, content: Content) -> Content:
    """Git does not hash what it reads, and a git folder can be damaged, or come with a download."""
    if content.data is not None and not is_blob(content.data, content.blob):
        raise GitError(f"git's copy of {path} is not the blob {content.blob}; try `git fsck`")
    return content


class BlobReader:
    """Reads through libgit2 where that can open the repository, and through git elsewhere."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._batches: dict[str, subprocess.Popen[bytes]] = {}

    def read(self, path: str, entry: TreeEntry, limit: int) -> Content:
        blob = entry.blob
        if self._database is not None:
            size, data = self._from_library(path, blob, limit)
        elif self._present and blob.encode() not in self._present:
            return Content(blob, 0, None, ABSENT)
        else:
            size, _ = self._from_git("--batch-check", path, blob)
            is_wanted = is_worth_reading(path, size, limit)
            data = self._from_git("--batch", path, blob)[1] if is_wanted else None
        return _checked(path, Content(blob, size, within_limit(data, limit)))

    @cached_property
    def _database(self) -> Any:
        import pygit2  # slow to import, and many builds read no blob
        from pygit2.enums import Option, RepositoryOpenFlag

        if pack_state(self._repo):  # libgit2 rescans every pack for each object that is missing
            return None
        pygit2.option(Option.ENABLE_STRICT_HASH_VERIFICATION, False)  # `_checked` is quicker
        try:
            return pygit2.Repository(str(self._repo.git_dir), RepositoryOpenFlag.NO_SEARCH).odb
        except (pygit2.GitError, ValueError, KeyError):  # SHA-256, reftable, safe.directory
            return None

    def _from_library(self, path: str, blob: str, limit: int) -> tuple[int, bytes | None]:
        import pygit2

        try:
            size = self._database.read_header(blob)[1]
            is_wanted = is_worth_reading(path, size, limit)
            return size, self._database.read(blob)[1] if is_wanted else None
        except (pygit2.GitError, KeyError) as error:
            raise GitError(f"cannot read {path} from git ({error}); try `git fsck`") from None

    @cached_property
    def _present(self) -> set[bytes]:
        """A partial clone's objects. Asked for another, an older git would try a fetch."""
        options = "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"
        listing = git(self._repo, "cat-file", *options) if pack_state(self._repo) else b""
        return set(listing.split())

    def _from_git(self, mode: str, path: str, blob: str) -> tuple[int, bytes]:
        if mode not in self._batches:
            self._batches[mode] = start_git(self._repo, "cat-file", mode)
        process = self._batches[mode]
        assert process.stdin and process.stdout
        process.stdin.write(blob.encode() + b"\n")
        process.stdin.flush()
        header = process.stdout.readline().split()
        size = int(header[2]) if len(header) == 3 else -1
        data = process.stdout.read(size + 1) if mode == "--batch" else b""
        if size < 0 or (mode == "--batch" and len(data) != size + 1):
            raise GitError(f"cannot read {path} from git; try `git fsck`")
        return size, data[:size]

    def close(self) -> None:
        self._database = None  # which frees libgit2's maps of the packs
        for process in self._batches.values():
            process.kill()
            process.communicate()
