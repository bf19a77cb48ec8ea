"""Brings the index up to date for each request, and keeps what is still current between them."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ...githooks.builder import client
from ...githooks.builder.queue import BuildJob, Queue
from ...indexer.artifacts.file import forget_files
from ...indexer.artifacts.load import Index, load_commit, load_preview
from ...indexer.artifacts.proof import OWNER_FILE
from ...indexer.artifacts.store import Store
from ...indexer.base.files import STORE_NAME, signature
from ...indexer.base.guarded import try_lock
from ...indexer.base.progress import Progress
from ...indexer.base.wording import count_of
from ...indexer.build.derivation import BuildContext
from ...indexer.build.overlay import Overlay
from ...indexer.build.stats import Stats
from ...indexer.build.workers.executor import Executor, LocalExecutor
from ...indexer.errors import DamagedError, ScroogeError
from ...indexer.fingerprint import fingerprint
from ...indexer.git.entries import Changes
from ...indexer.git.repository import Repository
from ...indexer.git.revisions import head_commit, resolve_commit
from ...indexer.git.status import WorkTreeStatus, work_tree_status
from ...indexer.settings import Settings
from ..deadline import check_cancelled
from .joined import JoinedSnapshot
from .nested import Gathering, holds_clones
from .snapshot import Snapshot

if TYPE_CHECKING or sys.platform == "linux":  # other systems lack its library
    from ...indexer.git.watcher import Watcher

T = TypeVar("T")
KEPT_SNAPSHOTS = 3
MOST_ATTEMPTS = 5
LARGE_OVERLAY = 200  # files
POLL_SECONDS = 0.2  # between reports of progress, while a request waits for a lock


class Freshness(NamedTuple):
    """What the store has for a commit, or for the files on disk."""

    missing_commit: str | None  # a commit to be indexed first; the other fields are then empty
    base: Index | None  # the commit's index
    changes: Changes  # how the files differ from `base`
    current: Index | None  # None if something must be built

    @property
    def early_commit(self) -> str | None:
        """The commit, if its index still lacks references and file rank."""
        return self.base.manifest.commit if self.base and self.base.is_early else None


class Session:
    """One worktree's open index."""

    def __init__(self, repo: Repository, progress: Progress, is_lasting: bool = False) -> None:
        """A session that `is_lasting` serves many requests, so it pays to watch its files."""
        self.repo = repo
        self._is_lasting = is_lasting
        self.watcher: Watcher | None = None
        self.snapshots_made = 0
        self._progress = progress
        self._snapshots: deque[Snapshot] = deque(maxlen=KEPT_SNAPSHOTS)
        self._store: tuple[object, Store] | None = None
        self._store_signs = (
            f"{repo.main_root}/{STORE_NAME}",
            f"{repo.common_dir or repo.root}/index",
        )
        self._overlay: Overlay | None = None
        self._request_lock = Lock()
        self._inner: dict[Repository, Session] = {}
        self._joined: deque[Snapshot] = deque(maxlen=KEPT_SNAPSHOTS)

    def progress(self, stage: str, done: int, total: int) -> None:
        """Every wait and every build reports here, so this is where cancellation is noticed."""
        check_cancelled()
        self._progress(stage, done, total)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Requests share the session's caches, so they run one at a time."""
        while not self._request_lock.acquire(timeout=POLL_SECONDS):
            self.progress("Waiting for another request", 0, 1)
        try:
            check_cancelled()
            yield
        finally:
            self._request_lock.release()

    @property
    def store(self) -> Store:
        """Located again after any change that could have brought a foreign `.scrooge`."""
        proof = self._store and signature(f"{self._store[1].path}/{OWNER_FILE}")
        state = proof, *map(signature, self._store_signs)
        if self._store is None or self._store[0] != state:
            store = Store(self.repo)
            if self._store and self._store[1].path == store.path:
                store.open_segments = self._store[1].open_segments
            else:
                self._overlay = None
            self._store = state, store
        return self._store[1]

    @property
    def overlay(self) -> Overlay:
        store = self.store  # first, since it drops the overlay if the store has moved
        self._overlay = self._overlay or Overlay(store)
        return self._overlay

    @property
    def may_have_preview(self) -> bool:
        """Only before the first index. After a failed build, a request waits, and so learns why."""
        store = self.store
        return not store.commits.is_dir() and not Queue(store).last_failure()

    @cached_property
    def executor(self) -> LocalExecutor:
        return LocalExecutor()

    def _status(self, settings: Settings) -> WorkTreeStatus:
        if not self.repo.is_git or self.repo.is_bare:
            return WorkTreeStatus(head_commit(self.repo), set(), set())
        folder = self.store.worktree / "index"
        if sys.platform == "linux" and self._is_lasting and settings.watch:
            self.watcher = self.watcher or Watcher(self.repo)
            return self.watcher.status(folder)
        self._stop_watching()
        return work_tree_status(self.repo, folder)

    def _stop_watching(self) -> None:
        if self.watcher:
            self.watcher.close()
        self.watcher = None

    def inner(self, repo: Repository) -> Session:
        """The session of this repository or one inside it, which this session's lock covers."""
        if repo == self.repo:
            return self
        if repo not in self._inner:
            self._inner[repo] = Session(repo, self._progress, self._is_lasting)
        return self._inner[repo]

    def repairing(self, work: Callable[[], T]) -> T:
        """As `Store.repairing`, for the stores of the repositories inside this one too."""

        def attempt() -> T:
            try:
                return work()
            except DamagedError as error:
                for session in self._inner.values():
                    session.store.discard_damaged(error)
                raise

        return self.store.repairing(attempt)

    def own_commit(self, settings: Settings, rev: str | None) -> str | None:
        """The commit that `rev` names here. None in a folder of clones, where each has its own."""
        if rev is None:
            return None
        may_hold = not self.repo.is_git and settings.max_repositories
        if may_hold and holds_clones(self.repo.root, settings):
            return None
        return resolve_commit(self.repo, rev)

    def snapshot(
        self,
        settings: Settings,
        rev: str | None,
        notes: list[str],
        later: Snapshot | None = None,
        early: bool = False,
        preview: bool = False,
    ) -> Snapshot:
        """The index of `rev`, or of the files as they are now. Never waits for vectors.

        It takes in the repositories inside this one. `later` is one that it will be compared with.
        With `early`, it does not wait for references and file rank either, and with `preview`
        too, not for the tests of a first build to be parsed.
        """
        commit = self.own_commit(settings, rev)
        snapshot, work = self.refresh(settings, commit, early=early, preview=preview)
        if settings.max_repositories and (snapshot.nested or (later and len(later.parts) > 1)):

            def open_one(session: Session, settings: Settings, commit: str | None) -> Snapshot:
                part, its_work = session.refresh(
                    settings, commit, executor=self.executor, early=early
                )
                work.extend(its_work)
                return part

            found = Gathering(self, snapshot, open_one, rev, later)
            snapshot = self._joined_of(found)
            notes += found.notices()
        if snapshot.index.is_early:
            notes.append("references still being indexed: ordered without file rank")
        if snapshot.index.is_preview:
            notes.append("tests searched as plain lines")
        if self.store.notice:
            notes.append(self.store.notice)
        if files := sum(stats["filesProcessed"] for stats in work):
            seconds = sum(stats["timeMs"] for stats in work) / 1000
            notes.append(f"reindexed {count_of(files, 'file')} in {seconds:.1f} s")
        return snapshot

    def check(
        self,
        settings: Settings,
        commit: str | None = None,
        status: WorkTreeStatus | None = None,
        preview: bool = False,
    ) -> Freshness:
        """Compare the store with `commit`, or else with the files on disk. Builds nothing."""
        status = None if commit else status or self._status(settings)
        commit = status.head if status else commit
        base = load_commit(self.store, commit, fingerprint(settings)) if commit else None
        if commit and base is None and preview:
            base = load_preview(self.store, commit, fingerprint(settings))
        if commit and base is None:
            return Freshness(commit, None, {}, None)
        if status is None:
            return Freshness(None, base, {}, base)
        changes = {} if self.repo.is_bare else self.overlay.changes(status, base, settings)
        return Freshness(None, base, changes, self.overlay.saved(base, changes, settings))

    def refresh(
        self,
        settings: Settings,
        commit: str | None = None,
        full: bool = False,
        executor: Executor | None = None,
        early: bool = False,
        preview: bool = False,
    ) -> tuple[Snapshot, list[Stats]]:
        """A current snapshot, and what was built for it. `full` parses the overlay afresh."""
        self.store.prepare()

        def job_for(rev: str) -> BuildJob:
            root = str(self.repo.root)
            return BuildJob(root, rev, settings.to_dict(), early=early, takes_preview=preview)

        is_first = not (commit or self.store.commits.is_dir() or self.store.preview.exists())
        work = self._build_first(settings, job_for) if is_first else []
        status = None
        for attempt in range(MOST_ATTEMPTS):
            # The files may change while the builder runs, so they are looked at a second time.
            # A third look could chase HEAD through a whole rebase.
            if commit is None and attempt < 2:
                status = self._status(settings)
            found = self.check(settings, commit, status, preview)
            if not (wanted := found.missing_commit or found.early_commit):
                break
            if early and found.early_commit:
                self._keep_building(
                    found, BuildJob(str(self.repo.root), wanted, settings.to_dict())
                )
                break
            if stats := client.request_index(self.store, job_for(wanted), self.progress):
                work.append(stats)
        else:
            raise ScroogeError(
                "the index keeps vanishing; restart this process if Scrooge was upgraded, "
                "or run `scrooge doctor`"
            )
        index = found.current
        if index is None or (full and found.changes):
            index, overlay_work = self._build_overlay(settings, found, full, executor)
            work += overlay_work
        snapshot = self._snapshot_of(index, settings)
        snapshot.status = status or snapshot.status
        return snapshot, work

    def _keep_building(self, found: Freshness, job: BuildJob) -> None:
        """Ask for the stage that follows an early index, since its builder may have been killed."""
        if found.base and found.base.is_preview:
            client.request_later(self.store, "index", job._replace(early=True))
        else:
            client.request_later(self.store, "references", job)

    def _build_first(self, settings: Settings, job_for: Callable[[str], BuildJob]) -> list[Stats]:
        """With no index at all, HEAD must be indexed whatever the files hold.

        So the first look at them, which is the slowest, is taken while the builder works.
        """
        if not (head := head_commit(self.repo)):
            return []
        store = self.store
        with ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(self._status, settings)  # if it fails, so does the next look
            stats = client.request_index(store, job_for(head), self.progress)
        return [stats] if stats else []

    def _build_overlay(
        self, settings: Settings, found: Freshness, full: bool, executor: Executor | None
    ) -> tuple[Index, list[Stats]]:
        with ExitStack() as stack:
            # A few files are quicker parsed twice than waited for. Many are parsed by one process.
            if len(found.changes) > LARGE_OVERLAY:
                path = self.store.worktree / "overlay.lock"
                while not (lock := try_lock(path, POLL_SECONDS)):
                    self.progress("Waiting for another request", 0, 1)
                stack.callback(lock.release)
                if not full and (index := self.overlay.saved(found.base, found.changes, settings)):
                    return index, []
            context = BuildContext(self.store, settings, executor or self.executor, self.progress)
            index, stats = self.overlay.build(context, found.base, found.changes, full)
        return index, [stats]

    def _snapshot_of(self, index: Index, settings: Settings) -> Snapshot:
        """Reuses a recent snapshot if it can, since that has its caches filled."""
        for snapshot in self._snapshots:
            if snapshot.index == index and snapshot.settings == settings:
                return snapshot
        self.snapshots_made += 1
        self._snapshots.append(Snapshot(self.repo, settings, index))
        return self._snapshots[-1]

    def _joined_of(self, found: Gathering) -> Snapshot:
        for snapshot in self._joined:
            if (snapshot.parts, snapshot.left_out) == (found.parts, found.left_out):
                return snapshot
        self._joined.append(JoinedSnapshot(found.parts, found.left_out))
        in_use = {part.repo for snapshot in self._joined for part in snapshot.parts.values()}
        for repo in self._inner.keys() - in_use:
            self._inner.pop(repo).close()
        return self._joined[-1]

    @property
    def file_count(self) -> int:
        own = self._snapshots[-1].file_bases[-1] if self._snapshots else 0
        return own + sum(each.file_count for each in list(self._inner.values()))

    def while_idle(self, work: Callable[[Snapshot], None]) -> None:
        """Give the latest snapshot to `work`, unless a request is under way or a file is gone."""
        if not self._request_lock.acquire(blocking=False):
            return
        try:
            latest = (self._joined or self._snapshots or [None])[-1]
            if latest and all(layer.segment.is_unchanged() for layer in latest.layers):
                with suppress(DamagedError):  # the next request that meets the damage mends it
                    work(latest)
        finally:
            self._request_lock.release()

    def forget(self) -> None:
        """Drop what requests have worked out, unless one is under way. Segments stay open."""
        if not self._request_lock.acquire(blocking=False):
            return
        try:
            self._joined.clear()
            for each in self._inner.values():
                each.forget()
            if self._snapshots:
                last = self._snapshots[-1]
                self._snapshots.clear()
                for layer in self._snapshot_of(last.index, last.settings).layers:
                    forget_files(layer.segment)
        finally:
            self._request_lock.release()

    def close(self) -> None:
        self._stop_watching()
        self._snapshots.clear()
        self._joined.clear()
        while self._inner:
            self._inner.popitem()[1].close()
        if "executor" in self.__dict__:
            self.executor.close()
