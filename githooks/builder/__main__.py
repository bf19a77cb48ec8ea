"""The detached builder. Unless a job is expected, it loads little before it has the lock."""

import os
import sys
import time
from typing import TYPE_CHECKING

from ...indexer.artifacts.store import Store
from ...indexer.base.guarded import try_lock
from ...indexer.base.process import tune_process
from ...indexer.git.repository import find_repository
from .queue import Queue

if TYPE_CHECKING:
    from ...indexer.build.workers.executor import Executor

# Others take the lock for an instant, to see whether a builder runs.
LOCK_SECONDS = 0.2
EXPECTED_SECONDS, POLL_SECONDS = 3, 0.01


def _get_ready(queue: Queue) -> "Executor":
    """Load everything for a job that is about to be posted, and wait a little for it."""
    from .work import LocalExecutor  # by way of the module that imports all the rest

    executor = LocalExecutor()
    executor.start_parser()
    end = time.monotonic() + EXPECTED_SECONDS
    while not queue.has_jobs() and time.monotonic() < end:
        time.sleep(POLL_SECONDS)
    return executor


def main(root: str, *options: str) -> None:
    store = Store(find_repository(root))
    queue = Queue(store)
    executor = _get_ready(queue) if "--expected" in options else None
    # A job posted just as the lock is released is either seen by this loop, or its poster finds
    # the lock free and starts another builder.
    while queue.has_jobs():
        lock = try_lock(queue.lock_path, LOCK_SECONDS)
        if lock is None:
            return
        try:
            from .work import Builder, lower_priority

            if "--awaited" not in options:
                lower_priority()
            if not Builder(store, executor).serve():
                return
        finally:
            lock.release()


if __name__ == "__main__":
    tune_process()
    main(*sys.argv[1:])
    os._exit(0)  # a model download may still hang on its socket
