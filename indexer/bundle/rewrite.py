"""Some files of some segments as a segment of their own, with no trace of the others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..artifacts.vectors import Vectors
from ..build.derivation import Stored
from ..build.writer import SegmentWriter
from ..embedding.codes import blank_codes


class Codes(NamedTuple):
    """A row for each chunk, as in `Vectors`."""

    keys: np.ndarray
    codes: np.ndarray


def is_whole(files: Sequence[Stored]) -> bool:
    """Whether these are exactly the files of one segment, in its order."""
    segment = files[0].segment
    return list(files) == [Stored(segment, row) for row in range(len(segment))]


def segment_files(files: Sequence[Stored], afresh: bool = False) -> dict[str, bytes]:
    """All of a segment follows from its records, so a whole one needs no writing."""
    if is_whole(files) and not afresh:
        return {name: each.data[:] for name, each in files[0].segment.mapped.items()}
    writer = SegmentWriter()
    for segment, row in files:
        writer.add(segment.record(row))
    return writer.finish()


def gather_codes(files: Sequence[Stored], vectors: Sequence[Vectors | None]) -> Codes:
    """The vectors of these files' chunks. `vectors` has those of each file's segment."""
    spans = [slice(*segment.starts("chunks")[row : row + 2]) for segment, row in files]
    total = sum(span.stop - span.start for span in spans)
    gathered, at = Codes(np.zeros(total, np.uint64), blank_codes(total)), 0
    for span, source in zip(spans, vectors, strict=True):
        place = slice(at, at := at + span.stop - span.start)
        if source:
            gathered.keys[place], gathered.codes[place] = source.keys[span], source.codes[span]
    return gathered
