"""A request's time limit, and its cancellation.

Python cannot stop a thread from outside, so work that may run long calls `check_deadline` as it
goes. That raises, which also keeps a half-made result out of every cache on the way up.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from threading import Event
from time import monotonic

from ..indexer.errors import ScroogeError


class CancelledError(ScroogeError):
    def __init__(self) -> None:
        super().__init__("the request was cancelled")


class TimeLimitError(ScroogeError):
    def __init__(self, seconds: float) -> None:
        self.limit = f"{seconds:g} s (the request_seconds setting)"
        super().__init__(
            f"the request was not finished in {self.limit}; narrow it, or raise the setting"
        )


@dataclass
class _Deadline:
    seconds: float
    end: float
    cancelled: Event | None


_current: ContextVar[_Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def deadline(seconds: float = inf, cancelled: Event | None = None) -> Iterator[None]:
    """Limit the work that this thread does inside the block."""
    token = _current.set(_Deadline(seconds, monotonic() + seconds, cancelled))
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def untimed() -> Iterator[None]:
    """The time inside the block does not count, and only cancellation interrupts it."""
    current, started = _current.get(), monotonic()
    try:
        with deadline(cancelled=current.cancelled if current else None):
            yield
    finally:
        if current:
            current.end += monotonic() - started


def check_cancelled() -> None:
    current = _current.get()
    if current and current.cancelled and current.cancelled.is_set():
        raise CancelledError


def check_deadline() -> None:
    """Raise if the request was cancelled or is out of time. Outside a request, do nothing."""
    check_cancelled()
    current = _current.get()
    if current and monotonic() > current.end:
        raise TimeLimitError(current.seconds)
