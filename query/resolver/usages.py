"""Finds the places that use some definitions, and says how sure each one is."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, product
from operator import itemgetter
from typing import Literal, NamedTuple

from ...indexer.extract.references import model
from ...indexer.extract.references.model import ROLES, Ref
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline, unfinished, until_deadline
from ..index.fields import Field
from ..index.snapshot import File, Symbol
from ..structure.resource_uses import uses_of
from ..structure.resources import file_resource, is_resource
from .aliases import originals, with_type_aliases
from .labels import may_be_parameter
from .outline import Outline, grouped
from .possible import Targets
from .references import fields_meant, refs_named, resolve
from .resolver import Resolver
from .rules import TYPE_KINDS, fits, is_file_private, is_property
from .values import FileBinding, Named, Type, Value, symbols_of

Certainty = Literal["resolved", "possible"]
_RENAMING_ROLES = ("import", "other")
_ALIASED_ROLES = ("call", "inherit", *_RENAMING_ROLES)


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
        return self.outline.user_of(self.name, self.line) or file_resource(self.outline.file)

    @property
    def within_name(self) -> str:
        """Empty at the top level."""
        return within.chunk.qualified if (within := self.within) else ""


class Usages(NamedTuple):
    found: list[Usage]  # the resolved ones first; in each group, tests last
    unrelated: int  # lines on which the name means something else


def usages_of(resolver: Resolver, targets: Sequence[Symbol]) -> Usages:
    kept, key, seen = resolver.snapshot.memo("resolver.usages", dict), tuple(targets), set()

    def search() -> Iterator[Usage]:  # a generator, so that the time limit covers its set-up too
        for file, ref, hit in uses_of(resolver.snapshot, [*filter(is_resource, targets)]):
            certainty = "resolved" if hit else "possible"
            yield Usage(resolver.outline(file), ref.line, ref.name, ref.role, certainty, hit)
        if code := [each for each in targets if not is_resource(each)]:
            yield from _search(resolver, code, seen)

    if key in kept:
        return kept[key]
    found = _ordered(until_deadline("usages", search()))
    usages = Usages(found, len(seen - {(each.outline.path, each.line) for each in found}))
    # An answer that the time limit cut short must not be given to a later request.
    return usages if unfinished() else kept.setdefault(key, usages)


def usages_of_name(resolver: Resolver, name: str) -> Usages:
    """The uses of a name that has no definition, such as something from a dependency."""
    refs = refs_named(resolver, name)
    found = (Usage(outline, ref.line, name, ref.role, "possible") for outline, ref in refs)
    return Usages(_ordered(until_deadline("usages", found)), 0)


def subtypes(resolver: Resolver, *types: Type) -> list[Symbol]:
    """What inherits from these types or implements them, the nearest first."""

    def search() -> Iterator[Symbol]:
        known = set(types)
        generation = [type.symbol for type in types if type.symbol]
        while generation:
            bases = with_type_aliases(resolver, generation)
            usages = _search(resolver, bases, set(), only_subtypes=True)
            generation = []
            for usage in usages:
                around = usage.outline.around(usage.line) if usage.certainty == "resolved" else ()
                opened_by = resolver.reaches.of(usage.outline.file).types.opened_by
                found = next(filter(None, map(opened_by, around)), None)
                if found and found.symbol and found not in known:
                    known.add(found)
                    generation.append(found.symbol)
                    yield found.symbol

    kept = resolver.snapshot.memo("resolver.subtypes", dict)
    found = kept[types] if types in kept else until_deadline("subtypes", search())
    return found if unfinished() else kept.setdefault(types, found)


def _search(
    resolver: Resolver, targets: Sequence[Symbol], seen: set, only_subtypes: bool = False
) -> Iterator[Usage]:
    """Each file is judged in its own reach, though aliases are followed through others."""
    for within, visible in resolver.reaches.seeing(targets):
        usages = _UsageSearch(within, visible, seen).usages(only_subtypes)
        yield from (each for each in usages if resolver.reaches.of(each.outline.file) is within)


def _ordered(usages: Iterable[Usage]) -> list[Usage]:
    """One usage for each line."""
    best: dict[tuple[str, int], Usage] = {}
    for usage in sorted(usages, key=lambda u: (ROLES.index(u.role), u.certainty != "resolved")):
        best.setdefault((usage.outline.path, usage.line), usage)
    return sorted(best.values(), key=lambda u: listing_order(u.certainty, u.outline.file, u.line))


def listing_order(certainty: Certainty, file: File, line: int) -> tuple[bool, bool, str, int]:
    return certainty != "resolved", "test" in file.tags, file.path, line


def _with_redeclarations(resolver: Resolver, symbols: Sequence[Symbol]) -> Iterator[Symbol]:
    """Each, and the other definitions that are the same thing: signatures, prototypes and parts."""
    taken: set[Hashable] = set()
    for symbol in symbols:
        yield symbol
        for key, group in _redeclarations(resolver, symbol):
            if key not in taken:
                taken.add(key)
                yield from group


def _redeclarations(resolver: Resolver, symbol: Symbol) -> Iterator[tuple[Hashable, list[Symbol]]]:
    """In groups. Every member of a group leads to it again, so a key lets it be taken once."""
    outline, chunk = resolver.outline(symbol.file), symbol.chunk
    rules, family = outline.rules, outline.family
    if isinstance(symbol, Field):
        again = resolver.fields_of(FileBinding(outline, symbol.binding))
        yield again[0], list(again)
        return
    is_part = rules.partial_types and chunk.kind in TYPE_KINDS

    def places(each: Symbol) -> list[Hashable]:
        """Where a definition is seen: in its file, and perhaps in all."""
        name = each.chunk.qualified, resolver.outline(each.file).package(each.chunk.line)
        return [(name, each.file), *([] if is_file_private(each) else [(name, family)])]

    def groups() -> dict[Hashable, list[Symbol]]:
        found = defaultdict(list)
        for each in resolver.definitions(chunk.name, family):
            for place in places(each):
                found[place, "declaration" in each.chunk.tags].append(each)
        return found

    def twins() -> dict[Hashable, list[Symbol]]:
        named = resolver.definitions(chunk.name, family)
        return grouped((each for each in named if resolver.rules(each).has_twins(each)), shape)

    def shape(each: Symbol) -> Hashable:
        signatures, is_called = resolver.signatures, each.chunk.kind in CALLABLE_KINDS
        return places(each)[-1], is_called and signatures.erasure(signatures.of(each))

    if rules.has_twins(symbol):
        key = shape(symbol)
        yield key, (resolver.remember(("twins", chunk.name, family), twins) or {}).get(key, [])
    elif is_part or rules.headers:
        by_place = resolver.remember(("redeclarations", chunk.name, family), groups) or {}
        # Two functions that both have a body are not the same thing.
        kinds = (True, False) if is_part or "declaration" in chunk.tags else (True,)
        for key in product(places(symbol), kinds):
            yield key, by_place.get(key, [])
    elif not rules.overloads and rules.variants:
        key = outline, chunk.parent, chunk.qualified
        yield key, outline.defined_in(chunk.parent, chunk.qualified)


class _Match(NamedTuple):
    """How the definitions that a reference means compare with the targets."""

    hits: list[Symbol]  # those that are targets
    is_certain: bool  # all of them are targets
    is_traced: bool  # there are any
    shares_name: bool  # one has a target's name


class _UsageSearch:
    """Visits the references that have a target's name, or an alias that is met on the way."""

    def __init__(self, resolver: Resolver, symbols: Sequence[Symbol], seen: set) -> None:
        self.resolver = resolver
        self.seen = seen  # it gains the path and line of each reference with a target's name
        self.targets = targets = dict.fromkeys(_with_redeclarations(resolver, symbols))
        self.names = dict.fromkeys(each.chunk.name for each in targets)
        for each in targets:
            self.names |= dict.fromkeys(resolver.family(each.file.language).likely_names(each))
        self.constructors = list(filter(resolver.types.is_constructor, targets))
        self.are_properties = any(map(is_property, targets))
        properties = (resolver.family(each.file.language).property_name(each) for each in targets)
        self.properties = dict.fromkeys(n for n in properties if n and n not in self.names)
        self._matches: dict[Hashable, _Match] = {}
        self._by_arguments: dict[int, Targets] = {}

    def usages(self, only_subtypes: bool = False) -> Iterator[Usage]:
        resolver, targets = self.resolver, self.targets
        families = {resolver.outline(each.file).family for each in targets}
        called = dict.fromkeys(name for name in self._called_names() if name not in self.names)
        queue = [*self.names, *called, *self.properties]
        modules: set[str] = set()
        for each in targets:
            queue += resolver.family(each.file.language).other_names(each, modules)
        visited = set()
        for name in queue:
            if name in visited:
                continue
            visited.add(name)
            check_deadline()
            role = "inherit" if only_subtypes else "call" if name in called else None
            for outline, refs in groupby(refs_named(resolver, name, only_subtypes), itemgetter(0)):
                is_related = outline.family in families
                aliases = None
                for _, ref in refs:
                    if name in self.names:
                        self.seen.add((outline.path, ref.line))
                    may_rename = is_related and ref.role in _RENAMING_ROLES
                    if may_rename and aliases is None:
                        aliases = outline.aliases.get(name)
                    is_wanted = is_related and role in (None, ref.role)
                    if not is_wanted and not aliases:
                        continue
                    usage = self._usage(outline, ref, only_subtypes)
                    if aliases and (name in called or (usage and usage.certainty == "resolved")):
                        family, aliases = resolver.family(outline.language), []
                        others = list(family.aliases(outline, name, modules))
                        queue += others
                        if name in called:
                            called |= dict.fromkeys(n for n in others if n not in self.names)
                    if usage and is_wanted:
                        yield usage

    def _called_names(self) -> Iterator[str]:
        """The classes and the variables that may run a target when they are called."""
        for target in self.targets:
            is_invoked = target.chunk.name == self.resolver.rules(target).invoke
            if is_invoked and (owner := self.resolver.types.owner(target)):
                yield model.CALL
                parent = target.chunk.parent
                if parent >= 0 and target.file.chunks[parent].kind == "object":
                    # It is called by its own name, and a companion by that of its class.
                    yield from owner.qualified.split(".")[-2:]
                for file in (target.file, *self.resolver.snapshot.users(owner.name)):
                    check_deadline()
                    variables = (each for each in file.bindings if each.kind == model.VARIABLE)
                    yield from (v.name for v in variables if owner.name in v.value.split(" "))
        for constructor in self.constructors:
            if owner := self.resolver.types.owner(constructor):
                yield owner.name
                if owner.outline.rules.constructor and len(self.constructors) == 1:
                    yield from (each.chunk.name for each in subtypes(self.resolver, owner))

    def _meant(self, ref: Ref, value: Value) -> Sequence[Symbol]:
        """An alias means what it was set to if that is a target, and else itself."""
        values = (value, *(originals(self.resolver, value) if ref.role in _ALIASED_ROLES else ()))
        meanings = [self._meant_directly(ref, each) for each in values]
        return next((m for m in meanings if not self.targets.keys().isdisjoint(m)), meanings[0])

    def _meant_directly(self, ref: Ref, value: Value) -> Sequence[Symbol]:
        meant = symbols_of(value)
        if fields := fields_meant(self.resolver, ref, value):
            return fields
        is_value = meant and meant[0].chunk.kind in ("constant", "object")
        is_invoked = is_value and ref.role == "call" and meant[0] not in self.targets
        if is_invoked and (invoked := self.resolver.invoked(self.resolver.typed(value))):
            return invoked.symbols
        if self.constructors and ref.role == "call" and self.targets.keys().isdisjoint(meant):
            if isinstance(value, Named) and value.runs:
                return value.runs
            type = self.resolver.content(value)
            if isinstance(type, Type):
                return self._constructors(type, ref.arguments)
        return meant

    def _constructors(self, type: Type, arguments: int) -> Sequence[Symbol]:
        """Those that a call may run. The class itself stands for one that its header declares."""
        constructors, rules = self.resolver.members.constructors(type), type.outline.rules
        fit = self.resolver.fitting(constructors, arguments)
        if type.symbol and rules.primary_constructors:
            arity = self.resolver.arity(type.symbol)
            if arity := arity or rules.arity(type.symbol, rules.constructor or type.name):
                return (*fit, type.symbol) if fits(arity, arguments) else fit
        return fit or constructors

    def _usage(self, outline: Outline, ref: Ref, only_traced: bool) -> Usage | None:
        is_accessor, family = ref.name in self.properties, self.resolver.family(outline.language)
        if is_accessor and family.accessor(ref, outline) not in self.names:
            return None
        value = resolve(self.resolver, ref, outline)
        match = self._match(ref, value)
        role = "call" if ref.role == "other" and (self.are_properties or is_accessor) else ref.role
        if match.is_certain and not may_be_parameter(self.resolver, ref, value):
            return Usage(outline, ref.line, ref.name, role, "resolved", match.hits[0])
        built = family.built_with(symbols_of(value), outline) if match.hits else ()
        if hit := next((each for each in built if each in self.targets), None):
            return Usage(outline, ref.line, ref.name, role, "resolved", hit)
        if match.hits or (not only_traced and self._is_possible(outline, ref, value, match)):
            return Usage(outline, ref.line, ref.name, role, "possible", None, match.is_traced)
        return None

    def _match(self, ref: Ref, value: Value) -> _Match:
        """Worked out once for all the references that mean the same, however many overloads."""
        named = value if isinstance(value, Named) else Named()
        meaning = (named.symbols, named.variable, named.runs, named.is_certain)
        key = meaning if value is named else value, ref.role, ref.arguments
        if key not in self._matches:
            meant = self._meant(ref, value)
            hits = [symbol for symbol in meant if symbol in self.targets]
            is_certain = bool(hits) and len(hits) == len(meant) and named.is_certain
            shares_name = any(each.chunk.name in self.names for each in named.symbols)
            self._matches[key] = _Match(hits, is_certain, bool(meant), shares_name)
        return self._matches[key]

    def _is_possible(self, outline: Outline, ref: Ref, value: Value, match: _Match) -> bool:
        # An alias counts only as a member of something unknown, which may be a module: `lib.alias`.
        is_unknown_member = not value and ref.receiver and not self.constructors
        is_made = not value and ref.name == model.INSTANCE and self.constructors
        if ref.name not in self.names and not (is_unknown_member or is_made or match.shares_name):
            return False
        count = ref.arguments if outline.rules.overloads else -1
        if count not in self._by_arguments:
            fitting = self.resolver.fitting(self.targets, count)
            below = partial(subtypes, self.resolver)
            self._by_arguments[count] = Targets(self.resolver, fitting, below)
        return self._by_arguments[count].may_be_meant(ref, outline, value)
