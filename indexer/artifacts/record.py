"""Everything that a segment stores for one file."""

from typing import NamedTuple

from ..extract.parse import Parsed


class Record(NamedTuple):
    path: str
    blob: str
    dialect: str
    size: int
    content: bytes | None  # the raw bytes; None for a file listed by name only
    parsed: Parsed
