"""BM25 over posting lists. Its statistics count live chunks and files only."""

from math import log
from typing import NamedTuple

import numpy as np

from ...indexer.artifacts.view import FILE_FIELDS, View

K1 = 1.2
B = 0.75


class Field(NamedTuple):
    """The statistics of a set of documents."""

    size: int
    damping: np.ndarray  # by document number: the count at which a term earns half its most

    @classmethod
    def of(cls, lengths: np.ndarray, live: np.ndarray) -> "Field":
        size = int(np.count_nonzero(live))
        mean = int(lengths.sum(where=live, dtype=np.int64)) / max(size, 1)
        return cls(size, K1 * (1 - B + B * lengths / (mean or 1)))

    def idf(self, holders: int) -> float:
        return log((self.size + 1) / max(holders, 1))

    def scores(self, numbers: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """One term's score in each document that holds it."""
        return self.idf(len(numbers)) * (K1 + 1) * counts / (counts + self.damping[numbers])


def field(view: View, name: str) -> Field:
    live = view.ranks > 0 if name in FILE_FIELDS else view.live_chunks
    return view.memo((Field, name), lambda: Field.of(view.array(f"{name}.lengths"), live))


def bm25(view: View, name: str, terms: dict[str, float]) -> np.ndarray:
    """The score of every chunk, or for a field of files, of every file."""
    statistics = field(view, name)
    total = np.zeros(len(statistics.damping))
    for term, weight in terms.items():
        numbers, counts = view.postings(name, term)
        total[numbers] += weight * statistics.scores(numbers, counts)
    return total
