"""Check a whole store. Requests check only what they read."""

from pathlib import Path

from ..base.guarded import discard
from ..errors import DamagedError
from ..git.objects import tree_of
from .manifest import read_manifest
from .segment import Segment
from .store import Store
from .vectors import Vectors
from .view import Layer, View


def discard_all_damaged(store: Store, dry_run: bool = False) -> list[str]:
    """Remove every damaged artifact, and say what was wrong with each."""
    remove = (lambda _: None) if dry_run else discard
    found: dict[Path, str] = {}
    sound: dict[Path, Segment] = {}
    for path in [*store.manifest_paths(), *store.worktrees.glob("*/overlay.json")]:
        manifest = read_manifest(path)
        if manifest is None:
            found[path] = "bad checksum, or another format"
            remove(path)
        layers = []
        for member in manifest.members if manifest else ():
            parent = path.parent if member.is_private else store.path
            folder = parent / "segments" / member.segment
            try:
                if folder not in sound:
                    segment = Segment(folder, member.checksums)
                    segment.verify()
                    sound[folder] = segment
                layers.append(Layer(sound[folder], member.ranks))
            except DamagedError as error:
                # An overlay is expected to outlive the commit's segments under it.
                is_outdated = path.name == "overlay.json" and not member.is_private
                is_reported = any(folder in each.parents for each in found)
                if folder.exists() or not (is_outdated or is_reported):
                    found[Path(str(error.path))] = error.reason
                if not dry_run:
                    store.discard_damaged(error)
                if not is_outdated:
                    remove(path)
        commit = manifest and manifest.commit
        is_of_commit = path.is_relative_to(store.commits)
        if commit and is_of_commit and (name := _mismatched_file(store, commit, View(layers))):
            found[path] = f"its {name} is not that of its commit"
            remove(path)
    for path in [*store.path.glob("vectors/*.faiss"), *store.worktrees.glob("*/vectors/*.faiss")]:
        try:
            Vectors(path)
        except DamagedError as error:
            found[path] = error.reason
            remove(path)
    return [f"{path.relative_to(store.path).as_posix()}: {why}" for path, why in found.items()]


def _mismatched_file(store: Store, commit: str, view: View) -> str:
    """A path that the index holds with another blob than the commit has, or ""."""
    tree = tree_of(store.repo, commit)
    if tree is None:  # this clone lacks the commit, so nothing is answered from its index
        return ""
    blobs = {path: entry.blob for path, entry in tree.items() if entry}
    return next((file.path for file in view.files if blobs.get(file.path) != file.blob), "")
