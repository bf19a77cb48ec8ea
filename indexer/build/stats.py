"""What a build did."""

import time
from collections.abc import Sequence
from typing import TypedDict

from ..base.wording import count_of


class Stats(TypedDict):
    filesProcessed: int
    chunksCreated: int
    chunksRemoved: int
    timeMs: int


def make_stats(started: float, files: int = 0, created: int = 0, removed: int = 0) -> Stats:
    """`started` is a reading of `time.monotonic`."""
    elapsed = round((time.monotonic() - started) * 1000)
    return Stats(filesProcessed=files, chunksCreated=created, chunksRemoved=removed, timeMs=elapsed)


def total_stats(parts: Sequence[Stats], started: float) -> Stats:
    keys = "filesProcessed", "chunksCreated", "chunksRemoved"
    return make_stats(started, *(sum(part[key] for part in parts) for key in keys))


def describe_stats(stats: Stats) -> str:
    if not any(value for key, value in stats.items() if key != "timeMs"):
        return "The index is up to date."
    return (
        f"Indexed {count_of(stats['filesProcessed'], 'file')} in {stats['timeMs'] / 1000:.1f} s: "
        f"{count_of(stats['chunksCreated'], 'chunk')} added, {stats['chunksRemoved']:,} removed."
    )
