"""Lists of gitignore patterns, matched one path segment at a time.

A regular expression for a whole pattern, as pathspec makes, backtracks for hours on
`*a*a*a*a*a*a*a*a*b`, and cannot say whether anything below a folder might still match. Here
`fnmatch`, which does not backtrack, tests each name, and a `Position` keeps the patterns in play.
"""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

ANY_DEPTH = "**"
_WILDCARD = re.compile(r"[*?\[]")
_TOKEN = re.compile(r"\\(.)|\[([!^]?)(\]?(?:\[:[a-z]{5,6}:\]|\\.|[^\]\\])*+)\]|\[", re.DOTALL)
_CLASSES = {"alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": " \t", "digit": "0-9"}
_CLASSES |= {"lower": "a-z", "space": " \t-\r", "upper": "A-Z", "xdigit": "0-9a-fA-F"}


class IgnorePattern(NamedTuple):
    text: str
    segments: tuple[str, ...]  # in fnmatch syntax
    negated: bool
    folders_only: bool

    @property
    def floats(self) -> bool:
        """Whether it may start to match in any folder."""
        return self.segments[0] == ANY_DEPTH


def parse_pattern(text: str) -> IgnorePattern | None:
    """One line of a gitignore file, or None if it is blank or a comment."""
    body = text.rstrip(" ")
    if body.endswith("\\") and body != text:
        body += " "
    negated = body.startswith("!")
    body = body.removeprefix("!")
    if text.startswith("#") or not body.strip("/"):
        return None
    names = body.strip("/").split("/")
    if "/" not in body.removesuffix("/"):
        names.insert(0, ANY_DEPTH)
    if names[-1] == ANY_DEPTH:
        names.append("*")  # everything inside a folder, but not the folder
    segments = tuple(_TOKEN.sub(_to_fnmatch, name) for name in names)
    return IgnorePattern(text, segments, negated, body.endswith("/"))


def _to_fnmatch(token: re.Match[str]) -> str:
    escaped, negation, members = token.groups()
    if escaped:
        return f"[{escaped}]" if escaped in "*?[" else escaped
    if members is None:
        return "/"  # as in git, an unclosed bracket matches no name
    members = re.sub(r"\[:(\w+):\]|\\(.)", lambda m: m[2] or _CLASSES.get(m[1], ""), members)
    return f"[{'!' if negation else ''}{members}]"


def _name_test(segment: str) -> Callable[[str], object]:
    """Most patterns are a name or a suffix, and compiling those would slow every start."""
    if not _WILDCARD.search(segment):
        return segment.__eq__
    if segment[0] == "*" and not _WILDCARD.search(segment, 1):
        suffix = segment[1:]
        return lambda name: name.endswith(suffix)
    return re.compile(fnmatch.translate(segment)).match


class IgnorePatterns:
    """A list of patterns, in which the last that matches decides."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.items = [pattern for line in lines if (pattern := parse_pattern(line))]
        self._positions: dict[frozenset[tuple[int, int]], Position] = {}
        self.root = self.position((index, 0) for index in range(len(self.items)))

    def position(self, steps: Iterable[tuple[int, int]]) -> "Position":
        """The position in which each (pattern, segment) of `steps` is next to be matched."""
        reached = set()
        for index, at in steps:
            while (index, at) not in reached:
                reached.add((index, at))
                if self.items[index].segments[at] == ANY_DEPTH:
                    at += 1
        key = frozenset(reached)
        if key not in self._positions:
            self._positions[key] = Position(self, key)
        return self._positions[key]


class Position:
    """What a list of patterns expects of the entries of a folder. Similar folders share one."""

    def __init__(self, patterns: IgnorePatterns, steps: frozenset[tuple[int, int]]) -> None:
        self._patterns = patterns
        self._steps = [(index, at, patterns.items[index]) for index, at in sorted(steps)]
        self._next: dict[tuple[tuple[int, int], ...], Position] = {}

    @property
    def is_open(self) -> bool:
        """Whether a pattern that is not negated may match in or below this folder."""
        return any(not pattern.negated for _, _, pattern in self._steps)

    @property
    def is_named(self) -> bool:
        """Whether a pattern leads into this folder by name, not merely through a leading `**`."""
        return any(not p.negated and (at > 1 or not p.floats) for _, at, p in self._steps)

    def enter(self, name: str) -> "Position":
        """The position in the subfolder `name`."""
        moved = tuple(step for test, step in self._inner if test(name))
        if moved not in self._next:
            kept = [(index, at) for index, at, p in self._steps if p.segments[at] == ANY_DEPTH]
            self._next[moved] = self._patterns.position([*kept, *moved])
        return self._next[moved]

    def match(self, name: str, is_folder: bool = False) -> IgnorePattern | None:
        """The last pattern that matches this entry itself."""
        names, suffixes, others = self._prefilter
        if name in names or name.endswith(suffixes) or others(name):
            for test, pattern in self._last:
                if (is_folder or not pattern.folders_only) and test(name):
                    return pattern
        return None

    @cached_property
    def _inner(self) -> list[tuple[Callable[[str], object], tuple[int, int]]]:
        return [
            (_name_test(pattern.segments[at]), (index, at + 1))
            for index, at, pattern in self._steps
            if at + 1 < len(pattern.segments) and pattern.segments[at] != ANY_DEPTH
        ]

    @cached_property
    def _ending(self) -> list[IgnorePattern]:
        return [p for _, at, p in reversed(self._steps) if at + 1 == len(p.segments)]

    @cached_property
    def _last(self) -> list[tuple[Callable[[str], object], IgnorePattern]]:
        return [(_name_test(pattern.segments[-1]), pattern) for pattern in self._ending]

    @cached_property
    def _prefilter(self) -> tuple[set[str], tuple[str, ...], Callable[[str], object]]:
        """Three quick tests, of which a name must pass one to match any pattern."""
        segments = {pattern.segments[-1] for pattern in self._ending}
        names = {each for each in segments if not _WILDCARD.search(each)}
        tails = {each for each in segments if each[:1] == "*" and not _WILDCARD.search(each, 1)}
        others = "|".join(map(fnmatch.translate, sorted(segments - names - tails)))
        return names, tuple(each[1:] for each in tails), re.compile(others or "(?!)").match
