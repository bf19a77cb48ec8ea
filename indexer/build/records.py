"""From a file's bytes to what is stored for it, within the limits on size."""

from ..artifacts.record import Record
from ..base.decode import decode, encoding_of, unreadable
from ..extract.parse import Parsed, ParseJob, skipped, stored_encoding
from ..git.entries import Content
from ..languages import SPECS, title_for
from ..settings import Settings


def new_record(
    path: str, dialect: str, content: Content, settings: Settings
) -> tuple[Record, ParseJob | None]:
    """A file's record and, if it is to be parsed, the job that completes it."""
    blob, size, data, reason = content
    # Most binaries hold a zero byte, and need not be sent to a worker, which finds the rest.
    if data is None or (b"\0" in data and (reason := unreadable(data))):
        reason = reason or f"over max_file_bytes ({settings.max_file_bytes:,})"
        return Record(path, blob, dialect, size, None, skipped(reason)), None
    if size > settings.max_parse_bytes and _parsed_size(data, dialect) > settings.max_parse_bytes:
        reason = f"over max_parse_bytes ({settings.max_parse_bytes:,})"
    job = ParseJob(data, dialect, reason, title_for(path, dialect))
    return Record(path, blob, dialect, size, data, Parsed("")), job


def _parsed_size(data: bytes, dialect: str) -> int:
    """A notebook's outputs are not parsed. They leave only empty lines, which do not count."""
    if dialect in SPECS and SPECS[dialect].has_cells and (encoding := encoding_of(data)):
        text = decode(data, stored_encoding(encoding, dialect)).encode()
        return len(text) - text.count(b"\n")
    return len(data)


def completed(record: Record, parsed: Parsed) -> Record:
    """The bytes of a file that turned out not to be a text are not kept."""
    return record._replace(parsed=parsed, content=record.content if parsed.encoding else None)
