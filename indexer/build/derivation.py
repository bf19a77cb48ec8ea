"""From one set of layers to the next: reuse what exists, write what is new, and compact."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..artifacts.mapped import checksum, release_pages
from ..artifacts.record import Record
from ..artifacts.segment import Segment
from ..artifacts.store import Store
from ..artifacts.view import Layer
from ..base.decode import decode, encoding_of
from ..base.progress import Progress
from ..extract.parse import ParseJob
from ..git.entries import ABSENT, SUBMODULE, SYMLINK, Changes, Content, ContentReader, TreeEntry
from ..languages import title_for
from ..settings import Settings
from ..source.dialects import Dialects, holds_attributes
from .records import completed, new_record
from .stats import Stats, make_stats
from .workers.batches import parse_each
from .workers.executor import Executor
from .writer import SegmentWriter

SEGMENT_BYTES = 48_000_000  # of source, which bounds a build's memory
SEGMENT_FILES = 30_000
MOST_SMALL_SEGMENTS = 8
MOST_DEAD_SHARE = 0.3
FILE_OVERHEAD = 1000  # bytes that a file's rows take besides its text
LEAST_EARLY_FILES = 100  # fewer are parsed in about a second, which is not worth a second pass
UNRANKED = 1  # live, and still to be given its rank

_Pending = tuple[Record, ParseJob | None]  # a record, and the job that completes it if need be


class BuildContext(NamedTuple):
    """What a build works with."""

    store: Store
    settings: Settings
    executor: Executor
    progress: Progress

    def publish(self, files: Mapping[str, bytes], is_private: bool = False) -> Segment:
        release_pages()
        checksums = {name: checksum(data) for name, data in files.items()}
        return Segment(self.store.publish_segment(files, checksums, is_private), checksums)


class Stored(NamedTuple):
    segment: Segment
    row: int


class Derivation:
    """Applies changes to `base`. New segments are private to the work tree, or else shared.

    `reusable` are other layers that may already hold a changed file. One that is private or shared
    alike is used as it is. From the others, rows are copied, which is far cheaper than parsing.
    An early segment of `base` stays as it is: it is not compacted, and nothing is copied from it.
    """

    def __init__(
        self, context: BuildContext, base: Sequence[Layer], reusable: Iterable[Layer], private: bool
    ) -> None:
        self._context = context
        self._is_private = private
        self._ranks = {layer.segment: bytearray(layer.ranks) for layer in base}  # 0: a dead file
        self._private = {layer.segment: layer.is_private for layer in base}
        for layer in reusable:
            if not layer.segment.is_early:
                self._ranks.setdefault(layer.segment, bytearray(len(layer.ranks)))
                self._private.setdefault(layer.segment, layer.is_private)
        self.files_changed = self.files_read = 0
        self.created = self.removed = 0  # chunks
        self._dialects = Dialects((), {})
        self._at_hand: dict[str, Content | Stored] = {}  # by path: what need not be read

    def apply(self, changes: Changes, read: ContentReader, early: bool = False) -> list[Layer]:
        """With `early`, the files to be parsed go into early segments, if they are many."""
        changes = self._choose_dialects(changes, read)
        missing: dict[str, TreeEntry | Stored] = {}
        for path, entry in changes.items():
            if not self._keep_stored(path, entry) and entry:
                missing[path] = entry
        for segment in self._to_compact():
            paths = segment.column("path")
            rows = (row for row, rank in enumerate(self._ranks[segment]) if rank)
            missing.update((paths[row], Stored(segment, row)) for row in rows)
            self._ranks[segment] = bytearray(len(segment))
        kept = [
            Layer(segment, bytes(ranks), self._private[segment])
            for segment, ranks in self._ranks.items()
            if any(ranks)
        ]
        new = {path: each for path, each in missing.items() if early and not self._copy(path, each)}
        new = new if len(new) >= LEAST_EARLY_FILES else {}
        rest = {path: each for path, each in missing.items() if path not in new}
        return [*kept, *self._write(rest, read, False), *self._write(new, read, True)]

    def apply_unparsed(self, changes: Changes, read: ContentReader, reason: str) -> list[Layer]:
        """Adds files in plain lines. Their segments are early, so no later build reuses a row."""
        added = {path: entry for path, entry in changes.items() if entry}
        return [*self.apply({}, read), *self._write(added, read, True, reason)]

    def stats(self, started: float) -> Stats:
        return make_stats(started, self.files_changed, self.created, self.removed)

    def _live(self) -> Iterator[tuple[str, Stored]]:
        for segment, ranks in self._ranks.items():
            for row, path in enumerate(segment.column("path")):
                if ranks[row]:
                    yield path, Stored(segment, row)

    def _choose_dialects(self, changes: Changes, read: ContentReader) -> Changes:
        """`changes`, with the files that a change to a `.gitattributes` gives another dialect."""
        settings, changes = self._context.settings, dict(changes)
        contents = {
            path: segment.content(row)
            for segment, ranks in self._ranks.items()
            for path, row in _attribute_rows(segment)
            if ranks[row] and path not in changes
        }
        changed = list(filter(holds_attributes, changes))
        for path in changed:
            if (entry := changes[path]) and not entry.skipped:
                content = self._at_hand[path] = read(path, entry, settings.max_file_bytes)
                changes[path], contents[path] = entry._replace(blob=content.blob), content.data
        texts = {
            path: decode(data, encoding)
            for path, data in contents.items()
            if data and (encoding := encoding_of(data))
        }
        self._dialects = Dialects(settings.languages, texts)
        for path, stored in self._live() if changed else ():
            if path not in changes and not self._has_dialect(stored, path):
                changes[path] = TreeEntry(stored.segment.column("blob")[stored.row])
                self._at_hand[path] = stored
        return changes

    def _has_dialect(self, stored: Stored, path: str) -> bool:
        """Whether a row was read as this path is now. One with no text was not read at all."""
        column, row = stored.segment.column, stored.row
        return not column("has_text")[row] or column("dialect")[row] == self._dialects.of(path)

    def _keep_stored(self, path: str, entry: TreeEntry | None) -> bool:
        """Make the row that already holds `entry` the live one for `path`. False if none does."""
        stored = [
            Stored(segment, row)
            for segment in self._ranks
            if (row := segment.row_of_path.get(path)) is not None
        ]
        live = next((each for each in stored if self._ranks[each.segment][each.row]), None)
        if live and entry and _holds(live, entry) and self._has_dialect(live, path):
            return True
        if live or entry:
            self.files_changed += 1
        if live:
            self._ranks[live.segment][live.row] = 0
            self.removed += live.segment.column("chunks")[live.row]
        for each in stored:
            is_same = entry and _holds(each, entry) and self._has_dialect(each, path)
            if is_same and self._is_own(each.segment):
                self._ranks[each.segment][each.row] = UNRANKED
                self.created += each.segment.column("chunks")[each.row]
                return True
        return False

    def _is_own(self, segment: Segment) -> bool:
        return self._private[segment] == self._is_private

    def _to_compact(self) -> list[Segment]:
        """Segments with too many dead files, and the smallest if there are too many small ones."""
        chosen, small = [], []
        for segment, ranks in self._ranks.items():
            if not self._is_own(segment) or not any(ranks) or segment.is_early:
                continue
            sizes = zip(segment.column("size"), segment.column("has_text"), strict=True)
            weights = [FILE_OVERHEAD + (size if has_text else 0) for size, has_text in sizes]
            live = sum(weight for weight, rank in zip(weights, ranks, strict=True) if rank)
            if live < (1 - MOST_DEAD_SHARE) * sum(weights):
                chosen.append(segment)
            elif live < SEGMENT_BYTES / 2:
                small.append((live, segment))
        if len(small) >= MOST_SMALL_SEGMENTS:
            # Only segments of like size are merged, so a file is rewritten a few times at most.
            merged = 0
            for place, (live, segment) in enumerate(sorted(small, key=lambda each: each[0])):
                if place >= MOST_SMALL_SEGMENTS // 2 and live > merged:
                    break
                merged += live
                chosen.append(segment)
        return chosen

    def _write(
        self,
        missing: Mapping[str, TreeEntry | Stored],
        read: ContentReader,
        is_early: bool,
        problem: str = "",
    ) -> Iterator[Layer]:
        if not missing:
            return
        context, writer = self._context, SegmentWriter(is_early)
        sources = (self._source(path, missing[path], read) for path in sorted(missing))
        jobs = (
            (record, job and job._replace(references=not is_early, problem=job.problem or problem))
            for record, job in sources
        )
        results = parse_each(context.executor, jobs, _text_size, context.settings.parse_seconds)
        for done, (record, parsed) in enumerate(results, 1):
            record = completed(record, parsed) if parsed else record
            writer.add(record)
            if record.parsed.chunks and isinstance(missing[record.path], TreeEntry):
                self.created += len(record.parsed.chunks[0])
            context.progress("Indexing files", done, len(missing))
            if is_full(writer.file_count, writer.source_bytes) or done == len(missing):
                segment = context.publish(writer.finish(), self._is_private)
                yield Layer(segment, bytes([UNRANKED]) * writer.file_count, self._is_private)
                writer = SegmentWriter(is_early)

    def _copy(self, path: str, wanted: TreeEntry | Stored) -> Stored | None:
        """The row to copy for a file, if there is one."""
        if isinstance(wanted, Stored):
            return wanted
        if wanted.skipped:
            return None
        dialect = self._dialects.of(path)
        key = wanted.blob, dialect, title_for(path, dialect)
        for segment in self._ranks:
            row = None if segment.is_early else _rows_by_content(segment).get(key)
            if row is not None and _holds(same := Stored(segment, row), wanted):
                return same
        return None

    def _source(self, path: str, wanted: TreeEntry | Stored, read: ContentReader) -> _Pending:
        if same := self._copy(path, wanted):
            return same.segment.record(same.row)._replace(path=path), None
        assert isinstance(wanted, TreeEntry)
        settings, dialect = self._context.settings, self._dialects.of(path)
        if wanted.skipped:
            content = Content(wanted.blob, 0, None, wanted.skipped)
            return new_record(path, dialect, content, settings)
        self.files_read += 1
        content = self._at_hand.get(path) or read(path, wanted, settings.max_file_bytes)
        if isinstance(content, Stored):
            data = content.segment.content(content.row)
            content = Content(wanted.blob, len(data or b""), data)
        return new_record(path, dialect, content, settings)


def is_full(file_count: int, source_bytes: int) -> bool:
    """Whether a segment with this much in it takes no further file."""
    return source_bytes >= SEGMENT_BYTES or file_count >= SEGMENT_FILES


def _text_size(record: Record) -> int:
    return len(record.content or b"")


def _rows_by_content(segment: Segment) -> dict[tuple[str, str, str], int]:
    """By all that extraction knows of a file: its blob, its dialect and its title."""
    if "contents" not in segment.cache:
        rows = enumerate(zip(*map(segment.column, ("path", "blob", "dialect")), strict=True))
        segment.cache["contents"] = {
            (blob, dialect, title_for(path, dialect)): row for row, (path, blob, dialect) in rows
        }
    return segment.cache["contents"]


def _attribute_rows(segment: Segment) -> list[tuple[str, int]]:
    if "attributes" not in segment.cache:
        rows = segment.row_of_path.items()
        segment.cache["attributes"] = [each for each in rows if holds_attributes(each[0])]
    return segment.cache["attributes"]


def _holds(stored: Stored, entry: TreeEntry) -> bool:
    if stored.segment.column("blob")[stored.row] != entry.blob:
        return False
    reason = stored.segment.column("skipped")[stored.row]
    return reason == entry.skipped if entry.skipped else reason not in (SYMLINK, SUBMODULE, ABSENT)
