"""What a git hook runs, already in the background: queue HEAD, and see that a builder runs."""

import contextlib

from ..indexer.artifacts.store import Store
from ..indexer.errors import ScroogeError
from ..indexer.git.repository import find_repository
from ..indexer.settings import load_settings
from .builder.client import start_builder
from .builder.queue import HEAD, BuildJob, Queue


def main() -> None:
    store = Store(find_repository())
    queue = Queue(store)
    try:
        settings = load_settings(store.repo)
    except ScroogeError as error:
        store.prepare()
        queue.record_failure(str(error))
        return
    job = BuildJob(str(store.repo.root), HEAD, settings.to_dict(), then_vectors=True, early=True)
    queue.post("index", job)
    start_builder(store)


if __name__ == "__main__":
    with contextlib.suppress(ScroogeError, OSError):  # the next request reports it
        main()
