"""Groups files into batches for the parsers, and hands the results back one by one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ...extract.parse import Parsed, ParseJob
from .executor import Executor

T = TypeVar("T")
BATCH_BYTES = 200_000
BATCH_FILES = 64

_Item = tuple[T, ParseJob | None]


def parse_each(
    executor: Executor, items: Iterable[_Item[T]], size_of: Callable[[T], int], seconds: float
) -> Iterator[tuple[T, Parsed | None]]:
    """Each item with the result of its job, if it has one, in order."""
    under_way: deque[list[_Item[T]]] = deque()

    def batches() -> Iterator[list[ParseJob]]:
        for batch in _batched(items, size_of):
            under_way.append(batch)
            yield [job for _, job in batch if job]

    for results in map(iter, executor.parse(batches(), seconds)):
        for item, job in under_way.popleft():
            yield item, next(results) if job else None


def _batched(items: Iterable[_Item[T]], size_of: Callable[[T], int]) -> Iterator[list[_Item[T]]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item[0])
        if size >= BATCH_BYTES or len(batch) >= BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
