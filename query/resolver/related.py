"""The declarations that must change together with a definition, and the uses of them all."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline, until_deadline
from ..index.snapshot import Symbol
from .outline import owner_of
from .resolver import Resolver
from .rules import TYPE_KINDS, is_file_private
from .usages import Certainty, Usage, Usages, listing_order, subtypes, usages_of
from .values import Instance, Type

DECLARATION = "declaration"  # the role of a usage that is such a declaration


def usages_to_rename(resolver: Resolver, symbols: Sequence[Symbol]) -> Usages:
    """The usages of these definitions, the related declarations, and the usages of those."""
    related = dict(until_deadline("overrides", _related(resolver, symbols)))
    usages = usages_of(resolver, [*symbols, *(each for each in related if each not in symbols)])
    by_line: dict[tuple[str, int], Usage] = {}
    for usage in usages.found:
        if usage.target and related.get(usage.target) == "possible":
            usage = usage._replace(certainty="possible", target=None)
        by_line[usage.outline.path, usage.line] = usage
    for symbol, certainty in related.items():
        outline, chunk = resolver.outline(symbol.file), symbol.chunk
        declaration = Usage(outline, chunk.line, chunk.name, DECLARATION, certainty)
        by_line.setdefault((outline.path, chunk.line), declaration)
    found = sorted(
        by_line.values(), key=lambda u: listing_order(u.certainty, u.outline.file, u.line)
    )
    return Usages(found, usages.unrelated)


def _related(resolver: Resolver, symbols: Sequence[Symbol]) -> Iterator[tuple[Symbol, Certainty]]:
    """Those of `symbols` that are constructors of another are among them."""
    by_name: dict[tuple[str, str], list[Symbol]] = {}
    for symbol in symbols:
        key = symbol.chunk.name, resolver.outline(symbol.file).family
        by_name.setdefault(key, []).append(symbol)
    for (name, family), own in by_name.items():
        namesakes = _Namesakes(resolver, own, resolver.definitions(name, family))
        found: dict[Symbol, Certainty] = dict.fromkeys(namesakes.certain(), "resolved")
        for each in namesakes.possible():
            found.setdefault(each, "possible")
        yield from found.items()


class _Namesakes:
    """Picks, among all the definitions of one name, those that belong with some of them."""

    def __init__(self, resolver: Resolver, own: Sequence[Symbol], named: Iterable[Symbol]) -> None:
        self._resolver, self._types = resolver, resolver.types
        self._own = own
        self._name = own[0].chunk.name
        self._named = list(named)
        self._is_own = set(own).__contains__
        self._arities = set(map(self._arity, own))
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
                declared = resolver.members.declared(type, self._name)[0]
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
        required = (c.name for c in chunks if c.parent == index and f"{c.name}?" not in c.signature)
        return all(self._resolver.members.find(Instance(type), name) for name in required)

    def _may_name_an_owner(self, symbol: Symbol) -> bool:
        """The bases of a local class are not stored, but its file has to name them."""
        return any(symbol.file.refs_named(owner.name) for owner in self._owners)

    def _may_override(self, symbol: Symbol) -> bool:
        chunk, rules = symbol.chunk, self._resolver.rules(symbol)
        is_member = bool(owner_of(symbol)) or chunk.kind == "method"
        is_fixed = rules.overloads and (
            rules.static.search(chunk.signature) or is_file_private(symbol)
        )
        is_special = chunk.kind in TYPE_KINDS or self._types.is_constructor(symbol)
        return is_member and not is_fixed and not is_special

    def _is_local(self, symbol: Symbol) -> bool:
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
        arity = rules.arity(symbol, self._name) if is_overload else None
        return arity and arity[1]

    def _fits(self, symbol: Symbol) -> bool:
        arity = self._arity(symbol)
        return arity is None or None in self._arities or arity in self._arities
