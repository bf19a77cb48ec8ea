"""A file as a tree or the work tree lists it."""

from collections.abc import Callable
from typing import NamedTuple

SYMLINK = "symbolic link"
SUBMODULE = "submodule"
ABSENT = "not in this partial clone"


class TreeEntry(NamedTuple):
    blob: str
    skipped: str = ""  # why its content is not to be read


class Content(NamedTuple):
    blob: str  # of the bytes read, which in a work tree may be newer than the listing
    size: int
    data: bytes | None  # None if the file is over the limit or cannot be had
    skipped: str = ""


Changes = dict[str, TreeEntry | None]  # by index path; None removes the path
ContentReader = Callable[[str, TreeEntry, int], Content]  # path, entry, the most bytes to read


def index_name(raw: bytes) -> str:
    """A path as the index spells it: bytes that are not UTF-8 become `\\xNN`."""
    return raw.decode("utf-8", "backslashreplace")


def tree_entry(mode: int, blob: str) -> TreeEntry:
    return TreeEntry(blob, {0o120000: SYMLINK, 0o160000: SUBMODULE}.get(mode, ""))
