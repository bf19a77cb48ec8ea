"""Check a whole store. Requests check only what they read."""

from pathlib import Path

from ..errors import DamagedError
from .manifest import read_manifest
from .segment import Segment
from .store import Store, discard
from .vectors import Vectors


def discard_all_damaged(store: Store, dry_run: bool = False) -> list[str]:
    """Remove every damaged artifact, and say what was wrong with each."""
    remove = (lambda _: None) if dry_run else discard
    found: dict[Path, str] = {}
    sound: set[Path] = set()
    for path in [*store.manifest_paths(), *store.worktrees.glob("*/overlay.json")]:
        manifest = read_manifest(path)
        if manifest is None:
            found[path] = "bad checksum, or another format"
            remove(path)
        for member in manifest.members if manifest else ():
            folder = (
                (path.parent if member.is_private else store.path) / "segments" / member.segment
            )
            try:
                if folder not in sound:
                    Segment(folder, member.checksums).verify()
                    sound.add(folder)
            except DamagedError as error:
                # An overlay is expected to outlive the commit's segments under it.
                is_outdated = path.name == "overlay.json" and not member.is_private
                if folder.exists() or not (is_outdated or any(folder in p.parents for p in found)):
                    found[Path(str(error.path))] = error.reason
                if not dry_run:
                    store.discard_damaged(error)
                if not is_outdated:
                    remove(path)
    for path in [*store.path.glob("vectors/*.faiss"), *store.worktrees.glob("*/vectors/*.faiss")]:
        try:
            Vectors(path)
        except DamagedError as error:
            found[path] = error.reason
            remove(path)
    return [f"{path.relative_to(store.path).as_posix()}: {why}" for path, why in found.items()]
