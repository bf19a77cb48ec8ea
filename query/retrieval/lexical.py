"""BM25 over posting lists. Its statistics count live chunks and files only."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np

from ...indexer.artifacts.view import FILE_FIELDS, View

K1 = 1.2
B = 0.75

PostingList = tuple[np.ndarray, np.ndarray]  # ascending numbers, and a term's count in each


class FieldStatistics(NamedTuple):
    """The statistics of one field, over the chunks or the files."""

    size: int
    relative_lengths: np.ndarray  # by number, as multiples of the mean
    dampings: np.ndarray  # by number: the count at which a term earns half of what it can

    def idf(self, document_frequency: int) -> float:
        return log((self.size + 1) / max(document_frequency, 1))

    def bm25(self, terms: Iterable[tuple[float, PostingList]]) -> np.ndarray:
        """Every score, by number, for terms with these weights and postings."""
        total = np.zeros(len(self.relative_lengths), np.float32)
        for weight, (numbers, counts) in terms:
            if len(numbers):
                counts = counts.astype(np.float32)
                ceiling = np.float32(weight * self.idf(len(numbers)) * (K1 + 1))
                np.add.at(total, numbers, ceiling * counts / (counts + self.dampings.take(numbers)))
        return total


def field(view: View, name: str) -> FieldStatistics:
    def measure() -> FieldStatistics:
        live = view.ranks > 0 if name in FILE_FIELDS else view.live_chunks
        lengths, size = view.array(f"{name}.lengths"), int(np.count_nonzero(live))
        mean = int(lengths[live].sum(dtype=np.int64)) / max(size, 1)
        relative = (lengths / (mean or 1)).astype(np.float32)
        return FieldStatistics(size, relative, K1 * (1 - B) + K1 * B * relative)

    return view.memo((FieldStatistics, name), measure)


def counts_at(postings: PostingList, wanted: np.ndarray) -> np.ndarray:
    """A term's count in each of the wanted chunks or files."""
    numbers, counts = postings
    if not len(numbers):
        return np.zeros(len(wanted), np.uint8)
    places, is_there = places_in(numbers, wanted)
    return counts.take(places, mode="clip") * is_there


def places_in(ascending: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each wanted number would stand among some others, and whether it does."""
    places = ascending.searchsorted(wanted)
    return places, ascending.take(places, mode="clip") == wanted
