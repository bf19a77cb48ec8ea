"""Checks of a foreign segment's posting lists, after which no look-up can run out of bounds."""

import pickletools
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from ..artifacts.postings import load_arrays
from ..artifacts.view import FILE_FIELDS
from ..build.writer import SegmentWriter
from ..errors import DamagedError
from .archive import BundleError, quoted
from .contents import SegmentInfo

MOST_PICKLE_BYTES = 32_000
# The opcodes that a dictionary of buffers needs. Others could use up memory or time while loading.
_OPCODES = {
    *("PROTO", "FRAME", "STOP", "MARK", "MEMOIZE", "EMPTY_DICT", "SETITEM", "SETITEMS"),
    *("SHORT_BINUNICODE", "TUPLE2", "NEXT_BUFFER", "READONLY_BUFFER"),
}
_GLOBAL_OPCODES = {"GLOBAL", "STACK_GLOBAL", "INST", "EXT1", "EXT2", "EXT4"}


def check_postings(pickled: bytes, buffers: bytes, part: SegmentInfo) -> dict[str, np.ndarray]:
    """The arrays of `bm25.pkl` and `bm25.bin`. Raises `BundleError`, whatever the bytes."""
    _check_opcodes(pickled)
    try:
        arrays = _load(pickled, buffers)
    except DamagedError as error:
        raise BundleError(f"bm25.pkl does not load ({quoted(error.reason)})") from None
    if odd := arrays.keys() ^ _array_names():
        raise BundleError(f"bm25.pkl has the wrong arrays ({min(map(quoted, odd))})")
    for name in arrays:
        field, _, kind = name.partition(".")
        if field == "chunk":
            _check_size(arrays, name, part.chunks)
        elif kind == "terms":
            _check_field(arrays, field, part.files if field in FILE_FIELDS else part.chunks)
    return arrays


def _load(pickled: bytes, buffers: bytes) -> dict[str, np.ndarray]:
    return load_arrays(pickled, memoryview(buffers), Path("bm25.pkl"))


@cache
def _array_names() -> set[str]:
    empty = SegmentWriter().finish()
    return set(_load(empty["bm25.pkl"], empty["bm25.bin"]))


def _check_opcodes(pickled: bytes) -> None:
    if len(pickled) > MOST_PICKLE_BYTES:
        raise BundleError(f"bm25.pkl is oversize (over {MOST_PICKLE_BYTES:,} bytes)")
    try:
        used = {opcode.name for opcode, _, _ in pickletools.genops(pickled)}
    except ValueError:
        raise BundleError("bm25.pkl is not a pickle") from None
    if used & _GLOBAL_OPCODES:
        raise BundleError("bm25.pkl is a pickle with globals, which could run code")
    if odd := used - _OPCODES:
        raise BundleError(f"bm25.pkl is a pickle of more than plain arrays ({min(odd)})")


def _check_size(arrays: Mapping[str, np.ndarray], name: str, size: int) -> None:
    if len(arrays[name]) != size:
        sizes = f"{len(arrays[name]):,} items, not {size:,}"
        raise BundleError(f"the size of the array {name} disagrees with the manifest ({sizes})")


def _check_field(arrays: Mapping[str, np.ndarray], field: str, row_count: int) -> None:
    terms, term_starts, starts, rows, counts, lengths = (
        arrays[f"{field}.{name}"]
        for name in ("terms", "term_starts", "starts", "rows", "counts", "lengths")
    )
    _check_size(arrays, f"{field}.lengths", row_count)
    _check_size(arrays, f"{field}.starts", len(term_starts))
    _check_size(arrays, f"{field}.counts", len(rows))
    is_sound = (
        _divides(term_starts, len(terms))
        and _divides(starts, len(rows))
        and _is_text(terms)
        and (terms[term_starts[1:] - 1] == ord("\n")).all()
        and (rows < row_count).all()
        and counts.all()
        and np.array_equal(np.bincount(rows, counts, row_count), lengths)
    )
    if not is_sound:
        raise BundleError(f"the arrays of the {field} postings disagree with each other")


def _divides(starts: np.ndarray, size: int) -> bool:
    """Whether these cut `size` items into runs, none of them empty."""
    is_increasing = (starts[1:] > starts[:-1]).all()
    return bool(len(starts) and starts[0] == 0 and starts[-1] == size and is_increasing)


def _is_text(terms: np.ndarray) -> bool:
    try:
        terms.tobytes().decode()
    except UnicodeDecodeError:
        return False
    return terms.itemsize == 1
