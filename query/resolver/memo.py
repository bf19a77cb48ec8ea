"""A cache for questions that may depend on each other, and on themselves."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import inf
from typing import Any, TypeVar, cast

from ..deadline import check_deadline

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])

MAX_NESTED = 40  # questions on the call stack at once; any number more may wait off the stack


@dataclass(slots=True)
class _Question:
    key: Hashable
    find: Callable[[], Any]
    shallowest_cycle: float = inf  # the depth of the first open question that its answer needed
    by_products: dict[Hashable, Any] = field(default_factory=dict)


class _StackFullError(Exception):
    """Unwinds the call stack, and leaves the questions open."""


def memoized(unknown: Any = None) -> Callable[[Method], Method]:
    """Keeps a method's answers in `self.remember`, by its arguments. A cycle gives `unknown`."""

    def decorate(method: Method) -> Method:
        def ask(self: Any, *arguments: Hashable) -> Any:
            found = self.remember((method, arguments), lambda: method(self, *arguments))
            return unknown if found is None else found

        return cast(Method, ask)

    return decorate


class Memo:
    """Keeps answers, and gives `None` to a question that is asked while it is being answered.

    What was worked out from such a `None` is provisional, and is dropped when the outermost
    question ends. Keeping it would make answers depend on the order in which they are asked for.
    """

    def __init__(self, known: dict[Hashable, Any]) -> None:
        self._known = known
        self._provisional: dict[Hashable, Any] = {}
        self._open: list[_Question] = []  # each waits for the next
        self._depths: dict[Hashable, int] = {}  # of the open questions
        self._bottom = 0  # the depth of the first question that is on the call stack

    def __call__(self, key: Hashable, find: Callable[[], T]) -> T | None:
        """`find()`, kept for each key; `None` where the answer depends on itself.

        `find` may be interrupted and called again, so it must have no side effects.
        """
        if key in self._known:
            return self._known[key]
        check_deadline()
        if key in self._depths or key in self._provisional:
            self._met_cycle(self._depths.get(key, 0))
            return self._provisional.get(key)
        depth = self._depths[key] = len(self._open)
        self._open.append(_Question(key, find))
        if depth == 0:
            return self._answer_all()
        if depth - self._bottom >= MAX_NESTED:
            raise _StackFullError
        return self._answer_last()

    def peek(self, key: Hashable) -> Any:
        """The answer, if it is already known."""
        return self._known.get(key)

    def also(self, answers: dict[Hashable, Any]) -> None:
        """Keep what the current question found out about others, unless it meets a cycle."""
        self._open[-1].by_products = answers

    def _answer_all(self) -> Any:
        """When the stack fills up, answer the last question, then ask those before it again."""
        try:
            while True:
                self._bottom = len(self._open) - 1
                try:
                    found = self._answer_last()
                except _StackFullError:
                    continue
                if not self._open:
                    return found
        finally:
            self._open.clear()
            self._depths.clear()
            self._provisional.clear()

    def _answer_last(self) -> Any:
        question = self._open[-1]
        found = question.find()
        self._open.pop()
        if question.shallowest_cycle < self._depths.pop(question.key):
            self._provisional[question.key] = found
            self._met_cycle(question.shallowest_cycle)
            return found
        if question.shallowest_cycle == inf:
            self._known.update(question.by_products)
        self._known[question.key] = found
        return found

    def _met_cycle(self, depth: float) -> None:
        asker = self._open[-1]
        asker.shallowest_cycle = min(asker.shallowest_cycle, depth)
