"""Several repositories as one snapshot: their segments side by side, under their folders' names.

Tools read it as they read any other, so none of them merges answers.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ...indexer.artifacts.mounted import MountedSegment
from ...indexer.artifacts.view import Layer
from ...indexer.extract.terms import terms
from .snapshot import File, Snapshot


class JoinedSnapshot(Snapshot):
    """Its `repo`, `settings` and `commit` are those of the repository or folder at the top."""

    def __init__(self, parts: Mapping[str, Snapshot], left_out: Mapping[str, str]) -> None:
        top = parts[""]
        self._parts = parts
        self.layer_prefixes = [prefix for prefix, part in parts.items() for _ in part.layers]
        layers = [layer for prefix in parts for layer in _mounted(prefix, parts, left_out)]
        super().__init__(top.repo, top.settings, top.index._replace(layers=layers))
        self.left_out = left_out

    @property
    def parts(self) -> Mapping[str, Snapshot]:
        return self._parts

    def prefix_of(self, path: str) -> str:
        while path:
            path = path.rpartition("/")[0]
            if f"{path}/" in self._parts:
                return f"{path}/"
        return ""

    def only(self, prefixes: frozenset[str]) -> Snapshot:
        if prefixes == self._parts.keys():
            return self
        return self.memo((_Subset, prefixes), lambda: _Subset(self, prefixes))

    def postings(self, field: str, term: str) -> tuple[np.ndarray, np.ndarray]:
        """A repository's folder counts among the words of its paths, though it is not stored."""
        numbers, counts = super().postings(field, term)
        if field != "path" or term not in self._prefix_terms:
            return numbers, counts
        by_file = np.zeros(len(self.ranks), np.uint8)
        for at in self._prefix_terms[term]:
            by_file[self.file_bases[at] : self.file_bases[at + 1]] = 1
        by_file[numbers] = counts
        numbers = np.flatnonzero(by_file * (self.ranks > 0))
        return numbers, by_file[numbers]

    @cached_property
    def _prefix_terms(self) -> dict[str, list[int]]:
        """The layers whose prefix holds each term."""
        found: dict[str, list[int]] = {}
        for at, prefix in enumerate(self.layer_prefixes):
            for term in terms(prefix):
                found.setdefault(term, []).append(at)
        return found


class _Subset(Snapshot):
    """Some of the joined repositories. The others' files are dead, so numbers stay the same."""

    def __init__(self, whole: JoinedSnapshot, prefixes: frozenset[str]) -> None:
        layers = [
            layer if prefix in prefixes else layer._replace(ranks=bytes(len(layer.ranks)))
            for layer, prefix in zip(whole.layers, whole.layer_prefixes, strict=True)
        ]
        super().__init__(whole.repo, whole.settings, whole.index._replace(layers=layers))
        self._whole = whole
        self._prefixes = prefixes

    @property
    def whole(self) -> Snapshot:
        return self._whole

    @property
    def parts(self) -> Mapping[str, Snapshot]:
        return {key: part for key, part in self._whole.parts.items() if key in self._prefixes}

    def prefix_of(self, path: str) -> str:
        return self._whole.prefix_of(path)

    def file_at(self, number: int) -> File:
        return self._whole.file_at(number)  # symbols are equal only if they share the object

    def column(self, name: str) -> list[Any]:
        return self._whole.column(name)

    @cached_property
    def chunk_files(self) -> np.ndarray:
        return self._whole.chunk_files


def _mounted(
    prefix: str, parts: Mapping[str, Snapshot], left_out: Mapping[str, str]
) -> Iterator[Layer]:
    """One part's layers. The row that stands for a repository gives way to that one's files."""
    part = parts[prefix]
    opened = [path for path in part.nested if f"{prefix}{path}/" in parts]
    for layer in part.layers:
        ranks = bytearray(layer.ranks)
        for path in opened:
            if (row := layer.segment.row_of_path.get(path)) is not None:
                ranks[row] = 0
        yield Layer(MountedSegment(layer.segment, prefix, left_out), bytes(ranks), layer.is_private)
