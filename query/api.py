"""The Python API. The command line and the MCP server are doors onto `Scrooge.ask`."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, Any, Self

from ..indexer.base.progress import Progress, no_progress
from ..indexer.base.tokens import CHARACTERS_PER_TOKEN, count_tokens
from ..indexer.errors import DamagedError, ScroogeError, storage_error
from ..indexer.git.repository import Repository, find_repository
from ..indexer.settings import Settings, load_settings
from .arguments.worktrees import answered_from, locate
from .deadline import check_cancelled, deadline
from .index.session import POLL_SECONDS, Session
from .tools.base import Answer, Call, D, Draft, Request
from .usage.records import record_call

if TYPE_CHECKING:
    from .index.snapshot import Snapshot

CUT_MARK = "\n[cut: all of it needs a token budget of {}]"
OPEN_WORKTREES = 4  # besides its own


class Scrooge:
    """One repository's index. Keep the object: it holds maps and caches between requests.

    >>> from scrooge.query.tools.search import Search
    >>> Scrooge("path/to/repository").ask(Search(query="sign a session")).data["results"]
    """

    def __init__(
        self,
        repo_path: Path | str | None = None,
        channel: str = "api",
        progress: Progress | None = None,
    ) -> None:
        self.session = Session(find_repository(repo_path), progress or no_progress)
        self._channel = channel
        self._one_at_a_time = Lock()
        self._worktrees: dict[Repository, Scrooge] = {}  # the last used comes last
        self._opening = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.session.close()
        for other in list(self._worktrees.values()):
            other.close()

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
        repo, request = locate(self.session.repo, request)
        index = self
        if repo != self.session.repo:
            index, origin = self._worktree(repo), answered_from(repo)
        try:
            return index._answer(request, settings, cancelled, origin)
        except ScroogeError as error:
            if origin:  # "no such file" may hold for this worktree alone
                error.args = (f"{error} [{origin}]",)
            raise

    def _worktree(self, repo: Repository) -> Scrooge:
        with self._opening:
            other = self._worktrees.pop(repo, None)
            self._worktrees[repo] = other or Scrooge(
                repo.root, self._channel, self.session.progress
            )
            if len(self._worktrees) > OPEN_WORKTREES:
                del self._worktrees[next(iter(self._worktrees))]
            return self._worktrees[repo]

    def _answer(
        self,
        request: Request[D],
        settings: Settings | None,
        cancelled: Event | None,
        origin: str | None,
    ) -> Answer[D]:
        started = time.monotonic()
        with deadline(cancelled=cancelled), self._turn():
            settings = settings or load_settings(self.session.repo)
            call, draft = self._run(request, settings, cancelled, origin)
            content = _within_budget(call, draft)
            self._record(request, call, draft, content, started)
        return Answer(content, draft.data, draft.found, call.all_notes(draft))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Requests share caches, so they take turns."""
        while not self._one_at_a_time.acquire(timeout=POLL_SECONDS):
            self.session.progress("Waiting for another request", 0, 1)
        try:
            check_cancelled()
            yield
        finally:
            self._one_at_a_time.release()

    def _run(
        self, request: Request[D], settings: Settings, cancelled: Event | None, origin: str | None
    ) -> tuple[Call, Draft[D]]:
        budget = _budget(request, settings)
        format = request.format or settings.format

        def run() -> tuple[Call, Draft[D]]:
            call = Call(self.session, settings, budget, format, request.rev)
            call.notes += filter(None, [origin, *settings.notices])
            with deadline(settings.request_seconds, cancelled):
                return call, request.run(call)

        try:
            return self.session.store.repairing(run)
        except OSError as error:
            raise storage_error(error) from None

    def _record(
        self, request: Request[Any], call: Call, draft: Draft[Any], content: str, started: float
    ) -> None:
        try:
            raw = _raw_tokens(call.opened, draft) if call.opened and draft.spans else None
        except DamagedError:
            raw = None
        record_call(
            self.session.repo,
            tool=request.tool,
            channel=self._channel,
            duration_ms=(time.monotonic() - started) * 1000,
            tokens_sent=count_tokens(content),
            tokens_raw=raw,
            paths=list(dict.fromkeys([*(span[0] for span in draft.spans), *draft.paths])),
            details=draft.details,
        )


def _budget(request: Request[Any], settings: Settings) -> int:
    least, most = settings.min_token_budget, settings.max_token_budget
    if request.token_budget is None:
        return max(least, min(most, request.budget(settings)))
    if not least <= request.token_budget <= most:
        raise ScroogeError(
            f"the token budget is {request.token_budget}; give one from {least:,} to {most:,} "
            "(the min_token_budget and max_token_budget settings)"
        )
    return request.token_budget


def _within_budget(call: Call, draft: Draft[Any]) -> str:
    """The last resort, for a draft whose smallest form is still too large."""
    content = call.render(draft)
    if call.fits(draft):
        return content
    needed = count_tokens(content + "\n")
    if call.format == "json":
        raise ScroogeError(
            f"this JSON answer needs a token budget of {needed}, not {call.budget}; "
            "raise the budget, or ask for text"
        )
    room = call.budget * CHARACTERS_PER_TOKEN - 1
    notice = call.render(replace(draft, text=""))
    if len(notice) > room // 2:
        notice = notice[: room // 2 - 3] + "…]\n"
    if len(notice + draft.text) <= room:
        return notice + draft.text
    # A last line in brackets says how to go on, so it stays.
    body, _, footer = draft.text.rpartition("\n")
    if not (body and footer.startswith("[") and len(footer) < room // 4):
        body, footer = draft.text, ""
    ending = CUT_MARK.format(needed) + (footer and f"\n{footer}")
    return (notice + body)[: max(0, room - len(ending) - 1)] + "…" + ending


def _raw_tokens(snapshot: Snapshot, draft: Draft[Any]) -> int:
    """The size of the source that an answer stands for, each line counted once."""
    spans: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for path, first, last in draft.spans:
        spans[path].append((first, last))
    characters = 0
    for path, ranges in spans.items():
        file, counted = snapshot.file(path), 0
        for first, last in sorted(ranges) if file else ():
            lines = file.lines[max(first - 1, counted) : last] if file else []
            characters += sum(map(len, lines)) + len(lines)
            counted = max(counted, last)
    return -(-characters // CHARACTERS_PER_TOKEN)
