"""Share an index: pack a commit's, and start from one that was packed elsewhere."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...githooks.builder.client import as_builder
from ...indexer.build.vectors import count_missing
from ...indexer.bundle.archive import BundleError
from ...indexer.bundle.choose import is_bundle, nearest_first
from ...indexer.bundle.contents import Contents
from ...indexer.bundle.install import install
from ...indexer.bundle.pack import SUFFIX, Packed, write_bundle
from ...indexer.bundle.reader import Bundle
from ...indexer.bundle.verify import verify_bundle
from ...indexer.errors import ScroogeError
from ...indexer.git.revisions import resolve_commit
from ...indexer.settings import Settings, load_settings
from .session import Session
from .upkeep import build_one


class Unpacked(NamedTuple):
    path: Path
    contents: Contents
    parsed: int  # files that were still parsed here
    embedded: int  # and texts embedded
    seconds: float
    notes: list[str]


def pack(session: Session, output: Path, rev: str = "HEAD", vectors: bool = True) -> Packed:
    """Index `rev` if need be, and write its bundle: into a folder, under the commit's id."""
    commit, settings = resolve_commit(session.repo, rev), load_settings(session.repo)
    vectors = vectors and settings.vectors
    path = output / f"{commit}{SUFFIX}" if output.is_dir() else output
    if path.exists():
        _check_replaceable(path)
    path.parent.mkdir(parents=True, exist_ok=True)

    def write() -> Packed:
        built = build_one(session, commit, vectors=vectors)
        if vectors and count_missing(built.snapshot):
            cause = built.model_error or "some are missing"
            raise ScroogeError(f"cannot pack vectors ({cause}); --no-vectors packs without them")
        packed = write_bundle(built.snapshot, commit, settings, vectors, path, session.progress)
        return packed._replace(notes=built.notes + packed.notes)

    return session.store.repairing(write)


def _check_replaceable(path: Path) -> None:
    """A mistyped `-o` must not overwrite a file. One with our suffix counts as a bundle."""
    if not path.is_file():
        raise ScroogeError(f"{path} is not a regular file; name a file or a folder with -o")
    if path.suffix != SUFFIX and path.stat().st_size and not is_bundle(path):
        raise ScroogeError(f"{path} exists and is not a bundle; remove it, or name another with -o")


def unpack(session: Session, source: Path, vectors: bool = True) -> Unpacked:
    """Install a bundle, or the nearest sound one in a folder, and bring the index up to date."""
    started, settings = time.monotonic(), load_settings(session.repo)
    refusals: list[str] = []
    for path in _candidates(session, source, settings, vectors and settings.vectors):
        try:
            contents, notes = _install(session, path, settings)
        except BundleError as error:
            refusals.append(f"refused {path}: {error}")
            continue
        executor = session.executor
        executor.parsed = executor.embedded = 0
        notes += build_one(session, vectors=vectors).notes
        work = executor.parsed, executor.embedded
        return Unpacked(path, contents, *work, time.monotonic() - started, refusals + notes)
    raise ScroogeError(f"{refusals[0]}; fetch the bundle again, or index with `scrooge build`")


def _candidates(session: Session, source: Path, settings: Settings, vectors: bool) -> list[Path]:
    if source.is_file():
        return [source]
    if not source.is_dir():
        fault = "is not a regular file" if os.path.exists(source) else "does not exist"
        raise ScroogeError(f"{source} {fault}; name a bundle, or a folder of bundles")
    if found := nearest_first(source, session.repo, settings, vectors):
        return found
    raise ScroogeError(f"there is no bundle in {source}; `scrooge pack` makes one")


def _install(session: Session, path: Path, settings: Settings) -> tuple[Contents, list[str]]:
    # Windows cannot remove a file that is still mapped, as it may be after a refusal.
    with (
        path.open("rb") as file,
        TemporaryDirectory(prefix="scrooge-", ignore_cleanup_errors=True) as folder,
    ):
        bundle = Bundle(file, settings)
        verified = verify_bundle(bundle, Path(folder), session.repo, settings, session.progress)
        with as_builder(session.store, session.progress):
            install(session.store, verified, settings)
        notes = verified.notes
        del verified
    return bundle.contents, notes
