"""What lies next to a definition: its callers, its callees and its tests."""

from typing import NamedTuple

from ...indexer.languages import CALLABLE_KINDS
from ..impact.nearest import NearestTests
from ..impact.suite import Suite, is_test_code
from ..index.snapshot import File, Symbol
from ..resolver.graph import Edge, dependencies, dependents
from ..resolver.outline import closeness
from ..resolver.resolver import Resolver

MOST_USERS = 150  # files that use a name, past which tracing them would slow the answer down


class Neighbours(NamedTuple):
    symbol: Symbol
    callers: list[Edge] | None  # none if the name is too common to trace here
    callees: list[Edge]
    tests: list[File]


def neighbours_of(resolver: Resolver, symbol: Symbol) -> Neighbours:
    """Each list has the most telling first."""

    def order(edge: Edge) -> tuple[bool, int, float]:
        nearness = closeness(edge.file.path, symbol.file.path) + (edge.file is symbol.file)
        return edge.certainty != "resolved", -nearness, -edge.file.rank

    callees = [e for e in dependencies(resolver, [symbol]) if e.relation == "call" and e.is_traced]
    if len(resolver.snapshot.users(symbol.chunk.name)) > MOST_USERS:
        return Neighbours(symbol, None, sorted(callees, key=order), [])
    users = dependents(resolver, [symbol], with_subtypes=False)
    roles = ("call", "other") if symbol.chunk.kind in CALLABLE_KINDS else ("call", "other", "type")
    callers = [e for e in users if e.relation in roles and not is_test_code(e.file, e.symbol)]
    tests = NearestTests(resolver, Suite(resolver), depth=1)
    tests.add_symbols([symbol])
    callers.sort(key=order)
    return Neighbours(symbol, callers, sorted(callees, key=order), tests.ranked())
