"""Gets the model and a snapshot's vectors ready for a search.

A few missing vectors are made here, and many by the builder. FAISS and the builder's modules are
imported where they are needed, so that a lexical search does not pay for them.
"""

from itertools import islice

import numpy as np

from ...indexer.artifacts.store import age
from ...indexer.artifacts.vectors import load_vectors
from ...indexer.base.checksummed import read_checksummed
from ...indexer.base.wording import show_path
from ...indexer.embedding.embedder import QUERY_TOKENS, load_embedder, start_loading
from ...indexer.embedding.model import ModelError, find_model, is_downloadable
from ...indexer.embedding.text import query_text
from ...indexer.errors import ScroogeError
from ...indexer.settings import Settings
from .session import Session
from .snapshot import Snapshot

MOST_EMBEDDED = 150  # texts, within one request
MOST_EXAMINED = 4000  # chunks without a vector, most of which may only need one copied
MOST_BUILDERS = 2
RETRY_SECONDS = 600  # after a failed download


def preload_model(session: Session, settings: Settings) -> None:
    """Load it during the freshness check, unless a first build is about to need the cores."""
    if settings.vectors and session.store.worktrees.is_dir():
        start_loading()


def query_vector(
    session: Session, snapshot: Snapshot, query: str, notes: list[str], is_required: bool
) -> np.ndarray | None:
    """The query's vector, or None if the model or some of the chunks' vectors are missing.

    With `is_required`, the vectors that exist will do, and having no model is an error.
    """
    from ...indexer.build.vectors import share_done

    # Chunks without vectors would lose to all others, so one repository decides for all.
    if off := [prefix for prefix, part in snapshot.parts.items() if not part.settings.vectors]:
        cause = "the `vectors` setting is off" + (f" in {show_path(off[0])}" if off[0] else "")
        if is_required:
            raise ScroogeError(f"{cause}; turn it on, or use another mode")
        notes += [f"lexical ranking, {cause}"] if off[0] else []
        return None
    try:
        if not _all_complete(session, snapshot):
            done = f"vectors {int(100 * share_done(snapshot))}% built"
            notes.append(done if is_required else f"{done}: lexical ranking")
            if not is_required:
                return None
        import faiss  # noqa: F401  (while the model is still loading)

        return load_embedder().embed([query_text(query)], QUERY_TOKENS)[0]
    except ModelError as error:
        reason = _fetch_model(session, snapshot) if is_downloadable() else str(error)
        if is_required:
            raise ModelError(reason) from None
        notes.append(f"lexical ranking, {reason}")
        return None


def _all_complete(session: Session, snapshot: Snapshot) -> bool:
    """Each repository has its own builder, so only a few are asked at a time."""
    waiting = (part for part in snapshot.parts.values() if not _complete(session, part))
    return not list(islice(waiting, MOST_BUILDERS))


def _complete(session: Session, snapshot: Snapshot) -> bool:
    """Whether every live chunk has a vector, after making those that are quick to make."""
    from ...indexer.build.vectors import Filling, count_missing, missing_rows

    # Counting is skipped while the vector files are those that were last found complete.
    files = [load_vectors(layer.segment) for layer in snapshot.layers]
    found_complete = snapshot.memo("complete vectors", list)
    if files == found_complete:
        return True
    missing = count_missing(snapshot)
    if not missing:
        found_complete[:] = files
        return True
    find_model()
    if missing <= MOST_EXAMINED:
        gaps = [layer for layer in snapshot.layers if len(missing_rows(layer))]
        fillings = [Filling(session.inner(snapshot.repo).store, layer) for layer in gaps]
        if sum(map(len, fillings)) <= MOST_EMBEDDED:
            for filling in fillings:
                list(filling.run(session.executor))
            if not count_missing(snapshot):
                return True
    _ask_builder(session, snapshot)
    return False


def _fetch_model(session: Session, snapshot: Snapshot) -> str:
    """Have the builder fetch the model, unless that has just failed, and say how things stand."""
    from ...githooks.builder.queue import Queue

    path = Queue(session.store).model_failure_path
    failure = read_checksummed(path)
    if not failure or age(path) > RETRY_SECONDS:
        _ask_builder(session, snapshot)
    return failure or "no embedding model yet: fetching it in the background"


def _ask_builder(session: Session, snapshot: Snapshot) -> None:
    from ...githooks.builder.client import request_vectors
    from ...githooks.builder.queue import BuildJob

    job = BuildJob(str(snapshot.repo.root), snapshot.commit, snapshot.settings.to_dict())
    request_vectors(session.inner(snapshot.repo).store, job)
