"""From an early segment to the one that a single pass would have written, byte for byte."""

from collections.abc import Callable, Iterable, Iterator

from ..artifacts.segment import Segment
from ..extract.parse import Parsed, ParseJob
from ..languages import title_for
from .derivation import BuildContext
from .workers.batches import parse_each
from .writer import SegmentWriter, completed_files


def complete_segment(
    context: BuildContext, early: Segment, report: Callable[[int], None]
) -> Segment:
    """Its files are parsed again for their references. `report` gets the number that are done."""
    failed: dict[int, Parsed] = {}

    def results() -> Iterator[Parsed]:
        jobs = ((row, _job(early, row)) for row in range(len(early)))
        size_of, seconds = early.column("size").__getitem__, context.settings.parse_seconds
        for row, parsed in parse_each(context.executor, jobs, size_of, seconds):
            if parsed and parsed.problem:
                failed[row] = parsed
            report(row + 1)
            yield parsed or Parsed("")

    segment = context.publish(completed_files(early, results()))
    if not failed:
        return segment
    # One pass would have cut these files by lines, so their chunks and terms change too.
    writer = SegmentWriter()
    for row in range(len(segment)):
        record = segment.record(row)
        writer.add(record._replace(parsed=failed.get(row, record.parsed)))
    return context.publish(writer.finish())


def find_completed(early: Segment, others: Iterable[Segment]) -> Segment | None:
    """Several commits may hold one early segment, which needs completing only once."""
    columns = "path", "blob", "dialect"
    for other in others:
        is_like = other.checksums["sources.parquet"] == early.checksums["sources.parquet"]
        if other.is_early or not is_like:
            continue
        if all(other.column(name) == early.column(name) for name in columns):
            return other
    return None


def _job(early: Segment, row: int) -> ParseJob | None:
    if not early.column("lacks_references")[row]:
        return None
    dialect = early.column("dialect")[row]
    title = title_for(early.column("path")[row], dialect)
    chunks = early.columns("chunks", row)
    return ParseJob(early.content(row) or b"", dialect, title=title, chunks=chunks)
