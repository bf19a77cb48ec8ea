"""Finds the places that use some definitions, and says how sure each one is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from ...indexer.extract.usage_model import ROLES, Ref
from ..snapshot import Symbol
from .aliases import instance_names, other_names, renamings
from .doubt import may_reach
from .outline import Outline
from .references import accessor_name, refs_named, resolve
from .resolver import Resolver
from .rules import TYPE_KINDS, rules_of
from .signatures import (
    fits_header,
    fitting,
    has_primary_constructor,
    is_constructor,
    is_private_to_file,
    is_property,
    kotlin_property,
)
from .values import Held, Named, Package, Type, Value

Certainty = Literal["resolved", "possible"]
_RENAMING_ROLES = ("import", "other")


class Usage(NamedTuple):
    outline: Outline
    line: int
    name: str  # as written, which may be an alias
    role: str
    certainty: Certainty
    target: Symbol | None = None  # of a resolved usage
    is_dispatched: bool = False  # possible, by way of a supertype's method or an overload

    @property
    def within(self) -> Symbol | None:
        return self.outline.within(self.line)


class Usages(NamedTuple):
    found: list[Usage]  # the resolved ones first; in each group, tests last
    unrelated: int  # lines on which the name means something else


def usages_of(resolver: Resolver, targets: Sequence[Symbol]) -> Usages:
    def find() -> Usages:
        search = _Search(resolver, targets)
        found = _ordered(search.usages())
        lines = {(each.outline.path, each.line) for each in found}
        return Usages(found, len(search.seen - lines))

    return resolver.snapshot.memo(("resolver.usages", *targets), find)


def usages_of_name(resolver: Resolver, name: str, field: Held | None = None) -> Usages:
    """The uses of a name that has no definition: a field, or something from a dependency."""
    found, unrelated = [], set()
    for outline, ref in refs_named(resolver, name):
        value = resolve(resolver, ref, outline) if field else None
        if isinstance(value, Named) and value.variable == field:
            found.append(Usage(outline, ref.line, name, ref.role, "resolved"))
        elif value is None or isinstance(value, Package):
            found.append(Usage(outline, ref.line, name, ref.role, "possible"))
        else:
            unrelated.add((outline.path, ref.line))
    return Usages(_ordered(found), len(unrelated))


def subtypes(resolver: Resolver, *types: Type) -> list[Symbol]:
    """What inherits from these types or implements them, the nearest first."""

    def find() -> list[Symbol]:
        found: dict[Type, Symbol] = {}
        generation = [type.symbol for type in types if type.symbol]
        while generation:
            search, generation = _Search(resolver, generation, heirs_only=True), []
            for usage in search.usages():
                around = usage.outline.around(usage.line) if usage.certainty == "resolved" else ()
                heir = next(filter(None, map(resolver.types.opened_by, around)), None)
                if heir and heir.symbol and heir not in types and heir not in found:
                    found[heir] = heir.symbol
                    generation.append(heir.symbol)
        return list(found.values())

    return resolver.snapshot.memo(("resolver.subtypes", *types), find)


def _ordered(usages: Iterable[Usage]) -> list[Usage]:
    """One usage for each line."""
    best: dict[tuple[str, int], Usage] = {}
    for usage in sorted(usages, key=lambda u: (ROLES.index(u.role), u.certainty != "resolved")):
        best.setdefault((usage.outline.path, usage.line), usage)
    return sorted(
        best.values(),
        key=lambda u: (
            u.certainty != "resolved",
            "test" in u.outline.file.tags,
            u.outline.path,
            u.line,
        ),
    )


def _twins(resolver: Resolver, symbol: Symbol) -> list[Symbol]:
    """The other definitions that are the same thing: signatures, prototypes and parts."""
    outline, chunk = resolver.outline(symbol.file), symbol.chunk
    rules = outline.rules
    is_part = rules.partial_types and chunk.kind in TYPE_KINDS
    if is_part or rules.family == "c":
        return [
            each
            for each in resolver.definitions(chunk.name, rules.family)
            if each.chunk.qualified == chunk.qualified
            and (is_part or "declaration" in (*each.chunk.tags, *chunk.tags))
            and resolver.outline(each.file).package(each.chunk.line) == outline.package(chunk.line)
            and (each.file is symbol.file or not any(map(is_private_to_file, (each, symbol))))
        ]
    if rules.overloads or rules.family == "ruby":
        return []
    return [each for each in outline.defined(chunk.qualified) if each.chunk.parent == chunk.parent]


class _Search:
    """Visits the references that have a target's name, or an alias met on the way."""

    def __init__(
        self, resolver: Resolver, symbols: Sequence[Symbol], heirs_only: bool = False
    ) -> None:
        self.resolver = resolver
        self.heirs_only = heirs_only
        self.targets = dict.fromkeys(t for each in symbols for t in (each, *_twins(resolver, each)))
        self.names = dict.fromkeys(symbol.chunk.name for symbol in self.targets)
        self.families = {rules_of(symbol.file).family for symbol in self.targets}
        self.constructors = [each for each in self.targets if is_constructor(each)]
        self.are_properties = any(map(is_property, self.targets))
        self.kotlin_properties = set(map(kotlin_property, self.targets)) - self.names.keys()
        self.seen: set[tuple[str, int]] = set()

    def usages(self) -> Iterator[Usage]:
        resolver = self.resolver
        called = dict.fromkeys(name for name in self._called_names() if name not in self.names)
        queue = [*self.names, *called]
        queue += [name for target in self.targets for name in other_names(resolver, target)]
        visited = set()
        for name in queue:
            if name in visited:
                continue
            visited.add(name)
            role = "inherit" if self.heirs_only else "call" if name in called else None
            for outline, refs in groupby(refs_named(resolver, name), itemgetter(0)):
                is_related = outline.rules.family in self.families
                aliases = None
                for _, ref in refs:
                    if name in self.names:
                        self.seen.add((outline.path, ref.line))
                    may_rename = is_related and ref.role in _RENAMING_ROLES
                    if may_rename and aliases is None:
                        aliases = list(renamings(resolver, outline, name))
                    is_wanted = is_related and role in (None, ref.role)
                    usage = self._usage(outline, ref) if is_wanted or aliases else None
                    if usage and aliases and usage.certainty == "resolved":
                        queue += aliases
                        aliases = []
                    if usage and is_wanted:
                        yield usage

    def _called_names(self) -> Iterator[str]:
        """The classes and the variables that may run a target when they are called."""
        for target in self.targets:
            yield from instance_names(self.resolver, target)
        for constructor in self.constructors:
            if owner := self.resolver.types.owner(constructor):
                yield owner.name
                if owner.outline.rules.constructor and len(self.constructors) == 1:
                    yield from (each.chunk.name for each in subtypes(self.resolver, owner))

    def _meant(self, ref: Ref, value: Value) -> Sequence[Symbol]:
        meant = value.symbols if isinstance(value, Named) else ()
        is_constant = meant and meant[0].chunk.kind == "constant" and meant[0] not in self.targets
        if is_constant and ref.role == "call" and (invoked := self.resolver.invoked(value)):
            return invoked.symbols
        if self.constructors and ref.role == "call" and self.targets.keys().isdisjoint(meant):
            type = self.resolver.content(value)
            if isinstance(type, Type):
                constructors = self.resolver.types.constructors(type)
                fit = fitting(constructors, ref.arguments)
                if type.symbol and has_primary_constructor(type.symbol):
                    return (*fit, type.symbol) if fits_header(type.symbol, ref.arguments) else fit
                return fit or constructors
        return meant

    def _usage(self, outline: Outline, ref: Ref) -> Usage | None:
        is_accessor = ref.name in self.kotlin_properties
        if is_accessor and not self._may_be_accessor(outline, ref):
            return None
        value = resolve(self.resolver, ref, outline)
        meant = self._meant(ref, value)
        hits = [symbol for symbol in meant if symbol in self.targets]
        role = "call" if ref.role == "other" and (self.are_properties or is_accessor) else ref.role
        if hits and len(hits) == len(meant):
            return Usage(outline, ref.line, ref.name, role, "resolved", hits[0])
        if hits or (not self.heirs_only and self._is_in_doubt(outline, ref, value)):
            return Usage(outline, ref.line, ref.name, role, "possible", is_dispatched=bool(meant))
        return None

    def _may_be_accessor(self, outline: Outline, ref: Ref) -> bool:
        is_property_use = outline.file.language == "kotlin" and ref.role == "other"
        return is_property_use and accessor_name(ref, outline) in self.names

    def _is_in_doubt(self, outline: Outline, ref: Ref, value: Value) -> bool:
        # Under an alias, only a member of what may be a module is in doubt: `lib.alias()`.
        is_unknown_member = not value and ref.receiver and not self.constructors
        is_invoked = isinstance(value, Named) and not self.names.keys().isdisjoint(
            each.chunk.name for each in value.symbols
        )
        if ref.name not in self.names and not (is_unknown_member or is_invoked):
            return False
        return any(may_reach(self.resolver, ref, outline, value, each) for each in self.targets)
