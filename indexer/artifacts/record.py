"""Everything that a segment stores for one file."""

from collections.abc import Sequence
from typing import NamedTuple

from ..extract.model import Chunk
from ..parsing.parse import Parsed


class Record(NamedTuple):
    path: str
    blob: str
    dialect: str
    size: int
    content: bytes | None  # the raw bytes; None for a file listed by name only
    parsed: Parsed


def own_lines(chunks: Sequence[Chunk], lines: Sequence[str]) -> list[list[str]]:
    """For each chunk, its lines that lie in none of its children."""
    owned: list[list[str]] = [[] for _ in chunks]
    resume = [chunk.first - 1 for chunk in chunks]
    for chunk in chunks:
        if (parent := chunk.parent) >= 0:
            owned[parent] += lines[resume[parent] : min(chunk.first - 1, chunks[parent].last)]
            resume[parent] = max(resume[parent], chunk.last)
    for own, chunk, start in zip(owned, chunks, resume, strict=True):
        own += lines[start : chunk.last]
    return owned
