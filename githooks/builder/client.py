"""Start the builder, wait for it, or take its place."""

import contextlib
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator

from ...indexer.artifacts.store import Store
from ...indexer.base.checksummed import read_checksummed
from ...indexer.base.guarded import discard, touch, try_lock, write_file
from ...indexer.base.progress import Progress
from ...indexer.build.stats import Stats
from ...indexer.errors import ScroogeError
from ...indexer.fingerprint import require_same_engine
from ...indexer.git.command import git_environment
from .queue import BuildJob, Queue, Stage

POLL_SECONDS = 0.02
CHECK_SECONDS = 0.25
MOST_STARTS = 5
_started: list[subprocess.Popen[bytes]] = []  # kept until they end, so that none is left a zombie


def is_running(queue: Queue) -> bool:
    if not queue.lock_path.exists():
        return False
    if lock := try_lock(queue.lock_path):
        lock.release()
    return lock is None


def reap_builders() -> None:
    _started[:] = [each for each in _started if each.poll() is None]


def start_builder(store: Store, *options: str) -> subprocess.Popen[bytes]:
    """Start a builder that outlives this process. If one is at work, the new one ends at once."""
    reap_builders()
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        # -P keeps the working folder, which is the user's repository, off the path.
        [sys.executable, "-P", "-m", str(__package__), str(store.repo.root), *options],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=git_environment(),
        start_new_session=True,
        creationflags=flags,
    )
    _started.append(process)
    return process


def request_vectors(store: Store, job: BuildJob) -> None:
    request_later(store, "vectors", job)


def request_later(store: Store, stage: Stage, job: BuildJob) -> None:
    """Have the builder run a later stage, without waiting for it."""
    queue = Queue(store)
    queue.post(stage, job)
    if not is_running(queue):
        start_builder(store)


def request_index(store: Store, job: BuildJob, progress: Progress) -> Stats | None:
    """Have the builder run a first stage, and wait for it. None if the job vanished."""
    queue = Queue(store)
    path = queue.post("index", job._replace(is_awaited=True))
    child, starts, checked = start_builder(store, "--awaited"), 1, time.monotonic()
    while path.exists():
        time.sleep(POLL_SECONDS)
        if time.monotonic() - checked < CHECK_SECONDS:
            continue
        checked = time.monotonic()
        _relay(queue, progress)
        touch(path)
        if child.poll() is not None and not is_running(queue) and path.exists():
            require_same_engine()
            starts += 1
            if starts > MOST_STARTS:
                discard(path)
                raise ScroogeError("the index builder keeps ending; `scrooge build` shows why")
            child = start_builder(store, "--awaited")
    result = read_checksummed(path.with_suffix(".done")) or {}
    discard(path.with_suffix(".done"))
    if "error" in result:
        raise ScroogeError(result["error"])
    if not result and store.path.is_dir() and shutil.disk_usage(store.path).free < 2**20:
        raise ScroogeError(f"the disk that holds {store.path} is full; free some space")
    return result.get("stats")


@contextlib.contextmanager
def as_builder(store: Store, progress: Progress) -> Iterator[None]:
    """Hold the lock. A background builder hands it over after its current step, and a new one
    takes up whatever is queued afterwards."""
    queue = Queue(store)
    store.prepare()
    claim = queue.claim_path()
    try:
        while not (lock := try_lock(queue.lock_path, CHECK_SECONDS if claim.exists() else 0)):
            if not touch(claim):
                write_file(claim, b"")
            _relay(queue, progress)
    finally:
        discard(claim)
    try:
        yield
    finally:
        discard(queue.progress_path)
        lock.release()
    if queue.has_jobs():
        start_builder(store)


def _relay(queue: Queue, progress: Progress) -> None:
    """Pass on the builder's progress. Always reports, since that is what notices cancellation."""
    stage, done, total = read_checksummed(queue.progress_path) or ("Waiting for the builder", 0, 1)
    progress(stage, done, total)
