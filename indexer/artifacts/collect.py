"""Garbage collection. Readers map their files on opening, so removing one never disturbs them."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from ..files import TEMPORARY_SUFFIX
from ..settings import Settings
from ..source.git import git
from .manifest import read_manifest
from .store import Store, age, discard

# Requests write overlays and small vector files without a lock. What they may still be about to
# publish, or to name in a manifest, is spared for this long.
GRACE_SECONDS = 60
DAY = 86_400
LENT = "lent"  # in place of a segment's name, for vectors that came without one


def collect(store: Store, settings: Settings, spare_vectors: bool = False) -> None:
    """Remove what no kept manifest needs. The caller holds the builder's lock.

    `spare_vectors` keeps those of removed segments until next time, and lent ones, for a vector
    stage to copy.
    """
    for folder in _children(store.worktrees):
        if _is_abandoned(store, folder):
            discard(folder)
        else:
            collect_private(folder)
    kept = _kept_manifests(store, settings)
    for folder in _children(store.commits):
        for path in set(_children(folder)) - kept:
            discard(path)
        with contextlib.suppress(OSError):
            folder.rmdir()
    # Only the lock's holder writes shared segments, so these need no grace. An overlay does not
    # keep one alive: without its commit's manifest it is out of date anyway.
    _sweep(store.path, _segments_in(kept), 0, spare_vectors)


def collect_private(worktree: Path) -> None:
    """Remove the segments that a work tree's overlay has left behind."""
    _sweep(worktree, _segments_in([worktree / "overlay.json"]), GRACE_SECONDS, False)


def _sweep(shelf: Path, needed: set[str], grace: float, spare_vectors: bool) -> None:
    vectors, present = _children(shelf / "vectors"), {LENT} if spare_vectors else set()
    for segment in _children(shelf / "segments"):
        is_kept = segment.name in needed or (grace and age(segment) <= grace)
        if is_kept or spare_vectors:
            present.add(segment.name)
        if not is_kept:
            discard(segment)
    for path in vectors:
        if path.name.split("-")[0] not in present:
            discard(path)
    for path in (*_children(shelf), *_children(shelf / "vectors")):
        if path.suffix == TEMPORARY_SUFFIX and age(path) > GRACE_SECONDS:
            discard(path)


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
        return [] if folder.is_symlink() else list(folder.iterdir())
    except OSError:
        return []
