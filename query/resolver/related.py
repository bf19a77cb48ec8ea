"""The declarations that must change together with a definition, and the uses of them all."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline, until_deadline
from ..index.snapshot import Symbol
from ..structure.resources import is_resource
from .outline import grouped, owner_of
from .references import fields_meant, resolve
from .resolver import Resolver
from .rules import TYPE_KINDS, is_file_private, is_property
from .usages import Certainty, Usage, Usages, listing_order, subtypes, usages_of
from .values import Instance, Named, Type

# The roles of usages that only a rename cares about.
DECLARATION = "declaration"  # of an override or the like
LINKED = "linked"  # a namesake that wraps the definition or is wrapped by it, or a use of one
# A name with more definitions than this is a common word, and to share it says nothing.
MOST_NAMESAKES = 20

_Related = dict[Symbol, Certainty]


def usages_to_rename(resolver: Resolver, symbols: Sequence[Symbol]) -> Usages:
    """The usages of these definitions, the related declarations, and the usages of those."""
    if all(map(is_resource, symbols)):  # nothing overrides or wraps them
        return usages_of(resolver, symbols)
    related = dict(until_deadline("overrides", _related(resolver, symbols)))
    family = list(dict.fromkeys([*symbols, *related]))
    usages = usages_of(resolver, family)
    by_line: dict[tuple[str, int], Usage] = {}
    for usage in usages.found:
        if usage.target and related.get(usage.target) == "possible":
            usage = usage._replace(certainty="possible", target=None)
        by_line[usage.outline.path, usage.line] = usage
    for symbol, certainty in related.items():
        by_line.setdefault(_place_of(symbol), _declaration(resolver, symbol, certainty))

    linked = until_deadline("wrappers", _linked(resolver, family))
    declarations = [_declaration(resolver, each, "possible") for each in linked]
    uses = usages_of(resolver, linked).found if linked else []
    own_lines, before = set(map(_place_of, symbols)), len(by_line)
    for usage in (*uses, *declarations):
        if (line := (usage.outline.path, usage.line)) not in own_lines:
            by_line.setdefault(line, usage._replace(role=LINKED, certainty="possible"))

    def order(usage: Usage) -> tuple[object, ...]:
        return usage.role == LINKED, listing_order(usage.certainty, usage.outline.file, usage.line)

    unrelated = max(0, usages.unrelated - (len(by_line) - before))
    return Usages(sorted(by_line.values(), key=order), unrelated)


def is_overridden(resolver: Resolver, method: Symbol) -> bool:
    owner, name = resolver.types.owner(method), method.chunk.name
    has_namesakes = len(resolver.snapshot.postings("symbol", name)[0]) > 1
    if not (owner and has_namesakes) or resolver.types.is_constructor(method):
        return False
    below = map(resolver.types.of, subtypes(resolver, owner))
    return any(resolver.members.with_fields(each, name) for each in below)


def _place_of(symbol: Symbol) -> tuple[str, int]:
    return symbol.file.path, symbol.chunk.line


def _declaration(resolver: Resolver, symbol: Symbol, certainty: Certainty) -> Usage:
    chunk = symbol.chunk
    return Usage(resolver.outline(symbol.file), chunk.line, chunk.name, DECLARATION, certainty)


def _by_name(
    resolver: Resolver, symbols: Iterable[Symbol]
) -> Iterator[tuple[list[Symbol], Sequence[Symbol]]]:
    """The symbols of each name and family of languages, with all the definitions of that name."""
    groups = grouped(symbols, lambda each: (each.chunk.name, resolver.outline(each.file).family))
    for key, own in groups.items():
        fields = (each for each in resolver.fields(*key) if each.parent >= 0)
        yield own, [*resolver.definitions(*key), *fields]


def _related(resolver: Resolver, symbols: Sequence[Symbol]) -> Iterator[tuple[Symbol, Certainty]]:
    """Those of `symbols` that are constructors of another are among them."""
    reach_of = resolver.reaches.of
    for within, visible in resolver.reaches.seeing(symbols):
        is_home = any(reach_of(each.file) is within for each in visible)
        found = _related_within(within, visible)
        yield from (pair for pair in found if is_home or reach_of(pair[0].file) is within)


def _related_within(
    resolver: Resolver, symbols: Sequence[Symbol]
) -> Iterator[tuple[Symbol, Certainty]]:
    for own, named in _by_name(resolver, symbols):
        found: _Related = {}
        doubtful: list[Symbol] = []
        known, waiting = set(own), own
        while waiting:  # an override may have a twin for another platform, with bases of its own
            namesakes = _Namesakes(resolver, waiting, named)
            certain: _Related = dict.fromkeys(namesakes.certain(), "resolved")
            doubtful += namesakes.possible()
            found |= certain
            waiting = [each for each in certain if each not in known]
            known.update(waiting)
        for each in doubtful:
            if each not in known:
                found[each] = "possible"
        for each in own:
            if not resolver.types.is_constructor(each):
                found.pop(each, None)
        yield from found.items()


def _linked(resolver: Resolver, family: Sequence[Symbol]) -> Iterator[Symbol]:
    """The namesakes that are joined to these by wrapping, however many steps away.

    An accessor wraps its field, and a method may hand its work on to one of the same name. The
    code still compiles if only one of them is renamed, but people nearly always rename both.
    """
    for own, named in _by_name(resolver, family):
        if len(named) > MOST_NAMESAKES:
            continue
        pairs = [{each, inner} for each in named for inner in _wrapped(resolver, each)]
        known = set(own)
        while met := [each for each in named if _is_paired(each, known, pairs)]:
            met += (each for each, how in _related(resolver, met) if how == "resolved")
            yield from (each for each in dict.fromkeys(met) if each not in known)
            known.update(met)


def _is_paired(symbol: Symbol, known: set[Symbol], pairs: Iterable[set[Symbol]]) -> bool:
    return symbol not in known and any(symbol in pair and pair & known for pair in pairs)


def _wrapped(resolver: Resolver, symbol: Symbol) -> Iterator[Symbol]:
    """What a function uses under its own name. To make an `Other::new()` is not to wrap it."""
    outline, chunk = resolver.outline(symbol.file), symbol.chunk
    if chunk.kind not in CALLABLE_KINDS or resolver.types.is_constructor(symbol):
        return
    for ref in outline.refs(chunk.name):
        check_deadline()
        if chunk.first <= ref.line <= chunk.last:
            value = resolve(resolver, ref, outline)
            if fields := fields_meant(resolver, ref, value):
                yield from fields
            elif isinstance(value, Named) and not isinstance(value.receiver, Type):
                yield from (each for each in value.symbols if each.chunk.kind not in TYPE_KINDS)


class _Namesakes:
    """Picks, among all the definitions of one name, those that belong with some of them."""

    def __init__(self, resolver: Resolver, own: Sequence[Symbol], named: Iterable[Symbol]) -> None:
        self._resolver, self._types = resolver, resolver.types
        self._own = own
        self._name = own[0].chunk.name
        self._named = list(named)
        self._is_own = set(own).__contains__
        self._arities = set(map(self._arity, own))
        self._aparts = set(map(self._is_apart, own))
        members = (each for each in own if self._may_override(each))
        self._owners = dict.fromkeys(filter(None, map(self._types.owner, members)))

    def certain(self) -> Iterator[Symbol]:
        types = {self._types.of(each) for each in self._own if each.chunk.kind in TYPE_KINDS}
        places = set(map(self._place, self._own))
        for each in self._named:
            check_deadline()
            if self._types.is_constructor(each) and self._types.owner(each) in types:
                yield each
            elif not self._is_own(each) and self._place(each) in places and self._fits(each):
                yield each  # a prototype, a part, or the same thing for another platform
        if not all(map(self._is_own, self._named)):  # or else no hierarchy can hold another
            yield from self._overrides()

    def possible(self) -> Iterator[Symbol]:
        """Members that the index cannot tie to these, or rule out. Ask `certain` first."""
        for each in self._named if self._owners else ():
            check_deadline()
            if self._is_own(each) or not self._may_override(each) or not self._fits(each):
                continue
            owner = self._types.owner(each)
            if owner is None or self._is_local(each):  # such as a member of an anonymous class
                if self._may_name_an_owner(each):
                    yield each
            elif owner not in self._owners and self._is_implicitly_related(owner):
                yield each

    def _overrides(self) -> Iterator[Symbol]:
        """Up and down the hierarchy until nothing new is met, since a class can join two bases."""
        resolver, waiting = self._resolver, list(self._owners)
        seen = set(waiting)
        while waiting:
            below = [*waiting, *map(self._types.of, subtypes(resolver, *waiting))]
            met = [
                each for each in (*below, *resolver.ancestry.ancestors(below)) if each not in seen
            ]
            seen.update(met)
            # The subtypes of those below are met already, so only those above lead further.
            is_below, waiting = set(below).__contains__, []
            for type in dict.fromkeys(met):
                declared = resolver.members.with_fields(type, self._name)
                if members := [s for s in declared if self._may_override(s) and self._fits(s)]:
                    self._owners[type] = None
                    waiting += [] if is_below(type) else [type]
                    yield from members

    def _is_implicitly_related(self, type: Type) -> bool:
        """Whether it implements one of the owners, or the reverse, where none need say so."""
        if self._is_structural(type):
            return any(self._has_members_of(each, type) for each in self._owners)
        return any(self._has_members_of(type, each) for each in self._interfaces)

    @cached_property
    def _interfaces(self) -> list[Type]:
        return list(filter(self._is_structural, self._owners))

    def _is_structural(self, type: Type) -> bool:
        family = self._resolver.family(type.outline.language)
        return type.symbol is not None and family.is_structural(type.symbol)

    def _has_members_of(self, type: Type, interface: Type) -> bool:
        assert interface.symbol
        chunks, index = interface.symbol.file.chunks, interface.symbol.index
        members = (chunk for chunk in chunks if chunk.parent == index)
        required = (each.name for each in members if f"{each.name}?" not in each.signature)
        return all(self._resolver.members.find(Instance(type), name) for name in required)

    def _may_name_an_owner(self, symbol: Symbol) -> bool:
        """The bases of a local class are not stored, but its file has to name them."""
        return any(symbol.file.refs_named(owner.name) for owner in self._owners)

    def _may_override(self, symbol: Symbol) -> bool:
        chunk, rules = symbol.chunk, self._resolver.rules(symbol)
        is_member = bool(owner_of(symbol)) or chunk.kind == "method"
        is_special = chunk.kind in TYPE_KINDS or self._types.is_constructor(symbol)
        if not is_member or is_special or rules.never_overrides(symbol):
            return False
        return not rules.is_bound_to_type(symbol) or self._is_in_interface(symbol)

    def _is_in_interface(self, symbol: Symbol) -> bool:
        """Whether its owner is or implements an interface that declares its name."""
        owners = [*filter(None, [self._types.owner(symbol)])]
        return any(
            each.symbol
            and each.symbol.chunk.kind == "interface"
            and self._resolver.members.with_fields(each, symbol.chunk.name)
            for each in (*owners, *self._resolver.ancestry.ancestors(owners))
        )

    def _is_local(self, symbol: Symbol) -> bool:
        if symbol.chunk.kind == "field":  # though a method may be where it is first assigned
            return False
        around = self._resolver.outline(symbol.file).around(symbol.chunk.line)
        return any(each != symbol and each.chunk.kind in CALLABLE_KINDS for each in around)

    def _place(self, symbol: Symbol) -> tuple[object, str, bool]:
        """Equal for two definitions that other code cannot tell apart."""
        outline, chunk = self._resolver.outline(symbol.file), symbol.chunk
        is_shared = outline.rules.packages and not is_file_private(symbol)
        home = outline.package(chunk.line) if is_shared else (outline.path, chunk.parent)
        return home, chunk.qualified, chunk.kind in TYPE_KINDS

    def _arity(self, symbol: Symbol) -> float | None:
        """The most arguments that it takes, where that tells overloads apart."""
        rules = self._resolver.rules(symbol)
        is_overload = rules.overloads and symbol.chunk.kind in CALLABLE_KINDS
        arity = self._resolver.arity(symbol) if is_overload else None
        return arity and arity[1]

    def _is_apart(self, symbol: Symbol) -> bool:
        """Whether it is a field or a property, in a language where no method can stand for one."""
        rules = self._resolver.rules(symbol)
        is_read = symbol.chunk.kind in ("field", "constant") or is_property(symbol)
        return is_read and rules.tells_fields_apart()

    def _fits(self, symbol: Symbol) -> bool:
        if self._is_apart(symbol) not in self._aparts:
            return False
        arity = self._arity(symbol)
        return arity is None or None in self._arities or arity in self._arities
