"""The one dialect of path patterns: a substring, or a gitignore glob with braces."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from os.path import isabs
from pathlib import Path

from ...indexer.base.gitignore import IgnorePatterns, Position
from ...indexer.errors import ScroogeError
from ..index.snapshot import Snapshot
from .paths import composed, index_path, why_not_indexed

MOST_ALTERNATIVES = 100
_WILDCARD = re.compile(r"[*?\[]")
_BRACES = re.compile(r"\{([^{},]*(?:,[^{},]*)+)\}")


class PathPattern:
    """A glob matches the end of a path, or all of it if it starts with `/` or `./`.

    A substring ignores case, and so does a glob without capitals.
    """

    def __init__(self, text: str) -> None:
        text = composed(text)
        self._substring = text.casefold()
        self._root = "./" if text.startswith("./") else "/"
        self._ignores_case = text == text.lower()
        self._positions: dict[str, Position] = {}
        if _WILDCARD.search(text) or _BRACES.search(text):
            self._positions[""] = IgnorePatterns(map(_as_gitignore, _expand_braces(text))).root

    def matches(self, path: str, is_folder: bool = False) -> bool:
        path = composed(path)
        # Tried for a glob too, as names such as `[id].tsx` look like one.
        whole = self._root + (f"{path}/" if is_folder else path)
        if self._substring in whole.casefold():
            return True
        if not self._positions:
            return False
        folder, _, name = (path.lower() if self._ignores_case else path).rpartition("/")
        return self._position(folder).match(name, is_folder) is not None

    def _position(self, folder: str) -> Position:
        if folder not in self._positions:
            position = self._positions[""]
            for name in folder.split("/"):
                position = position.enter(name)
            self._positions[folder] = position
        return self._positions[folder]


class PathFilter:
    """Accepts a file that has one of the extensions, if it or a folder above it matches a pattern.

    A `!` before the pattern asks for the files that do not match.
    """

    def __init__(self, extensions: Sequence[str], pattern: str) -> None:
        names = composed(",".join(extensions)).lower().replace(",", " ").split()
        self._endings = tuple("." + name.lstrip("*.") for name in names) or ("",)
        sign, text = split_negation(pattern)
        self._negated = bool(sign)
        self._pattern = PathPattern(text)
        self._inside = cache(self._is_inside)

    def accepts(self, path: str) -> bool:
        if not composed(path).lower().endswith(self._endings):
            return False
        matches = self._pattern.matches(path) or self._inside(path.rpartition("/")[0])
        return matches != self._negated

    def _is_inside(self, folder: str) -> bool:
        return bool(folder) and (
            self._pattern.matches(folder, is_folder=True) or self._inside(folder.rpartition("/")[0])
        )


def from_root(root: Path, pattern: str) -> str:
    """An absolute pattern, as agents often give, made to start at the repository's root."""
    sign, path = split_negation(composed(pattern))
    start = composed(root.as_posix()) + "/"
    return f"{sign}./{path[len(start) :]}" if f"{path}/".startswith(start) else sign + path


def split_negation(pattern: str) -> tuple[str, str]:
    """The `!` that a pattern may start with, and the rest."""
    return ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)


def across_folders(glob: str) -> str:
    """The glob with each `*` free to match slashes too, as it does in `find -path`."""
    return re.sub(r"\*\*/|\*+", "{*,*/**/*}", glob)


def _as_gitignore(glob: str) -> str:
    return glob.removeprefix(".") if glob.startswith(("/", "./")) else f"**/{glob}"


def _expand_braces(glob: str) -> list[str]:
    done, waiting = [], [glob]
    while waiting:
        glob = waiting.pop()
        if braces := _BRACES.search(glob):
            before, after = glob[: braces.start()], glob[braces.end() :]
            waiting += [before + choice + after for choice in braces[1].split(",")]
        else:
            done.append(glob)
        if len(done) + len(waiting) > MOST_ALTERNATIVES:
            raise ScroogeError(f"the glob has over {MOST_ALTERNATIVES} alternatives; use `*`")
    return done


def files_matching(snapshot: Snapshot, argument: str, rev: str | None) -> list[int]:
    """The files at a path, or else those that it matches as a pattern."""
    accepts, paths = path_test(snapshot, argument, rev), snapshot.column("path")
    return [number for number in snapshot.file_numbers if accepts(paths[number])]


def path_test(
    snapshot: Snapshot, argument: str, rev: str | None, unindexed: Sequence[str] = ()
) -> Callable[[str], bool]:
    """Whether a path lies at the argument or, if none does, matches it as a pattern.

    It is an error if nothing passes, neither in the index nor among `unindexed`.
    """
    sign, text = split_negation(argument)

    def tests() -> Iterator[Callable[[str], bool]]:
        yield _lies_at(index_path(snapshot, argument))
        path = index_path(snapshot, text)
        is_anchored = isabs(text) or text.startswith(("./", "../"))
        yield PathFilter((), sign + (f"./{path}" if is_anchored else text)).accepts
        # If `src/*.py` matches nothing in `src` itself, the folders below it are meant.
        with suppress(ScroogeError):  # it may have too many stars for that
            yield PathFilter((), across_folders(path)).accepts

    for place, accepts in enumerate(tests()):
        if (sign and place) or any(map(accepts, chain(snapshot.paths, unindexed))):
            return accepts
    raise ScroogeError(why_not_indexed(snapshot, index_path(snapshot, text), rev))


def _lies_at(place: str) -> Callable[[str], bool]:
    folder = f"{place}/" if place else ""
    return lambda path: path == place or path.startswith(folder)
