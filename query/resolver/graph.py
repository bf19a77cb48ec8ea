"""Edges between definitions: what one uses, and what uses it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...indexer.extract.usage_model import ROLES, Ref
from ...indexer.languages import CALLABLE_KINDS
from ..snapshot import File, Symbol
from .outline import Outline, owner_of
from .references import is_use, resolve
from .resolver import Resolver
from .rules import TYPE_KINDS
from .signatures import is_constructor
from .usages import Certainty, subtypes, usages_of
from .values import Named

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
    edges = []
    for symbol in symbols:
        outline, chunk = resolver.outline(symbol.file), symbol.chunk
        edges += [_to(each, "override") for each in _overridden(resolver, symbol)[:1]]
        for ref in symbol.file.refs:
            if chunk.first <= ref.line <= chunk.last and is_use(ref, outline):
                edges += _meanings(resolver, ref, outline)
    return _distinct(edges, symbols)


def _meanings(resolver: Resolver, ref: Ref, outline: Outline) -> Iterator[Edge]:
    value = resolve(resolver, ref, outline)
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


def dependents(resolver: Resolver, symbols: Sequence[Symbol]) -> list[Edge]:
    """The code that uses these symbols, with their subtypes and overrides."""
    edges = [
        Edge(use.outline.file, use.line, use.within, use.role, use.certainty, use.is_dispatched)
        for use in usages_of(resolver, symbols).found
    ]
    types = (resolver.types.of(each) for each in symbols if each.chunk.kind in TYPE_KINDS)
    edges += [_to(each, "subtype") for each in subtypes(resolver, *types)]
    for symbol in symbols:
        edges += [_to(each, "override") for each in _overrides(resolver, symbol)]
    # An import says nothing more where the file goes on to use the symbol.
    using = {edge.file.path for edge in edges if edge.relation != "import"}
    kept = (e for e in edges if e.relation != "import" or e.file.path not in using)
    return _distinct(kept, symbols)


def _overrides(resolver: Resolver, method: Symbol) -> list[Symbol]:
    """The methods that take the place of this one in subtypes."""
    types, name = resolver.types, method.chunk.name
    owner = types.owner(method) if method.chunk.kind in CALLABLE_KINDS else None
    if owner is None or is_constructor(method):
        return []
    if len(resolver.definitions(name, owner.outline.rules.family)) < 2:
        return []
    below = map(types.of, subtypes(resolver, owner))
    return [each for type in below for each in types.declared(type, name)[0]]


def _overridden(resolver: Resolver, method: Symbol) -> list[Symbol]:
    types = resolver.types
    owner = types.owner(method) if method.chunk.kind in CALLABLE_KINDS else None
    above = types.lineage(owner)[1:] if owner else []
    return [each for type in above for each in types.declared(type, method.chunk.name)[0]]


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
