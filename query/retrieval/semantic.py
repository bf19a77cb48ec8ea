"""The vector side of a search. A few missing vectors are made here, and many by the builder."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

import numpy as np

from ...indexer.artifacts.store import age
from ...indexer.artifacts.vectors import load_vectors
from ...indexer.base.checksummed import read_checksummed
from ...indexer.embedding.embedder import QUERY_TOKENS, load_embedder, start_loading
from ...indexer.embedding.model import ModelError
from ...indexer.errors import ScroogeError

if TYPE_CHECKING:
    from ..tools.base import Call

MOST_EMBEDDED = 150  # texts, within one request
MOST_EXAMINED = 4000  # chunks, for vectors that only need copying
RETRY_SECONDS = 600  # after a failed download


def prepare(call: Call) -> None:
    """Start loading the model, ahead of the freshness check. A first build needs the cores more."""
    if call.settings.vectors and call.session.store.worktrees.is_dir():
        start_loading()


def similarities(call: Call, text: str, partial: bool = False) -> np.ndarray | None:
    """The cosine of `text` to every chunk, by chunk number, or None if ranking must be lexical.

    With `partial`, chunks that still lack a vector score 0, and having no model is an error.
    """
    if not call.settings.vectors:
        if partial:
            raise ScroogeError("the `vectors` setting is off; turn it on, or use another mode")
        return None
    snapshot = call.snapshot
    try:
        is_complete = _complete(call)
        if not is_complete:
            from ...indexer.build.vectors import share_done

            done = f"vectors {int(100 * share_done(snapshot))}% built"
            call.notes.append(done if partial else f"{done}: lexical ranking")
            if not partial:
                return None
        import faiss  # noqa: F401  (while the model is still loading)

        code = load_embedder().embed([text], QUERY_TOKENS)[0]
    except ModelError as error:
        reason = _without_model(call, error)
        if partial:
            raise ModelError(reason) from None
        call.notes.append(f"lexical ranking, {reason}")
        return None
    parts = [np.zeros(0, np.float32)]
    for layer in snapshot.layers:
        vectors = load_vectors(layer.segment)
        blank = np.zeros(layer.segment.chunk_count, np.float32)
        parts.append(vectors.similarities(code) if vectors else blank)
    return np.concatenate(parts)


def _complete(call: Call) -> bool:
    """Whether every live chunk has a vector, after making those that are quick to make."""
    from ...indexer.build.vectors import Filling, count_missing, missing_rows
    from ...indexer.embedding.model import find_model

    snapshot = call.snapshot
    files = tuple(load_vectors(layer.segment) for layer in snapshot.layers)
    complete_with = snapshot.memo("complete vectors", list)
    if complete_with == [files]:
        return True
    missing = count_missing(snapshot)
    if not missing:
        complete_with[:] = [files]
        return True
    find_model()
    if missing <= MOST_EXAMINED:
        gaps = [layer for layer in snapshot.layers if len(missing_rows(layer))]
        fillings = [Filling(call.session.store, layer) for layer in gaps]
        if sum(map(len, fillings)) <= MOST_EMBEDDED:
            for filling in fillings:
                deque(filling.run(call.session.executor), 0)
            if not count_missing(snapshot):
                return True
    _ask_builder(call)
    return False


def _without_model(call: Call, error: ModelError) -> str:
    """Have the builder fetch the model, unless that has just failed, and say how things stand."""
    from ...githooks.builder.queue import Queue
    from ...indexer.embedding.model import is_downloadable

    if not is_downloadable():
        return str(error)
    path = Queue(call.session.store).model_failure_path
    failure = read_checksummed(path)
    if not failure or age(path) > RETRY_SECONDS:
        _ask_builder(call)
    return failure or "no embedding model yet: fetching it in the background"


def _ask_builder(call: Call) -> None:
    from ...githooks.builder.client import request_vectors
    from ...githooks.builder.queue import BuildJob

    job = BuildJob(str(call.repo.root), call.snapshot.commit, call.settings.to_dict())
    request_vectors(call.session.store, job)
