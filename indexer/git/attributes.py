"""Files that git keeps in UTF-8 but checks out in another encoding."""

from collections.abc import Iterable

from .command import git
from .repository import Repository


def working_tree_encodings(repo: Repository, paths: Iterable[bytes]) -> dict[bytes, str]:
    """The `working-tree-encoding` attribute of each path that has one."""
    asked = b"".join(path + b"\0" for path in paths)
    if not repo.is_git or not asked:
        return {}
    output = git(repo, "check-attr", "-z", "--stdin", "working-tree-encoding", stdin=asked)
    fields = output.split(b"\0")
    return {
        path: value.decode(errors="replace")
        for path, value in zip(fields[::3], fields[2::3], strict=False)
        if value not in (b"unspecified", b"unset", b"set")
    }


def as_git_stores(data: bytes, encoding: str) -> bytes:
    """`data` in UTF-8. What git could not convert either, it would refuse, so that stays as is."""
    # Git's own UTF-16LE-BOM is UTF-16 that must start with a byte order mark.
    name = "utf-16" if encoding.upper().endswith("-BOM") else encoding
    try:
        return data.decode(name).encode()
    except (LookupError, ValueError):
        return data
