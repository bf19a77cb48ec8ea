"""Edges between definitions: what one uses, and what uses it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, filterfalse
from typing import NamedTuple

from ...indexer.extract.references.model import ROLES, Ref
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline, until_deadline
from ..index.snapshot import File, Symbol
from .outline import Outline, dotted, owner_of
from .references import fields_meant, is_use, resolve
from .resolver import Resolver
from .rules import INTERFACE_KINDS, TYPE_KINDS, is_property
from .usages import Certainty, listing_order, subtypes, usages_of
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
        """Whether it rests on more than a matching name."""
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
        if overridden := _overridden(resolver.reaches.of(symbol.file), symbol):
            yield _to(overridden, "override")
        for ref in outline.refs_between(chunk.first, chunk.last):
            check_deadline()
            if not is_use(ref, outline) or _is_base_of_holder(ref, symbol, outline):
                continue
            value = resolve(resolver, ref, outline)
            if isinstance(value, Named):
                if (value.symbols, value.variable, ref.role) in listed:
                    continue
                listed.add((value.symbols, value.variable, ref.role))
            yield from _meanings(resolver, ref, outline, value)


def _is_base_of_holder(ref: Ref, member: Symbol, outline: Outline) -> bool:
    """A member may share its line with the header of its class."""
    user = outline.user_of(ref.name, ref.line) if ref.role == "inherit" else None
    return user is not None and user.index == member.chunk.parent


def _meanings(resolver: Resolver, ref: Ref, outline: Outline, value: Value) -> Iterator[Edge]:
    if fields := fields_meant(resolver, ref, value):
        yield _to(fields[0], ref.role)
    elif isinstance(value, Named):
        is_certain = len({each.chunk.qualified for each in value.symbols}) == 1
        bodies = [each for each in value.symbols if "declaration" not in each.chunk.tags]
        for symbol in bodies or value.symbols:
            yield _to(symbol, ref.role, "resolved" if is_certain else "possible")
    elif value is None:
        yield from (_to(each, ref.role, "possible") for each in guesses(resolver, ref, outline))


def guesses(resolver: Resolver, ref: Ref, outline: Outline) -> list[Symbol]:
    """The methods that a call on an unknown receiver may mean, if they are few."""
    if ref.role != "call" or not ref.receiver:
        return []
    named = resolver.reaches.of(outline.file).definitions(ref.name, outline.family)
    return list(filter(owner_of, named)) if len(named) <= MAX_GUESSES else []


def dependents(
    resolver: Resolver, symbols: Sequence[Symbol], with_subtypes: bool = True
) -> list[Edge]:
    """The code that uses these symbols, with their overrides and their subtypes."""
    edges = [
        Edge(use.outline.file, use.line, use.within, use.role, use.certainty, use.is_dispatched)
        for use in usages_of(resolver, symbols).found
    ]
    edges += subtype_edges(resolver, symbols) if with_subtypes else []
    edges += until_deadline("overrides", _overrides(resolver, symbols))
    # An import says nothing more where the file goes on to use the symbol.
    using = {edge.file.path for edge in edges if edge.relation != "import"}
    kept = (e for e in edges if e.relation != "import" or e.file.path not in using)
    return _distinct(kept, symbols)


def subtype_edges(resolver: Resolver, symbols: Sequence[Symbol]) -> list[Edge]:
    """The subtypes of those symbols that are types."""
    types = (resolver.types.of(each) for each in symbols if each.chunk.kind in TYPE_KINDS)
    return [_to(each, "subtype") for each in subtypes(resolver, *types)]


def _overrides(resolver: Resolver, symbols: Sequence[Symbol]) -> Iterator[Edge]:
    """The members that take the place of these in subtypes."""
    types = resolver.types
    by_name: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in symbols:
        name, family = symbol.chunk.name, resolver.outline(symbol.file).family
        # Fields are not among the definitions, so for them there is no such quick test.
        has_namesake = symbol.chunk.kind == "field" or len(resolver.definitions(name, family)) > 1
        if (has_namesake or resolver.fields(name, family)) and _can_be_overridden(resolver, symbol):
            by_name[name].append(symbol)
    for name, members in by_name.items():
        owners = dict.fromkeys(filter(None, map(types.owner, members)))
        shapes = {_shape(resolver, each) for each in members}
        for subtype in map(types.of, subtypes(resolver, *owners)):
            seen_from = resolver.reaches.of(subtype.outline.file)
            for each in _declared(seen_from, subtype, name):
                if _shape(seen_from, each) in shapes:
                    yield _to(each, "override")


def _overridden(resolver: Resolver, symbol: Symbol) -> Symbol | None:
    owner = resolver.types.owner(symbol) if _can_override(resolver, symbol) else None
    if owner is None:
        return None
    name, shape = symbol.chunk.name, _shape(resolver, symbol)

    def alike_in(type: Type) -> list[Symbol]:
        alike = (s for s in _declared(resolver, type, name) if _shape(resolver, s) == shape)
        return [each for each in alike if _can_be_overridden(resolver, each)]

    above = resolver.ancestry.nearest_above(owner, ("can be overridden", name, shape), alike_in)
    return alike_in(above)[0] if above else None


def _declared(resolver: Resolver, type: Type, name: str) -> list[Symbol]:
    """The members of a name that a type declares, and that can take part in overriding."""
    symbols, field = resolver.members.declared(type, name)
    is_apart = type.outline.rules.tells_fields_apart()
    fields = resolver.fields_of(field) if is_apart or not symbols else []
    return [each for each in (*symbols, *fields) if _can_override(resolver, each)]


def _can_override(resolver: Resolver, symbol: Symbol) -> bool:
    kind = symbol.chunk.kind
    is_method = kind in CALLABLE_KINDS and not resolver.types.is_constructor(symbol)
    return (is_method or kind == "field") and not resolver.rules(symbol).never_overrides(symbol)


def _can_be_overridden(resolver: Resolver, symbol: Symbol) -> bool:
    """Of the static members, only an interface's can."""
    rules, owner = resolver.rules(symbol), resolver.types.owner(symbol)
    if owner is None or not _can_override(resolver, symbol):
        return False
    return not rules.is_bound_to_type(symbol) or owner.kind in INTERFACE_KINDS


def _shape(resolver: Resolver, member: Symbol) -> Hashable:
    """Equal for a member and its override, but not for a field and a method, or most overloads."""
    rules = resolver.rules(member)
    if rules.tells_fields_apart() and (member.chunk.kind == "field" or is_property(member)):
        return "field"
    arity = resolver.arity(member) if rules.overloads else None
    return arity and arity[1]


def _distinct(edges: Iterable[Edge], own: Sequence[Symbol]) -> list[Edge]:
    """One edge for each symbol, leaving out the members and the locals of `own`."""
    inside = {(each.file.path, each.chunk.qualified) for each in own}

    def is_inside(edge: Edge) -> bool:
        names = accumulate(edge.name.split("."), dotted)  # `a`, `a.b`, `a.b.c`
        return any((edge.file.path, name) in inside for name in names)

    def preference(edge: Edge) -> tuple[bool, bool, int]:
        return edge.certainty != "resolved", not edge.is_dispatched, RELATIONS.index(edge.relation)

    best: dict[tuple[str, str], Edge] = {}
    for edge in sorted(filterfalse(is_inside, edges), key=preference):
        best.setdefault((edge.file.path, edge.name), edge)
    return sorted(best.values(), key=lambda e: listing_order(e.certainty, e.file, e.line))
