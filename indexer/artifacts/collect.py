"""Garbage collection. Readers map their files on opening, so removing one never disturbs them."""

import re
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
# publish, or to name in a manifest, is kept for this long.
GRACE_SECONDS = 60
DAY = 86_400
IMPORTED = "imported"  # stands for the segment in the name of vectors that came without one


def collect(store: Store, settings: Settings, keep_orphans: bool = False) -> None:
    """Remove what no kept manifest needs. The caller holds the builder's lock.

    `keep_orphans` keeps vectors whose segment is gone, while a build may still copy from them.
    """
    if abandoned := abandoned_store(store.repo, store.path):
        discard(abandoned)
    for folder in _children(store.worktrees):
        if _is_abandoned(store, folder):
            discard(folder)
        else:
            needed = _segments_in([folder / "overlay.json"]) | _young_segments(folder)
            _sweep(folder, needed, keep_orphans)
    discard(store.preview)  # its builder was killed
    kept = _kept_manifests(store, settings)
    for folder in _children(store.commits):
        for path in set(_children(folder)) - kept:
            discard(path)
        if not _children(folder):
            discard(folder)
    # Only the lock's holder writes shared segments, so new ones need no grace period. Overlays are
    # not consulted: one whose commit has lost its manifest is out of date anyway.
    _sweep(store.path, _segments_in(kept), keep_orphans)


def replace_overlay(store: Store, manifest: Manifest) -> None:
    """Publish a work tree's overlay, and remove the segments that it leaves behind."""
    outdated = _segments_in([store.overlay])
    write_manifest(store.overlay, manifest)
    needed = {member.segment for member in manifest.members}
    _sweep(store.worktree, needed | (_young_segments(store.worktree) - outdated), True)


def _young_segments(worktree: Path) -> set[str]:
    return {each.name for each in _children(worktree / "segments") if age(each) < GRACE_SECONDS}


def _sweep(folder: Path, needed: set[str], keep_orphans: bool) -> None:
    """Remove a folder's segments that are not `needed`, their vectors, and temporary files."""
    owners = {path: path.name.split("-")[0] for path in _children(folder / "vectors")}
    present = {segment.name for segment in _children(folder / "segments")}
    for name in present - needed:
        discard(folder / "segments" / name)
    # A vector file is touched when its segment goes. A file that is written after that has copied
    # what it needs, so an orphan that is older than the newest such file is of no more use.
    newest = max((_modified(path) for path in owners if owners[path] in present), default=0)
    for path, owner in owners.items():
        if owner in needed:
            continue
        if keep_orphans and owner in present:
            touch(path)
        elif not keep_orphans or (owner != IMPORTED and _modified(path) < newest):
            discard(path)
    for path in (*_children(folder), *_children(folder / "vectors"), *_children(folder / "index")):
        if path.suffix == TEMPORARY_SUFFIX and age(path) > GRACE_SECONDS:
            discard(path)


def _modified(path: Path) -> int:
    return found[1] if (found := signature(path)) else 0


def _kept_manifests(store: Store, settings: Settings) -> set[Path]:
    paths = store.manifest_paths()
    count = max(1, settings.keep_commits)
    kept, others = set(paths[:count]), paths[count:]
    if not others or not store.repo.is_git:
        return kept
    worktrees = git(store.repo, "worktree", "list", "--porcelain").decode(errors="replace")
    heads = set(re.findall(r"^HEAD (\w+)", worktrees, re.MULTILINE))
    tips = git(store.repo, "for-each-ref", "--format=%(objectname)", "refs/heads").decode().split()
    seen = {path.parent.name for path in kept}
    for path in others:
        commit = path.parent.name
        is_recent_tip = commit in tips and age(path) < settings.keep_branch_days * DAY
        # A commit has a manifest per fingerprint. The last used stays, and any still in use.
        if (commit in heads or is_recent_tip) and (commit not in seen or age(path) < GRACE_SECONDS):
            kept.add(path)
            seen.add(commit)
    return kept


def _is_abandoned(store: Store, folder: Path) -> bool:
    """Whether it belongs to a linked worktree that git no longer has."""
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
