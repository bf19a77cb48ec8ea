"""A segment's vectors: a FAISS `IndexIDMap` over a signed 8-bit scalar quantiser.

Row n belongs to the segment's chunk n. Its id is the hash of the text that was embedded, or 0 while
that is still to come. Until then the row is all zeros, or holds an estimate as a draft. One last
row, all zeros, has the checksum of the file as its id. So a single rename publishes vectors, keys
and checksum together.
"""

import struct
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64, xxh3_64_intdigest

from ..base.guarded import write_file
from ..embedding.codes import SCALE, ZERO, blank_codes
from ..embedding.model import DIMENSIONS, MODEL_TAG
from ..errors import DamagedError
from .mapped import MappedFile
from .segment import Segment

_QT_8BIT_DIRECT_SIGNED = 8


def vectors_path(segment: Segment) -> Path:
    return segment.folder.parents[1] / "vectors" / f"{segment.name}-{MODEL_TAG}.faiss"


def _header(rows: int) -> bytes:
    index = struct.pack("<iqqq?i", DIMENSIONS, rows, 1 << 20, 1 << 20, True, 0)  # 0: inner product
    quantiser = struct.pack("<iifQQQ", _QT_8BIT_DIRECT_SIGNED, 0, 0, DIMENSIONS, DIMENSIONS, 0)
    return b"IxMp" + index + b"IxSQ" + index + quantiser + struct.pack("<Q", rows * DIMENSIONS)


def vectors_bytes(keys: np.ndarray, codes: np.ndarray) -> bytes:
    rows = len(keys) + 1
    vectors = np.ascontiguousarray(codes).reshape(-1).data, blank_codes(1).tobytes()
    parts = _header(rows), *vectors, struct.pack("<Q", rows), keys.astype("<u8").tobytes()
    hasher = xxh3_64()
    for part in parts:
        hasher.update(part)
    return b"".join([*parts, struct.pack("<Q", hasher.intdigest())])


def write_vectors(segment: Segment, keys: np.ndarray, codes: np.ndarray) -> None:
    write_file(vectors_path(segment), vectors_bytes(keys, codes))


class Vectors:
    """The header, exact length and checksum are checked here, before FAISS sees a byte."""

    def __init__(self, path: Path, count: int | None = None) -> None:
        self.file = MappedFile(path, is_replaced=True)
        data = memoryview(self.file.data)
        start = len(_header(0))
        rows, rest = divmod(len(data) - start - 8, DIMENSIONS + 8)
        ids = start + rows * DIMENSIONS + 8
        if rest or rows < 1 or count not in (None, rows - 1):
            raise DamagedError(path, "its length disagrees with its segment")
        if data[:start] != _header(rows) or data[ids - 8 : ids] != struct.pack("<Q", rows):
            raise DamagedError(path, "unexpected FAISS header")
        if data[-8:] != struct.pack("<Q", xxh3_64_intdigest(data[:-8])):
            raise DamagedError(path, "bad checksum")
        self.keys = np.frombuffer(data, "<u8", rows - 1, ids)
        codes = np.frombuffer(data, np.uint8, (rows - 1) * DIMENSIONS, start)
        self.codes = codes.reshape(-1, DIMENSIONS)
        self.file.release()  # the builder opens every file, and reads little more of them

    @cached_property
    def _faiss(self) -> tuple[Any, Any, Any]:
        """The outer index, the quantiser's index that it owns, and a scanner over the latter.

        The scanner is what `search` runs on: `range_search` decodes each row, 25 times slower.
        It is made once, since the binding never frees it, and taking ownership breaks SWIG.
        """
        import faiss

        swig: Any = faiss
        data = np.frombuffer(self.file.data, np.uint8)
        mapped = swig.read_index(swig.ZeroCopyIOReader(swig.swig_ptr(data), data.size))
        index = swig.downcast_index(mapped.index)
        scanner = index.sq.select_InvertedListScanner(index.metric_type, None, True, None)
        return mapped, index, scanner

    def similarities(self, code: np.ndarray) -> np.ndarray:
        """The cosine of a quantised vector to each row; 0 where a row is still to come.

        `distances_to_codes` is simpler, but needs FAISS 1.16, which has no wheel for macOS 14.
        """
        import faiss

        swig: Any = faiss
        _, index, scanner = self._faiss
        query = code.astype(np.float32) - ZERO
        scanner.set_query(swig.swig_ptr(query))
        result = swig.RangeSearchResult(1)
        result.buffer_size = 4096  # rows; the default would take fresh megabytes each time
        rows = swig.RangeSearchPartialResult(result)
        scanner.scan_codes_range(
            index.ntotal, index.codes.data(), None, -np.inf, rows.new_result(0)
        )
        rows.finalize()
        return swig.rev_swig_ptr(result.distances, index.ntotal)[:-1] / np.float32(SCALE * SCALE)


def load_vectors(segment: Segment) -> Vectors | None:
    """None if there are none yet. A damaged file counts as none, and so gets written again."""
    vectors = segment.cache.get(Vectors)
    if vectors is None or not vectors.file.is_unchanged():
        try:
            vectors = Vectors(vectors_path(segment), segment.chunk_count)
        except DamagedError as error:
            if error.path != vectors_path(segment):
                raise
            vectors = None
        segment.cache[Vectors] = vectors
    return vectors
