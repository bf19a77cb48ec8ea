"""A segment's texts, unpacked for a search, without the row groups that cannot match."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...indexer.artifacts.segment import Segment
from ...indexer.base.decode import UTF_8, decode
from .pattern import text_array

RUN_BYTES = 4
HASH_BITS = 17  # a row group's runs set about a fifth of that many bits
_MULTIPLIER = np.uint32(0x9E3779B1)
_LOWER_CASE = np.uint32(0x20202020)


class Block(NamedTuple):
    first: int  # the row of its first file
    texts: pa.Array  # in UTF-8


class Texts:
    """It is kept with its segment. For each row group that it has read, it learns a sieve: one bit
    for the hash of each run of four bytes."""

    def __init__(self, segment: Segment) -> None:
        self._table = segment.tables["sources"]
        self._encodings = segment.column("encoding")
        self._searches = 0
        self._is_learnt = np.zeros(self._table.group_count, bool)
        self._sieves = np.zeros((self._table.group_count, 1 << HASH_BITS - 3), np.uint8)

    def groups_with(self, choices: Sequence[Sequence[str]]) -> list[int]:
        """At least those that hold, in either case, all the texts of one of the `choices`."""
        self._searches += 1
        found = ~self._is_learnt
        for texts in choices:
            hashes = np.concatenate([_hashes(text.encode()) for text in ("", *texts)])
            found |= (self._sieves[:, hashes >> 3] >> (hashes & 7) & 1).all(axis=1)
        return np.flatnonzero(found).tolist()

    def blocks(self, groups: Sequence[int]) -> Iterator[Block]:
        """Several threads may do this at once."""
        for group, (row, contents) in zip(
            groups, self._table.pieces("content", groups), strict=True
        ):
            texts = _decoded(contents, self._encodings[row : row + len(contents)])
            # Learning takes longer than a search, so a process that searches once goes without.
            if self._searches > 1 and not self._is_learnt[group]:
                is_present = np.zeros(1 << HASH_BITS, bool)
                is_present[_hashes(texts.buffers()[2])] = True
                self._sieves[group] = np.packbits(is_present, bitorder="little")
                self._is_learnt[group] = True
            yield Block(row, texts)


def texts_of(segment: Segment) -> Texts:
    if Texts not in segment.cache:
        segment.cache[Texts] = Texts(segment)
    return segment.cache[Texts]


def _hashes(data: bytes | pa.Buffer) -> np.ndarray:
    if len(data) < RUN_BYTES:
        return np.zeros(0, np.uint32)
    runs = np.ndarray(len(data) - RUN_BYTES + 1, "<u4", data, strides=[1]) | _LOWER_CASE
    runs *= _MULTIPLIER
    runs >>= 32 - HASH_BITS
    return runs


def _decoded(contents: pa.Array, encodings: Sequence[str]) -> pa.Array:
    # Without its validity bits, a file that has no text reads as an empty one.
    texts = pa.Array.from_buffers(pa.binary(), len(contents), [None, *contents.buffers()[1:]])
    if _is_decoded(texts, encodings):
        return texts
    pairs = zip(texts.to_pylist(), encodings, strict=True)
    return text_array([data and decode(data, name).encode() for data, name in pairs])


def _is_decoded(texts: pa.Array, encodings: Sequence[str]) -> bool:
    """Whether `decode` would change nothing, which saves copying most blocks twice."""
    data = texts.buffers()[2].to_pybytes()
    has_mark = not data.isascii() and BOM_UTF8 in data
    return set(encodings) <= {UTF_8, ""} and b"\r" not in data and not has_mark
