"""The live files of some segments, read as one index.

Files and chunks have numbers that run through the layers in turn, dead ones included. The numbers
index the arrays here, and depend on how the index was built: never order answers by them.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..source.build_units import BuildUnits, is_build_file
from .file import File, Symbol, shared_file
from .manifest import Member
from .segment import Segment
from .store import Store
from .tables import LATE_FIELDS

T = TypeVar("T")
# Their postings list files; the others' list chunks.
FILE_FIELDS = ("path", *LATE_FIELDS)
_NONE = np.zeros(0, np.uint8)


class Layer(NamedTuple):
    segment: Segment
    ranks: bytes  # as in `Member`
    is_private: bool = False

    def member(self) -> Member:
        return Member(self.segment.name, self.segment.checksums, self.ranks, self.is_private)


def open_layer(store: Store, member: Member) -> Layer:
    """Raises `DamagedError` if the segment is missing. One that is still open is shared."""
    folder = store.segments(member.is_private) / member.segment
    segment = store.open_segments.get(folder)
    if not isinstance(segment, Segment) or not segment.is_unchanged():
        segment = store.open_segments[folder] = Segment(folder, member.checksums)
    return Layer(segment, member.ranks, member.is_private)


class View:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = list(layers)
        self.file_bases = list(accumulate((len(each.ranks) for each in layers), initial=0))
        self._files: dict[int, File] = {}
        self._memo: dict[Hashable, Any] = {}

    def memo(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work out something once for this view."""
        if key not in self._memo:
            self._memo[key] = make()
        return self._memo[key]

    def kept(self, key: Hashable) -> Any:
        """What `memo` has under this key, or None."""
        return self._memo.get(key)

    # Files

    def file_at(self, number: int) -> File:
        if number not in self._files:
            at = bisect_right(self.file_bases, number) - 1
            layer, row = self.layers[at], number - self.file_bases[at]
            module = self.modules.of(layer.segment.column("path")[row])
            self._files[number] = shared_file(layer.segment, row, number, layer.ranks[row], module)
        return self._files[number]

    def file(self, path: str) -> File | None:
        for layer, base in zip(self.layers, self.file_bases, strict=False):
            row = layer.segment.row_of_path.get(path)
            if row is not None and layer.ranks[row]:
                return self.file_at(base + row)
        return None

    def holds(self, path: str) -> bool:
        """As `file`, without making an object for it."""
        return any(
            (row := segment.row_of_path.get(path)) is not None and ranks[row]
            for segment, ranks, _ in self.layers
        )

    def column(self, name: str) -> list[Any]:
        """A column of the `files` table, by file number."""
        parts = (each.segment.column(name) for each in self.layers)
        return self.memo(("column", name), lambda: list(chain.from_iterable(parts)))

    def live_column(self, name: str) -> list[Any]:
        """A column's values for the live files, in no set order."""
        return list(compress(self.column(name), self.ranks.tobytes()))

    @cached_property
    def ranks(self) -> np.ndarray:
        """By file number: 0 for a dead file, and up to 255 for the most relied on."""
        return np.frombuffer(b"".join(each.ranks for each in self.layers), np.uint8)

    @cached_property
    def file_numbers(self) -> list[int]:
        """The live files, by path."""
        return sorted(np.flatnonzero(self.ranks).tolist(), key=self.column("path").__getitem__)

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.live_column("path"))

    @cached_property
    def files(self) -> list[File]:
        return list(map(self.file_at, self.file_numbers))

    def paths_named(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """The sorted paths of the live files whose own name passes a test.

        Each segment keeps its rows under the test, which must therefore be no lambda or closure.
        """
        found = []
        for segment, ranks, _ in self.layers:
            paths = segment.column("path")
            if (key := ("named", is_wanted)) not in segment.cache:
                names = (path.rpartition("/")[2] for path in paths)
                segment.cache[key] = [row for row, name in enumerate(names) if is_wanted(name)]
            found += [paths[row] for row in segment.cache[key] if ranks[row]]
        return sorted(found)

    @cached_property
    def modules(self) -> BuildUnits:
        return BuildUnits(self.paths_named(is_build_file))

    # Chunks

    @cached_property
    def chunk_bases(self) -> list[int]:
        return list(accumulate((each.segment.chunk_count for each in self.layers), initial=0))

    @cached_property
    def chunk_starts(self) -> np.ndarray:
        """By file number: the number of its first chunk."""
        return np.cumsum([0, *self.column("chunks")])

    @cached_property
    def chunk_files(self) -> np.ndarray:
        """By chunk number: the number of its file."""
        return np.repeat(np.arange(self.file_bases[-1], dtype=np.int32), np.diff(self.chunk_starts))

    @cached_property
    def live_chunks(self) -> np.ndarray:
        return self.ranks[self.chunk_files] > 0

    def array(self, name: str) -> np.ndarray:
        """One of the segments' mapped arrays, such as `chunk.first` or `body.lengths`."""
        parts = [np.zeros(0, np.int32), *(each.segment.arrays[name] for each in self.layers)]
        return self.memo(("array", name), lambda: np.concatenate(parts))

    def symbol_at(self, number: int) -> Symbol:
        file = int(self.chunk_files[number])
        return Symbol(self.file_at(file), int(number - self.chunk_starts[file]))

    # Posting lists

    @cached_property
    def _has_dead(self) -> bool:
        return not self.ranks.all()

    def postings(self, field: str, term: str) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the live chunks or files that hold a term, ascending, and its counts."""
        of_files = field in FILE_FIELDS
        bases = self.file_bases if of_files else self.chunk_bases
        lists = [layer.segment.postings(field).get(term) for layer in self.layers]
        numbers = np.concatenate([_NONE, *(rows for rows, _ in lists)], dtype=np.intp)
        counts = np.concatenate([_NONE, *(times for _, times in lists)])
        start = 0
        for (rows, _), base in zip(lists, bases, strict=False):
            if base and len(rows):
                numbers[start : start + len(rows)] += base
            start += len(rows)
        if not self._has_dead:
            return numbers, counts
        live = self.ranks.take(numbers) > 0 if of_files else self.live_chunks.take(numbers)
        return numbers[live], counts[live]

    def names_containing(self, part: str) -> list[str]:
        """Names of definitions, sorted. Some may stand only in dead files."""
        each = (layer.segment.postings("symbol").containing(part) for layer in self.layers)
        return sorted({name for names in each for name in names})

    def definitions(self, name: str) -> list[Symbol]:
        """The definitions with exactly this simple name, by path and line."""
        found = map(self.symbol_at, self.postings("symbol", name)[0].tolist())
        return sorted(found, key=lambda symbol: (symbol.file.path, symbol.index))

    def users(self, name: str) -> list[File]:
        """The files with a reference of this name, by path."""
        return self._holding(name, "uses", "labels")

    def extenders(self, name: str) -> list[File]:
        """The files that inherit from this name, or may pass it on under another, by path."""
        return self._holding(name, "bases")

    def _holding(self, name: str, *fields: str) -> list[File]:
        numbers = {n for field in fields for n in self.postings(field, name)[0].tolist()}
        return sorted(map(self.file_at, numbers), key=lambda file: file.path)
