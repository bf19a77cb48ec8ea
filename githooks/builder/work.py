"""What the holder of the builder's lock does: each build's first stage, then the later ones."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, partial
from pathlib import Path
from threading import Thread
from typing import Any

from ...indexer.artifacts.collect import collect
from ...indexer.artifacts.load import load_commit, load_index
from ...indexer.artifacts.store import Store
from ...indexer.artifacts.view import View
from ...indexer.base.checksummed import write_checksummed
from ...indexer.base.files import signature
from ...indexer.base.guarded import discard
from ...indexer.base.progress import Progress, no_progress
from ...indexer.build.commit import complete_commit, index_commit
from ...indexer.build.derivation import BuildContext
from ...indexer.build.stats import Stats, make_stats
from ...indexer.build.summary import write_summary
from ...indexer.build.vectors import fill_vectors
from ...indexer.build.workers.executor import Executor, LocalExecutor
from ...indexer.embedding.model import ModelError
from ...indexer.errors import DamagedError, ScroogeError
from ...indexer.fingerprint import fingerprint
from ...indexer.git.repository import find_repository
from ...indexer.git.revisions import head_commit
from ...indexer.settings import Settings
from ...indexer.settings.values import apply_overrides
from .queue import HEAD, BuildJob, Queue

REPORT_SECONDS = 0.2
NICENESS = 10


class _ObsoleteJobError(ScroogeError):
    """The work tree that posted a job was removed or moved, or the store was copied from it."""


@cache
def lower_priority() -> None:
    """Threads and workers started afterwards inherit it."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), 0x4000)  # below normal
        else:
            os.nice(NICENESS)
            # Linux may share the cores out by session first, and a detached builder has its own.
            if sys.platform == "linux" and os.getsid(0) == os.getpid():
                Path("/proc/self/autogroup").write_text(str(NICENESS))


def _is_early(store: Store, settings: Settings, commit: str | None) -> bool:
    index = load_commit(store, commit, fingerprint(settings)) if commit else None
    return index is not None and index.is_early


