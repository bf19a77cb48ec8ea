"""Parsing and embedding on an existing Dask cluster. Every task carries its own input, so workers
need no checkout, and the scheduler gives a lost worker's tasks to another."""

import contextlib
import logging
import operator
import pickle
import pkgutil
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from threading import Thread
from typing import Any

import numpy as np

from ...embedding.embedder import load_embedder
from ...embedding.model import MODEL_TAG, ModelError, fetch_model
from ...errors import ScroogeError
from ...extract.parse import Parsed, ParseJob
from ...fingerprint import engine
from .executor import in_order
from .pool import Workers

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 10
LOST_WORKERS_SECONDS = 60  # time for a supervisor to start them again
BATCHES_PER_TASK = 4  # scheduling a task takes milliseconds, so each should run far longer
TASKS_PER_THREAD = 3
_POLL_SECONDS = 1
_parsers = Workers()  # child processes, so that a grammar's crash does not end the Dask worker


class ClusterExecutor:
    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        try:
            self._threads = self._await_workers(FIRST_WORKER_SECONDS)
            # Looked up on a worker: the scheduler would need Scrooge to unpickle the function.
            self._entry = self._client.submit(pkgutil.resolve_name, f"{__name__}:run_task")
            self._submit("parse", []).result()
        except BaseException:
            self.close()
            raise

    def parse(
        self, batches: Iterable[Sequence[ParseJob]], seconds: float
    ) -> Generator[list[Parsed]]:
        return self._map("parse", batches, seconds)

    def embed(self, batches: Iterable[Sequence[str]]) -> Generator[np.ndarray]:
        return self._map("embed", batches)

    def prepare_model(self) -> None:
        """Workers fetch their own. This machine needs it only for queries, which can do without."""
        self._submit("embed", [[]]).result()
        with contextlib.suppress(ModelError):
            fetch_model()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    def _map(self, work: str, batches: Iterable[Any], *arguments: Any) -> Generator[Any]:
        source = iter(batches)
        groups = iter(lambda: list(islice(source, BATCHES_PER_TASK)), [])  # until one is empty
        ahead = TASKS_PER_THREAD * self._threads
        tasks = in_order(lambda group: self._submit(work, group, *arguments), groups, ahead)
        with contextlib.closing(tasks):
            for results in tasks:
                yield from results

    def _submit(self, work: str, batches: list[Any], *arguments: Any) -> "_ClusterTask":
        # As bytes, since Dask searches lists and tuples for the names of other tasks.
        payload = pickle.dumps((work, batches, arguments))
        with self.explained():
            call = operator.call, self._entry, _installation(), payload
            return _ClusterTask(self, self._client.submit(*call, pure=False))

    def wait(self, future: Any) -> Any:
        """Dask would wait for ever once the last worker is gone."""
        with self.explained():
            while not future.done():
                with contextlib.suppress(TimeoutError):
                    return future.result(_POLL_SECONDS)
                self._await_workers(LOST_WORKERS_SECONDS)
            return future.result()

    def _await_workers(self, seconds: float) -> int:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with self.explained():
                if threads := sum(self._client.nthreads().values()):
                    return threads
            time.sleep(_POLL_SECONDS / 5)
        raise ScroogeError(
            f"the Dask scheduler at {self._address} has had no worker for {seconds:g} s; "
            f"start one with `dask worker {self._address}`"
        )

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        """Turns the cluster's failures into one line."""
        cluster = f"the Dask cluster at {self._address}"
        try:
            yield
        except ScroogeError:
            raise
        except ImportError as error:
            message = f"a worker of {cluster} lacks {error.name}; install this Scrooge on each one"
            raise ScroogeError(message) from None
        except Exception as error:  # Dask's errors share no base, and a task may raise anything
            is_lost = isinstance(error, CancelledError) or self._client.status != "running"
            cause = "the scheduler was lost" if is_lost else f"{type(error).__name__}: {error}"
            raise ScroogeError(f"{cluster} failed ({cause}); build again to go on") from None


class _ClusterTask:
    def __init__(self, executor: ClusterExecutor, future: Any) -> None:
        self._executor = executor
        self._future = future

    def result(self) -> list[Any]:
        return pickle.loads(self._executor.wait(self._future))

    def cancel(self) -> None:
        self._future.release()  # Dask's `cancel` would wait for the scheduler's reply


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ScroogeError(
            "--scheduler needs Dask; install Scrooge with its `dask` extra"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    advice = "give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786"
    if not address.strip():  # Dask would start a cluster of its own
        raise ScroogeError(f"the scheduler's address is empty; {advice}")
    clients = []

    def connect() -> None:
        with contextlib.suppress(Exception):  # whatever answers there may provoke anything
            clients.append(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))

    # Dask's timeout leaves out the handshake, which never ends on a port such as the dashboard's.
    thread = Thread(target=connect, daemon=True)
    thread.start()
    thread.join(2 * CONNECT_SECONDS)
    if not clients:
        raise ScroogeError(f"cannot reach a Dask scheduler at {address}; {advice}")
    return clients[0]


def _installation() -> str:
    return f"{engine()}-{MODEL_TAG}"


def run_task(installation: str, payload: bytes) -> bytes:
    """What a Dask worker runs. Each task checks the installation, as workers come and go."""
    if installation != _installation():
        raise ScroogeError(
            "a Dask worker has another release of Scrooge or of its grammars; "
            "install the same on every worker, and restart them"
        )
    work, batches, arguments = pickle.loads(payload)
    if work == "parse":
        return pickle.dumps([_parsers.parse(jobs, *arguments) for jobs in batches])
    return pickle.dumps(list(map(_embed, batches)))


def _embed(texts: Sequence[str]) -> np.ndarray:
    try:
        fetch_model()
        return load_embedder().embed(texts)
    except ModelError as error:
        raise ModelError(f"on a Dask worker, {error}") from None
