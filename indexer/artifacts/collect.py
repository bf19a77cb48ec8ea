"""Garbage collection. Readers map their files on opening, so removing one never disturbs them."""

from collections.abc import Iterable
from pathlib import Path

from ..base.files import TEMPORARY_SUFFIX, signature
from ..base.guarded import discard, is_link_free, touch
from ..git.command import git
from ..settings import Settings
from .location import abandoned_store
from .manifest import Manifest, read_manifest, write_manifest
from .store import Store, age

# Requests write overlays and small vector files without a lock. What they may still be about to
# publish, or to name in a manifest, is spared for this long.
GRACE_SECONDS = 60
DAY = 86_400
LENT = "lent"  # in place of a segment's name, for vectors that came without one


def collect(store: Store, settings: Settings, spare_vectors: bool = False) -> None:
    """Remove what no kept manifest needs. The caller holds the builder's lock.

    `spare_vectors` keeps those that have no segment, for as long as they may still be copied.
    """
    if abandoned := abandoned_store(store.repo, store.path):
        discard(abandoned)
    for folder in _children(store.worktrees):
        if _is_abandoned(store, folder):
            discard(folder)
        else:
            needed = _segments_in([folder / "overlay.json"]) | _young_segments(folder)
            _sweep(folder, needed, spare_vectors)
    kept = _kept_manifests(store, settings)
    for folder in _children(store.commits):
        for path in set(_children(folder)) - kept:
            discard(path)
        if not _children(folder):
            discard(folder)
    # Only the lock's holder writes shared segments, so these need no grace. An overlay does not
    # keep one alive: without its commit's manifest it is out of date anyway.
    _sweep(store.path, _segments_in(kept), spare_vectors)


def replace_overlay(store: Store, manifest: Manifest) -> None:
    """Publish a work tree's overlay, and remove the segments that it leaves behind."""
    outdated = _segments_in([store.overlay])
    write_manifest(store.overlay, manifest)
    needed = {member.segment for member in manifest.members}
    _sweep(store.worktree, needed | (_young_segments(store.worktree) - outdated), True)


def _young_segments(worktree: Path) -> set[str]:
    return {each.name for each in _children(worktree / "segments") if age(each) < GRACE_SECONDS}


def _sweep(shelf: Path, needed: set[str], spare_vectors: bool) -> None:
    owners = {path: path.name.split("-")[0] for path in _children(shelf / "vectors")}
    present = {segment.name for segment in _children(shelf / "segments")}
    for name in present - needed:
        discard(shelf / "segments" / name)
    # Vectors are stamped as they lose their segment. Any that are written later have copied them.
    written = [_stamp(path) for path, owner in owners.items() if owner in present]
    for path, owner in owners.items():
        if owner in needed:
            continue
        if spare_vectors and owner in present:
            touch(path)
        elif not spare_vectors or (owner != LENT and _stamp(path) < max(written, default=0)):
            discard(path)
    for path in (*_children(shelf), *_children(shelf / "vectors"), *_children(shelf / "index")):
        if path.suffix == TEMPORARY_SUFFIX and age(path) > GRACE_SECONDS:
            discard(path)


def _stamp(path: Path) -> int:
    return found[1] if (found := signature(path)) else 0


def _kept_manifests(store: Store, settings: Settings) -> set[Path]:
    paths = store.manifest_paths()
    count = max(1, settings.keep_commits)
    kept, others = set(paths[:count]), paths[count:]
    if not others or not store.repo.is_git:
        return kept
    worktrees = git(store.repo, "worktree", "list", "--porcelain").decode(errors="replace")
    heads = {line[5:] for line in worktrees.splitlines() if line.startswith("HEAD ")}
    tips = git(store.repo, "for-each-ref", "--format=%(objectname)", "refs/heads").decode().split()
    seen = {path.parent.name for path in kept}
    for path in others:
        commit = path.parent.name
        is_recent_tip = commit in tips and age(path) < settings.keep_branch_days * DAY
        # Of a commit's several fingerprints, the one last used stays, and others while in use.
        if (commit in heads or is_recent_tip) and (commit not in seen or age(path) < GRACE_SECONDS):
            kept.add(path)
            seen.add(commit)
    return kept


def _is_abandoned(store: Store, folder: Path) -> bool:
    linked = folder.name.removeprefix("linked-")
    common = store.repo.common_dir
    return linked != folder.name and not (common and (common / "worktrees" / linked).is_dir())


def _segments_in(paths: Iterable[Path]) -> set[str]:
    manifests = filter(None, map(read_manifest, paths))
    return {member.segment for manifest in manifests for member in manifest.members}


def _children(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir()) if is_link_free(folder) else []
    except OSError:
        return []
