"""A file mapped into memory and checked before its first use."""

import mmap
from pathlib import Path
from threading import Lock
from weakref import WeakSet

from xxhash import xxh3_64, xxh3_64_hexdigest

from ..base.files import READERS_BLOCK_REPLACING, signature
from ..base.process import return_free_memory
from ..errors import DamagedError

SLICE_BYTES = 1 << 21
# A process that maps more than this gives back the pages that it has read, after each step.
# The system keeps them at hand, so mapping them again costs little.
MOST_KEPT_BYTES = 256 * 2**20
_open: WeakSet["MappedFile"] = WeakSet()
_open_lock = Lock()


def checksum(data: bytes | memoryview | mmap.mmap) -> str:
    return xxh3_64_hexdigest(data)


class MappedFile:
    """The file is mapped at once, so its bytes stay readable if a collection removes it.

    Windows cannot replace a mapped file, so there one that `is_replaced` at times is copied.
    """

    def __init__(self, path: Path, expected: str | None = None, is_replaced: bool = False) -> None:
        self.path = path
        self._expected = expected
        self._signature = signature(path)
        try:
            with path.open("rb") as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
            raise DamagedError(path, "missing or empty") from None
        self._is_copy = is_replaced and READERS_BLOCK_REPLACING
        if self._is_copy:
            with self._map as mapped:
                self._map = mmap.mmap(-1, len(mapped))
                self._map[:] = mapped
        self.size = len(self._map)
        with _open_lock:
            _open.add(self)

    @property
    def data(self) -> mmap.mmap:
        if self._expected is not None:
            if self._checksum() != self._expected:
                raise DamagedError(self.path, "bad checksum")
            self._expected = None
        return self._map

    def _checksum(self) -> str:
        """A request reads little of a file, so each slice is released once it is hashed."""
        hasher, data = xxh3_64(), memoryview(self._map)
        for start in range(0, len(data), SLICE_BYTES):
            hasher.update(data[start : start + SLICE_BYTES])
            self.release(start, SLICE_BYTES)
        return hasher.hexdigest()

    def release(self, *span: int) -> None:
        """Drop a span (start, length), or everything, from memory until it is next read."""
        if hasattr(mmap, "MADV_DONTNEED") and not self._is_copy:
            self._map.madvise(mmap.MADV_DONTNEED, *span)

    def is_unchanged(self) -> bool:
        """Asked before each request: reading a map whose file was cut short ends the process."""
        return signature(self.path) == self._signature


def release_pages(if_over: int = MOST_KEPT_BYTES) -> None:
    """Give back what was read or freed, if all the mapped files are over that many bytes."""
    with _open_lock:
        files = list(_open)
    if sum(each.size for each in files) > if_over:
        for each in files:
            each.release()
        return_free_memory()
