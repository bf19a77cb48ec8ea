"""The Python API. The command line and the servers answer through `Scrooge.ask` too."""

import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any, Self

from ..indexer.base.progress import Progress, no_progress
from ..indexer.base.tokens import count_tokens
from ..indexer.errors import DamagedError, EarlyIndexError, ScroogeError, storage_errors
from ..indexer.git.command import GitError
from ..indexer.git.repository import Repository, find_repository
from ..indexer.settings import Settings, load_settings
from ..indexer.settings.values import SettingError
from .arguments.worktrees import answered_from, locate
from .deadline import CancelledError, TimeLimitError, deadline
from .index.pool import SessionPool
from .index.session import Session
from .render.budget import choose_budget
from .retrieval.filters import Filters
from .tools.base import Answer, Call, D, Draft, Request
from .tools.context import Context
from .tools.deps import Deps
from .tools.explore import Explore
from .tools.find import Find
from .tools.grep import Grep
from .tools.impact import Impact
from .tools.lookup import Lookup
from .tools.map import Map
from .tools.reindex import Reindex
from .tools.search import Search
from .tools.skeleton import Skeleton
from .tools.source import Source
from .tools.statistics import Statistics
from .tools.status import Status
from .tools.tree import Tree
from .usage.baseline import estimate
from .usage.records import UPKEEP_TOOLS, record_call

__all__ = [  # noqa: RUF022  (grouped by kind)
    "Scrooge", "Request", "Answer", "Filters", "Settings", "load_settings",
    "Explore", "Search", "Source", "Lookup", "Deps", "Impact", "Skeleton", "Context", "Map",
    "Grep", "Find", "Tree", "Status", "Reindex", "Statistics",
    "ScroogeError", "CancelledError", "TimeLimitError", "DamagedError", "GitError", "SettingError",
]  # fmt: skip


class Scrooge:
    """One repository's index. Keep the object: it holds mapped files and caches between requests.

    >>> from scrooge.query.api import Scrooge, Search
    >>> Scrooge("path/to/repository").ask(Search(query="sign a session")).data["results"]

    A server keeps a `pool` instead, which holds the caches and reports the progress.
    """

    def __init__(
        self,
        repo_path: Repository | Path | str | None = None,
        channel: str = "api",
        progress: Progress | None = None,
        *,
        pool: SessionPool | None = None,
    ) -> None:
        self._pool = pool or SessionPool(progress or no_progress)
        self._channel = channel
        repo = repo_path if isinstance(repo_path, Repository) else find_repository(repo_path)
        self.session = self._pool.open(repo)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.session.close()  # the pool may have dropped it
        self._pool.close()

    def ask(
        self,
        request: Request[D],
        settings: Settings | None = None,
        cancelled: Event | None = None,
        *,
        origin: str | None = None,
    ) -> Answer[D]:
        """Answer within the budget, or raise `ScroogeError`. `settings` replace the files'.

        Another thread may set `cancelled`, which ends the call with `CancelledError`.
        A path in another worktree of the repository is answered from there, with a notice.
        Otherwise `origin`, if given, is the notice that says which worktree answered.
        """
        started, session = time.monotonic(), self.session
        repo, request = locate(session.repo, request)
        if repo != session.repo:
            session, origin = self._pool.open(repo), answered_from(repo)
        try:
            with deadline(cancelled=cancelled), session.exclusive():
                settings = settings or load_settings(repo)
                call, draft = _run(session, request, settings, cancelled, origin)
                content = call.content(draft)
                self._record(request, call, draft, content, started)
        except ScroogeError as error:
            if origin:  # an error such as "no such file" may hold for this worktree alone
                error.args = (f"{error} [{origin}]",)
            raise
        return Answer(content, draft.data, draft.found, call.all_notes(draft))

    def _record(
        self, request: Request[Any], call: Call, draft: Draft[Any], content: str, started: float
    ) -> None:
        try:
            raw = _baseline(request, call, draft)
        except (DamagedError, EarlyIndexError):
            raw = None
        record_call(
            call.repo,
            tool=request.tool,
            channel=self._channel,
            duration_ms=(time.monotonic() - started) * 1000,
            tokens_sent=count_tokens(content),
            tokens_raw=raw,
            paths=list(dict.fromkeys([*(span[0] for span in draft.spans), *draft.paths])),
            details=draft.details,
        )


def _run(
    session: Session,
    request: Request[D],
    settings: Settings,
    cancelled: Event | None,
    origin: str | None,
) -> tuple[Call, Draft[D]]:
    budget = choose_budget(request.token_budget, request.budget(settings), settings)

    def run(early: bool, preview: bool = False) -> tuple[Call, Draft[D]]:
        call = Call(session, settings, budget, request.format or settings.format, request.rev)
        call.early, call.preview = early, preview
        call.notes += filter(None, [origin, *settings.notices])
        with deadline(settings.request_seconds, cancelled):
            return call, request.run(call)

    with storage_errors():
        if request.tries_preview and session.may_have_preview:
            with suppress(EarlyIndexError):
                return session.repairing(lambda: run(True, preview=True))
        if request.answers_early:
            with suppress(EarlyIndexError):
                return session.repairing(lambda: run(True))
        return session.repairing(lambda: run(False))


def _baseline(request: Request[Any], call: Call, draft: Draft[Any]) -> int | None:
    """The tokens that `rg` and ranged reads would have cost. None if they cannot do the job."""
    # `lookup` counts every line with the name, but one role has a narrower pattern: `name\(`.
    if draft.baseline is not None and not getattr(request, "role", None):
        return draft.baseline
    if request.tool in UPKEEP_TOOLS or not draft.found:
        return 0  # an agent without Scrooge has no index to keep, and a vain `rg` prints nothing
    if call.opened is None:
        return None
    return estimate(call.opened, request.tool, vars(request), draft.data, draft.spans)
