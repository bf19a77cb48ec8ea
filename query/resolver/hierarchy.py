"""Types: their identity, their members and their ancestors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...indexer.extract import usage_model as model
from ...indexer.extract.model import DEFINITION
from ...indexer.languages import CALLABLE_KINDS
from ..snapshot import Symbol
from .outline import Outline, owner_of
from .rules import TYPE_KINDS
from .signatures import fitting, is_static
from .values import Held, Instance, Named, Super, Type, Value

if TYPE_CHECKING:
    from .resolver import Resolver

MAX_ANCESTORS = 60


class Types:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def of(self, symbol: Symbol) -> Type:
        outline, chunk = self._resolver.outline(symbol.file), symbol.chunk
        home = outline.path
        if outline.rules.partial_types and chunk.kind in TYPE_KINDS:
            home = f"{outline.rules.family} {outline.package(chunk.line)}"
        return Type(home, chunk.qualified, outline, symbol)

    def opened_by(self, symbol: Symbol) -> Type | None:
        """The type whose members the code of a chunk is written among, if its parent's is not."""
        chunk = symbol.chunk
        if chunk.role != DEFINITION:
            return self._named(chunk.qualified, symbol) if chunk.kind == "extension" else None
        if chunk.kind in TYPE_KINDS:
            return self.of(symbol)
        outer = symbol.file.chunks[chunk.parent].qualified if chunk.parent >= 0 else ""
        owner = owner_of(symbol)
        return self._named(owner, symbol) if owner != outer else None

    def at(self, outline: Outline, line: int) -> Type | None:
        """The type of `self` on a line."""
        around = outline.around(line)
        for inner, symbol in zip((None, *around), around, strict=False):
            chunk = symbol.chunk
            if found := self.opened_by(symbol):
                is_module = chunk.kind == "object" and outline.rules.family == "rust"
                return None if is_module else found
            if chunk.kind == "extension" or self._is_out_of_line(symbol):
                return None  # it extends a type from outside the repository
            is_holder = inner is not None and inner.chunk.kind == "method"
            if outline.rules.family == "javascript" and chunk.name and is_holder:
                return self.of(symbol)  # an object literal
        is_constructor = around and around[-1].chunk.kind == "function"
        return (
            self.of(around[-1]) if is_constructor and outline.rules.family == "javascript" else None
        )

    def _is_out_of_line(self, symbol: Symbol) -> bool:
        parent = symbol.chunk.parent
        outer = symbol.file.chunks[parent].qualified if parent >= 0 else ""
        return symbol.chunk.role == DEFINITION and owner_of(symbol) != outer

    def owner(self, symbol: Symbol) -> Type | None:
        """The type that a definition is a member of."""
        if self._is_out_of_line(symbol):
            return self._named(owner_of(symbol), symbol)
        around = self._resolver.outline(symbol.file).symbols
        while symbol.chunk.parent >= 0:
            symbol = around[symbol.chunk.parent]
            if symbol.chunk.kind in CALLABLE_KINDS:
                break
            if symbol.chunk.role == DEFINITION:
                return self.of(symbol)
            if symbol.chunk.kind == "extension":
                return self.opened_by(symbol)
        return None

    def _named(self, qualified: str, place: Symbol) -> Type | None:
        """The type that an extension, a receiver or an out-of-line method names."""
        resolver, outline = self._resolver, self._resolver.outline(place.file)

        def find() -> Type | None:
            path = qualified.removesuffix(".prototype")
            if own := outline.defined(path):
                return self.of(
                    next((each for each in own if each.chunk.kind in TYPE_KINDS), own[0])
                )
            if outline.rules.family == "javascript":
                return Type(outline.path, path, outline, None)
            outer = (
                place.file.chunks[place.chunk.parent].qualified if place.chunk.parent >= 0 else ""
            )
            first, *rest = path.removeprefix(f"{outer}.").split(".")
            value = resolver.scopes.top_level(first, outline, place.chunk.line)
            for name in rest:
                value = resolver.member(value, name, outline)
            return resolver.as_type(value)

        return resolver.remember(
            ("type", outline, qualified, outline.package(place.chunk.line)), find
        )

    def _parts(self, type: Type) -> list[tuple[Outline, Symbol | None]]:
        """The declarations of a type. A partial or reopened class has several."""
        if type.home == type.outline.path:
            same = type.outline.defined(type.qualified)
            return [(type.outline, symbol) for symbol in same] or [(type.outline, None)]
        named = self._resolver.snapshot.definitions(type.name)
        return [
            (self._resolver.outline(symbol.file), symbol)
            for symbol in named
            if symbol.chunk.qualified == type.qualified and self.of(symbol) == type
        ]

    def _bound(self, type: Type, kind: str, name: str = "") -> Iterator[Held]:
        for outline, symbol in self._parts(type):
            for binding in outline.bound(kind, name, type.name):
                chunk = symbol.chunk if symbol else None
                is_inside = chunk is None or chunk.first <= binding.line <= chunk.last
                if is_inside or outline.rules.family in ("rust", "swift"):
                    yield Held(outline, binding)

    def bases(self, type: Type) -> list[Type]:
        def find() -> list[Type]:
            found = []
            held = sorted(self._bound(type, model.BASE), key=lambda each: each.binding.last)
            for outline, binding in held:
                value = self._resolver.evaluate(binding.value, outline, binding.line, True)
                if isinstance(value, Named) and len(value.symbols) > 1:  # `class A(A)`
                    value = Named(tuple(each for each in value.symbols if self.of(each) != type))
                base = self._resolver.as_type(value)
                if base and base != type:
                    found.append(base)
            return found

        return self._resolver.remember(("bases", type), find) or []

    def lineage(self, type: Type) -> list[Type]:
        """A type and its ancestors, in the order in which members are looked for."""

        def find() -> list[Type]:
            found = [each for base in self.bases(type) for each in self.lineage(base)]
            # A shared ancestor comes after all that inherit from it.
            return [type, *reversed(dict.fromkeys(reversed(found)))][:MAX_ANCESTORS]

        return self._resolver.remember(("lineage", type), find) or [type]

    def member(self, receiver: Type | Instance | Super, name: str, arguments: int = -1) -> Value:
        type = receiver if isinstance(receiver, Type) else receiver.type
        wants_static = isinstance(receiver, Type)
        mismatch = None
        # Its own members come first, since finding its ancestors may need them.
        for owner in self._search_order(type, isinstance(receiver, Super)):
            symbols, variable = self.declared(owner, name)
            if not symbols and not variable:
                continue
            if len(symbols) > 1 and not owner.outline.rules.overloads:
                symbols = (
                    tuple(each for each in symbols if is_static(each) == wants_static) or symbols
                )
            if variable and not symbols and arguments >= 0 and owner.outline.rules.family == "jvm":
                continue  # Java keeps fields and methods apart
            fit = fitting(symbols, arguments) if owner.outline.rules.overloads else symbols
            if fit or not symbols:
                return Named(fit, variable, receiver)
            mismatch = Named(symbols, variable, receiver)
        # With an ancestor that we cannot see, the overload that fits may be there.
        is_cpp = type.outline.rules.family == "c"
        return mismatch if is_cpp else None

    def _search_order(self, type: Type, skips_own: bool) -> Iterator[Type]:
        if not skips_own:
            yield type
        yield from self.lineage(type)[1:]

    def declared(self, type: Type, name: str) -> tuple[tuple[Symbol, ...], Held | None]:
        """The definitions and the field of a name that a type has of its own."""
        found = self._resolver.remember(("member", type, name), lambda: self._declared(type, name))
        return found or ((), None)

    def _declared(self, type: Type, name: str) -> tuple[tuple[Symbol, ...], Held | None]:
        rules = type.outline.rules
        if name == type.name and not rules.constructor and rules.implicit_self:
            return (), None  # the name of a constructor means its class
        holders = ("", "prototype.", "Companion.")
        symbols = [
            symbol
            for outline in dict.fromkeys(outline for outline, _ in self._parts(type))
            for holder in holders
            for symbol in outline.defined(f"{type.qualified}.{holder}{name}")
        ]
        if type.symbol and type.symbol.file.language == "python":
            # Functions often define classes of one name, each with methods of its own.
            symbols = [
                each for each in symbols if each.chunk.parent == type.symbol.index
            ] or symbols
        fields = (name, f"@{name}") if rules.family == "ruby" else (name,)
        held = (each for field in fields for each in self._bound(type, model.VARIABLE, field))
        variable = next(held, None)
        if rules.open_types and not variable and (not symbols or rules.family == "c"):
            symbols += self.added(type, name)
        return tuple(dict.fromkeys(symbols)), variable

    def added(self, type: Type, name: str) -> list[Symbol]:
        """The members of a name that any file gives to a type."""

        def by_owner() -> dict[str, list[Symbol]]:
            found: dict[str, list[Symbol]] = {}
            for symbol in self._resolver.snapshot.definitions(name):
                found.setdefault(owner_of(symbol).rpartition(".")[2], []).append(symbol)
            return found

        candidates = self._resolver.remember(("owners", name), by_owner).get(type.name, ())
        return [symbol for symbol in candidates if self.owner(symbol) == type]

    def constructors(self, type: Type) -> tuple[Symbol, ...]:
        names = {type.outline.rules.constructor or type.name}
        if type.outline.rules.implicit_self and not type.outline.rules.constructor:
            return tuple(self.added(type, type.name))
        found = (self.member(Instance(type), name) for name in names)
        return tuple(each for value in found if isinstance(value, Named) for each in value.symbols)
