"""Patterns for paths: a substring, or a glob if it has a wildcard."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...indexer.base.gitignore import IgnorePatterns, Position
from ...indexer.errors import ScroogeError
from ...indexer.settings import Settings
from .paths import composed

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
        self._folds = text == text.lower()
        self._positions: dict[str, Position] = {}
        if _WILDCARD.search(text) or _BRACES.search(text):
            self._positions[""] = IgnorePatterns(map(_as_gitignore, _expand_braces(text))).root

    def matches(self, path: str, is_folder: bool = False) -> bool:
        path = composed(path)
        # Tried for a glob too, as names such as `[id].tsx` look like one.
        whole = (self._root + path + "/" * is_folder).casefold()
        if self._substring in whole:
            return True
        if not self._positions:
            return False
        folder, _, name = (path.lower() if self._folds else path).rpartition("/")
        return self._position(folder).match(name, is_folder) is not None

    def _position(self, folder: str) -> Position:
        if folder not in self._positions:
            position = self._positions[""]
            for name in folder.split("/"):
                position = position.enter(name)
            self._positions[folder] = position
        return self._positions[folder]


class PathFilter:
    """Extensions, and a pattern that a file or a folder above it matches, or with `!` does not."""

    def __init__(self, extensions: Sequence[str], pattern: str | None) -> None:
        names = composed(",".join(extensions)).lower().replace(",", " ").split()
        self._endings = tuple("." + name.lstrip("*.") for name in names) or ("",)
        self._negated = (pattern or "").startswith("!")
        self._pattern = PathPattern((pattern or "").removeprefix("!"))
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


def check_length(settings: Settings, *patterns: str) -> None:
    if max(map(len, patterns)) > settings.max_query_chars:
        raise ScroogeError(
            f"the pattern is over max_query_chars ({settings.max_query_chars:,}); shorten it"
        )


def from_root(root: Path, pattern: str) -> str:
    """An absolute pattern, as agents often give, made to start at the repository's root."""
    pattern = composed(pattern)
    sign = "!" * pattern.startswith("!")
    inner = pattern.removeprefix(sign).removeprefix(composed(root.as_posix()))
    is_inside = len(sign + inner) < len(pattern) and inner[:1] in ("", "/")
    return f"{sign}.{inner or '/'}" if is_inside else pattern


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
