"""Edges between definitions: what one uses, and what uses it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...indexer.extract.references.model import ROLES, Ref
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline, until_deadline
from ..index.snapshot import File, Symbol
from .outline import Outline, owner_of
from .references import is_use, resolve
from .resolver import Resolver
from .rules import TYPE_KINDS
from .signatures import is_constructor
from .usages import Certainty, subtypes, usages_of
from .values import Named, Type, Value

RELATIONS = ("subtype", "override", *ROLES)  # of several between two symbols, the first is kept
MAX_GUESSES = 2  # a call on an unknown receiver is listed if so few methods have its name


class Edge(NamedTuple):
    file: File
    line: int
    symbol: Symbol | None  # none for code at the top level of a file
    relation: str
    certainty: Certainty = "resolved"
    is_dispatched: bool = False  # as in `Usage`

    @property
    def is_traced(self) -> bool:
        """Whether more than its name speaks for it."""
        return self.certainty == "resolved" or self.is_dispatched

    @property
    def name(self) -> str:
        return self.symbol.chunk.qualified if self.symbol else ""


def _to(symbol: Symbol, relation: str, certainty: Certainty = "resolved") -> Edge:
    return Edge(symbol.file, symbol.chunk.line, symbol, relation, certainty)


def dependencies(resolver: Resolver, symbols: Sequence[Symbol]) -> list[Edge]:
    """The definitions that the code of these symbols uses, or overrides."""
    return _distinct(until_deadline("dependencies", _dependencies(resolver, symbols)), symbols)


def _dependencies(resolver: Resolver, symbols: Sequence[Symbol]) -> Iterator[Edge]:
    listed: set[Hashable] = set()  # many calls may mean the same many overloads
    for symbol in symbols:
        outline, chunk = resolver.outline(symbol.file), symbol.chunk
        if overridden := _overridden(resolver, symbol):
            yield _to(overridden, "override")
        for ref in outline.refs_between(chunk.first, chunk.last):
            check_deadline()
            if not is_use(ref, outline):
                continue
            value = resolve(resolver, ref, outline)
            if isinstance(value, Named):
                if (value.symbols, ref.role) in listed:
                    continue
                listed.add((value.symbols, ref.role))
            yield from _meanings(resolver, ref, outline, value)


def _meanings(resolver: Resolver, ref: Ref, outline: Outline, value: Value) -> Iterator[Edge]:
    if isinstance(value, Named):
        is_certain = len({each.chunk.qualified for each in value.symbols}) == 1
        bodies = [each for each in value.symbols if "declaration" not in each.chunk.tags]
        for symbol in bodies or value.symbols:
            yield _to(symbol, ref.role, "resolved" if is_certain else "possible")
    elif value is None and ref.role == "call" and ref.receiver:
        namesakes = resolver.definitions(ref.name, outline.rules.family)
        for symbol in namesakes if len(namesakes) <= MAX_GUESSES else ():
            if owner_of(symbol):
                yield _to(symbol, ref.role, "possible")


def dependents(
    resolver: Resolver, symbols: Sequence[Symbol], with_subtypes: bool = True
) -> list[Edge]:
    """The code that uses these symbols, with their overrides and their subtypes."""
    edges = [
        Edge(use.outline.file, use.line, use.within, use.role, use.certainty, use.is_dispatched)
        for use in usages_of(resolver, symbols).found
    ]
    edges += heirs(resolver, symbols) if with_subtypes else []
    edges += until_deadline("overrides", _overrides(resolver, symbols))
    # An import says nothing more where the file goes on to use the symbol.
    using = {edge.file.path for edge in edges if edge.relation != "import"}
    kept = (e for e in edges if e.relation != "import" or e.file.path not in using)
    return _distinct(kept, symbols)


def heirs(resolver: Resolver, symbols: Sequence[Symbol]) -> list[Edge]:
    """The subtypes of those symbols that are types."""
    types = (resolver.types.of(each) for each in symbols if each.chunk.kind in TYPE_KINDS)
    return [_to(each, "subtype") for each in subtypes(resolver, *types)]


def _overrides(resolver: Resolver, methods: Sequence[Symbol]) -> Iterator[Edge]:
    """The methods that take the place of these in subtypes."""
    types = resolver.types
    owners: dict[str, dict[Type, None]] = defaultdict(dict)  # by the name of the method
    for method in methods:
        name = method.chunk.name
        owner = types.owner(method) if method.chunk.kind in CALLABLE_KINDS else None
        if owner is None or is_constructor(method):
            continue
        if len(resolver.definitions(name, owner.outline.rules.family)) > 1:
            owners[name][owner] = None
    for name, above in owners.items():
        for heir in map(types.of, subtypes(resolver, *above)):
            yield from (_to(each, "override") for each in types.declared(heir, name)[0])


def _overridden(resolver: Resolver, method: Symbol) -> Symbol | None:
    types, name = resolver.types, method.chunk.name
    owner = types.owner(method) if method.chunk.kind in CALLABLE_KINDS else None
    above = owner and resolver.ancestry.nearest_above(
        owner, ("defines", name), lambda each: types.declared(each, name)[0]
    )
    return types.declared(above, name)[0][0] if above else None


def _distinct(edges: Iterable[Edge], own: Sequence[Symbol]) -> list[Edge]:
    """One edge for each symbol, leaving out the members and the locals of `own`."""
    inside = {(each.file.path, each.chunk.qualified) for each in own}

    def is_inside(edge: Edge) -> bool:
        parts = edge.name.split(".")
        return any(
            (edge.file.path, ".".join(parts[: end + 1])) in inside for end in range(len(parts))
        )

    best: dict[tuple[str, str], Edge] = {}
    for edge in sorted(
        edges,
        key=lambda e: (e.certainty != "resolved", not e.is_dispatched, RELATIONS.index(e.relation)),
    ):
        if not is_inside(edge):
            best.setdefault((edge.file.path, edge.name), edge)
    return sorted(
        best.values(),
        key=lambda edge: (
            edge.certainty != "resolved",
            "test" in edge.file.tags,
            edge.file.path,
            edge.line,
        ),
    )
