"""Run a pattern over the text of every indexed file."""

import os
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ...indexer.artifacts.file import File
from ...indexer.artifacts.segment import Segment
from ...indexer.artifacts.view import View
from ...indexer.base.decode import UTF_8, decode
from ..deadline import check_deadline
from .order import by_rank
from .pattern import LinePattern, text_array

BLOCK_GROUPS = 4  # row groups of the `sources` table: about 1 MB of text
KEPT_BYTES = 256 * 2**20  # a larger segment's text is unpacked for each search
BLOCKS_AT_ONCE = 64
THREADS = min(8, os.cpu_count() or 1)


class MatchedLine(NamedTuple):
    file: File
    line: int


class Matches(Sequence[MatchedLine]):
    """The matching lines, by file rank. All are counted; a line is located when it is asked for."""

    def __init__(self, view: View, pattern: LinePattern, wanted: np.ndarray) -> None:
        """`wanted` says, by file number, which files to search."""
        self._view = view
        self._pattern = pattern
        counts = _count(view, pattern, wanted)
        self.numbers = by_rank(view, np.flatnonzero(counts).tolist())
        self.counts: list[int] = counts[self.numbers].tolist()  # of each of those files
        self._starts = [0, *accumulate(self.counts)]
        self._lines: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        if isinstance(index, range):
            return [self[each] for each in index]
        place = bisect_right(self._starts, index) - 1
        file = self._view.file_at(self.numbers[place])
        return MatchedLine(file, self.lines_in(file)[index - self._starts[place]])

    def lines_in(self, file: File) -> list[int]:
        if file.number not in self._lines:
            found = self._pattern.line_indexes(text_array([file.text.encode()]))
            self._lines[file.number] = (found + 1).tolist()
        return self._lines[file.number]


def _count(view: View, pattern: LinePattern, wanted: np.ndarray) -> np.ndarray:
    counts = np.zeros(len(wanted), np.int64)

    def count_block(block: tuple[int, pa.Array]) -> None:
        first, texts = block
        rows = np.flatnonzero(wanted[first : first + len(texts)])
        if 2 * len(rows) > len(texts):  # copying most of a block costs more than searching it all
            counts[first + rows] = pattern.count_lines(texts)[rows]
        elif len(rows):
            counts[first + rows] = pattern.count_lines(texts.take(rows))

    blocks = (
        (base + row, texts)
        for layer, base in zip(view.layers, view.file_bases, strict=False)
        for row, texts in _blocks(layer.segment)
    )
    with ThreadPoolExecutor(THREADS) as pool:  # Arrow releases the GIL
        while batch := list(islice(blocks, BLOCKS_AT_ONCE)):
            check_deadline()
            list(pool.map(count_block, batch))
    return counts


def _blocks(segment: Segment) -> Iterator[tuple[int, pa.Array]]:
    """The texts of a segment's files in UTF-8, each block with the row of its first file."""
    if "texts" not in segment.cache:
        if sum(segment.column("size")) > KEPT_BYTES:
            return _unpack(segment)
        segment.cache["texts"] = list(_unpack(segment))
    return iter(segment.cache["texts"])


def _unpack(segment: Segment) -> Iterator[tuple[int, pa.Array]]:
    row = 0
    for piece in segment.tables["sources"].pieces("content", BLOCK_GROUPS):
        for contents in piece.chunks:
            # Without its validity bits, a file that has no text reads as an empty one.
            texts = pa.Array.from_buffers(
                pa.binary(), len(contents), [None, *contents.buffers()[1:]]
            )
            encodings = segment.column("encoding")[row : row + len(texts)]
            if not _is_decoded(texts, encodings):
                pairs = zip(texts.to_pylist(), encodings, strict=True)
                texts = text_array([data and decode(data, name).encode() for data, name in pairs])
            yield row, texts
            row += len(texts)


def _is_decoded(texts: pa.Array, encodings: Sequence[str]) -> bool:
    """Whether `decode` would change nothing, which saves copying most blocks twice."""
    data = texts.buffers()[2].to_pybytes()
    return set(encodings) <= {UTF_8, ""} and b"\r" not in data and BOM_UTF8 not in data
