"""Gets the model and a snapshot's vectors ready for a search.

A few missing vectors are made here, and many by the builder.
"""

from concurrent.futures import Future
from itertools import islice

import numpy as np

from ...githooks.builder import client
from ...githooks.builder.queue import BuildJob, Queue
from ...indexer.artifacts.store import age
from ...indexer.base.checksummed import read_checksummed
from ...indexer.base.wording import show_path
from ...indexer.build.vectors import Filling, count_gaps, share_done
from ...indexer.embedding.embedder import load_embedder, loaded_embedder
from ...indexer.embedding.model import ModelError, find_model, is_downloadable
from ...indexer.embedding.text import query_text
from ...indexer.errors import ScroogeError
from .session import Session
from .snapshot import Snapshot

MOST_EMBEDDED = 150  # runs of the model, within one request
MOST_EXAMINED = 4000  # chunks without a vector, most of which may only need one copied
MOST_BUILDERS = 2
LONGEST_AHEAD = 2000  # characters; a longer query may yet be refused
RETRY_SECONDS = 600  # after a failed download


def start_ahead(query: str) -> None:
    """In a warm process, the model can work on the query while all else is checked."""
    if len(query) <= LONGEST_AHEAD and (embedder := loaded_embedder()):
        embedder.start_query(query_text(query.strip()))


def query_vector(
    session: Session, snapshot: Snapshot, query: str, notes: list[str], is_required: bool
) -> Future[np.ndarray] | None:
    """The query's vector, or None if the model is missing or some chunks have not even a draft.

    With `is_required`, the vectors that exist will do, and having no model is an error.
    """
    # Chunks without vectors would lose to all others, so one repository decides for all.
    if off := [prefix for prefix, part in snapshot.parts.items() if not part.settings.vectors]:
        cause = "the `vectors` setting is off" + (f" in {show_path(off[0])}" if off[0] else "")
        if is_required:
            raise ScroogeError(f"{cause}; turn it on, or use another mode")
        notes += [f"lexical ranking, {cause}"] if off[0] else []
        return None
    try:
        _complete_all(session, snapshot)
        if (gaps := count_gaps(snapshot.layers)).missing:
            done = f"vectors {int(100 * share_done(snapshot))}% built"
            if gaps.blank and not is_required:
                notes.append(f"{done}: lexical ranking")
                return None
            notes.append(done)
        return load_embedder().start_query(query_text(query))
    except ModelError as error:
        reason = _fetch_model(session, snapshot) if is_downloadable() else str(error)
        if is_required:
            raise ModelError(reason) from None
        notes.append(f"lexical ranking, {reason}")
        return None


def _complete_all(session: Session, snapshot: Snapshot) -> None:
    """Each repository has its own builder, so only a few are asked at a time."""
    waiting = (part for part in snapshot.parts.values() if not _complete(session, part))
    for part in islice(waiting, MOST_BUILDERS):
        _ask_builder(session, part)


def _complete(session: Session, snapshot: Snapshot) -> bool:
    """Whether every live chunk has its vector, after making those that are quick to make."""
    gaps = count_gaps(snapshot.layers)
    if not gaps.missing:
        return True
    find_model()
    # While the builder has many drafts to replace, an edit's own chunks are still filled in.
    is_nearly_done = gaps.missing - gaps.blank <= MOST_EMBEDDED
    own = [(layer, count_gaps([layer])) for layer in snapshot.layers]
    wanted = [layer for layer, each in own if each.blank or (each.missing and is_nearly_done)]
    if count_gaps(wanted).missing <= MOST_EXAMINED:
        store = session.inner(snapshot.repo).store
        fillings = [Filling(store, layer, snapshot.layers) for layer in wanted]
        if sum(each.model_runs for each in fillings) <= MOST_EMBEDDED:
            for filling in fillings:
                list(filling.run(session.executor))
    return not count_gaps(snapshot.layers).missing


def _fetch_model(session: Session, snapshot: Snapshot) -> str:
    """Have the builder fetch the model, unless that has just failed, and say how things stand."""
    path = Queue(session.store).model_failure_path
    failure = read_checksummed(path)
    if not failure or age(path) > RETRY_SECONDS:
        _ask_builder(session, snapshot)
    return failure or "no embedding model yet: fetching it in the background"


def _ask_builder(session: Session, snapshot: Snapshot) -> None:
    job = BuildJob(str(snapshot.repo.root), snapshot.commit, snapshot.settings.to_dict())
    client.request_vectors(session.inner(snapshot.repo).store, job)
