"""Posting lists: `bm25.pkl` holds plain data, and its large buffers lie mapped in `bm25.bin`."""

import io
import pickle
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import DamagedError

ALIGNMENT = 8
GUIDE_STEP = 256  # terms
_INTEGERS = ("|u1", "<u2", "<u4")


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(f"the pickle names the global {module}.{name}")


def dump_arrays(arrays: Mapping[str, np.ndarray]) -> tuple[bytes, bytes]:
    """The bytes of `bm25.pkl` and `bm25.bin`, for arrays of unsigned integers.

    The latter is each buffer's length in eight bytes, then the buffer, padded to eight.
    """
    plain = {
        name: (array.dtype.str, pickle.PickleBuffer(array.data.toreadonly()))
        for name, array in arrays.items()
    }
    buffers: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(plain, protocol=5, buffer_callback=buffers.append)
    parts: list[bytes | memoryview] = []
    for buffer in buffers:
        size = buffer.raw().nbytes
        parts += size.to_bytes(ALIGNMENT, "little"), buffer.raw(), bytes(-size % ALIGNMENT)
    return pickled, b"".join(parts)


def load_arrays(pickled: bytes, mapped: memoryview, path: Path) -> dict[str, np.ndarray]:
    """Views onto `mapped`. No code runs, whatever the pickle holds."""

    def buffers() -> Iterator[memoryview]:
        at = 0
        while at < len(mapped):
            size = int.from_bytes(mapped[at : at + ALIGNMENT], "little")
            at += ALIGNMENT
            if at + size > len(mapped):
                raise ValueError("a buffer runs past the end of bm25.bin")
            yield mapped[at : at + size]
            at += size + -size % ALIGNMENT

    try:
        plain = _DataOnly(io.BytesIO(pickled), buffers=buffers()).load()
        if any(kind not in _INTEGERS for kind, _ in plain.values()):
            raise ValueError("an array of an unknown type")
        return {name: np.frombuffer(buffer, kind) for name, (kind, buffer) in plain.items()}
    except Exception as error:  # a malformed pickle can raise nearly anything
        raise DamagedError(path, str(error) or type(error).__name__) from None


def narrow(values: np.ndarray) -> np.ndarray:
    """The same values in the smallest unsigned type that holds them."""
    smallest = np.min_scalar_type(int(values.max(initial=0))).newbyteorder("<")
    return values.astype(smallest, copy=False)


class Postings:
    """One field of one segment: for each term, the rows that hold it and how often."""

    def __init__(self, arrays: Mapping[str, np.ndarray], field: str) -> None:
        self._text = arrays[f"{field}.terms"].data  # sorted, each ended by a newline
        self._term_starts = arrays[f"{field}.term_starts"].data
        self._starts = arrays[f"{field}.starts"].data
        self._rows = arrays[f"{field}.rows"]
        self._counts = arrays[f"{field}.counts"]
        self._numbers = range(len(self._starts) - 1)
        self.lengths = arrays[f"{field}.lengths"]  # terms in each row

    def _term(self, number: int) -> bytes:
        return bytes(self._text[self._term_starts[number] : self._term_starts[number + 1] - 1])

    @cached_property
    def _guides(self) -> list[bytes]:
        """A few of the terms, as atop the pages of a dictionary, so that `get` reads one page."""
        return list(map(self._term, self._numbers[::GUIDE_STEP]))

    def get(self, term: str) -> tuple[np.ndarray, np.ndarray]:
        """Rows, ascending, and counts."""
        wanted = term.encode(errors="replace")
        first = max(0, bisect_right(self._guides, wanted) - 1) * GUIDE_STEP
        last = min(first + GUIDE_STEP, len(self._numbers))
        nearby = b"\n" + self._text[self._term_starts[first] : self._term_starts[last]]
        at = nearby.find(b"\n%b\n" % wanted)
        number = bisect_left(self._term_starts, self._term_starts[first] + at, first, last)
        if at < 0 or number == last or self._term(number) != wanted:
            return self._rows[:0], self._counts[:0]
        span = slice(self._starts[number], self._starts[number + 1])
        return self._rows[span], self._counts[span]

    def terms(self) -> list[str]:
        return [self._term(number).decode() for number in self._numbers]

    def containing(self, part: str) -> list[str]:
        """The terms that hold `part`, in either case."""
        text, wanted = bytes(self._text).lower(), part.encode(errors="replace").lower()
        found = []
        at = text.find(wanted)
        while 0 <= at < len(text):
            number = bisect_right(self._term_starts, at) - 1
            found.append(self._term(number).decode())
            at = text.find(wanted, self._term_starts[number + 1])
        return found
