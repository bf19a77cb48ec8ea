"""Finds the places that use some definitions, and says how sure each one is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, product
from operator import itemgetter
from typing import Literal, NamedTuple

from ...indexer.extract.references.model import ROLES, Ref
from ..deadline import check_deadline, until_deadline
from ..index.snapshot import Symbol
from .aliases import instance_names, other_names, renamings
from .doubt import Doubt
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
        seen: set[tuple[str, int]] = set()

        def search() -> Iterator[Usage]:
            yield from _Search(resolver, targets, seen).usages()

        found = _ordered(until_deadline("usages", search()))
        lines = {(each.outline.path, each.line) for each in found}
        return Usages(found, len(seen - lines))

    return resolver.keep_if_whole(("usages", *targets), find)


def usages_of_name(resolver: Resolver, name: str, field: Held | None = None) -> Usages:
    """The uses of a name that has no definition: a field, or something from a dependency."""
    unrelated = set()

    def search() -> Iterator[Usage]:
        for outline, ref in refs_named(resolver, name):
            value = resolve(resolver, ref, outline) if field else None
            if isinstance(value, Named) and value.variable == field:
                yield Usage(outline, ref.line, name, ref.role, "resolved")
            elif value is None or isinstance(value, Package):
                yield Usage(outline, ref.line, name, ref.role, "possible")
            else:
                unrelated.add((outline.path, ref.line))

    found = _ordered(until_deadline("usages", search()))
    return Usages(found, len(unrelated))


def subtypes(resolver: Resolver, *types: Type) -> list[Symbol]:
    """What inherits from these types or implements them, the nearest first."""

    def search() -> Iterator[Symbol]:
        known = set(types)
        generation = [type.symbol for type in types if type.symbol]
        while generation:
            usages, generation = _Search(resolver, generation, set(), heirs_only=True).usages(), []
            for usage in usages:
                around = usage.outline.around(usage.line) if usage.certainty == "resolved" else ()
                heir = next(filter(None, map(resolver.types.opened_by, around)), None)
                if heir and heir.symbol and heir not in known:
                    known.add(heir)
                    generation.append(heir.symbol)
                    yield heir.symbol

    key = "subtypes", *types
    return resolver.keep_if_whole(key, lambda: until_deadline("subtypes", search()))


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


def _with_twins(resolver: Resolver, symbols: Sequence[Symbol]) -> Iterator[Symbol]:
    """Each, and the other definitions that are the same thing: signatures, prototypes and parts."""
    taken: set[Hashable] = set()
    for symbol in symbols:
        yield symbol
        for key, twins in _twins(resolver, symbol):
            if key not in taken:
                taken.add(key)
                yield from twins


def _twins(resolver: Resolver, symbol: Symbol) -> Iterator[tuple[Hashable, list[Symbol]]]:
    """In groups, each with a key, since the members of a group all lead to it again."""
    outline, chunk = resolver.outline(symbol.file), symbol.chunk
    rules = outline.rules
    is_part = rules.partial_types and chunk.kind in TYPE_KINDS

    def places(each: Symbol) -> list[Hashable]:
        """Where a definition is seen: in its file, and perhaps in all."""
        name = each.chunk.qualified, resolver.outline(each.file).package(each.chunk.line)
        return [(name, each.file), *([] if is_private_to_file(each) else [(name, rules.family)])]

    def groups() -> dict[Hashable, list[Symbol]]:
        found = defaultdict(list)
        for each in resolver.definitions(chunk.name, rules.family):
            for place in places(each):
                found[place, "declaration" in each.chunk.tags].append(each)
        return found

    if is_part or rules.family == "c":
        grouped = resolver.remember(("twins", chunk.name, rules.family), groups) or {}
        # Two functions that both have a body are not the same thing.
        kinds = (True, False) if is_part or "declaration" in chunk.tags else (True,)
        for key in product(places(symbol), kinds):
            yield key, grouped.get(key, [])
    elif not rules.overloads and rules.family != "ruby":
        key = outline, chunk.parent, chunk.qualified
        yield key, outline.defined_in(chunk.parent, chunk.qualified)


class _Match(NamedTuple):
    """How the definitions that a reference means compare with the targets."""

    target: Symbol | None  # the first that is one
    is_certain: bool  # all of them are targets
    is_traced: bool  # there are any
    is_namesake: bool  # one has a target's name


class _Search:
    """Visits the references that have a target's name, or an alias met on the way.

    It adds the lines on which it met a target's name to `seen`.
    """

    def __init__(
        self,
        resolver: Resolver,
        symbols: Sequence[Symbol],
        seen: set[tuple[str, int]],
        heirs_only: bool = False,
    ) -> None:
        self.resolver = resolver
        self.heirs_only = heirs_only
        self.targets = dict.fromkeys(_with_twins(resolver, symbols))
        self.names = dict.fromkeys(symbol.chunk.name for symbol in self.targets)
        self.families = {rules_of(symbol.file).family for symbol in self.targets}
        self.constructors = [each for each in self.targets if is_constructor(each)]
        self.are_properties = any(map(is_property, self.targets))
        self.kotlin_properties = set(map(kotlin_property, self.targets)) - self.names.keys()
        self.seen = seen
        self._doubt = Doubt(resolver, self.targets)
        self._matches: dict[Hashable, _Match] = {}

    def usages(self) -> Iterator[Usage]:
        resolver = self.resolver
        called = dict.fromkeys(name for name in self._called_names() if name not in self.names)
        queue = [*self.names, *called]
        modules: set[str] = set()
        queue += [name for each in self.targets for name in other_names(resolver, each, modules)]
        visited = set()
        for name in queue:
            if name in visited:
                continue
            visited.add(name)
            check_deadline()
            role = "inherit" if self.heirs_only else "call" if name in called else None
            for outline, refs in groupby(refs_named(resolver, name), itemgetter(0)):
                is_related = outline.rules.family in self.families
                aliases = None
                for _, ref in refs:
                    if name in self.names:
                        self.seen.add((outline.path, ref.line))
                    may_rename = is_related and ref.role in _RENAMING_ROLES
                    if may_rename and aliases is None:
                        aliases = outline.aliases.get(name)
                    is_wanted = is_related and role in (None, ref.role)
                    usage = self._usage(outline, ref) if is_wanted or aliases else None
                    if usage and aliases and usage.certainty == "resolved":
                        queue += renamings(resolver, outline, name, modules)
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
        match = self._match(ref, value)
        role = "call" if ref.role == "other" and (self.are_properties or is_accessor) else ref.role
        if match.is_certain:
            return Usage(outline, ref.line, ref.name, role, "resolved", match.target)
        if match.target or (not self.heirs_only and self._is_in_doubt(outline, ref, value, match)):
            return Usage(outline, ref.line, ref.name, role, "possible", None, match.is_traced)
        return None

    def _match(self, ref: Ref, value: Value) -> _Match:
        """Worked out once for all the references that mean the same, however many overloads."""
        named = value if isinstance(value, Named) else Named()
        key = (named.symbols, named.variable) if value is named else value, ref.role, ref.arguments
        if key not in self._matches:
            meant = self._meant(ref, value)
            hits = [symbol for symbol in meant if symbol in self.targets]
            self._matches[key] = _Match(
                target=hits[0] if hits else None,
                is_certain=bool(hits) and len(hits) == len(meant),
                is_traced=bool(meant),
                is_namesake=any(each.chunk.name in self.names for each in named.symbols),
            )
        return self._matches[key]

    def _may_be_accessor(self, outline: Outline, ref: Ref) -> bool:
        is_property_use = outline.file.language == "kotlin" and ref.role == "other"
        return is_property_use and accessor_name(ref, outline) in self.names

    def _is_in_doubt(self, outline: Outline, ref: Ref, value: Value, match: _Match) -> bool:
        # Under an alias, only a member of what may be a module is in doubt: `lib.alias()`.
        is_unknown_member = not value and ref.receiver and not self.constructors
        if ref.name not in self.names and not (is_unknown_member or match.is_namesake):
            return False
        return self._doubt.may_reach(ref, outline, value)
