"""Build on request. Every other tool catches up by itself."""

import time
from dataclasses import dataclass
from typing import TypedDict

from ...githooks.builder.client import request_index, request_vectors
from ...githooks.builder.queue import BuildJob
from ...indexer.build.stats import Stats, describe_stats, total_stats
from ...indexer.git.revisions import head_commit, resolve_commit
from .base import Call, Draft, Request


class ReindexData(TypedDict):
    status: str
    repo: str
    stats: Stats


@dataclass(frozen=True, kw_only=True)
class Reindex(Request[ReindexData]):
    """Rebuild the index. Rarely needed: every answer is already fresh."""

    tool = "reindex"

    incremental: bool = True

    def run(self, call: Call) -> Draft[ReindexData]:
        started = time.monotonic()
        repo, session, settings = call.repo, call.session, call.settings
        rev = None if self.rev is None else resolve_commit(repo, self.rev)
        job = BuildJob(
            str(repo.root), rev or head_commit(repo), settings.to_dict(), not self.incremental
        )
        stats = request_index(session.store, job, session.progress) if job.rev else None
        snapshot, work = session.refresh(settings, rev, job.full)
        if settings.vectors:
            request_vectors(session.store, BuildJob(job.root, snapshot.commit, job.settings))
        total = total_stats([*filter(None, [stats]), *work], started)
        data: ReindexData = {"status": "ok", "repo": str(repo.root), "stats": total}
        return Draft(data, describe_stats(total))
