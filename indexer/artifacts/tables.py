"""Parquet tables: their schemas, and reading a few rows without decoding the rest."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress
from threading import Lock
from typing import Any, get_type_hints

import pyarrow as pa
from cachetools import LRUCache, cached
from pyarrow import parquet

from ..extract.model import Chunk
from ..extract.references.model import Binding, Ref
from .mapped import MappedFile

_TEXTS = pa.list_(pa.string())
_ARROW_TYPES = {int: pa.int32(), bool: pa.bool_(), str: pa.string(), tuple[str, ...]: _TEXTS}
CACHED_BYTES = 48 * 2**20  # of decoded row groups, from all of a process's tables

# Tables with any number of rows per file. `files` says how many each file has.
ROW_TYPES = {"chunks": Chunk, "refs": Ref, "bindings": Binding}

SCHEMAS = {
    "files": pa.schema(
        {
            "path": pa.string(),
            "blob": pa.string(),
            "dialect": pa.string(),
            "language": pa.string(),
            "size": pa.int64(),
            "line_count": pa.int32(),
            "has_text": pa.bool_(),
            "encoding": pa.string(),
            "skipped": pa.string(),
            "content_tags": _TEXTS,
            "tags": _TEXTS,
            **dict.fromkeys(ROW_TYPES, pa.int32()),
        }
    ),
    "sources": pa.schema({"content": pa.binary(), "imports": _TEXTS, "regions": pa.binary()}),
    "names": pa.schema(
        {"file": pa.int32(), "name": pa.uint32(), "scope": pa.uint32(), "weight": pa.int16()}
    ),
    **{
        table: pa.schema({name: _ARROW_TYPES[hint] for name, hint in get_type_hints(row).items()})
        for table, row in ROW_TYPES.items()
    },
}

# An early segment has all that search needs. It lacks these tables, the columns of `files` that
# count their rows, and these posting lists, so that no reader can take them for empty.
LATE_TABLES = ("refs", "bindings", "names")
LATE_FIELDS = ("uses", "labels", "fields", "bases")
EARLY_FILES = pa.schema(
    [
        *(each for each in SCHEMAS["files"] if each.name not in LATE_TABLES),
        pa.field("lacks_references", pa.bool_()),
    ]
)


_groups: LRUCache[Any, list[pa.ChunkedArray]] = LRUCache(
    CACHED_BYTES, lambda group: sum(each.get_total_buffer_size() for each in group)
)
_groups_lock = Lock()


def forget_row_groups() -> None:
    with _groups_lock:
        _groups.clear()


def open_parquet(data: Any, metadata: Any = None) -> Any:
    return parquet.ParquetFile(pa.BufferReader(data), metadata=metadata, pre_buffer=False)


class Table:
    def __init__(self, file: MappedFile) -> None:
        self._file = file
        self._key = object()  # stands for this table in the cache, which must not keep it open

    @cached_property
    def reader(self) -> Any:
        return open_parquet(self._file.data)

    @cached_property
    def _starts(self) -> list[int]:
        groups = map(self.reader.metadata.row_group, range(self.reader.num_row_groups))
        return list(accumulate((group.num_rows for group in groups), initial=0))

    @cached(_groups, key=lambda self, *which: (self._key, *which), lock=_groups_lock)
    def _group(self, number: int, *names: str) -> list[pa.ChunkedArray]:
        """These columns of a row group, or else all."""
        return self.reader.read_row_group(number, names or None, use_threads=False).columns

    def column(self, name: str) -> pa.ChunkedArray:
        """One whole column, decoded afresh."""
        return self.reader.read([name], use_threads=False).column(0)

    @property
    def group_count(self) -> int:
        return len(self._starts) - 1

    def pieces(self, name: str, groups: Sequence[int]) -> Iterator[tuple[int, pa.Array]]:
        """For each of these row groups: its first row, and one column, decoded afresh.

        It has a reader of its own, so several threads may do this at once.
        """
        reader = open_parquet(self._file.data, self.reader.metadata)
        for group in groups:
            column = reader.read_row_group(group, [name], use_threads=False).column(0)
            yield self._starts[group], column.combine_chunks()

    def _spans(self, start: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """The row groups that hold a range of rows, each with an offset and a count."""
        while start < stop:
            number = bisect_right(self._starts, start) - 1
            count = min(stop, self._starts[number + 1]) - start
            yield number, start - self._starts[number], count
            start += count

    def columns(self, start: int, stop: int) -> list[list[Any]]:
        """The values of a range of rows, column by column. Empty if the range is."""
        found: list[list[Any]] = []
        for number, offset, count in self._spans(start, stop):
            part = [column.slice(offset, count).to_pylist() for column in self._group(number)]
            found = [a + b for a, b in zip(found, part, strict=True)] if found else part
        return found

    def value(self, row: int, name: str) -> Any:
        """One cell. The other columns are not decoded."""
        ((number, offset, _),) = self._spans(row, row + 1)
        return self._group(number, name)[0][offset].as_py()

    def rows_where(self, start: int, stop: int, column: int, value: str) -> Iterator[list[Any]]:
        """The rows of a range that have a value in a column. The others are not converted."""
        for number, offset, count in self._spans(start, stop):
            columns = self._group(number)
            values = columns[column].slice(offset, count).to_pylist()
            for row in compress(range(offset, offset + count), map(value.__eq__, values)):
                yield [each[row].as_py() for each in columns]


def make_rows(row_type: Any, columns: Sequence[Sequence[Any]]) -> list[Any]:
    """Columns back to named tuples."""
    frozen = (
        map(tuple, column) if column and isinstance(column[0], list) else column
        for column in columns
    )
    return list(map(row_type._make, zip(*frozen, strict=True)))
