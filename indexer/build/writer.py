"""Records in, a segment's files out. All of a segment follows from its records."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from ..artifacts.postings import dump_arrays, narrow
from ..artifacts.record import Record
from ..artifacts.tables import EARLY_FILES, LATE_FIELDS, LATE_TABLES, SCHEMAS, make_rows
from ..base.decode import decode
from ..extract.model import DEFINITION, ROLES, Chunk
from ..extract.own_lines import own_lines
from ..extract.parse import Columns, Parsed
from ..extract.references.model import LABEL_ENDINGS, VARIABLE, Binding, Ref, field_name, renamed
from ..extract.terms import word_terms
from ..fingerprint import engine
from ..languages import is_code
from ..rank.links import file_links
from ..source.path_tags import path_tags
from .inverter import Inverter, Lexicon, TextInverter

if TYPE_CHECKING:
    from ..artifacts.segment import Segment

# A row group is what must be decoded to read one row.
GROUP_ROWS = {"chunks": 2048, "refs": 4096, "bindings": 4096}
GROUP_SOURCE_BYTES = 192 * 1024
_EARLY_COLUMNS = EARLY_FILES.names


class _TableWriter:
    def __init__(self, name: str, schema: pa.Schema | None = None) -> None:
        self._name = name
        self._schema = schema or SCHEMAS[name]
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

    def add_rows(self, columns: Columns) -> int:
        """Add one file's rows, which no group divides, and say how many they are."""
        self.extend(columns)
        if len(self) >= GROUP_ROWS[self._name]:
            self.end_group()
        return len(columns[0]) if columns else 0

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


class _ReferenceWriter:
    """The tables and posting lists that an early segment lacks."""

    def __init__(self) -> None:
        self.tables = {name: _TableWriter(name) for name in LATE_TABLES}
        self.fields = {name: Inverter() for name in LATE_FIELDS}  # a row of these is a file
        self.counts: dict[str, list[int]] = {"refs": [], "bindings": []}  # columns of `files`

    def add(
        self, path: str, language: str, tags: list[str], chunks: list[Chunk], parsed: Parsed
    ) -> None:
        row = len(self.counts["refs"])
        for name, counts in self.counts.items():
            counts.append(self.tables[name].add_rows(getattr(parsed, name)))
        refs = dict(zip(Ref._fields, parsed.refs, strict=False))
        bindings = make_rows(Binding, parsed.bindings)
        links = file_links(path, language, tags, chunks, refs, bindings)
        self.tables["names"].extend(([row] * len(links), *zip(*links, strict=True)))
        # Labels are kept apart, since the map weighs a member by the files that use its name.
        names: dict[bool, list[str]] = {False: [], True: []}
        for name, receiver in zip(refs.get("name", ()), refs.get("receiver", ()), strict=True):
            names[receiver.endswith(LABEL_ENDINGS)].append(name)
        self.fields["uses"].extend([names[False]])
        self.fields["labels"].extend([names[True]])
        variables = [field_name(each.name) for each in bindings if each.kind == VARIABLE]
        self.fields["fields"].extend([variables])
        roles = zip(refs.get("name", ()), refs.get("role", ()), strict=True)
        bases = [name for name, role in roles if role == "inherit"]
        # A search for subtypes follows a type's other names, as in `from a import Base as Parent`.
        originals = set(map(renamed, bindings))
        aliases = {each.name for each in chunks if each.kind == "type_alias"}
        originals.update(*(each.value.split(" ") for each in bindings if each.name in aliases))
        bases += originals.intersection(refs.get("name", ()))
        self.fields["bases"].extend([bases])


