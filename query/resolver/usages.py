"""Finds the places that use some definitions, and says how sure each one is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...indexer.extract.usage_model import Ref
from ..snapshot import Symbol
from .aliases import default_names, renamings
from .doubt import may_reach
from .outline import Outline
from .references import ROLES, refs_named, resolve
from .resolver import Resolver
from .rules import TYPE_KINDS, rules_of
from .signatures import fitting, is_constructor, is_private_to_file, is_property
from .values import Named, Type, Value

Certainty = Literal["resolved", "possible"]
MAX_SUBTYPES = 2000
_RENAMING_ROLES = ("import", "other")


class Usage(NamedTuple):
    outline: Outline
    line: int
    name: str  # as written, which may be an alias
    role: str
    certainty: Certainty
    target: Symbol | None = None  # of a resolved usage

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


def usages_of_name(resolver: Resolver, name: str) -> Usages:
    """Every use of a name that has no definition: a field, or something from a dependency."""
    refs = refs_named(resolver, name)
    return Usages(_ordered(Usage(at, ref.line, name, ref.role, "possible") for at, ref in refs), 0)


def subtypes(resolver: Resolver, type: Type) -> list[Symbol]:
    """What inherits from a type or implements it, the nearest first."""

    def find() -> list[Symbol]:
        found = {type: type.symbol}
        queue = [type.symbol]
        for base in queue:
            if base is None or len(found) > MAX_SUBTYPES:
                continue
            for usage in _Search(resolver, [base], only="inherit").usages():
                around = usage.outline.around(usage.line) if usage.certainty == "resolved" else ()
                sub = next(filter(None, map(resolver.types.opened_by, around)), None)
                if sub and sub not in found:
                    found[sub] = sub.symbol
                    queue.append(sub.symbol)
        return [symbol for symbol in queue[1:] if symbol]

    return resolver.snapshot.memo(("resolver.subtypes", type), find)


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

    def __init__(self, resolver: Resolver, symbols: Sequence[Symbol], only: str = "") -> None:
        self.resolver = resolver
        self.only = only
        self.targets = dict.fromkeys(t for each in symbols for t in (each, *_twins(resolver, each)))
        self.names = dict.fromkeys(symbol.chunk.name for symbol in self.targets)
        self.families = {rules_of(symbol.file).family for symbol in self.targets}
        self.constructors = [each for each in self.targets if is_constructor(each)]
        self.are_properties = any(map(is_property, self.targets))
        self.seen: set[tuple[str, int]] = set()

    def usages(self) -> Iterator[Usage]:
        resolver = self.resolver
        queue = [*self.names, *self._constructed_names()]
        queue += [name for target in self.targets for name in default_names(resolver, target)]
        visited = set()
        for name in queue:
            if name in visited:
                continue
            visited.add(name)
            for outline, ref in refs_named(resolver, name):
                if name in self.names:
                    self.seen.add((outline.path, ref.line))
                if outline.rules.family not in self.families:
                    continue
                is_wanted = self.only in ("", ref.role)
                aliases = (
                    list(renamings(resolver, outline, name)) if ref.role in _RENAMING_ROLES else []
                )
                usage = self._usage(outline, ref) if is_wanted or aliases else None
                if usage and usage.certainty == "resolved":
                    queue += aliases
                if usage and is_wanted:
                    yield usage

    def _constructed_names(self) -> Iterator[str]:
        """The classes that may run a target when they are called."""
        for constructor in self.constructors:
            if owner := self.resolver.types.owner(constructor):
                yield owner.name
                if owner.outline.rules.constructor and len(self.constructors) == 1:
                    yield from (each.chunk.name for each in subtypes(self.resolver, owner))

    def _meant(self, ref: Ref, value: Value) -> Sequence[Symbol]:
        meant = value.symbols if isinstance(value, Named) else ()
        if self.constructors and ref.role == "call" and self.targets.keys().isdisjoint(meant):
            type = self.resolver.content(value)
            if isinstance(type, Type):
                constructors = self.resolver.types.constructors(type)
                return fitting(constructors, ref.arguments) or constructors
        return meant

    def _usage(self, outline: Outline, ref: Ref) -> Usage | None:
        value = resolve(self.resolver, ref, outline)
        meant = self._meant(ref, value)
        hits = [symbol for symbol in meant if symbol in self.targets]
        role = "call" if ref.role == "other" and self.are_properties else ref.role
        if hits and len(hits) == len(meant):
            return Usage(outline, ref.line, ref.name, role, "resolved", hits[0])
        # Under an alias, only a member of an unknown receiver is in doubt: `lib.alias()`.
        is_in_doubt = ref.name in self.names or (value is None and bool(ref.receiver))
        reached = (may_reach(self.resolver, ref, outline, value, each) for each in self.targets)
        if hits or (is_in_doubt and any(reached)):
            return Usage(outline, ref.line, ref.name, role, "possible")
        return None
