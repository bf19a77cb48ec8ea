"""Records in, a segment's files out. All of a segment follows from its records."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from ..artifacts.postings import dump_arrays, narrow
from ..artifacts.record import Record
from ..artifacts.tables import ROW_TYPES, SCHEMAS, make_rows
from ..base.decode import decode
from ..extract.model import DEFINITION, ROLES, Chunk
from ..extract.own_lines import own_lines
from ..extract.references.model import LABEL_ENDINGS, VARIABLE, Binding, Ref, field_name
from ..fingerprint import engine
from ..rank.links import file_links
from ..source.roles import path_tags
from .inverter import Inverter, TextInverter

# A row group is what must be decoded to read one row.
GROUP_ROWS = {"chunks": 512, "refs": 4096, "bindings": 4096}
GROUP_SOURCE_BYTES = 192 * 1024


class _TableWriter:
    def __init__(self, name: str) -> None:
        self._schema = SCHEMAS[name]
        self._sink = pa.BufferOutputStream()
        self._columns: list[list[Any]] = [[] for _ in self._schema]
        self._writer = parquet.ParquetWriter(
            self._sink,
            self._schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=name not in ("sources", "names"),
            write_statistics=False,
            store_schema=False,
        )

    def __len__(self) -> int:
        return len(self._columns[0])

    def extend(self, columns: Iterable[Iterable[Any]]) -> None:
        for column, values in zip(self._columns, columns, strict=False):  # empty without rows
            column.extend(values)

    def append(self, *row: Any) -> None:
        self.extend([value] for value in row)

    def end_group(self) -> None:
        if len(self):
            self._writer.write_table(pa.table(self._columns, schema=self._schema))
            self._columns = [[] for _ in self._schema]

    def finish(self) -> bytes:
        self.end_group()
        self._writer.close()
        return self._sink.getvalue().to_pybytes()


class SegmentWriter:
    def __init__(self) -> None:
        self.file_count = 0
        self.source_bytes = 0
        self._group_started = 0
        self._tables = {name: _TableWriter(name) for name in SCHEMAS}
        self._fields = {
            # A row of these is a chunk, but for the view's `FILE_FIELDS`, where it is a file.
            **{name: TextInverter() for name in ("body", "name", "owner", "path")},
            **{name: Inverter() for name in ("symbol", "kind", "tag", "uses", "labels", "fields")},
        }
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, record: Record) -> None:
        parsed, tables = record.parsed, self._tables
        lines = decode(record.content, parsed.encoding).split("\n") if record.content else [""]
        chunks: list[Chunk] = make_rows(Chunk, parsed.chunks)
        refs = dict(zip(Ref._fields, parsed.refs, strict=False))
        tags = sorted({*parsed.tags, *path_tags(record.path)})
        counts = []
        for name in ROW_TYPES:
            columns = getattr(parsed, name)
            counts.append(len(columns[0]) if columns else 0)
            tables[name].extend(columns)
            if len(tables[name]) >= GROUP_ROWS[name]:
                tables[name].end_group()
        line_count = len(lines) if lines[-1] else len(lines) - 1
        identity = record.path, record.blob, record.dialect, parsed.language
        text = record.size, line_count, record.content is not None, parsed.encoding
        tables["files"].append(*identity, *text, parsed.problem, parsed.tags, tags, *counts)
        tables["sources"].append(record.content, parsed.imports, parsed.regions)
        self.source_bytes += len(record.content or b"")
        if self.source_bytes - self._group_started >= GROUP_SOURCE_BYTES:
            tables["sources"].end_group()
            self._group_started = self.source_bytes
        bindings = make_rows(Binding, parsed.bindings)
        links = file_links(record.path, parsed.language, tags, chunks, refs, bindings)
        tables["names"].extend(([self.file_count] * len(links), *zip(*links, strict=True)))
        self._fields["path"].add(record.path)
        # Labels are kept apart, since the map weighs a member by the files that use its name.
        names: dict[bool, list[str]] = {False: [], True: []}
        for name, receiver in zip(refs.get("name", ()), refs.get("receiver", ()), strict=True):
            names[receiver.endswith(LABEL_ENDINGS)].append(name)
        self._fields["uses"].add(names[False])
        self._fields["labels"].add(names[True])
        self._fields["fields"].add([field_name(b.name) for b in bindings if b.kind == VARIABLE])
        self._index_chunks(chunks, lines, tags)
        self.file_count += 1

    def _index_chunks(self, chunks: list[Chunk], lines: list[str], file_tags: list[str]) -> None:
        fields = self._fields
        for chunk, own in zip(chunks, own_lines(chunks, lines), strict=True):
            fields["body"].add("\n".join(own))
            fields["name"].add(chunk.name)
            fields["owner"].add(chunk.qualified.removesuffix(chunk.name))
            fields["symbol"].add([chunk.name] if chunk.role == DEFINITION else [])
            fields["kind"].add([chunk.kind])
            fields["tag"].add([*chunk.tags, *file_tags])
            self._numbers["chunk.first"].append(chunk.first)
            self._numbers["chunk.last"].append(chunk.last)
            self._numbers["chunk.role"].append(ROLES.index(chunk.role))
            self._numbers["chunk.parent"].append(chunk.parent + 1)

    def finish(self) -> dict[str, bytes]:
        """The segment's files, by name."""
        files = {f"{name}.parquet": table.finish() for name, table in self._tables.items()}
        # The engine is part of the content, so that vectors made by other rules never match.
        arrays = {"engine": np.frombuffer(engine().encode(), np.uint8)}
        for name in ("chunk.first", "chunk.last", "chunk.role", "chunk.parent"):
            arrays[name] = narrow(np.array(self._numbers[name], np.int64))
        # The workers are done by now, and most of this runs without the GIL.
        with ThreadPoolExecutor(2) as pool:
            for found in pool.map(Inverter.arrays, self._fields.values(), self._fields):
                arrays |= found
        files["bm25.pkl"], files["bm25.bin"] = dump_arrays(arrays)
        return files
