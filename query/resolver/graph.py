"""Edges between definitions: what one uses, and what uses it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...indexer.extract import usage_model as model
from ...indexer.extract.usage_model import Ref
from ..snapshot import File, Symbol
from .outline import Outline, owner_of
from .resolver import Resolver
from .rules import TYPE_KINDS
from .usages import ROLES, Certainty, is_declaration, overridden, overrides, subtypes, usages_of
from .values import Named

RELATIONS = ("subtype", "override", *ROLES)  # of several between two symbols, the first is kept
MAX_GUESSES = 2  # a call on an unknown receiver is listed if so few methods have its name


class Edge(NamedTuple):
    file: File
    line: int
    symbol: Symbol | None  # none for code at the top level of a file
    relation: str
    certainty: Certainty = "resolved"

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
        edges += [_to(each, "override") for each in overridden(resolver, symbol)[:1]]
        for ref in symbol.file.refs:
            if chunk.first <= ref.line <= chunk.last and ref.receiver != model.WHOLE_MODULE:
                edges += _meanings(resolver, ref, outline)
    return _distinct(edges, symbols)


def _meanings(resolver: Resolver, ref: Ref, outline: Outline) -> Iterator[Edge]:
    if is_declaration(outline, ref):
        return
    value = resolver.resolve(ref, outline)
    if isinstance(value, Named):
        is_certain = len({each.chunk.qualified for each in value.symbols}) == 1
        bodies = [each for each in value.symbols if "declaration" not in each.chunk.tags]
        for symbol in bodies or value.symbols:
            yield _to(symbol, ref.role, "resolved" if is_certain else "possible")
    elif value is None and ref.role == "call" and ref.receiver:
        namesakes = resolver.snapshot.definitions(ref.name)
        for symbol in namesakes if len(namesakes) <= MAX_GUESSES else ():
            if (
                owner_of(symbol)
                and resolver.outline(symbol.file).rules.family == outline.rules.family
            ):
                yield _to(symbol, ref.role, "possible")


def dependents(resolver: Resolver, symbols: Sequence[Symbol], imports: bool = True) -> list[Edge]:
    """The code that uses these symbols, with their subtypes and overrides."""
    edges = [
        Edge(usage.outline.file, usage.line, usage.within, usage.role, usage.certainty)
        for usage in usages_of(resolver, symbols).found
    ]
    for symbol in symbols:
        if symbol.chunk.kind in TYPE_KINDS:
            edges += [
                _to(each, "subtype") for each in subtypes(resolver, resolver.types.of(symbol))
            ]
        edges += [_to(each, "override") for each in overrides(resolver, symbol)]
    # An import says nothing more where the file goes on to use the symbol.
    using = {edge.file.path for edge in edges if edge.relation != "import"}
    kept = (e for e in edges if e.relation != "import" or (imports and e.file.path not in using))
    return _distinct(kept, symbols)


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
        edges, key=lambda e: (e.certainty != "resolved", RELATIONS.index(e.relation))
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
