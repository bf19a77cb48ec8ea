"""Compares a query's vector with every chunk's, on another core while its words are looked up."""

from concurrent.futures import Future

import numpy as np

from ...indexer.artifacts.mapped import MOST_KEPT_BYTES
from ...indexer.artifacts.vectors import load_vectors
from ...indexer.artifacts.view import View
from ...indexer.embedding.embedder import query_thread
from ...indexer.embedding.model import DIMENSIONS


def start_scan(view: View, query_vector: Future[np.ndarray]) -> Future[np.ndarray]:
    """The cosines, by chunk number."""
    bases = view.chunk_bases
    stored = [load_vectors(layer.segment) for layer in view.layers]

    def scan() -> np.ndarray:
        found = np.zeros(bases[-1], np.float32)
        for vectors, base in zip(stored, bases, strict=False):
            if vectors:
                own = vectors.similarities(query_vector.result())
                found[base : base + len(own)] = own
                if len(found) * DIMENSIONS > MOST_KEPT_BYTES:
                    vectors.file.release()
        return found

    return query_thread.submit(scan)