class SegmentWriter:
    """An `is_early` one takes records that lack their references."""

    def __init__(self, is_early: bool = False) -> None:
        self.file_count = 0
        self.source_bytes = 0
        self._group_started = 0
        self._files: defaultdict[str, list[Any]] = defaultdict(list)
        self._tables = {name: _TableWriter(name) for name in ("sources", "chunks")}
        words = Lexicon(word_terms)
        self._fields = {
            # A row of these is a chunk, but for `path`, where it is a file.
            **{name: TextInverter(words) for name in ("body", "name", "owner", "path")},
            **{name: Inverter() for name in ("symbol", "kind", "tag")},
        }
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        self._references = None if is_early else _ReferenceWriter()

    def add(self, record: Record) -> None:
        parsed, tables = record.parsed, self._tables
        lines = decode(record.content, parsed.encoding).split("\n") if record.content else [""]
        chunks: list[Chunk] = make_rows(Chunk, parsed.chunks)
        tags = sorted({*parsed.tags, *path_tags(record.path)})
        line_count = len(lines) if lines[-1] else len(lines) - 1
        identity = record.path, record.blob, record.dialect, parsed.language
        text = record.size, line_count, record.content is not None, parsed.encoding
        found = parsed.problem, parsed.tags, tags, len(chunks), parsed.lacks_references
        for name, value in zip(_EARLY_COLUMNS, (*identity, *text, *found), strict=True):
            self._files[name].append(value)
        tables["chunks"].add_rows(parsed.chunks)
        tables["sources"].append(record.content, parsed.imports, parsed.regions)
        self.source_bytes += len(record.content or b"")
        if self.source_bytes - self._group_started >= GROUP_SOURCE_BYTES:
            tables["sources"].end_group()
            self._group_started = self.source_bytes
        self._fields["path"].extend([record.path])
        self._index_chunks(chunks, lines, tags)
        if self._references:
            assert not parsed.lacks_references
            self._references.add(record.path, parsed.language, tags, chunks, parsed)
        self.file_count += 1

    def _index_chunks(self, chunks: list[Chunk], lines: list[str], file_tags: list[str]) -> None:
        fields, numbers = self._fields, self._numbers
        fields["body"].extend(list(map("\n".join, own_lines(chunks, lines))))
        fields["name"].extend([each.name for each in chunks])
        fields["owner"].extend([each.qualified.removesuffix(each.name) for each in chunks])
        fields["symbol"].extend(
            [(each.name,) if each.role == DEFINITION else () for each in chunks]
        )
        fields["kind"].extend([(each.kind,) for each in chunks])
        fields["tag"].extend([(*each.tags, *file_tags) for each in chunks])
        numbers["chunk.first"] += [each.first for each in chunks]
        numbers["chunk.last"] += [each.last for each in chunks]
        numbers["chunk.role"] += [ROLES.index(each.role) for each in chunks]
        numbers["chunk.parent"] += [each.parent + 1 for each in chunks]

    def finish(self) -> dict[str, bytes]:
        """The segment's files, by name."""
        # The engine is part of the content, so that vectors made by other rules never match.
        arrays = {"engine": np.frombuffer(engine().encode(), np.uint8)}
        for name in ("chunk.first", "chunk.last", "chunk.role", "chunk.parent"):
            arrays[name] = narrow(np.array(self._numbers[name], np.int64))
        tables = {name: table.finish() for name, table in self._tables.items()}
        return _assemble(self._files, tables, arrays, self._fields, self._references)


def completed_files(early: "Segment", results: Iterable[Parsed]) -> dict[str, bytes]:
    """What one pass would have written. `results` has the references of each file in turn."""
    references = _ReferenceWriter()
    files = {name: early.column(name) for name in _EARLY_COLUMNS}
    for row, parsed in enumerate(results):
        path, language, tags = (files[name][row] for name in ("path", "language", "tags"))
        chunks = early.rows("chunks", row) if is_code(language) else []
        references.add(path, language, tags, chunks, parsed)
    tables = {name: early.mapped[f"{name}.parquet"].data[:] for name in ("sources", "chunks")}
    return _assemble(files, tables, dict(early.arrays), {}, references)


def _assemble(
    files: dict[str, list[Any]],
    tables: dict[str, bytes],
    arrays: dict[str, np.ndarray],
    fields: dict[str, Inverter],
    references: _ReferenceWriter | None,
) -> dict[str, bytes]:
    if references:
        files.update(references.counts)
        tables |= {name: table.finish() for name, table in references.tables.items()}
        fields = fields | references.fields
    schema = SCHEMAS["files"] if references else EARLY_FILES
    writer = _TableWriter("files", schema)
    writer.extend(files[name] for name in schema.names)
    tables["files"] = writer.finish()
    # Fields share a lexicon, which is sorted once it has the terms of all.
    for field in fields.values():
        field.count_waiting()
    for name, field in fields.items():
        arrays |= field.arrays(name)
    written = {f"{name}.parquet": data for name, data in tables.items()}
    written["bm25.pkl"], written["bm25.bin"] = dump_arrays(arrays)
    return written
