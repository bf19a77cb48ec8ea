"""Put what a verified bundle offers into the store, for builds to draw on."""

import time

import numpy as np

from ..artifacts.collect import IMPORTED
from ..artifacts.manifest import Manifest, write_manifest
from ..artifacts.mapped import checksum
from ..artifacts.segment import Segment
from ..artifacts.store import Store
from ..artifacts.vectors import Vectors, load_vectors, write_vectors
from ..artifacts.view import Layer
from ..base.guarded import discard, write_file
from ..build.derivation import UNRANKED, Stored
from ..embedding.model import MODEL_TAG
from ..fingerprint import fingerprint
from ..settings import Settings
from .rewrite import gather_codes, segment_files
from .verify import Verified

# The installed manifest has this as its fingerprint's `selection`, which no settings give. So it is
# never taken for a commit's index: a build reuses a file only if git lists the same path and blob.
FROM_BUNDLE = "bundle"


def install(store: Store, verified: Verified, settings: Settings) -> None:
    """The caller holds the builder's lock. The manifest is written last, as the commit point."""
    store.prepare()
    for path in list(store.path.glob(f"vectors/{IMPORTED}-*")):  # those of an earlier bundle
        discard(path)
    layers = []
    for files, vectors in verified.parts:
        if files:
            layers.append(_install_segment(store, files, vectors))
        elif files is None and vectors:
            _offer_vectors(store, vectors)
    if layers:
        commit = verified.contents.commit
        label = fingerprint(settings)._replace(selection=FROM_BUNDLE)
        manifest = Manifest(commit, str(label), [layer.member() for layer in layers], time.time())
        write_manifest(store.manifest_path(commit, label), manifest)


def _install_segment(store: Store, files: list[Stored], vectors: Vectors | None) -> Layer:
    data = segment_files(files)
    checksums = {name: checksum(each) for name, each in data.items()}
    segment = Segment(store.publish_segment(data, checksums, is_private=False), checksums)
    if vectors:
        keys, codes = gather_codes(files, [vectors] * len(files))
        if own := load_vectors(segment):  # vectors that were made here take precedence
            made = np.flatnonzero(own.keys)
            keys[made], codes[made] = own.keys[made], own.codes[made]
        write_vectors(segment, keys, codes)
    return Layer(segment, bytes([UNRANKED]) * len(files))


def _offer_vectors(store: Store, vectors: Vectors) -> None:
    """Store vectors whose tables are of no use. The next vector stage copies those whose text it
    needs, by its hash. The file belongs to no segment, so it is deleted after that stage."""
    data = vectors.file.data[:]
    write_file(store.path / "vectors" / f"{IMPORTED}-{checksum(data)}-{MODEL_TAG}.faiss", data)
