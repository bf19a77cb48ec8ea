"""Trees and blobs, through libgit2 where it can read the repository and through git elsewhere.

pygit2 is imported on use, since a request for uncommitted work loads this module without it.
"""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from .blobs import is_blob
from .command import GitError, git, start_git
from .entries import ABSENT, Content, TreeEntry, index_name, tree_entry
from .repository import Repository
from .revisions import pack_state

if TYPE_CHECKING:
    import pygit2

TreeChange = tuple[str, TreeEntry | None]


class Objects(Protocol):
    def changes(self, old: str | None, new: str) -> Iterator[TreeChange]:
        """What differs between two commits; with no `old`, every file.

        Raises `GitError` if a commit or tree is missing.
        """
        ...

    def read(self, path: str, entry: TreeEntry, limit: int) -> Content: ...

    def close(self) -> None: ...


def open_objects(repo: Repository) -> Objects:
    import pygit2
    from pygit2.enums import Option, RepositoryOpenFlag

    if pack_state(repo):  # libgit2 rescans every pack for each object that is missing
        return GitObjects(repo)
    pygit2.option(Option.ENABLE_STRICT_HASH_VERIFICATION, False)  # `_checked` is quicker
    try:
        return LibraryObjects(pygit2.Repository(str(repo.git_dir), RepositoryOpenFlag.NO_SEARCH))
    except (pygit2.GitError, ValueError, KeyError):  # SHA-256, reftable, safe.directory patterns
        return GitObjects(repo)


def _checked(path: str, content: Content) -> Content:
    """Git does not hash what it reads, and a git folder can be damaged, or come with a download."""
    if content.data is not None and not is_blob(content.data, content.blob):
        raise GitError(f"git's copy of {path} is not the blob {content.blob}; try `git fsck`")
    return content


class LibraryObjects:
    def __init__(self, library: pygit2.Repository) -> None:
        self._library = library
        self._database = library.odb

    def changes(self, old: str | None, new: str) -> Iterator[TreeChange]:
        import pygit2

        def tree(object_id: str | pygit2.Oid) -> pygit2.Tree:
            return self._library[object_id].peel(pygit2.Tree)

        # libgit2's own diff walks equal subtrees too, which costs as much as the whole tree.
        try:
            stack = [(b"", tree(old) if old else None, tree(new))]
            while stack:
                folder, before, after = stack.pop()
                was, now = (
                    {(each.raw_name, each.type_str == "tree"): each for each in side or ()}
                    for side in (before, after)
                )
                for key in was.keys() | now.keys():
                    a, b = was.get(key), now.get(key)
                    if a is not None and b is not None and (a.id, a.filemode) == (b.id, b.filemode):
                        continue
                    name, is_tree = key
                    path = folder + (name or b"")
                    if is_tree:
                        left, right = (None if each is None else tree(each.id) for each in (a, b))
                        stack.append((path + b"/", left, right))  # pyright: ignore[reportArgumentType]
                    else:
                        entry = None if b is None else tree_entry(b.filemode or 0, str(b.id))
                        yield index_name(path), entry
        except (pygit2.GitError, KeyError, ValueError) as error:
            raise GitError(f"cannot read git object {error}; check with `git fsck`") from None

    def read(self, path: str, entry: TreeEntry, limit: int) -> Content:
        import pygit2

        try:
            size = self._database.read_header(entry.blob)[1]
            data = self._database.read(entry.blob)[1] if size <= limit else None
        except (pygit2.GitError, KeyError) as error:
            raise GitError(f"cannot read {path} from git ({error}); try `git fsck`") from None
        return _checked(path, Content(entry.blob, size, data))

    def close(self) -> None:
        self._library.free()


class GitObjects:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._batches: dict[str, subprocess.Popen[bytes]] = {}
        self._present: set[bytes] | None = None

    def changes(self, old: str | None, new: str) -> Iterator[TreeChange]:
        if old is None:
            for row in self._trees("ls-tree", "-rz", "--full-tree", new):
                facts, path = row.split(b"\t", 1)
                mode, _, blob = facts.split()
                yield index_name(path), tree_entry(int(mode, 8), blob.decode())
            return
        options = "-rz", "--no-renames", "--ignore-submodules=none"
        fields = self._trees("diff-tree", *options, old, new)
        for facts, path in zip(fields[::2], fields[1::2], strict=True):
            _, mode, _, blob, change = facts.split()
            entry = None if change == b"D" else tree_entry(int(mode, 8), blob.decode())
            yield index_name(path), entry

    def _trees(self, *arguments: str) -> list[bytes]:
        try:
            return git(self._repo, *arguments).split(b"\0")[:-1]
        except GitError:
            if not pack_state(self._repo):
                raise
            commit = arguments[-1][:10]
            message = f"this partial clone lacks the trees of {commit}; check it out to fetch them"
            raise GitError(message) from None

    def read(self, path: str, entry: TreeEntry, limit: int) -> Content:
        if not self._has(entry.blob):
            return Content(entry.blob, 0, None, ABSENT)
        size, _ = self._ask("--batch-check", path, entry.blob)
        data = self._ask("--batch", path, entry.blob)[1] if size <= limit else None
        return _checked(path, Content(entry.blob, size, data))

    def _has(self, blob: str) -> bool:
        """Asking an older git for an absent blob would have it try a fetch, and then give up."""
        if self._present is None:
            options = "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"
            listing = git(self._repo, "cat-file", *options) if pack_state(self._repo) else b""
            self._present = set(listing.split())
        return not self._present or blob.encode() in self._present

    def _ask(self, mode: str, path: str, blob: str) -> tuple[int, bytes]:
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
        for process in self._batches.values():
            process.kill()
            process.communicate()
