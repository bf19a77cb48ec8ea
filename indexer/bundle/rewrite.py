"""Copy chosen files out of their segments into a new one, with no trace of the other files."""

from collections.abc import Sequence

import numpy as np

from ..artifacts.vectors import Vectors
from ..build.derivation import Stored
from ..build.writer import SegmentWriter
from ..embedding.codes import blank_codes


def segment_files(files: Sequence[Stored], afresh: bool = False) -> dict[str, bytes]:
    """The new segment's data, by file name. A whole segment is copied as is, unless `afresh`."""
    first = files[0].segment
    if not afresh and list(files) == [Stored(first, row) for row in range(len(first))]:
        return {name: each.data[:] for name, each in first.mapped.items()}
    writer = SegmentWriter()
    for segment, row in files:
        writer.add(segment.record(row))
    return writer.finish()


def gather_codes(
    files: Sequence[Stored], vectors: Sequence[Vectors | None]
) -> tuple[np.ndarray, np.ndarray]:
    """The keys and codes of these files' chunks. `vectors` has those of each file's segment."""
    spans = [slice(*segment.starts("chunks")[row : row + 2]) for segment, row in files]
    total = sum(span.stop - span.start for span in spans)
    keys, codes, at = np.zeros(total, np.uint64), blank_codes(total), 0
    for span, source in zip(spans, vectors, strict=True):
        end = at + span.stop - span.start
        if source:
            keys[at:end], codes[at:end] = source.keys[span], source.codes[span]
        at = end
    return keys, codes
