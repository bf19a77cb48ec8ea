"""Work on the index that runs in the foreground: build, verify and collect."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...githooks.builder.client import as_builder
from ...githooks.builder.queue import HEAD, BuildJob
from ...githooks.builder.work import Builder
from ...indexer.artifacts.verify import discard_all_damaged
from ...indexer.build.stats import Stats, total_stats
from ...indexer.build.workers.executor import Executor
from ...indexer.embedding.model import ModelError
from ...indexer.errors import storage_error
from ...indexer.git.revisions import resolve_commit
from ...indexer.settings import load_settings
from .session import Session
from .snapshot import Snapshot


class Built(NamedTuple):
    snapshot: Snapshot
    stats: Stats
    notes: list[str]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise storage_error(error) from None


@_explained()
def build(
    session: Session,
    rev: str | None = None,
    full: bool = False,
    vectors: bool = True,
    executor: Executor | None = None,
) -> Built:
    """Index `rev`, or HEAD and the uncommitted work, to the end."""
    started, store, repo = time.monotonic(), session.store, session.repo
    settings = load_settings(repo)
    commit = None if rev is None else resolve_commit(repo, rev)
    job = BuildJob(str(repo.root), commit or HEAD, settings.to_dict(), full)
    notes = [*settings.notices, *filter(None, [store.notice])]
    executor = executor or session.executor
    with as_builder(store, session.progress):
        stats = Builder(store, executor, session.progress).index(job)
    # Not under the lock: if HEAD has just moved, this waits for a builder.
    snapshot, work = store.repairing(lambda: session.refresh(settings, commit, full, executor))
    if vectors and settings.vectors:
        with as_builder(store, session.progress):
            try:
                Builder(store, executor, session.progress).embed(job._replace(rev=snapshot.commit))
            except ModelError as error:
                notes.append(f"no vectors, so search is lexical; {error}")
    return Built(snapshot, total_stats([stats, *work], started), notes)


@_explained()
def verify(session: Session) -> list[str]:
    """Check every artifact and remove the damaged ones, for a build to replace. Lists those."""
    with as_builder(session.store, session.progress):
        return discard_all_damaged(session.store)


@_explained()
def collect_garbage(session: Session) -> int:
    """Returns the bytes freed."""
    store, settings = session.store, load_settings(session.repo)
    before = store.disk_bytes()
    with as_builder(store, session.progress):
        Builder(store).collect(settings)
    return max(0, before - store.disk_bytes())
