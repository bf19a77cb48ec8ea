"""Work for the builder: one small file for each job, in the store.

A job's file is removed only once its work is done, so the next builder takes up what a killed one
left. Its name starts with the engine that wrote it, as two installations may share a store.
"""

import contextlib
import os
import time
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from ...indexer.artifacts.store import Store, age
from ...indexer.base.checksummed import read_checksummed, write_checksummed
from ...indexer.base.guarded import discard
from ...indexer.base.hashing import digest
from ...indexer.fingerprint import engine

Stage = Literal["index", "references", "vectors"]
STAGES: tuple[Stage, ...] = get_args(Stage)
HEAD = "HEAD"
STALE_SECONDS = 30  # a process that waits keeps its file newer than this


class BuildJob(NamedTuple):
    root: str  # of the work tree that asks
    rev: str | None  # a commit id, HEAD as it is when the job's turn comes, or None outside git
    settings: dict[str, Any]
    full: bool = False
    then_vectors: bool = False
    is_awaited: bool = False
    early: bool = False  # the job is done once search can answer, and references may follow
    takes_preview: bool = False  # or sooner still, if the build publishes a preview

    @property
    def work(self) -> tuple[object, ...]:
        """One first stage serves all the jobs for which this is equal."""
        return self.root, self.rev, self.settings, self.full, self.early


class Queue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.folder = store.path / "queue"
        self.lock_path = store.path / "builder.lock"
        self.progress_path = store.path / "progress.json"
        self.failure_path = store.path / "failure.json"
        self.model_failure_path = store.path / "model-failure.json"

    def post(self, stage: Stage, job: BuildJob) -> Path:
        self._store.prepare()
        # Asking twice for the same later stage leaves one job; each first stage has its own waiter.
        name = f"{time.time_ns():x}{os.urandom(4).hex()}" if stage == "index" else digest(job)
        path = self.folder / f"{engine()}-{name}.{stage}"
        write_checksummed(path, job._asdict())
        return path

    def jobs(self, stage: Stage) -> list[tuple[Path, BuildJob]]:
        """This installation's jobs, newest first."""
        found = []
        for path in sorted(self.folder.glob(f"{engine()}-*.{stage}"), key=age):
            if value := read_checksummed(path):
                found.append((path, BuildJob(**value)))
            else:
                discard(path)
        return found

    def has(self, stage: Stage) -> bool:
        return any(self.folder.glob(f"{engine()}-*.{stage}"))

    def has_jobs(self) -> bool:
        return any(map(self.has, STAGES))

    def unawaited_jobs(self) -> list[Path]:
        """If one's file is removed, a later stage stops, and none follows a first stage."""
        return [path for stage in STAGES for path, job in self.jobs(stage) if not job.is_awaited]

    def finish(self, path: Path, job: BuildJob, result: dict[str, Any]) -> None:
        if job.is_awaited and path.exists():  # or else the store is gone, and is to stay so
            with contextlib.suppress(OSError):  # the waiter notices that there is no result
                write_checksummed(path.with_suffix(".done"), result)
        discard(path)

    def record_failure(self, message: str) -> None:
        write_checksummed(self.failure_path, {"error": message})

    def last_failure(self) -> str | None:
        return (read_checksummed(self.failure_path) or {}).get("error")

    def claim_path(self) -> Path:
        """A file here, kept fresh, asks a background builder to give up the lock."""
        return self.folder / f"{os.getpid()}.claim"

    def is_claimed(self) -> bool:
        """Whether a foreground build, or another installation's request, waits for the lock."""
        return any(
            age(path) < STALE_SECONDS and not path.name.startswith(engine())
            for pattern in ("*.claim", "*.index")
            for path in self.folder.glob(pattern)
        )

    def clear_stale(self) -> None:
        for path in self.folder.glob("*"):
            is_job = path.name.startswith(engine()) and path.suffix[1:] in STAGES
            if not is_job and age(path) > STALE_SECONDS:
                discard(path)
