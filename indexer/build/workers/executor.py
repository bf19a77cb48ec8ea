"""Where a build's heavy work runs. A cluster can stand in for this machine's cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol, TypeVar

import numpy as np

from ...embedding.embedder import load_embedder
from ...embedding.model import fetch_model
from ...extract.parse import Parsed, ParseJob
from .pool import Workers

T = TypeVar("T")
R = TypeVar("R", covariant=True)

MOST_PARSERS = 12  # more would only wait for the process that writes the segment
PARSED_AHEAD = 80  # batches, so that workers stay busy while the writer goes through prose


class Executor(Protocol):
    """Both methods give one result per batch, in order, and read only a few batches ahead."""

    def parse(
        self, batches: Iterable[Sequence[ParseJob]], seconds: float
    ) -> Generator[list[Parsed]]: ...

    def embed(self, batches: Iterable[Sequence[str]]) -> Generator[np.ndarray]: ...

    def prepare_model(self) -> None:
        """Make sure that `embed` has its model. This may download it."""


class LocalExecutor:
    def __init__(self) -> None:
        self.parsed = self.embedded = 0  # files and texts so far
        self._workers = Workers()
        usable = getattr(os, "sched_getaffinity", None)
        self._cores = len(usable(0)) if usable else os.cpu_count() or 1

    def parse(
        self, batches: Iterable[Sequence[ParseJob]], seconds: float
    ) -> Generator[list[Parsed]]:
        work, threads = (
            partial(self._workers.parse, seconds=seconds),
            min(self._cores, MOST_PARSERS),
        )
        try:
            for results in _in_threads(work, batches, threads, PARSED_AHEAD):
                self.parsed += len(results)
                yield results
        finally:
            self._workers.close(keep=1)  # a server's next edit finds one ready

    def embed(self, batches: Iterable[Sequence[str]]) -> Generator[np.ndarray]:
        for codes in _in_threads(load_embedder().embed, batches, self._cores, 6 * self._cores):
            self.embedded += len(codes)
            yield codes

    def prepare_model(self) -> None:
        fetch_model()

    def start_parser(self) -> None:
        self._workers.start_one()

    def close(self) -> None:
        self._workers.close()


class Task(Protocol[R]):
    """The part of a future that `in_order` needs."""

    def result(self) -> R: ...

    def cancel(self) -> object: ...


def in_order(submit: Callable[[T], Task[R]], items: Iterable[T], ahead: int) -> Generator[R]:
    """Results in the order of `items`, with at most `ahead` of them under way."""
    pending: deque[Task[R]] = deque()
    try:
        for item in items:
            pending.append(submit(item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _in_threads(
    work: Callable[[T], R], items: Iterable[T], threads: int, ahead: int
) -> Generator[R]:
    with ThreadPoolExecutor(threads) as pool:
        yield from in_order(lambda item: pool.submit(work, item), items, ahead)
