"""Types: their identity and their members."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...indexer.extract.model import DEFINITION
from ...indexer.extract.references import model
from ...indexer.languages import CALLABLE_KINDS
from ..index.snapshot import Symbol
from .outline import Outline, is_out_of_line, outer_name, owner_of
from .rules import TYPE_KINDS
from .signatures import fitting, is_static
from .values import Held, Instance, Named, Super, Symbols, Type, Value

if TYPE_CHECKING:
    from .resolver import Resolver

_HOLDERS = ("", "prototype.", "Companion.")  # what may stand between a type and its member

Members = tuple[tuple[Symbol, ...], Held | None]  # the definitions of one name, and its field


def _owner_name(symbol: Symbol) -> str:
    return owner_of(symbol).rpartition(".")[2]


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
        resolver, outline = self._resolver, type.outline
        if type.home == outline.path:
            named = outline.defined_in(type.parent, type.qualified)
            return [symbol for symbol in named if self.of(symbol) == type]

        def by_type() -> dict[Type, list[Symbol]]:
            found = defaultdict(list)
            for symbol in resolver.definitions(type.name, outline.rules.family):
                found[self.of(symbol)].append(symbol)
            return found

        parts = resolver.remember(("parts", type.name, outline.rules.family), by_type) or {}
        return parts.get(type, [])

    def bound(self, type: Type, kind: str, name: str = "") -> Iterator[Held]:
        for symbol in self._parts(type):
            outline, chunk = self._resolver.outline(symbol.file), symbol.chunk
            is_extended = outline.rules.family in ("rust", "swift")  # beside its declaration
            for binding in outline.bound(kind, name, type.name):
                if is_extended or chunk.first <= binding.line <= chunk.last:
                    yield Held(outline, binding)

    def member(self, receiver: Type | Instance | Super, name: str, arguments: int = -1) -> Value:
        type = receiver if isinstance(receiver, Type) else receiver.type
        ancestry, use = self._resolver.ancestry, (name, arguments, isinstance(receiver, Type))
        owner = None
        if not isinstance(receiver, Super) and self._suited(type, *use):
            owner = type
        elif self._may_inherit(type, name):
            owner = ancestry.nearest_above(
                type, ("member", use), lambda each: self._suited(each, *use)
            )
        if owner and (found := self._suited(owner, *use)):
            return Named(*found, receiver)
        if arguments >= 0 and type.outline.rules.family == "c":
            return self.member(receiver, name)  # macros make arguments hard to count
        return None

    def _may_inherit(self, type: Type, name: str) -> bool:
        """False for a name that is no member at all, which saves a walk up the bases for each.

        The index does not list fields by name, so those in the files of ancestors are collected.
        """
        resolver = self._resolver
        if any(resolver.definitions_by(owner_of, name, type.outline.rules.family)):
            return True
        fields, read = resolver.snapshot.memo("resolver.fields", lambda: (set(), set()))

        def collect(ancestor: Type) -> None:
            for file in {part.file for part in self._parts(ancestor)} - read:
                fields.update(b.name.lstrip("@") for b in file.bindings if b.kind == model.VARIABLE)
                read.add(file)

        resolver.ancestry.nearest_above(type, "collect fields", collect)
        return name.lstrip("@") in fields

    def _suited(self, owner: Type, name: str, arguments: int, is_class: bool) -> Members | None:
        """Those of a type's own members that a use may mean."""
        symbols, variable = self.declared(owner, name)
        if not symbols and not variable:
            return None

        def find() -> Members | None:
            if owner.outline.rules.overloads:
                fit = fitting(symbols, arguments)
            else:
                fit = tuple(each for each in symbols if is_static(each) == is_class) or symbols
            # Java keeps its fields apart from its methods.
            is_java_call = arguments >= 0 and owner.outline.file.language == "java"
            if fit or (variable and not symbols and not is_java_call):
                return Symbols(fit), None if is_java_call else variable
            return None

        return self._resolver.remember(
            ("suited", symbols, variable, owner, arguments, is_class), find
        )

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
        held = (each for field in fields for each in self.bound(type, model.VARIABLE, field))
        variable = next(held, None)
        # A C++ header only declares what another file defines.
        if rules.open_types and not variable and (not symbols or rules.family == "c"):
            symbols += self._added(type, name)
        return Symbols(dict.fromkeys(symbols)), variable

    def _added(self, type: Type, name: str) -> list[Symbol]:
        """The members of a name that any file gives to a type."""
        resolver, family = self._resolver, type.outline.rules.family

        candidates = resolver.definitions_by(_owner_name, name, family).get(type.name, ())

        def by_owner() -> dict[Type | None, list[Symbol]]:
            found = defaultdict(list)
            for symbol in candidates:
                found[self.owner(symbol)].append(symbol)
            return found

        if not candidates:
            return []
        owned = resolver.remember(("owners", type.name, name, family), by_owner)
        # Finding the owner of one candidate may take this very question about another.
        if owned is None:
            return [symbol for symbol in candidates if self.owner(symbol) == type]
        return owned.get(type, [])

    def constructors(self, type: Type) -> tuple[Symbol, ...]:
        name = type.outline.rules.constructor
        if not name:
            return tuple(self._added(type, type.name))
        found = self.member(Instance(type), name)
        return found.symbols if isinstance(found, Named) else ()