class Builder:
    def __init__(
        self, store: Store, executor: Executor | None = None, progress: Progress = no_progress
    ) -> None:
        self._store = store
        self._queue = Queue(store)
        self._executor = executor or LocalExecutor()
        self._progress = progress
        self._reported = 0.0
        self._lock_file = signature(self._queue.lock_path)
        self._model: Future[None] | None = None

    def serve(self) -> bool:
        """Work through the queue. False if the lock is wanted elsewhere, or is no longer ours."""
        try:
            while self._holds_lock():
                # Our jobs go before claims, or two installations would give way for ever.
                if self._queue.has("index"):
                    self._serve_first_stages()
                elif self._queue.is_claimed():
                    break
                elif jobs := self._queue.jobs("references"):
                    self._serve_later(*jobs[0], self._reference_stage)
                elif jobs := self._queue.jobs("vectors"):
                    lower_priority()
                    self._serve_later(*jobs[0], self._vector_stage)
                else:
                    return True
            return False
        finally:
            discard(self._queue.progress_path)

    def index(self, job: BuildJob) -> Stats:
        """Run one first stage, and what follows it, now."""
        opened = self._open(job)
        stats = self._first_stage(job, *opened)
        if job.early:
            self._ask_for_references(job, *opened)
        else:
            self._complete(*opened, lambda: False)
        self._after_first_stage(*opened)
        return stats

    def embed(self, job: BuildJob) -> None:
        """Run one vector stage to its end. Queued first stages still go ahead of it."""
        while not self._vector_stage(job, lambda: self._queue.has("index")):
            self._serve_first_stages()

    def collect(self, settings: Settings, keep_orphans: bool = False) -> None:
        collect(self._store, settings, keep_orphans)
        self._queue.clear_stale()

    def _holds_lock(self) -> bool:
        """False once the store was deleted or moved: another builder may be at work by now."""
        now, then = signature(self._queue.lock_path), self._lock_file
        return now is not None and then is not None and now[-1] == then[-1]  # the inodes

    def _is_needed_elsewhere(self) -> bool:
        return self._queue.has("index") or self._queue.is_claimed() or not self._holds_lock()

    def _has_early_job(self) -> bool:
        return any(job.early for _, job in self._queue.jobs("index"))

    def _open(self, job: BuildJob) -> tuple[Store, Settings, str | None]:
        store = Store(find_repository(job.root)) if os.path.isdir(job.root) else None
        if store is None or store.path != self._store.path:
            raise _ObsoleteJobError(f"{job.root} no longer uses the index in {self._store.path}")
        store.open_segments = self._store.open_segments
        commit = head_commit(store.repo) if job.rev == HEAD else job.rev
        return store, apply_overrides(Settings(), job.settings), commit

    def _serve_first_stages(self) -> None:
        # HEAD is read after the jobs are listed, so one build answers a whole rebase's hooks.
        jobs = self._queue.jobs("index")
        while jobs:
            _, job = max(jobs, key=lambda pair: (pair[1].is_awaited, pair[1].early))
            same = [(path, each) for path, each in jobs if each.work == job.work]
            jobs = [pair for pair in jobs if pair not in same]
            opened = None
            try:
                opened = self._open(job)
                _, settings, commit = opened
                is_eager = any(each.takes_preview for _, each in same)
                on_preview = partial(self._finish_early, same) if is_eager else None
                result: dict[str, Any] = {"stats": self._first_stage(job, *opened, on_preview)}
                if not job.early and not self._complete(*opened, self._has_early_job):
                    continue  # it stays in the queue, behind the search that can do with less
                wanted = [each for path, each in same if path.exists()]  # or else it was dropped
                if wanted:
                    self._ask_for_references(job, *opened)
                if settings.vectors and commit and any(each.then_vectors for each in wanted):
                    self._queue.post("vectors", BuildJob(job.root, job.rev, job.settings))
            except Exception as error:
                opened, result = None, {"error": self._record_failure(error)}
            for path, each in same:
                self._queue.finish(path, each, result)
            try:
                if opened:
                    self._after_first_stage(*opened)
            except Exception as error:
                self._record_failure(error)

    def _finish_early(self, jobs: list[tuple[Path, BuildJob]], stats: Stats) -> None:
        """Answer the jobs that take a preview. A copy that nobody awaits joins `jobs` for each."""
        for path, job in [pair for pair in jobs if pair[1].takes_preview]:
            rest = job._replace(is_awaited=False, takes_preview=False)
            jobs.append((self._queue.post("index", rest), rest))
            self._queue.finish(path, job, {"stats": stats})

    def _first_stage(
        self,
        job: BuildJob,
        store: Store,
        settings: Settings,
        commit: str | None,
        on_preview: Callable[[Stats], None] | None = None,
    ) -> Stats:
        if commit is None:
            return make_stats(time.monotonic())
        context = BuildContext(store, settings, self._executor, self._report)
        stats = store.repairing(
            lambda: index_commit(context, commit, job.full, job.early, on_preview)
        )
        discard(self._queue.failure_path)
        return stats

    def _ask_for_references(
        self, job: BuildJob, store: Store, settings: Settings, commit: str | None
    ) -> None:
        if _is_early(store, settings, commit):
            self._queue.post("references", BuildJob(job.root, commit, job.settings))

    def _reference_stage(self, job: BuildJob, should_stop: Callable[[], bool]) -> bool:
        opened = self._open(job)
        if is_done := self._complete(*opened, should_stop):
            self._after_first_stage(*opened)
        return is_done

    def _complete(
        self, store: Store, settings: Settings, commit: str | None, should_stop: Callable[[], bool]
    ) -> bool:
        if commit is None or not _is_early(store, settings, commit):
            return True
        context = BuildContext(store, settings, self._executor, self._report)

        def complete() -> bool:
            index_commit(context, commit)  # in case a damaged segment has taken the index away
            return complete_commit(context, commit, should_stop)

        return store.repairing(complete)

    def _after_first_stage(self, store: Store, settings: Settings, commit: str | None) -> None:
        """Write the hooks' summary and collect garbage, which no request needs to wait for."""
        if not self._holds_lock() or _is_early(store, settings, commit):
            return
        is_head = commit == head_commit(store.repo)
        if commit and is_head and (index := load_commit(store, commit, fingerprint(settings))):
            try:
                write_summary(store.worktree, View(index.layers))
            except DamagedError as error:
                store.discard_damaged(error)
        self.collect(settings, keep_orphans=settings.vectors)

    def _serve_later(
        self, path: Path, job: BuildJob, stage: Callable[[BuildJob, Callable[[], bool]], bool]
    ) -> None:
        # A job posted again meanwhile replaces this file, and so is not lost with it.
        posted = signature(path)
        try:
            if not stage(job, lambda: self._is_needed_elsewhere() or not path.exists()):
                return
        except ModelError:
            pass  # answers and `status` tell of it
        except Exception as error:
            self._record_failure(error)
        if signature(path) == posted:
            discard(path)

    def _vector_stage(self, job: BuildJob, should_stop: Callable[[], bool]) -> bool:
        store, settings, commit = self._open(job)
        current = fingerprint(settings)

        def fill() -> bool:
            of_commit = load_commit(store, commit, current) if commit else None
            for index in (of_commit, load_index(store, store.overlay)):
                if index is None or not index.manifest.is_of(commit, current):
                    continue
                view = View(index.layers)
                if not fill_vectors(store, view, self._executor, self._report, should_stop):
                    return False
            return True

        # Queries need the model even where every vector came in a bundle.
        is_done = self._has_model(should_stop) and store.repairing(fill)
        if is_done and self._holds_lock() and not self._queue.has("index"):
            self.collect(settings)
        return is_done

    def _has_model(self, should_stop: Callable[[], bool]) -> bool:
        """The download has its own thread, so that a first stage never waits for the network."""
        if self._model is None:
            model = self._model = Future()

            def prepare() -> None:
                try:
                    model.set_result(self._executor.prepare_model())
                except Exception as error:
                    model.set_exception(error)

            Thread(target=prepare, daemon=True).start()
        while not should_stop():
            try:
                self._model.result(REPORT_SECONDS)
            except TimeoutError:
                self._report("Fetching the model", 0, 1)
                continue
            except ModelError as error:
                write_checksummed(self._queue.model_failure_path, str(error))
                raise
            discard(self._queue.model_failure_path)
            return True
        return False

    def _report(self, stage: str, done: int, total: int) -> None:
        self._progress(stage, done, total)
        if time.monotonic() - self._reported > REPORT_SECONDS and self._holds_lock():
            self._reported = time.monotonic()
            with contextlib.suppress(OSError):
                write_checksummed(self._queue.progress_path, [stage, done, total])

    def _record_failure(self, error: Exception) -> str:
        message = str(error)
        if not isinstance(error, ScroogeError):
            cause = error.strerror if isinstance(error, OSError) else None
            message = f"the build failed ({cause or repr(error)}); `scrooge build` tries again"
        if self._holds_lock() and not isinstance(error, _ObsoleteJobError):
            with contextlib.suppress(OSError):
                self._queue.record_failure(message)
        return message
