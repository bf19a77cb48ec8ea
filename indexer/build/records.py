"""From a file's bytes to what is stored for it, within the limits on size."""

from ..artifacts.record import Record
from ..base.decode import unreadable
from ..extract.parse import Parsed, ParseJob, skipped
from ..git.entries import Content
from ..languages import dialect_for
from ..settings import Settings


def new_record(path: str, content: Content, settings: Settings) -> tuple[Record, ParseJob | None]:
    """A file's record and, if it is to be parsed, the job that completes it."""
    blob, size, data, reason = content
    dialect = dialect_for(path)
    # Most binaries hold a zero byte, and need not be sent to a worker, which finds the rest.
    if data is None or (b"\0" in data and (reason := unreadable(data))):
        reason = reason or f"over max_file_bytes ({settings.max_file_bytes:,})"
        return Record(path, blob, dialect, size, None, skipped(reason)), None
    if size > settings.max_parse_bytes:
        reason = f"over max_parse_bytes ({settings.max_parse_bytes:,})"
    return Record(path, blob, dialect, size, data, Parsed("")), ParseJob(data, dialect, reason)


def completed(record: Record, parsed: Parsed) -> Record:
    """The bytes of a file that turned out not to be a text are not kept."""
    return record._replace(parsed=parsed, content=record.content if parsed.encoding else None)
