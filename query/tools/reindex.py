"""Build on request. Every other tool catches up by itself."""

from dataclasses import dataclass
from typing import TypedDict

from ...indexer.build.stats import Stats, describe_stats
from ..index.upkeep import build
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
        full = not self.incremental
        built = build(call.session, self.rev, full, settings=call.settings, detached=True)
        stats = built.stats
        data: ReindexData = {"status": "ok", "repo": str(call.repo.root), "stats": stats}
        return Draft(data, describe_stats(stats), notes=built.notes)
