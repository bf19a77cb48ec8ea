"""The reranker's signals. Each gives every candidate a value, mostly from 0 to 1."""

from functools import cached_property

import numpy as np

from .evidence import EXACT, Evidence


def _scaled(values: np.ndarray) -> np.ndarray:
    return values / (values.max(initial=0) or 1)


class Signals:
    def __init__(self, evidence: Evidence, numbers: np.ndarray) -> None:
        self._evidence = evidence
        self._catalog = evidence.catalog
        self._numbers = numbers
        self._files = evidence.view.chunk_files[numbers]

    def text(self) -> np.ndarray:
        return _scaled(self._evidence.bm25("body")[self._numbers])

    def name(self) -> np.ndarray:
        return _scaled(self._evidence.bm25("name")[self._numbers])

    def path(self) -> np.ndarray:
        return _scaled(self._evidence.bm25("path")[self._files])

    def file_text(self) -> np.ndarray:
        return _scaled(self._evidence.file_bm25[self._files])

    def meaning(self) -> np.ndarray:
        cosines = self._evidence.cosines
        return np.zeros(len(self._numbers)) if cosines is None else cosines[self._numbers]

    def definition(self) -> np.ndarray:
        return self._evidence.named[self._numbers] == EXACT

    def trace(self) -> np.ndarray:
        return np.array([self._evidence.placed.get(each, 0) for each in self._numbers.tolist()])

    def aside(self) -> np.ndarray:
        return self._catalog.is_aside[self._numbers]

    @cached_property
    def coverage(self) -> np.ndarray:
        """The share of the query's weight that a chunk holds."""
        evidence, held = self._evidence, np.zeros(len(self._numbers))
        for term, idf in evidence.idfs.items():
            held += idf * np.isin(self._numbers, evidence.postings[term][0])
        return held / (sum(evidence.idfs.values()) or 1)
