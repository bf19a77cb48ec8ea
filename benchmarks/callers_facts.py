"""Reads what an oracle in `oracles/` found: which calls lead to which functions.

A file of facts has one on each line, with tabs between its fields. A PLACE is `path:line`, where a
name is written. A TARGET is the place of a function, or other text for anything else.

    revision  COMMIT                  what was checked out
    oracle    TEXT                    the compiler and its version
    read      PATH                    a file that it analysed
    skipped   PATH FIRST LAST         lines that it left out, such as an `#if` that is off
    function  PLACE NAME TARGET...    a function, and all that it overrides or implements
    call      PLACE NAME TARGET...    a call; without a target, the compiler cannot tell
    hidden    PLACE TARGET...         a call by an operator, a macro or a variable
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

# `dispatch` is a call of something that the function overrides, so it may run the function.
Verdict = Literal["true", "dispatch", "false", "unjudged"]


class Place(NamedTuple):
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"

    @classmethod
    def parse(cls, text: str) -> "Place":
        path, _, line = text.rpartition(":")
        return cls(path, int(line))


class Function(NamedTuple):
    place: Place
    name: str
    overridden: tuple[str, ...]


class Facts:
    def __init__(self, rows: Iterable[str]) -> None:
        self.revision = self.oracle = ""
        self.files: set[str] = set()
        self.functions: dict[str, Function] = {}
        self.targets: dict[tuple[Place, str], set[str]] = defaultdict(set)  # by place and name
        self._calls: dict[str, set[Place]] = defaultdict(set)  # by target
        self._hidden: dict[str, set[Place]] = defaultdict(set)  # by target
        self._unsure: dict[str, set[Place]] = defaultdict(set)  # by name
        self._skipped: set[Place] = set()
        for number, row in enumerate(rows, 1):
            try:
                self._add(row.split("\t"))
            except ValueError:
                raise ValueError(f"line {number} is no fact: {row!r}") from None

    @classmethod
    def load(cls, path: Path) -> "Facts":
        return cls(path.read_text(encoding="utf-8").splitlines())

    def _add(self, fields: list[str]) -> None:
        match fields:
            case ["revision", commit]:
                self.revision = commit
            case ["oracle", text]:
                self.oracle = text
            case ["read", path]:
                self.files.add(path)
            case ["skipped", path, first, last]:
                self._skipped.update(Place(path, n) for n in range(int(first), int(last) + 1))
            case ["function", place, name, *overridden]:
                self.functions[place] = Function(Place.parse(place), name, tuple(overridden))
            case ["call", place, name]:
                self._unsure[name].add(Place.parse(place))
            case ["call", place, name, *targets]:
                self.targets[Place.parse(place), name].update(targets)
                for target in targets:
                    self._calls[target].add(Place.parse(place))
            case ["hidden", place, *targets]:
                for target in targets:
                    self._hidden[target].add(Place.parse(place))
            case _:
                raise ValueError

    def called(self) -> list[Function]:
        """The functions that are called by name at least once, in order of place."""
        found = (each for each in self.functions.values() if each.place.path in self.files)
        return sorted(each for each in found if self.calls(each))

    def calls(self, function: Function) -> set[Place]:
        return self._calls[str(function.place)]

    def verdict(self, function: Function, place: Place, text: str) -> Verdict:
        """Whether the line at `place`, which reads `text`, calls the function."""
        if place in self.calls(function):
            return "true"
        if any(place in self._calls[each] for each in function.overridden):
            return "dispatch"
        is_beyond_the_oracle = (
            place.path not in self.files
            or place in self._unsure[function.name]
            or place in self._hidden[str(function.place)]
            or (place in self._skipped and function.name in re.findall(r"\w+", text))
        )
        return "unjudged" if is_beyond_the_oracle else "false"
