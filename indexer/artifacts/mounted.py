"""A segment as it is seen from a folder above its repository."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from .segment import Segment


class MountedSegment(Segment):
    """Shares the segment's mapped files and caches, and puts `prefix` before each path.

    `reasons` replaces why some files were skipped, by their prefixed paths.
    """

    def __init__(self, segment: Segment, prefix: str, reasons: Mapping[str, str]) -> None:
        self.folder, self.name, self.checksums = segment.folder, segment.name, segment.checksums
        self.mapped, self.tables, self.cache = segment.mapped, segment.tables, segment.cache
        self._segment = segment
        self._prefix = prefix
        self._reasons = reasons

    def column(self, name: str) -> list[Any]:
        if name == "path":
            return self._paths
        return self._skipped if name == "skipped" else self._segment.column(name)

    @cached_property
    def _paths(self) -> list[str]:
        return [self._prefix + path for path in self._segment.column("path")]

    @cached_property
    def _skipped(self) -> list[str]:
        return list(map(self._reasons.get, self._paths, self._segment.column("skipped")))

    @cached_property
    def arrays(self) -> dict[str, np.ndarray]:
        return self._segment.arrays
