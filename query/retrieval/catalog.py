"""What ranking knows of a snapshot before any query, as arrays by chunk or file number."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from ...indexer.artifacts.view import View
from ...indexer.extract.model import PART, ROLES
from ...indexer.languages import CALLABLE_KINDS
from ...indexer.source.roles import is_data, is_example, is_legacy, is_prose

_VERSIONED = re.compile(r"((?:.*?/)??)v(\d{1,3})/(.+)")


def chunks_with(view: View, field: str, terms: Iterable[str]) -> np.ndarray:
    """By chunk number: whether a field holds any of these terms."""
    found = np.zeros(len(view.chunk_files), bool)
    for term in terms:
        found[view.postings(field, term)[0]] = True
    return found


class Catalog:
    """Each `is_` array is by chunk number."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._paths: list[str] = view.column("path")
        self.first, self.last = view.array("chunk.first"), view.array("chunk.last")
        self.chunk_counts = np.diff(view.chunk_starts)
        self.file_lengths = np.bincount(view.chunk_files, view.array("body.lengths"))
        self.is_callable = chunks_with(view, "kind", CALLABLE_KINDS)
        self.is_declaration = chunks_with(view, "tag", ["declaration"])
        self.is_test = chunks_with(view, "tag", ["test"])
        self.is_generated = chunks_with(view, "tag", ["generated"])
        self.is_example = self._by_path(is_example)
        self.is_legacy = self._by_path(is_legacy) | np.isin(view.chunk_files, self._superseded())
        self.is_prose = self._by_path(is_prose)
        self.is_data = self._by_path(is_data)
        # Such chunks speak of the source in its own words, but are seldom what is looked for.
        self.is_secondary = self.is_test | self.is_example | self.is_prose

    @cached_property
    def path_order(self) -> np.ndarray:
        """By file number: its place among the live paths, which is what breaks ties."""
        order = np.zeros(len(self._paths), np.intp)
        order[self._view.file_numbers] = np.arange(len(self._view.file_numbers))
        return order

    def parents(self, numbers: np.ndarray) -> np.ndarray:
        """The numbers of the chunks around these; -1 where there is none."""
        view = self._view
        within_file = view.array("chunk.parent")[numbers] - 1
        return np.where(
            within_file < 0, -1, view.chunk_starts[view.chunk_files[numbers]] + within_file
        )

    def whole(self, number: np.ndarray) -> int:
        """The chunk itself, or the long definition that it is a part of."""
        is_part = ROLES[self._view.array("chunk.role")[number]] == PART
        return int(self.parents(number) if is_part else number)

    def opening(self, number: int) -> list[str]:
        """A function's lines, or those of anything else up to its first member."""
        files, last = self._view.chunk_files, self.last[number]
        is_followed = number + 1 < len(files) and files[number + 1] == files[number]
        if is_followed and not self.is_callable[number]:
            last = min(last, self.first[number + 1])
        return self._view.file_at(int(files[number])).lines[self.first[number] - 1 : last]

    def _by_path(self, test: Callable[[str], bool]) -> np.ndarray:
        return np.array(list(map(test, self._paths)), bool)[self._view.chunk_files]

    def _superseded(self) -> list[int]:
        """The files of a folder such as `v2` that has a `v3` beside it, or a copy above it."""
        view = self._view
        numbers = view.postings("path", "v")[0].tolist()
        found = {n: match for n in numbers if (match := _VERSIONED.match(self._paths[n]))}
        newest: dict[str, int] = {}
        for parent, version, _ in (match.groups() for match in found.values()):
            newest[parent] = max(newest.get(parent, 0), int(version))
        superseded = []
        for number, match in found.items():
            parent, version, rest = match.groups()
            if int(version) < newest[parent] or (version == "1" and view.file(parent + rest)):
                superseded.append(number)
        return superseded
