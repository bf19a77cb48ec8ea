"""Uncommitted work, as private layers over HEAD's. Outside git, the overlay is the whole index."""

import os
import time

import numpy as np

from ..artifacts.collect import replace_overlay
from ..artifacts.load import Index, load_index, reusable_layers
from ..artifacts.manifest import Manifest
from ..artifacts.store import Store
from ..artifacts.view import Layer, View
from ..base.hashing import digest
from ..fingerprint import fingerprint
from ..git.blobs import algorithm_of
from ..git.entries import Changes, Content, TreeEntry, index_name
from ..git.status import WorkTreeStatus
from ..git.worktree import WorkTree
from ..settings import Settings
from ..source.selection import Selection, too_many_files
from ..source.walk import walk_folder
from .commit import ranked
from .derivation import BuildContext, Derivation
from .stats import Stats, make_stats
from .summary import write_summary


class Overlay:
    """One work tree's overlay. Keep it between requests: it remembers what it has hashed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._disk: WorkTree | None = None
        self._rules: tuple[Settings, Selection] | None = None

    def changes(self, status: WorkTreeStatus, base: Index | None, settings: Settings) -> Changes:
        """How the files on disk differ from `base`, which is HEAD's index."""
        repo = self._store.repo
        if repo.is_git and not (status.maybe_changed or status.removed or settings.personal_allow):
            return {}
        if self._rules is None or self._rules[0] != settings:
            self._rules = settings, Selection(settings)
        rules, head = self._rules[1], View(base.layers if base else [])
        if repo.is_git:
            paths = {path for path in status.maybe_changed if not rules.excluded(index_name(path))}
            allowed = map(os.fsencode, rules.allowed_ignored(repo.root))
            paths.update(p for p in allowed if p in status.removed or not head.file(index_name(p)))
        else:
            paths = set(map(os.fsencode, walk_folder(repo.root, rules, settings.max_files)))
        room = settings.max_files - np.count_nonzero(head.ranks) + len(status.removed)
        if len(paths) > room and sum(not head.file(index_name(path)) for path in paths) > room:
            raise too_many_files(repo.root, settings.max_files)
        self._disk = self._disk or WorkTree(repo, self._store.worktree / "hashes.json")
        found = dict.fromkeys(map(index_name, status.removed)) | self._disk.scan(
            paths, algorithm_of(status.head), settings.max_file_bytes, status.memo(WorkTree, dict)
        )
        return {path: entry for path, entry in found.items() if _differs(head, path, entry)}

    def saved(self, base: Index | None, changes: Changes, settings: Settings) -> Index | None:
        """The index with these changes, if it needs no work."""
        if base and not changes:
            return base
        index = load_index(self._store, self._store.overlay)
        return index if index and index.manifest.state == _state(base, changes, settings) else None

    def build(
        self, context: BuildContext, base: Index | None, changes: Changes, full: bool = False
    ) -> tuple[Index, Stats]:
        """Parse what has changed since the saved overlay, and save the new one."""
        started, store, current = time.monotonic(), self._store, fingerprint(context.settings)
        as_read = dict(changes)

        def read(path: str, entry: TreeEntry, limit: int) -> Content:
            assert self._disk
            content = self._disk.read(path, entry, limit)
            as_read[path] = TreeEntry(content.blob, content.skipped)  # it may have changed again
            return content

        manifests = [store.overlay]
        if base is None:  # as on an orphan branch, whose files the last commit used may hold
            manifests += store.manifest_paths()[:1]
        reusable = reusable_layers(store, [] if full else manifests, current)
        derivation = Derivation(context, base.layers if base else [], reusable, private=True)
        layers = derivation.apply(changes, read)
        layers = _inherit_ranks(layers, View(base.layers)) if base else ranked(View(layers))
        commit = base.manifest.commit if base else None
        members = [layer.member() for layer in layers]
        state = _state(base, as_read, context.settings)
        manifest = Manifest(commit, str(current), members, time.time(), state)
        store.prepare()
        replace_overlay(store, manifest)
        if base is None:
            write_summary(store.worktree, View(layers))
        stats = make_stats(started, derivation.files_read, derivation.created, derivation.removed)
        return Index(manifest, layers), stats


def _differs(head: View, path: str, entry: TreeEntry | None) -> bool:
    file = head.file(path)
    if file is None or entry is None:
        return (file is None) != (entry is None)
    return file.blob != entry.blob or bool(entry.skipped) or not file.has_text


def _state(base: Index | None, changes: Changes, settings: Settings) -> str:
    made = base and (base.manifest.commit, base.manifest.created)
    return digest(made, fingerprint(settings), sorted(changes.items()))


def _inherit_ranks(layers: list[Layer], head: View) -> list[Layer]:
    """A changed file keeps HEAD's rank, and a new one gets the median."""
    live = head.ranks[head.ranks > 0]
    median = int(np.partition(live, len(live) // 2)[len(live) // 2]) if len(live) else 1

    def rank(path: str) -> int:
        file = head.file(path)
        return int(head.ranks[file.number]) if file else median

    def inherited(layer: Layer) -> Layer:
        pairs = zip(layer.segment.column("path"), layer.ranks, strict=True)
        return layer._replace(ranks=bytes(rank(path) if live else 0 for path, live in pairs))

    return [inherited(layer) if layer.is_private else layer for layer in layers]
