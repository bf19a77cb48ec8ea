"""What ranking knows of a snapshot before any query, as arrays by chunk or file number."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from ...indexer.artifacts.view import View
from ...indexer.extract.model import PART, ROLES
from ...indexer.languages import CALLABLE_KINDS
from ...indexer.source.roles import is_data, is_example, is_legacy, is_prose, is_translation
from ..index.roles import role_paths
from ..index.snapshot import Snapshot

_VERSIONED = re.compile(r"((?:.*?/)??)v(\d{1,3})/")


def chunks_with(view: View, field: str, terms: Iterable[str]) -> np.ndarray:
    """By chunk number: whether a field holds any of these terms."""
    found = np.zeros(len(view.chunk_files), bool)
    for term in terms:
        found[view.postings(field, term)[0]] = True
    return found


class Catalog:
    """Each `is_` array is by chunk number."""

    def __init__(self, view: Snapshot) -> None:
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
        self.is_prose = self._by_path(is_prose)
        self.is_translation = self._by_path(is_translation)
        self.is_data = self._by_path(is_data)
        # Such chunks speak of the source in its own words, but are seldom what is looked for.
        self.is_secondary = self.is_test | self.is_example | self.is_prose | self.is_translation
        self.is_legacy = self._by_path(is_legacy) | np.isin(view.chunk_files, self._superseded())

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

    def wholes(self, numbers: np.ndarray) -> np.ndarray:
        """Each chunk itself, or the long definition that it is a part of.

        All translations count as one, so that a search gives only the best locale.
        """
        is_part = self._view.array("chunk.role")[numbers] == ROLES.index(PART)
        wholes = np.where(is_part, self.parents(numbers), numbers)
        return np.where(self.is_translation[numbers], -1, wholes)

    def opening(self, number: int) -> list[str]:
        """A function's lines, or those of anything else up to its first member."""
        files, last = self._view.chunk_files, self.last[number]
        is_followed = number + 1 < len(files) and files[number + 1] == files[number]
        if is_followed and not self.is_callable[number]:
            last = min(last, self.first[number + 1])
        return self._view.file_at(int(files[number])).lines[self.first[number] - 1 : last]

    def _by_path(self, test: Callable[[str], bool]) -> np.ndarray:
        return np.array(list(map(test, role_paths(self._view))), bool)[self._view.chunk_files]

    def _superseded(self) -> list[int]:
        """The files of a folder such as `v2`, if other source names the `v3` beside it but not it.

        Being older is not enough, as a service keeps `api/v1` running beside `api/v2`.
        """
        versions: defaultdict[str, defaultdict[int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for number in self._view.postings("path", "v")[0].tolist():
            if found := _VERSIONED.match(self._paths[number]):
                versions[found[1]][int(found[2])].append(number)
        superseded = []
        for files in (each for each in versions.values() if len(each) > 1):
            inside = [number for numbers in files.values() for number in numbers]
            used = {version for version in files if self._is_named(f"v{version}", inside)}
            for version in files.keys() - used:
                if version < max(used, default=0):
                    superseded += files[version]
        return superseded

    def _is_named(self, term: str, not_in_files: list[int]) -> bool:
        numbers = self._view.postings("body", term)[0]
        files = self._view.chunk_files[numbers[~self.is_secondary[numbers]]]
        return not np.isin(files, not_in_files).all()
