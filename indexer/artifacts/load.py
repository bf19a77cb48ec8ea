"""Open the manifests of a store. One whose segments are gone counts as missing."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..base.guarded import touch
from ..errors import DamagedError
from ..fingerprint import Fingerprint
from ..git.revisions import pack_state
from .manifest import Manifest, read_manifest
from .store import Store
from .view import Layer, open_layer

NOT_YET_PARSED = "not parsed yet"  # why a preview has a test file in plain lines


class Index(NamedTuple):
    manifest: Manifest
    layers: list[Layer]

    @property
    def is_early(self) -> bool:
        """Whether references and file rank are still to come."""
        return any(layer.segment.is_early for layer in self.layers)

    @property
    def is_preview(self) -> bool:
        """Whether the definitions in test files are still to come as well."""
        early = (layer.segment for layer in self.layers if layer.segment.is_early)
        return any(NOT_YET_PARSED in segment.column("skipped") for segment in early)


def load_index(store: Store, path: Path) -> Index | None:
    manifest = read_manifest(path)
    try:
        return manifest and Index(manifest, [open_layer(store, each) for each in manifest.members])
    except DamagedError:
        return None


def load_commit(store: Store, commit: str, fingerprint: Fingerprint) -> Index | None:
    """A commit's index, if it is whole and current. Touches it, so that collection keeps it."""
    path = store.manifest_path(commit, fingerprint)
    index = load_index(store, path)
    if index is None or not index.manifest.is_of(commit, fingerprint):
        return None
    if index.manifest.state and index.manifest.state != pack_state(store.repo):
        return None
    touch(path)
    return index


def load_preview(store: Store, commit: str, fingerprint: Fingerprint) -> Index | None:
    index = load_index(store, store.preview)
    return index if index and index.manifest.is_of(commit, fingerprint) else None


def reusable_layers(
    store: Store, paths: Iterable[Path], fingerprint: Fingerprint
) -> Iterator[Layer]:
    """The surviving layers of these manifests, as far as their rows can be reused."""
    for manifest in map(read_manifest, paths):
        if manifest and manifest.fingerprint.startswith(fingerprint.content):
            for member in manifest.members:
                with contextlib.suppress(DamagedError):
                    yield open_layer(store, member)
