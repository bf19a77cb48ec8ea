"""Work on the index that a user asks for: build, verify and collect."""

import time
from collections.abc import Iterator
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
from .nested import Gathering
from .session import Session
from .snapshot import Snapshot
from .stored import stored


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
    """`build_one` for this repository, and for each one inside it. The snapshot is its own."""
    started, settings = time.monotonic(), settings or load_settings(session.repo)
    executor = executor or session.executor
    commit = session.own_commit(settings, rev)
    builds: list[Built] = []

    def open_one(inner: Session, settings: Settings, commit: str | None) -> Snapshot:
        # Searches start the builders of the others, a few at a time.
        embeds = vectors and not detached and not builds[0].model_error
        builds.append(build_one(inner, commit, full, embeds, executor, settings, detached))
        return builds[-1].snapshot

    def build_all() -> Built:
        builds.append(
            top := build_one(session, commit, full, vectors, executor, settings, detached)
        )
        if not top.snapshot.nested:
            return top
        notes = top.notes + Gathering(session, top.snapshot, open_one, rev).notices()
        return top._replace(stats=total_stats([b.stats for b in builds], started), notes=notes)

    return session.repairing(build_all)


@storage_errors()
def build_one(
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
    damaged = []
    for prefix, each in _with_stores(session):
        with client.as_builder(each.store, session.progress):
            damaged += [prefix + line for line in discard_all_damaged(each.store)]
    return damaged


@storage_errors()
def collect_garbage(session: Session) -> int:
    """Returns the bytes freed."""
    freed = 0
    for _, each in _with_stores(session):
        store, settings = each.store, load_settings(each.repo)
        before = store.disk_bytes()
        with client.as_builder(store, session.progress):
            Builder(store).collect(settings)
        freed += max(0, before - store.disk_bytes())
    return freed


def _with_stores(session: Session) -> Iterator[tuple[str, Session]]:
    """This repository, and then those inside it that have an index, each with its prefix."""
    yield "", session
    settings = load_settings(session.repo)
    parts = session.repairing(lambda: stored(session, settings, None)).snapshot.parts
    for prefix, part in parts.items():
        if prefix and (inner := session.inner(part.repo)).store.path.is_dir():
            yield prefix, inner
