"""What a symbol uses, or what uses it, at more than one step."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..deadline import check_deadline, until_deadline
from ..index.snapshot import Symbol
from ..resolver.graph import Edge, dependencies, dependents
from ..resolver.resolver import Resolver
from .dispatch import implementations

Direction = Literal["forward", "reverse"]
MOST_FOLLOWED = 500  # symbols beyond the first step
_FINDERS = {"forward": dependencies, "reverse": dependents}


class Link(NamedTuple):
    direction: Direction
    edge: Edge
    distance: int = 1
    via: str = ""  # the symbol one step nearer


class Reach:
    """`links` holds each symbol once, at its least distance."""

    def __init__(
        self, resolver: Resolver, symbols: Sequence[Symbol], direction: Direction, depth: int
    ) -> None:
        self._resolver, self._find = resolver, _FINDERS[direction]
        self._seen = {(each.file, each.chunk.qualified) for each in symbols}
        self.is_cut_short = False
        self.links = [Link(direction, edge) for edge in self._find(resolver, symbols)]
        self.links += until_deadline("further steps", self._further(self.links, depth))

    def _further(self, links: Sequence[Link], depth: int) -> Iterator[Link]:
        self._seen.update((link.edge.file, link.edge.name) for link in links)
        queue, followed = list(links), 0
        for link in queue:
            if link.distance >= depth or not _leads_on(link):
                continue
            if followed == MOST_FOLLOWED:
                self.is_cut_short = True
                return
            followed += 1
            check_deadline()
            for edge in self._next(link):
                if (edge.file, edge.name) not in self._seen:
                    self._seen.add((edge.file, edge.name))
                    if link.edge.certainty == "possible":
                        edge = edge._replace(certainty="possible", is_dispatched=edge.is_traced)
                    queue.append(Link(link.direction, edge, link.distance + 1, link.edge.name))
                    yield queue[-1]

    def _next(self, link: Link) -> Iterator[Edge]:
        """A call of a method goes on in its overrides too."""
        symbol = link.edge.symbol
        assert symbol
        yield from self._find(self._resolver, [symbol])
        if (link.direction, link.edge.relation) == ("forward", "call"):
            for each in implementations(self._resolver, symbol, None):
                yield Edge(each.file, each.chunk.line, each, "implementation", "possible", True)


def _leads_on(link: Link) -> bool:
    """A guess would pull in all that it uses, and so would a type that is only named."""
    edge = link.edge
    passed_over = ("import", "override", *(["type"] if link.direction == "forward" else []))
    return edge.symbol is not None and edge.is_traced and edge.relation not in passed_over
