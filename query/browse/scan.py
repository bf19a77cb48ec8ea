"""Run a pattern over the text of every indexed file."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...indexer.artifacts.file import File
from ...indexer.artifacts.view import View
from ..deadline import check_deadline
from .order import by_rank
from .pattern import LinePattern, text_array
from .texts import Block, texts_of

TASK_GROUPS = 8  # row groups of the `sources` table: about 2 MB of text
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

    def count(base: int, blocks: Iterable[Block]) -> None:
        for row, texts in blocks:
            first = base + row
            rows = np.flatnonzero(wanted[first : first + len(texts)])
            if 2 * len(rows) > len(texts):  # copying most of a block costs more than searching all
                counts[first + rows] = pattern.count_lines(texts)[rows]
            elif len(rows):
                counts[first + rows] = pattern.count_lines(texts.take(rows))

    with ThreadPoolExecutor(THREADS) as pool:  # Arrow releases the GIL
        tasks = []
        for layer, (base, end) in zip(view.layers, pairwise(view.file_bases), strict=True):
            if wanted[base:end].any():
                texts = texts_of(layer.segment)
                groups = texts.groups_with(pattern.literals)
                for at in range(0, len(groups), TASK_GROUPS):
                    tasks.append(
                        pool.submit(count, base, texts.blocks(groups[at : at + TASK_GROUPS]))
                    )
        try:
            for task in tasks:
                task.result()
                check_deadline()
        finally:
            pool.shutdown(cancel_futures=True)
    return counts
