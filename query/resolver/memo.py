"""A cache for questions that may depend on each other, and on themselves."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ..deadline import check_deadline

T = TypeVar("T")

MAX_DEPTH = 40  # questions that wait on each other; the answer to one more is "unknown"


class Memo:
    """An answer that was cut short by a question still open is dropped with that question.

    Keeping it would make later answers depend on the order in which they were asked for.
    """

    def __init__(self, known: dict[Hashable, Any]) -> None:
        self._known = known
        self._provisional: dict[Hashable, Any] = {}
        self._open: dict[Hashable, int] = {}  # the questions being answered, and their depths
        self._shallowest_cycle = MAX_DEPTH

    def __call__(self, key: Hashable, find: Callable[[], T]) -> T | None:
        """`find()`, once for each key; `None` where the answer depends on itself."""
        if key in self._known:
            return self._known[key]
        check_deadline()
        depth = len(self._open)
        if key in self._open or key in self._provisional or depth >= MAX_DEPTH:
            self._shallowest_cycle = min(self._shallowest_cycle, self._open.get(key, 0))
            return self._provisional.get(key)
        outer, self._shallowest_cycle = self._shallowest_cycle, MAX_DEPTH
        self._open[key] = depth
        try:
            found = find()
        finally:
            del self._open[key]
        if self._shallowest_cycle >= depth:
            self._known[key] = found
            self._shallowest_cycle = outer
        else:
            self._provisional[key] = found
            self._shallowest_cycle = min(outer, self._shallowest_cycle)
        if not depth:
            self._provisional.clear()
        return found
