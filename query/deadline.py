"""A request's time limit, and its cancellation.

Python cannot stop a thread from outside, so work that may run long calls `check_deadline` as it
goes. That raises, which also keeps a half-made result out of every cache on the way up.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from threading import Event
from time import monotonic
from typing import TypeVar

from ..indexer.errors import ScroogeError

T = TypeVar("T")


class CancelledError(ScroogeError):
    def __init__(self) -> None:
        super().__init__("the request was cancelled")


class TimeLimitError(ScroogeError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"{_stopped(seconds)} with no answer; narrow it, or raise the setting")


def _stopped(seconds: float) -> str:
    return f"the request stopped at its limit of {seconds:g} s (the request_seconds setting)"


@dataclass
class _Deadline:
    seconds: float
    end: float
    cancelled: Event | None
    unfinished: list[str] = field(default_factory=list)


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


def until_deadline(what: str, items: Iterable[T]) -> list[T]:
    """As many items as come in time. `what` names them in the notice, if that is not all."""
    found: list[T] = []
    try:
        for item in items:
            found.append(item)
    except TimeLimitError:
        if current := _current.get():
            current.unfinished.append(what)
    return found


def unfinished() -> str:
    """The notice of what `until_deadline` has left out in this request; empty if nothing."""
    current = _current.get()
    if current is None or not current.unfinished:
        return ""
    missing = ", ".join(dict.fromkeys(current.unfinished))
    return f"incomplete: {_stopped(current.seconds)}; may be missing: {missing}"
