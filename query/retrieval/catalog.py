"""What ranking knows of a snapshot before any query, as arrays by chunk or file number."""

import re
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...indexer.artifacts.segment import Segment
from ...indexer.artifacts.view import View
from ...indexer.extract.model import PART, ROLES
from ...indexer.languages import CALLABLE_KINDS
from ...indexer.source.roles import is_data, is_example, is_legacy, is_prose, is_translation
from ..index.roles import role_path
from ..index.snapshot import Snapshot

_VERSIONED = re.compile(r"((?:.*?/)??)v(\d{1,3})/")


def chunks_with(view: View, field: str, terms: Iterable[str]) -> np.ndarray:
    """By chunk number: whether a field holds any of these terms."""
    found = np.zeros(len(view.chunk_files), bool)
    for term in terms:
        found[view.postings(field, term)[0]] = True
    return found


class _Traits(NamedTuple):
    """What one segment says of its chunks, whichever are live. It is kept with the segment."""

    is_callable: np.ndarray
    is_declaration: np.ndarray
    is_test: np.ndarray
    is_generated: np.ndarray
    is_example: np.ndarray
    is_prose: np.ndarray
    is_translation: np.ndarray
    is_data: np.ndarray
    is_legacy: np.ndarray
    file_lengths: np.ndarray  # by file


def _traits(view: Snapshot, segment: Segment) -> _Traits:
    paths = segment.column("path")
    # The folder that a segment is mounted in may give it a role, and its first path shows that one.
    key = _Traits, *(role_path(view, path) for path in paths[:1])
    if key in segment.cache:
        return segment.cache[key]
    paths = [role_path(view, path) for path in paths]
    files = np.repeat(np.arange(len(paths)), segment.column("chunks"))

    def holding(field: str, terms: Iterable[str]) -> np.ndarray:
        found = np.zeros(len(files), bool)
        for term in terms:
            found[segment.postings(field).get(term)[0]] = True
        return found

    def by_path(test: Callable[[str], bool]) -> np.ndarray:
        return np.array(list(map(test, paths)), bool)[files]

    segment.cache[key] = _Traits(
        holding("kind", CALLABLE_KINDS),
        *(holding("tag", [tag]) for tag in ("declaration", "test", "generated")),
        *map(by_path, (is_example, is_prose, is_translation, is_data, is_legacy)),
        file_lengths=np.bincount(files, segment.arrays["body.lengths"], len(paths)),
    )
    return segment.cache[key]


class Catalog:
    """Each `is_` array is by chunk number."""

    def __init__(self, view: Snapshot) -> None:
        # The snapshot keeps this. A cycle would hold an old one's arrays until the next collection.
        self._view: Snapshot = weakref.proxy(view)
        self._paths: list[str] = view.column("path")
        self.first, self.last = view.array("chunk.first"), view.array("chunk.last")
        no_traits = [np.zeros(0, bool)] * len(_Traits._fields)
        own = [no_traits, *(_traits(view, layer.segment) for layer in view.layers)]
        traits = _Traits(*map(np.concatenate, zip(*own, strict=True)))
        self.file_lengths = traits.file_lengths
        self.is_callable, self.is_declaration = traits.is_callable, traits.is_declaration
        self.is_test, self.is_generated = traits.is_test, traits.is_generated
        self.is_example, self.is_prose = traits.is_example, traits.is_prose
        self.is_translation, self.is_data = traits.is_translation, traits.is_data
        # Such chunks speak of the source in its own words, but are seldom what is looked for.
        self.is_secondary = self.is_test | self.is_example | self.is_prose | self.is_translation
        self.is_legacy = traits.is_legacy
        for file in self._superseded():
            self.is_legacy[view.chunk_starts[file] : view.chunk_starts[file + 1]] = True

    def path_order(self, numbers: np.ndarray) -> np.ndarray:
        """For each of these chunks: its file's place among theirs by path, which breaks ties."""
        files = self._view.chunk_files[numbers].tolist()
        places = {file: at for at, file in enumerate(sorted({*files}, key=self._paths.__getitem__))}
        return np.fromiter(map(places.__getitem__, files), np.intp, len(files))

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
