"""A segment: some files and all that was extracted from them, written once and shared."""

from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import DamagedError, EarlyIndexError
from ..extract.parse import Parsed
from ..git.blobs import is_blob
from .mapped import MappedFile
from .postings import Postings, load_arrays
from .record import Record
from .tables import LATE_FIELDS, LATE_TABLES, ROW_TYPES, SCHEMAS, Table, make_rows

FILE_NAMES = (*(f"{table}.parquet" for table in SCHEMAS), "bm25.pkl", "bm25.bin")
_EARLY_FILE_NAMES = [name for name in FILE_NAMES if name.partition(".")[0] not in LATE_TABLES]


class _Tables(dict[str, Table]):
    def __missing__(self, name: str) -> Table:
        raise EarlyIndexError if name in LATE_TABLES else KeyError(name)


class Segment:
    """A `row` is a file's place in the `files` and `sources` tables.

    Every way to the references of an early segment raises `EarlyIndexError`.
    """

    def __init__(self, folder: Path, checksums: Mapping[str, str]) -> None:
        self.folder = folder
        self.name = folder.name
        self.checksums = dict(checksums)
        names = _EARLY_FILE_NAMES if self.is_early else FILE_NAMES
        self.mapped = {name: MappedFile(folder / name, checksums[name]) for name in names}
        self.tables = _Tables(
            (name, Table(file)) for name in SCHEMAS if (file := self.mapped.get(f"{name}.parquet"))
        )
        self.cache: dict[object, Any] = {}  # for what readers derive; a segment never changes

    def __len__(self) -> int:
        return len(self.column("chunks"))

    @property
    def is_early(self) -> bool:
        """Whether it was published before its references were extracted."""
        return "refs.parquet" not in self.checksums

    def is_unchanged(self) -> bool:
        return all(file.is_unchanged() for file in self.mapped.values())

    def verify(self) -> None:
        """Check every file and every blob now, rather than when it is first read."""
        for file in self.mapped.values():
            _ = file.data
        for row in range(len(self)):
            self.content(row)

    def column(self, name: str) -> list[Any]:
        """A column of the `files` table."""
        if (key := ("files", name)) not in self.cache:
            if name in LATE_TABLES and self.is_early:
                raise EarlyIndexError
            self.cache[key] = self.tables["files"].column(name).to_pylist()
        return self.cache[key]

    def starts(self, table: str) -> list[int]:
        """Where each file's rows begin in `table`, and where the last file's end."""
        if (key := ("starts", table)) not in self.cache:
            self.cache[key] = list(accumulate(self.column(table), initial=0))
        return self.cache[key]

    @property
    def chunk_count(self) -> int:
        return self.starts("chunks")[-1]

    @cached_property
    def row_of_path(self) -> dict[str, int]:
        return {path: row for row, path in enumerate(self.column("path"))}

    @cached_property
    def arrays(self) -> dict[str, np.ndarray]:
        pickled = self.mapped["bm25.pkl"]
        return load_arrays(pickled.data[:], memoryview(self.mapped["bm25.bin"].data), pickled.path)

    def postings(self, field: str) -> Postings:
        if (key := ("postings", field)) not in self.cache:
            if field in LATE_FIELDS and self.is_early:
                raise EarlyIndexError
            self.cache[key] = Postings(self.arrays, field)
        return self.cache[key]

    def content(self, row: int) -> bytes | None:
        """A file's raw bytes. Every release has this column, so `verify` can read any segment."""
        content = self.source(row, "content")
        if content is not None and not is_blob(content, self.column("blob")[row]):
            reason = f"{self.column('path')[row]} is not the blob that it names"
            raise DamagedError(self.folder / "sources.parquet", reason)
        return content

    def source(self, row: int, column: str) -> Any:
        """From a file's row of the `sources` table: its unchecked content, imports or regions."""
        return self.tables["sources"].value(row, column)

    def columns(self, table: str, row: int) -> list[list[Any]]:
        return self.tables[table].columns(*self.starts(table)[row : row + 2])

    def rows(self, table: str, row: int) -> list[Any]:
        """A file's chunks, references or bindings."""
        return make_rows(ROW_TYPES[table], self.columns(table, row))

    def rows_named(self, table: str, row: int, name: str) -> list[Any]:
        """Those of a file's references or bindings that have this name."""
        row_type, (start, stop) = ROW_TYPES[table], self.starts(table)[row : row + 2]
        found = self.tables[table].rows_where(start, stop, row_type._fields.index("name"), name)
        return list(map(row_type._make, found))

    def record(self, row: int) -> Record:
        path, blob, dialect, size, language, tags, problem = (
            self.column(name)[row]
            for name in ("path", "blob", "dialect", "size", "language", "content_tags", "skipped")
        )
        imports, regions = self.source(row, "imports"), self.source(row, "regions")
        chunks, refs, bindings = (self.columns(table, row) for table in ROW_TYPES)
        encoding = self.column("encoding")[row]
        parsed = Parsed(language, tags, problem, imports, chunks, refs, bindings, encoding, regions)
        return Record(path, blob, dialect, size, self.content(row), parsed)
