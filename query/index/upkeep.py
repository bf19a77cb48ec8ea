"""Work on the index that a user asks for: build, verify and collect."""

import time
from typing import NamedTuple

from ...githooks.builder import client
from ...githooks.builder.queue import HEAD, BuildJob
from ...githooks.builder.work import Builder
from ...indexer.artifacts.verify import discard_all_damaged
from ...indexer.build.stats import Stats, total_stats
from ...indexer.build.workers.executor import Executor
from ...indexer.embedding.model import ModelError
from ...indexer.errors import storage_errors
from ...indexer.git.revisions import resolve_commit
from ...indexer.settings import Settings, load_settings
from .session import Session
from .snapshot import Snapshot


class Built(NamedTuple):
    snapshot: Snapshot
    stats: Stats
    notes: list[str]
    model_error: ModelError | None  # why there are no vectors


@storage_errors()
def build(
    session: Session,
    rev: str | None = None,
    full: bool = False,
    vectors: bool = True,
    executor: Executor | None = None,
    settings: Settings | None = None,
    detached: bool = False,
) -> Built:
    """Index `rev`, or HEAD and the uncommitted work: the commit, the overlay, then the vectors.

    This process does it all, unless `detached` hands the commit and the vectors to the background
    builder. The vectors are then not waited for.
    """
    started, store, repo = time.monotonic(), session.store, session.repo
    settings = settings or load_settings(repo)
    commit = None if rev is None else resolve_commit(repo, rev)
    job = BuildJob(str(repo.root), commit or HEAD, settings.to_dict(), full)
    notes = [*settings.notices, *filter(None, [store.notice])]
    executor = executor or session.executor
    if detached:
        stats = client.request_index(store, job, session.progress) if repo.is_git else None
    else:
        with client.as_builder(store, session.progress):
            stats = Builder(store, executor, session.progress).index(job)
    # Not under the lock: if HEAD has just moved, this waits for a builder.
    snapshot, work = store.repairing(lambda: session.refresh(settings, commit, full, executor))
    job = job._replace(rev=snapshot.commit, full=False)
    model_error = None
    if vectors and settings.vectors and detached:
        client.request_vectors(store, job)
    elif vectors and settings.vectors:
        with client.as_builder(store, session.progress):
            try:
                Builder(store, executor, session.progress).embed(job)
            except ModelError as error:
                model_error = error
                notes.append(f"no vectors, so search is lexical; {error}")
    total = total_stats([stats, *work] if stats else work, started)
    return Built(snapshot, total, notes, model_error)


@storage_errors()
def verify(session: Session) -> list[str]:
    """Check every artifact and remove the damaged ones, for a build to replace. Lists those."""
    with client.as_builder(session.store, session.progress):
        return discard_all_damaged(session.store)


@storage_errors()
def collect_garbage(session: Session) -> int:
    """Returns the bytes freed."""
    store, settings = session.store, load_settings(session.repo)
    before = store.disk_bytes()
    with client.as_builder(store, session.progress):
        Builder(store).collect(settings)
    return max(0, before - store.disk_bytes())
