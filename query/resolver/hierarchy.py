"""Types: their identity, their members and their ancestors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...indexer.extract import usage_model as model
from ...indexer.extract.model import DEFINITION
from ...indexer.languages import CALLABLE_KINDS
from ..snapshot import Symbol
from .outline import Outline, is_out_of_line, outer_name, owner_of
from .rules import TYPE_KINDS
from .signatures import fitting, is_static
from .values import Held, Instance, Named, Super, Type, Value

if TYPE_CHECKING:
    from .resolver import Resolver

MAX_ANCESTORS = 60
_HOLDERS = ("", "prototype.", "Companion.")  # what may stand between a type and its member

Members = tuple[tuple[Symbol, ...], Held | None]  # the definitions of one name, and its field


class Types:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def of(self, symbol: Symbol) -> Type:
        outline, chunk = self._resolver.outline(symbol.file), symbol.chunk
        if outline.rules.partial_types and chunk.kind in TYPE_KINDS:
            home = f"{outline.rules.family} {outline.package(chunk.line)}"
            return Type(home, chunk.qualified, -1, outline, symbol)
        return Type(outline.path, chunk.qualified, chunk.parent, outline, symbol)

    def opened_by(self, symbol: Symbol) -> Type | None:
        """The type whose members the code of a chunk is written among, if its parent's is not."""
        chunk = symbol.chunk
        if chunk.role != DEFINITION:
            return self._named(chunk.qualified, symbol) if chunk.kind == "extension" else None
        if chunk.kind in TYPE_KINDS:
            return self.of(symbol)
        return self._named(owner_of(symbol), symbol) if is_out_of_line(symbol) else None

    def at(self, outline: Outline, line: int) -> Type | None:
        """The type of `self` on a line."""
        around, family = outline.around(line), outline.rules.family
        for inner, symbol in zip((None, *around), around, strict=False):
            chunk = symbol.chunk
            if chunk.kind == "object" and family == "rust":
                return None  # a module
            if chunk.kind in TYPE_KINDS or is_out_of_line(symbol):
                if chunk.role == DEFINITION or chunk.kind == "extension":
                    return self.opened_by(symbol)
            elif family == "javascript" and chunk.name and inner and inner.chunk.kind == "method":
                return self.of(symbol)  # an object literal
        is_constructor = family == "javascript" and around and around[-1].chunk.kind == "function"
        return self.of(around[-1]) if is_constructor else None

    def owner(self, symbol: Symbol) -> Type | None:
        """The type that a definition is a member of."""
        if is_out_of_line(symbol):
            return self._named(owner_of(symbol), symbol)
        while symbol.chunk.parent >= 0:
            symbol = Symbol(symbol.file, symbol.chunk.parent)
            if symbol.chunk.kind in CALLABLE_KINDS:
                break
            if symbol.chunk.role == DEFINITION:
                return self.of(symbol)
            if symbol.chunk.kind == "extension":
                return self.opened_by(symbol)
        return None

    def _named(self, qualified: str, place: Symbol) -> Type | None:
        """The type that an extension, a receiver or an out-of-line method names."""
        resolver, outline, line = (
            self._resolver,
            self._resolver.outline(place.file),
            place.chunk.line,
        )
        path = qualified.removesuffix(".prototype")

        def find() -> Type | None:
            if own := outline.defined(path):
                return self.of(next((s for s in own if s.chunk.kind in TYPE_KINDS), own[0]))
            if outline.rules.family == "javascript":
                return Type(outline.path, path, -1, outline, None)
            first, *rest = path.removeprefix(f"{outer_name(place)}.").split(".")
            value = resolver.scopes.top_level(first, outline, line) if first else None
            for name in rest:
                value = resolver.member(value, name, outline)
            return resolver.as_type(value)

        return resolver.remember(("type", outline, path, outline.package(line)), find)

    def _parts(self, type: Type) -> list[Symbol]:
        """The declarations of a type. A partial or reopened class has several."""
        if type.home == type.outline.path:
            named = type.outline.defined(type.qualified)
        else:
            named = self._resolver.definitions(type.name, type.outline.rules.family)
        return [s for s in named if s.chunk.qualified == type.qualified and self.of(s) == type]

    def _bound(self, type: Type, kind: str, name: str = "") -> Iterator[Held]:
        for symbol in self._parts(type):
            outline, chunk = self._resolver.outline(symbol.file), symbol.chunk
            is_extended = outline.rules.family in ("rust", "swift")  # beside its declaration
            for binding in outline.bound(kind, name, type.name):
                if is_extended or chunk.first <= binding.line <= chunk.last:
                    yield Held(outline, binding)

    def base_names(self, type: Type) -> set[str]:
        """Those of all its ancestors, including the ones from outside the repository."""

        def find() -> set[str]:
            bases = (held for each in self.lineage(type) for held in self._bound(each, model.BASE))
            return {binding.name for _, binding in bases}

        return self._resolver.remember(("base names", type), find) or set()

    def is_complete(self, type: Type) -> bool:
        """Whether all its ancestors are in the repository."""
        return len(self.base_names(type)) < len(self.lineage(type))

    def _bases(self, type: Type) -> Iterator[Type]:
        held = sorted(self._bound(type, model.BASE), key=lambda each: each.binding.last)
        for outline, binding in held:
            value = self._resolver.evaluate(binding.value, outline, binding.line, header=True)
            if isinstance(value, Named) and len(value.symbols) > 1:  # `class A(A)`
                value = Named(tuple(each for each in value.symbols if self.of(each) != type))
            if base := self._resolver.as_type(value):
                yield base

    def lineage(self, type: Type) -> list[Type]:
        """A type and its ancestors, in the order in which members are looked for."""

        def find() -> list[Type]:
            found = [each for base in self._bases(type) for each in self.lineage(base)]
            # A shared ancestor comes after all that inherit from it.
            ancestors = reversed(dict.fromkeys(each for each in reversed(found) if each != type))
            return [type, *ancestors][:MAX_ANCESTORS]

        return self._resolver.remember(("lineage", type), find) or [type]

    def member(self, receiver: Type | Instance | Super, name: str, arguments: int = -1) -> Value:
        type = receiver if isinstance(receiver, Type) else receiver.type
        misfit = None
        for owner in self._search_order(type, isinstance(receiver, Super)):
            (symbols, variable), rules = self.declared(owner, name), owner.outline.rules
            if not rules.overloads:
                is_class = isinstance(receiver, Type)
                fit = tuple(each for each in symbols if is_static(each) == is_class) or symbols
            else:
                fit = fitting(symbols, arguments)
            # Java keeps its fields apart from its methods.
            is_java_call = arguments >= 0 and owner.outline.file.language == "java"
            if fit or (variable and not symbols and not is_java_call):
                return Named(fit, None if is_java_call else variable, receiver)
            if symbols and rules.family == "c":  # macros make arguments hard to count
                misfit = misfit or Named(symbols, variable, receiver)
        return misfit

    def _search_order(self, type: Type, skips_own: bool) -> Iterator[Type]:
        """Its own members come without its ancestors, since finding those may need them."""
        if not skips_own:
            yield type
        yield from self.lineage(type)[1:]

    def declared(self, type: Type, name: str) -> Members:
        """What a type has under a name without inheriting it."""
        found = self._resolver.remember((type, name), lambda: self._declared(type, name))
        return found or ((), None)

    def _declared(self, type: Type, name: str) -> Members:
        rules = type.outline.rules
        if name == type.name and rules.implicit_self and not rules.constructor:
            return (), None  # the name of a constructor means its class
        parts = self._parts(type)
        outlines = dict.fromkeys([type.outline, *(self._resolver.outline(s.file) for s in parts)])
        symbols = [
            symbol
            for outline in outlines
            for holder in _HOLDERS
            for symbol in outline.defined(f"{type.qualified}.{holder}{name}")
        ]
        if type.parent >= 0:  # blocks of one file may each define a class of this name
            symbols = [each for each in symbols if self.owner(each) in (type, None)] or symbols
        fields = (name, f"@{name}") if rules.family == "ruby" else (name,)
        held = (each for field in fields for each in self._bound(type, model.VARIABLE, field))
        variable = next(held, None)
        # A C++ header only declares what another file defines.
        if rules.open_types and not variable and (not symbols or rules.family == "c"):
            symbols += self._added(type, name)
        return tuple(dict.fromkeys(symbols)), variable

    def _added(self, type: Type, name: str) -> list[Symbol]:
        """The members of a name that any file gives to a type."""
        resolver, family = self._resolver, type.outline.rules.family

        def by_owner() -> dict[str, list[Symbol]]:
            found = defaultdict(list)
            for symbol in resolver.definitions(name, family):
                found[owner_of(symbol).rpartition(".")[2]].append(symbol)
            return found

        candidates = (resolver.remember(("owners", name, family), by_owner) or {}).get(
            type.name, ()
        )
        return [symbol for symbol in candidates if self.owner(symbol) == type]

    def constructors(self, type: Type) -> tuple[Symbol, ...]:
        name = type.outline.rules.constructor
        if not name:
            return tuple(self._added(type, type.name))
        found = self.member(Instance(type), name)
        return found.symbols if isinstance(found, Named) else ()
