"""A segment's texts, in blocks for a pattern to run over.

A repository's text is kept in memory if it is small enough. A larger one is unpacked for each
search, but for the blocks whose `Sieve` shows that they cannot match.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...indexer.artifacts.segment import Segment
from ...indexer.base.decode import UTF_8, decode
from .pattern import text_array

KEPT_GROUPS = 4  # row groups of the `sources` table in a block that is kept: about 1 MB of text
RUN_BYTES = 4
HASH_BITS = 17  # a row group's runs set about a fifth of that many bits
_MULTIPLIER = np.uint32(0x9E3779B1)
_LOWER_CASE = np.uint32(0x20202020)


class Block(NamedTuple):
    first: int  # the row of its first file
    texts: pa.Array  # in UTF-8


def kept_blocks(segment: Segment) -> list[Block]:
    if Block not in segment.cache:
        groups = segment.tables["sources"].groups
        segment.cache[Block] = [
            block
            for start in groups[::KEPT_GROUPS]
            for block in _unpack(segment, groups[start : start + KEPT_GROUPS])
        ]
    return segment.cache[Block]


def sifted_blocks(segment: Segment, choices: Sequence[Sequence[str]]) -> Iterator[Block]:
    """At least the blocks that hold, in either case, all the texts of one of the `choices`."""
    groups: Sequence[int] = segment.tables["sources"].groups
    # A sieve takes longer to make than a search, so a process that searches once goes without.
    if Sieve not in segment.cache:
        segment.cache[Sieve] = None
    else:
        sieve = segment.cache[Sieve] = segment.cache[Sieve] or Sieve(segment)
        groups = sieve.groups_with(choices)
    for group in groups:
        yield from _unpack(segment, range(group, group + 1))


class Sieve:
    """For each row group, one bit for the hash of each run of four bytes in its texts."""

    def __init__(self, segment: Segment) -> None:
        groups = segment.tables["sources"].groups
        self._bits = np.zeros((len(groups), 1 << HASH_BITS - 3), np.uint8)
        for group in groups:
            is_present = np.zeros(1 << HASH_BITS, bool)
            for block in _unpack(segment, range(group, group + 1)):
                is_present[_hashes(block.texts.buffers()[2])] = True
            self._bits[group] = np.packbits(is_present, bitorder="little")

    def groups_with(self, choices: Sequence[Sequence[str]]) -> list[int]:
        found = np.zeros(len(self._bits), bool)
        for texts in choices:
            hashes = np.concatenate([_hashes(text.encode()) for text in ("", *texts)])
            found |= (self._bits[:, hashes >> 3] >> (hashes & 7) & 1).all(axis=1)
        return np.flatnonzero(found).tolist()


def _hashes(data: bytes | pa.Buffer) -> np.ndarray:
    if len(data) < RUN_BYTES:
        return np.zeros(0, np.uint32)
    runs = np.ndarray(len(data) - RUN_BYTES + 1, "<u4", data, strides=[1]) | _LOWER_CASE
    runs *= _MULTIPLIER
    runs >>= 32 - HASH_BITS
    return runs


def _unpack(segment: Segment, groups: range) -> Iterator[Block]:
    row, column = segment.tables["sources"].piece("content", groups)
    for contents in column.chunks:
        # Without its validity bits, a file that has no text reads as an empty one.
        texts = pa.Array.from_buffers(pa.binary(), len(contents), [None, *contents.buffers()[1:]])
        encodings = segment.column("encoding")[row : row + len(texts)]
        if not _is_decoded(texts, encodings):
            pairs = zip(texts.to_pylist(), encodings, strict=True)
            texts = text_array([data and decode(data, name).encode() for data, name in pairs])
        yield Block(row, texts)
        row += len(texts)


def _is_decoded(texts: pa.Array, encodings: Sequence[str]) -> bool:
    """Whether `decode` would change nothing, which saves copying most blocks twice."""
    data = texts.buffers()[2].to_pybytes()
    has_mark = not data.isascii() and BOM_UTF8 in data
    return set(encodings) <= {UTF_8, ""} and b"\r" not in data and not has_mark
