"""Write a commit's index as a bundle, in one canonical form.

A store's segments depend on what was built before, and hold dead files of other commits. A bundle
holds the live files alone, laid out as a build from nothing would lay them out.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

import pyarrow as pa

from ..artifacts.file import File
from ..artifacts.tables import SCHEMAS, open_parquet
from ..artifacts.vectors import load_vectors, vectors_bytes
from ..artifacts.view import View
from ..base.files import temporary_name
from ..base.progress import Progress
from ..base.wording import count_of
from ..build.derivation import Stored, is_full
from ..embedding.model import MODEL_TAG
from ..errors import ScroogeError
from ..fingerprint import engine, fingerprint
from ..git.entries import ABSENT
from ..settings import Settings
from ..source.selection import Selection
from .archive import END, quoted, write_member
from .contents import (
    LISTING,
    MANIFEST,
    Contents,
    MemberInfo,
    SegmentInfo,
    dump_contents,
    listing_keys,
    segment_member,
    vectors_member,
)
from .rewrite import gather_codes, segment_files

SUFFIX = ".scrooge"
_DECODED_ROOM = 1.25  # another release of Arrow may lay the same table out a little larger


class Packed(NamedTuple):
    path: Path
    contents: Contents
    notes: list[str]


class _ArchiveBody:
    """The members after the manifest. They are written first, as it lists their checksums."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.declared: dict[str, MemberInfo] = {}

    def add(self, name: str, data: bytes) -> None:
        self.declared[name] = MemberInfo(len(data), hashlib.sha256(data).hexdigest())
        write_member(self.file, name, data)


def write_bundle(
    view: View, commit: str, settings: Settings, vectors: bool, path: Path, progress: Progress
) -> Packed:
    """`view` is the commit's index. `path` gets the whole bundle, or stays as it is."""
    shared = replace(settings, personal_allow=())
    files, notes = _files_to_share(view, shared)
    temporary = temporary_name(path)
    try:
        with tempfile.TemporaryFile(dir=path.parent) as body, temporary.open("xb") as bundle:
            members, parts = _ArchiveBody(body), []
            members.add(LISTING, listing_keys((file.path, file.blob) for file in files).tobytes())
            for number, group in enumerate(_groups(files)):
                progress("Packing files", sum(part.files for part in parts), len(files))
                parts.append(_add_segment(members, number, group, vectors))
            ours, model = fingerprint(shared), MODEL_TAG if vectors else ""
            contents = Contents(
                commit, engine(), ours.content, ours.selection, model, parts, members.declared
            )
            write_member(bundle, MANIFEST, dump_contents(contents))
            body.seek(0)
            shutil.copyfileobj(body, bundle)
            bundle.write(END)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    return Packed(path, contents, notes)


def _files_to_share(view: View, shared: Settings) -> tuple[list[File], list[str]]:
    rules, notes = Selection(shared), []
    files = [file for file in view.files if not rules.excluded(file.path)]
    if personal := sorted({*view.paths} - {file.path for file in files}):
        count, example = count_of(len(personal), "file"), quoted(personal[0])
        notes.append(f"left out {count} that only your personal `allow` admits, such as {example}")
    if absent := sum(file.skipped == ABSENT for file in files):
        notes.append(f"this partial clone lacks {count_of(absent, 'file')}, packed by name only")
    return files, notes


def _groups(files: Sequence[File]) -> Iterator[list[Stored]]:
    group, size = [], 0
    for file in files:
        group.append(Stored(file.segment, file.row))
        size += file.size if file.has_text else 0
        if is_full(len(group), size) or file is files[-1]:
            yield group
            group, size = [], 0


def _add_segment(
    members: _ArchiveBody, number: int, group: list[Stored], vectors: bool
) -> SegmentInfo:
    # A Parquet file names the Arrow release that wrote it. Tables from another release are written
    # again, so that a commit always gives the same bytes.
    writer = group[0].segment.tables["files"].reader.metadata.created_by
    files = segment_files(group, afresh=writer.split()[-1:] != [pa.cpp_version])
    for name in sorted(files):
        members.add(segment_member(number, name), files[name])
    if vectors:
        keys, codes = gather_codes(group, [load_vectors(segment) for segment, _ in group])
        if not keys.all():
            raise ScroogeError("some vectors vanished while packing; run `scrooge pack` again")
        members.add(vectors_member(number), vectors_bytes(keys, codes))
    readers = [open_parquet(files[f"{table}.parquet"]) for table in SCHEMAS]
    decoded = sum(
        reader.read_row_group(at, use_threads=False).nbytes
        for reader in readers
        for at in range(reader.num_row_groups)
    )
    chunks = sum(segment.column("chunks")[row] for segment, row in group)
    return SegmentInfo(len(group), chunks, int(decoded * _DECODED_ROOM))
