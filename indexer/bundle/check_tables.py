"""Checks of a foreign segment's tables. They decode Parquet, and so run only inside `sandbox`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from ..artifacts.postings import Postings
from ..artifacts.tables import ROW_TYPES, SCHEMAS, open_parquet
from ..base.decode import decode, encoding_of
from ..extract.model import ROLES
from ..extract.parse import stored_encoding
from ..extract.references.model import ROLES as REF_ROLES
from ..git.blobs import blob_id
from ..languages import is_dialect, spec_for
from .archive import BundleError, escapes, quoted
from .check_postings import check_postings
from .contents import OBJECT_ID, SegmentInfo

_LINE_COLUMNS = {"chunks": ("first", "last", "line"), "refs": ("line",), "bindings": ("line",)}


def check_segment(folder: Path, part: SegmentInfo, algorithm: str) -> list[int]:
    """Raises `BundleError`, or gives the rows of the files that are better parsed again."""
    arrays = check_postings(
        (folder / "bm25.pkl").read_bytes(), (folder / "bm25.bin").read_bytes(), part
    )
    tables = _Tables(folder, part.decoded)
    files: dict[str, list[Any]] = {name: [] for name in SCHEMAS["files"].names}
    for group in tables.groups("files", part.files):
        for name, values in group.to_pydict().items():
            files[name] += values
    _check_files(files, part)
    reparsed = set(_check_sources(tables, files, algorithm))
    (owners,) = tables.numbers("names", None, "file")
    if ((owners < 0) | (owners >= part.files)).any():
        raise BundleError("names.parquet names a file that is not there")
    _check_chunks(tables, files, arrays)
    return sorted(reparsed | _with_stray_values(tables, files))


class _Tables:
    def __init__(self, folder: Path, declared: int) -> None:
        self._folder = folder
        self._declared = declared
        self._decoded: dict[str, int] = {}

    def groups(self, table: str, rows: int | None) -> Iterator[pa.Table]:
        """One row group at a time, so that a decompression bomb is caught early."""
        name = f"{table}.parquet"
        try:
            reader = open_parquet((self._folder / name).read_bytes())
            if not reader.schema_arrow.equals(SCHEMAS[table]):
                raise BundleError(f"{name} has the wrong columns")
            numbers = range(reader.num_row_groups)
            counts = [reader.metadata.row_group(number).num_rows for number in numbers]
            if rows not in (None, sum(counts)):
                raise BundleError(f"the rows of {name} disagree with the manifest")
            self._decoded[table] = 0
            for number, count in enumerate(counts):
                group = reader.read_row_group(number, use_threads=False)
                self._decoded[table] += group.nbytes
                if sum(self._decoded.values()) > self._declared:
                    raise BundleError(f"{name} decompresses to more than the manifest declares")
                group.validate(full=True)
                if len(group) != count or _has_gaps(group):
                    raise BundleError(f"{name} lacks some values")
                yield group
        except (pa.ArrowException, OSError, UnicodeError):
            raise BundleError(f"{name} is not valid Parquet") from None

    def numbers(self, table: str, rows: int | None, *names: str) -> list[np.ndarray]:
        found = [[np.zeros(0, np.int64)] for _ in names]
        for group in self.groups(table, rows):
            for pieces, name in zip(found, names, strict=True):
                pieces += (np.from_dlpack(chunk).astype(np.int64) for chunk in group[name].chunks)
        return list(map(np.concatenate, found))

    def places(self, table: str, rows: int, name: str, known: Sequence[str]) -> np.ndarray:
        """Where each value of a column stands in `known`, or -1."""
        options, found = compute.SetLookupOptions(pa.array(known, pa.string())), []
        for group in self.groups(table, rows):
            found.append(compute.call_function("index_in", [group[name]], options).fill_null(-1))
        return np.concatenate([np.zeros(0, np.int32), *found])


def _has_gaps(group: pa.Table) -> bool:
    """Only a file's content may be null."""
    return any(
        chunk.null_count or (pa.types.is_list(chunk.type) and chunk.values.null_count)
        for name in group.column_names
        if name != "content"
        for chunk in group[name].chunks
    )


