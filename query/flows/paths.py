"""The search for the shortest call paths."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from ..deadline import check_deadline, until_deadline
from ..impact.suite import is_test_code
from ..index.snapshot import File, Symbol
from ..resolver.resolver import Resolver
from ..resolver.rules import TYPE_KINDS
from ..resolver.usages import usages_of
from .graph import FlowGraph, members_of, whole_scope
from .hints import unlikely
from .model import Path, Relation, Scope, Step

MOST_PATHS = 3
MOST_SCOPES = 20_000
MOST_STEPS = 50  # of one path
# In tenths of a call. A matching name is weak evidence, so a longer path that is traced wins.
COSTS: dict[Relation, int] = {
    "call": 10,
    "override": 11,
    "callback": 11,
    "passed": 12,
    "maker": 25,
    "name": 35,
}
UNLIKELY = 30  # more for a step that the path so far speaks against
SLACK = 15  # a path that costs this much more than the best is still given
SCOPES_AFTER_A_FIND = 300  # that the search for further paths may visit, beyond twice those before


class Walk:
    """Visits what some definitions may run, the nearest first."""

    def __init__(
        self,
        steps: Callable[[Scope], Sequence[Step]],
        starts: Sequence[Symbol],
        with_tests: bool,
        cost: Callable[[Step], int] = lambda step: COSTS[step.relation],
    ) -> None:
        self._steps, self._starts, self._with_tests, self._cost = steps, starts, with_tests, cost
        self.routes: dict[Scope, list[set[str]]] = {}  # the names on each path taken to a scope
        self.depth = 0  # of the longest path so far
        self.is_exhausted = False

    def paths(self, most_routes: int = 1) -> Iterator[tuple[int, Path]]:
        """Each scope's best paths with their costs, without mere detours from a better one."""
        order = count()
        queue = [(0, next(order), Path(whole_scope(each, is_open=True))) for each in self._starts]
        while queue:
            check_deadline()
            cost, _, path = heappop(queue)
            routes, names = self.routes.setdefault(path.end, []), {s.name for s in path.scopes}
            if len(routes) >= most_routes or any(each <= names for each in routes):
                continue
            routes.append(names)
            self.depth = max(self.depth, len(path.steps))
            yield cost, path
            if len(path.steps) == MOST_STEPS:
                continue
            behind = {(scope.symbol, scope.part) for scope in path.scopes}
            steps = self._steps(path.end)
            doubted = unlikely(path, steps)
            for step in steps:
                is_new = (step.to.symbol, step.to.part) not in behind
                is_wanted = self._with_tests or not is_test_code(step.to.file, step.to.symbol)
                if is_new and is_wanted and len(self.routes.get(step.to, ())) < most_routes:
                    added = self._cost(step) + UNLIKELY * (step in doubted)
                    longer = Path(
                        path.start, (*path.steps, step), path.is_unlikely or step in doubted
                    )
                    heappush(queue, (cost + added, next(order), longer))
        self.is_exhausted = self.depth < MOST_STEPS


class Search(NamedTuple):
    paths: list[Path]  # the shortest first
    definitions: int  # that it looked at
    depth: int
    is_exhausted: bool  # it looked at all that the start can reach
    with_tests: bool


def with_members(symbols: Sequence[Symbol]) -> list[Symbol]:
    """A type stands for its methods too."""
    types = (each for each in symbols if each.chunk.kind in TYPE_KINDS)
    return [*symbols, *(member for each in types for member in members_of(each))]


def find_paths(
    resolver: Resolver,
    starts: Sequence[Symbol],
    targets: Sequence[Symbol],
    most_scopes: int = MOST_SCOPES,
) -> Search:
    """Test code is passed through only if all the starts, or all the targets, lie in it."""
    with_tests = any(all(is_test_code(s.file, s) for s in ends) for ends in (starts, targets))
    goal = _Goal(resolver, targets)
    walk = Walk(goal.steps, with_members(starts), with_tests)

    def search() -> Iterator[Path]:
        most_cost, limit, routes = None, most_scopes, set()
        for cost, path in walk.paths(MOST_PATHS):
            if len(walk.routes) > limit or (most_cost is not None and cost > most_cost):
                return
            route = tuple(scope.name for scope in path.scopes)
            if not (path.steps and goal.holds(path.end)) or route in routes:
                continue
            if most_cost is None:
                most_cost = cost + SLACK
                limit = min(limit, 2 * len(walk.routes) + SCOPES_AFTER_A_FIND)
            routes.add(route)
            yield path
            if len(routes) == MOST_PATHS:
                return

    paths = until_deadline("call paths", search())
    definitions = len({scope.symbol for scope in walk.routes})
    return Search(paths, definitions, walk.depth, walk.is_exhausted, with_tests)


class _Goal:
    """The flow graph, ending at the targets, and with every use of them that `callers` lists."""

    def __init__(self, resolver: Resolver, targets: Sequence[Symbol]) -> None:
        self._resolver, self._named = resolver, targets
        self._targets = set(with_members(targets))
        self._graph = FlowGraph(resolver, self._targets)
        self._untraced: set[tuple[File, int, str]] | None = None

    def holds(self, scope: Scope) -> bool:
        return scope.part is None and scope.symbol in self._targets

    def steps(self, scope: Scope) -> list[Step]:
        if self.holds(scope) and not scope.is_open:
            return []
        steps = self._graph.steps(scope)
        if any(self.holds(step.to) for step in steps):
            return steps
        if self._untraced is None:
            usages = usages_of(self._resolver, self._named).found
            self._untraced = {
                (each.outline.file, each.line, each.name)
                for each in usages
                if each.role == "call" and each.certainty == "possible" and not each.is_dispatched
            }
        for ref in self._graph.refs(scope) if self._untraced else ():
            if (scope.file, ref.line, ref.name) in self._untraced:
                return [*steps, Step(ref.line, whole_scope(self._named[0]), "name")]
        return steps
