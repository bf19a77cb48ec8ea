"""Follows a change outwards: to what uses it, and to what uses that."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ..deadline import check_deadline, until_deadline
from ..index.snapshot import Symbol
from ..resolver.graph import Edge, dependents, subtype_edges
from ..resolver.outline import grouped
from ..resolver.resolver import Resolver
from .suite import Suite

AFFECTED = "affected symbols"  # as the notice of the time limit calls them
MAX_FOLLOWED = 300  # symbols whose users are looked up beyond the first step


class Spread:
    """`reached` holds each affected symbol once, with its distance."""

    def __init__(self, resolver: Resolver, suite: Suite) -> None:
        self.resolver, self._suite = resolver, suite
        self.reached: dict[tuple[str, str], tuple[int, Edge]] = {}
        self.unused: list[Symbol] = []  # the origins for which no user was found
        self.is_cut_short = False

    def follow(
        self, origins: Sequence[Sequence[Symbol]], broken: Iterable[Edge], depth: int
    ) -> None:
        """Calls on unknown receivers are not followed: a wrong guess would pull in its users."""
        edges = [*broken, *until_deadline(AFFECTED, self._first_step(origins))]
        followed = {(each.file.path, each.chunk.qualified) for group in origins for each in group}
        limit = len(followed) + MAX_FOLLOWED
        for distance in range(1, depth + 1):
            frontier = []
            for edge in sorted(edges, key=lambda edge: edge.certainty != "resolved"):
                key = edge.file.path, edge.name
                _, known = self.reached.get(key, (0, None))
                is_resolved = edge.certainty == "resolved"
                if known is None or (is_resolved and known.certainty == "possible"):
                    self.reached[key] = distance, edge
                if distance == depth or not edge.symbol or key in followed or not edge.is_traced:
                    continue
                if not self._suite.case_at(edge.file, edge.line):
                    self.is_cut_short |= len(followed) >= limit
                    if len(followed) < limit:
                        followed.add(key)
                        frontier.append((edge.symbol, is_resolved))
            edges = until_deadline(AFFECTED, self._next_step(frontier)) if frontier else []

    def _first_step(self, origins: Sequence[Sequence[Symbol]]) -> Iterator[Edge]:
        for group in origins:
            yield from self._users(group)
            check_deadline()

    def _next_step(self, frontier: Sequence[tuple[Symbol, bool]]) -> Iterator[Edge]:
        """Symbols of one name are searched for together, and so are the subtypes of all."""
        for is_resolved in (True, False):
            symbols = [symbol for symbol, is_sure in frontier if is_sure == is_resolved]
            groups = search_groups(self.resolver, symbols)
            searches = (dependents(self.resolver, each, with_subtypes=False) for each in groups)
            for edges in chain([subtype_edges(self.resolver, symbols)], searches):
                for edge in edges:
                    # What overrides or only imports an affected symbol does not run its code.
                    if edge.relation not in ("import", "override"):
                        yield edge if is_resolved else _as_possible(edge)
                check_deadline()

    def _users(self, symbols: Sequence[Symbol]) -> Iterator[Edge]:
        edges = dependents(self.resolver, symbols)
        yield from edges
        if not edges:
            self.unused.append(symbols[0])
        owners = (implicit_owner(self.resolver, each, edges) for each in symbols)
        users = dependents(self.resolver, list(filter(None, owners)))
        yield from (_as_possible(edge) for edge in users if edge.relation != "import")


def search_groups(resolver: Resolver, symbols: Iterable[Symbol]) -> Iterable[list[Symbol]]:
    """By name. A constructor is called by the name of its class, so it is searched for alone."""
    is_alone = resolver.types.is_constructor
    return grouped(symbols, lambda each: each if is_alone(each) else each.chunk.name).values()


def implicit_owner(resolver: Resolver, symbol: Symbol, users: Sequence[Edge]) -> Symbol | None:
    """The type of a method that the language or a framework calls: any user of it may run that."""
    types, name = resolver.types, symbol.chunk.name
    owner = types.owner(symbol) if symbol.chunk.kind == "method" else None
    if owner is None or types.is_constructor(symbol):
        return None
    if name.startswith("__") or name in owner.outline.rules.implicit_calls:
        return owner.symbol
    is_called = any(edge.relation == "call" and edge.is_traced for edge in users)
    return None if is_called or resolver.ancestry.is_complete(owner) else owner.symbol


def _as_possible(edge: Edge) -> Edge:
    """An edge that is no surer than the possible one that led to it."""
    return edge._replace(certainty="possible", is_dispatched=edge.is_traced)