def _check_files(files: Mapping[str, list[Any]], part: SegmentInfo) -> None:
    for path, blob, dialect in zip(files["path"], files["blob"], files["dialect"], strict=True):
        if not re.fullmatch(OBJECT_ID, blob):
            raise BundleError(f"{quoted(path)} has no valid blob id")
        if escapes(path):
            raise BundleError(f"the path {quoted(path)} escapes the repository")
        if not is_dialect(dialect):  # whether it is the right one, the build that uses it decides
            raise BundleError(f"{quoted(path)} was parsed as another language")
    if any(before >= after for before, after in pairwise(files["path"])):
        raise BundleError("files.parquet is out of order, or lists a path twice")
    is_negative = any(count < 0 for column in ("size", *ROW_TYPES) for count in files[column])
    if is_negative or sum(files["chunks"]) != part.chunks:
        raise BundleError("the counts in files.parquet disagree with the manifest")


def _check_sources(
    tables: _Tables, files: Mapping[str, list[Any]], algorithm: str
) -> Iterator[int]:
    """Yields the rows whose language or encoding is not the one that would be chosen here."""
    groups = tables.groups("sources", len(files["path"]))
    contents = (content for group in groups for content in group["content"].to_pylist())
    for row, content in enumerate(contents):
        path = files["path"][row]
        if content is not None and blob_id(content, algorithm) != files["blob"][row]:
            raise BundleError(f"the source of {quoted(path)} does not hash to its blob id")
        encoding = "" if content is None else encoding_of(content)
        encoding = stored_encoding(encoding, files["dialect"][row])
        text = decode(content, encoding) if content and encoding else ""
        facts = {
            "has_text": content is not None,
            "size": files["size"][row] if content is None else len(content),
            "line_count": text.count("\n") + (text[-1:] not in ("", "\n")),
        }
        if content is not None:
            facts["encoding"] = encoding or None  # no value is right for bytes that are no text
        if any(files[column][row] != value for column, value in facts.items()):
            raise BundleError(f"files.parquet disagrees with the source of {quoted(path)}")
        language = "other" if content is None else spec_for(files["dialect"][row], text).language
        if (files["language"][row], files["encoding"][row]) != (language, encoding):
            yield row


def _check_chunks(
    tables: _Tables, files: Mapping[str, list[Any]], arrays: Mapping[str, np.ndarray]
) -> None:
    counts = np.array(files["chunks"], np.int64)
    first, last, parent = tables.numbers("chunks", int(counts.sum()), "first", "last", "parent")
    place = np.arange(len(parent)) - np.repeat(np.cumsum(counts) - counts, counts)  # in its file
    if ((parent < -1) | (parent >= place)).any():  # a walk up the parents must end
        raise BundleError("chunks.parquet has a chunk that does not follow its parent")
    copies = {"chunk.first": first, "chunk.last": last, "chunk.parent": parent + 1}
    copies["chunk.role"] = tables.places("chunks", len(parent), "role", ROLES)
    for name, values in copies.items():
        if not np.array_equal(arrays[name], values):
            raise BundleError(f"the array {name} disagrees with chunks.parquet")
    postings = Postings(arrays, "kind")
    kinds = postings.terms()
    places = tables.places("chunks", len(parent), "kind", kinds)
    if any((places[postings.get(kind)[0]] != place).any() for place, kind in enumerate(kinds)):
        raise BundleError("the kind postings disagree with chunks.parquet")


def _with_stray_values(tables: _Tables, files: Mapping[str, list[Any]]) -> set[int]:
    """Files with a line number past their end, or an unknown role. They are parsed again, not
    refused, since a parser's error recovery can produce such values in an honest bundle."""
    found: set[int] = set()
    line_counts = np.array(files["line_count"], np.int64)
    for table in ROW_TYPES:
        columns = tables.numbers(table, sum(files[table]), *_LINE_COLUMNS[table])
        owners = np.repeat(np.arange(len(line_counts)), files[table])
        for lines in columns:
            found.update(owners[(lines < 1) | (lines > line_counts[owners])].tolist())
        if table == "refs":
            found.update(owners[tables.places(table, len(owners), "role", REF_ROLES) < 0].tolist())
    return found
