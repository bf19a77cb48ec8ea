"""Turns a path, as people type it into `ignore` or `allow`, into a gitignore pattern."""

import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.gitignore import parse_pattern

ADVICE = "give a gitignore pattern from the repository's root, such as docs/ or *.snap"
OUTSIDE = "lies outside the repository"
# Nobody escapes a letter, and no file is named with a star, so these backslashes part folders.
_WINDOWS_SEPARATOR = re.compile(r"(?<!\\)\\(?:\w|\Z)|[^\\/]\\\*")
_DRIVE = re.compile(r"[A-Za-z]:/")
_TOP_FOLDERS = ("home", "Users", "workspaces", "mnt", "Volumes")
_BRACES = re.compile(r"\{[^{},]*+,[^{}]*+\}")


class Resolved(NamedTuple):
    pattern: str
    fault: str = ""  # why it is unlikely to match anything


def resolve(text: str, roots: Sequence[Path], folder: str = "") -> Resolved:
    """`roots` are the repository's work trees. `./` and `../` start from `folder` inside them."""
    negation = "!" if text.startswith("!") else ""
    path = text.removeprefix("!")
    if _WINDOWS_SEPARATOR.search(path):
        path = path.replace("\\", "/")
    if parse_pattern(text) is None:
        return Resolved(text, "is blank or a comment")
    anchored = _anchored(path, roots, folder)
    if anchored is None:
        return Resolved(text, OUTSIDE)
    parsed = parse_pattern(negation + anchored)
    if parsed is None:
        return Resolved(text, "is the whole repository")
    if any("/" in segment for segment in parsed.segments):
        return Resolved(text, "has a [ that is not closed")
    return Resolved(parsed.text, "has {a,b}, which is not expanded" if _BRACES.search(path) else "")


def _anchored(path: str, roots: Sequence[Path], folder: str) -> str | None:
    """The path as seen from the root, or None if it leads elsewhere."""
    slash = "/" if path.endswith(("/", "/.")) else ""
    first = path.partition("/")[0]
    is_on_disk = first == "~" or bool(_DRIVE.match(path))
    if first == "~":
        path = Path.home().as_posix() + path[1:]
    if is_on_disk or path.startswith("/"):
        if (inside := _inside(path, roots)) is not None:
            return inside + slash
        if is_on_disk or _is_elsewhere(path, roots):
            return None
    if {".", ".."}.isdisjoint(path.split("/")) and "//" not in path:
        return path
    start = folder if first in (".", "..") else ""
    tidy = posixpath.normpath(posixpath.join(start, path.lstrip("/")))
    if tidy.partition("/")[0] != "..":
        return "/" if tidy == "." else f"/{tidy}{slash}"
    inside = _inside(posixpath.join(roots[0].as_posix(), tidy), roots) if roots else None
    return None if inside is None else inside + slash


def _inside(path: str, roots: Sequence[Path]) -> str | None:
    """What follows the root in an absolute path, which may reach the root through a link."""
    whole = Path(posixpath.normpath(path))
    for root in roots:
        # In a repository at /app that has a folder `app`, `/app/x` keeps its gitignore meaning.
        if os.path.lexists(root.joinpath(*root.parts[1:])):
            continue
        for above in (*reversed(whole.parents), whole):
            if above == root or Path(os.path.realpath(above)) == root:
                return "/".join(("", *whole.relative_to(above).parts))
            if not os.path.isdir(above):
                break
    return None


def _is_elsewhere(path: str, roots: Sequence[Path]) -> bool:
    """A leading slash anchors a pattern at the root, unless this is plainly a path on a disk."""
    names = path.strip("/").split("/")
    if len(names) < 2 or not roots or os.path.lexists(roots[0] / names[0]):
        return False
    # A path on another machine, such as a container's, ends in something that is here.
    tails = (roots[0].joinpath(*names[start:]) for start in range(2, len(names)))
    is_on_disk = names[0] in _TOP_FOLDERS or os.path.isdir(f"/{names[0]}/{names[1]}")
    return is_on_disk or any(map(os.path.lexists, tails))
