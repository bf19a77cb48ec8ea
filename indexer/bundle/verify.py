"""Verify a bundle outside the store, and decide how much of it is sound to use here."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ..artifacts.mapped import MappedFile, checksum
from ..artifacts.segment import FILE_NAMES, Segment
from ..artifacts.vectors import Vectors
from ..base.decode import unreadable
from ..base.progress import Progress
from ..base.wording import count_of
from ..build.derivation import Stored
from ..embedding.model import MODEL_TAG
from ..errors import DamagedError
from ..fingerprint import engine, fingerprint
from ..git.blobs import algorithm_of
from ..git.command import GitError
from ..git.entries import ABSENT, SUBMODULE, SYMLINK, Changes, TreeEntry
from ..git.objects import BlobReader, tree_of
from ..git.repository import Repository
from ..settings import Settings
from ..source.selection import Selection
from .archive import BundleError, quoted
from .contents import Contents, segment_member, vectors_member
from .reader import Bundle
from .sandbox import check_in_sandbox


class Usable(NamedTuple):
    """What one of a bundle's segments has to offer."""

    files: list[Stored] | None  # None if its tables are of no use, and were never opened
    vectors: Vectors | None


class Verified(NamedTuple):
    contents: Contents
    parts: list[Usable]
    notes: list[str]


def verify_bundle(
    bundle: Bundle, folder: Path, repo: Repository, settings: Settings, progress: Progress
) -> Verified:
    """Raises `BundleError`. The result reads from a copy of the members, made in `folder`."""
    contents, notes = bundle.contents, []
    bundle.copy_to(folder)
    vectors = [_vectors(contents, folder, number) for number in range(len(contents.segments))]
    if contents.model not in ("", MODEL_TAG):
        notes.append("the bundle's vectors are of another model, and were not used")
    if contents.engine != engine():
        notes.append(
            "the bundle has another fingerprint (other extraction rules), so its files were "
            "parsed again" + (", and only its vectors reused" if any(vectors) else "")
        )
        return Verified(contents, [Usable(None, each) for each in vectors], notes)

    groups: list[list[Stored]] = []
    reparsed: set[Stored] = set()  # files to leave out, so that the next build parses them
    for number in range(len(contents.segments)):
        progress("Verifying files", sum(map(len, groups)), contents.file_count)
        segment, rows = _segment(contents, folder, number, settings)
        groups.append([Stored(segment, row) for row in range(len(segment))])
        reparsed.update(Stored(segment, row) for row in rows)
    files = {_value(file, "path"): file for group in groups for file in group}
    if len(files) != contents.file_count:
        raise BundleError("two of its segments hold the same path")

    rules, ours = Selection(settings), fingerprint(settings)
    excluded = {file for path, file in files.items() if rules.excluded(path)}
    if contents.content != ours.content:
        reparsed.update(file for file in files.values() if _depends_on_limits(file, settings))
        notes.append(
            "the bundle has another fingerprint (other size or time limits), so the files "
            "that those bear on were parsed again"
        )
    if excluded:
        notes.append(f"left out {count_of(len(excluded), 'file')} that your settings exclude")
    if (tree := tree_of(repo, contents.commit)) is not None:
        _check_tree(tree, files, rules if contents.selection == ours.selection else None)
    if repo.is_git:
        with closing(BlobReader(repo)) as blobs:
            reparsed.update(_wrongly_skipped(blobs, files, settings))
    unwanted = excluded | reparsed
    kept = ([file for file in group if file not in unwanted] for group in groups)
    return Verified(contents, list(map(Usable, kept, vectors)), notes)


def _value(file: Stored, column: str) -> str:
    return file.segment.column(column)[file.row]


def _vectors(contents: Contents, folder: Path, number: int) -> Vectors | None:
    if contents.model != MODEL_TAG:
        return None
    name = vectors_member(number)
    try:
        return Vectors(folder / name, contents.segments[number].chunks)
    except DamagedError as error:
        raise BundleError(
            f"the FAISS file {name} disagrees with the manifest ({error.reason})"
        ) from None


def _segment(
    contents: Contents, folder: Path, number: int, settings: Settings
) -> tuple[Segment, list[int]]:
    """The checked segment, and the rows of the files that should be parsed again."""
    checksums = {}
    for name in FILE_NAMES:
        try:
            checksums[name] = checksum(MappedFile(folder / segment_member(number, name)).data)
        except DamagedError:
            raise BundleError(f"{segment_member(number, name)} is missing or empty") from None
    place, part = folder / segment_member(number, ""), contents.segments[number]
    try:
        rows = check_in_sandbox(place, part, algorithm_of(contents.commit), settings)
    except BundleError as error:
        raise BundleError(f"in segment {number}, {error}") from None
    return Segment(place, checksums), rows


def _depends_on_limits(file: Stored, settings: Settings) -> bool:
    skipped, size = _value(file, "skipped"), file.segment.column("size")[file.row]
    is_small = size <= min(settings.max_parse_bytes, settings.max_file_bytes)
    return not is_small or skipped not in ("", SYMLINK, SUBMODULE)


def _check_tree(tree: Changes, files: Mapping[str, Stored], same_rules: Selection | None) -> None:
    for path, file in files.items():
        entry = tree.get(path)
        if entry is None or entry.blob != _value(file, "blob"):
            raise BundleError(f"its {quoted(path)} is not that of the commit that it names")
    for path in sorted(tree.keys() - files.keys()):
        if same_rules and not same_rules.excluded(path):
            raise BundleError(f"it lacks {quoted(path)} of the commit that it names")


def _wrongly_skipped(
    blobs: BlobReader, files: Mapping[str, Stored], settings: Settings
) -> Iterator[Stored]:
    """Files that the bundle skips although they may hold text. Only git can tell."""
    for path, file in files.items():
        # A build compares these three reasons with the tree itself.
        if _value(file, "has_text") or _value(file, "skipped") in (SYMLINK, SUBMODULE, ABSENT):
            continue
        blob = _value(file, "blob")
        try:
            data = blobs.read(path, TreeEntry(blob), settings.max_file_bytes).data
        except GitError:
            yield file
        else:
            if data is not None and not unreadable(data):
                yield file
