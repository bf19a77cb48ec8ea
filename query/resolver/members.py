"""Finds the members of types: their own, those that other files add, and inherited ones."""

from dataclasses import dataclass

from ...indexer.extract.references import model
from ...indexer.languages import CALLABLE_KINDS
from ..index.snapshot import Symbol
from .evaluator import Part
from .memo import memoized
from .outline import grouped, owner_name, owner_of
from .rules import is_property
from .types import ANONYMOUS, Ancestry, Types
from .values import FileBinding, Instance, Named, Super, Symbols, Type, Value, symbols_of

READ = -2  # in place of a number of arguments: the name is read, so it is no plain method
Declared = tuple[tuple[Symbol, ...], FileBinding | None]  # the definitions of a name, and its field


@dataclass
class Members(Part):
    types: Types
    ancestry: Ancestry

    def find(self, receiver: Type | Instance | Super, name: str, arguments: int = -1) -> Value:
        type = receiver if isinstance(receiver, Type) else receiver.type
        use, owner = (name, arguments, isinstance(receiver, Type)), None
        if not isinstance(receiver, Super) and self._suited(type, *use):
            owner = type
        elif self._may_inherit(type, name):
            owner = self.ancestry.nearest_above(type, use, lambda each: self._suited(each, *use))
        if owner and (found := self._suited(owner, *use)):
            return Named(*found, receiver)
        # Macros make arguments hard to count, so try again without counting them.
        return self.find(receiver, name) if arguments >= 0 and type.outline.rules.headers else None

    def _may_inherit(self, type: Type, name: str) -> bool:
        """False for a name that is no member at all, which saves a walk up the bases for each."""
        if any(self.project.definitions_by(owner_of, name, type.outline.family)):
            return True
        return len(self.project.snapshot.postings("fields", model.field_name(name))[0]) > 0

    @memoized()
    def _suited(self, owner: Type, name: str, arguments: int, on_class: bool) -> Declared | None:
        """Those of a type's own members that a use may mean."""
        (symbols, field), rules = self.declared(owner, name), owner.outline.rules
        if arguments == READ:
            fit = tuple(s for s in symbols if s.chunk.kind not in CALLABLE_KINDS or is_property(s))
            return (Symbols(fit), field) if fit or field else None
        if rules.overloads:
            fit = self.project.fitting(symbols, arguments)
        else:
            alike = (s for s in symbols if rules.is_static(s) == on_class)
            fit = tuple(alike) or symbols
        # The component of a record is read by a method of its name.
        if arguments >= 0 and rules.separate_fields and (fit or owner.kind != "dataclass"):
            field = None
        return (Symbols(fit), field) if fit or (field and not symbols) else None

    @memoized(((), None))
    def declared(self, type: Type, name: str) -> Declared:
        """What a type has under a name without inheriting it."""
        rules, types = type.outline.rules, self.types
        if name == type.name and rules.implicit_self and not rules.constructor:
            return (), None  # the name of a constructor means its class
        if type.parent == ANONYMOUS:
            held = type.outline.held_by(type.name, name)
            return Symbols(each for each in held if not self._is_extension(each)), None
        files = dict.fromkeys([type.outline.file, *(part.file for part in types.parts(type))])
        paths = [name, *(f"{holder}.{name}" for holder in self._holders(type))]
        symbols = [
            symbol
            for outline in map(self.project.outline, files)
            for path in paths
            for symbol in outline.defined(f"{type.qualified}.{path}")
            if not outline.anonymous_owner(symbol) and not self._is_extension(symbol)
        ]
        # Blocks of one file may each define a class of this name, and so may `A` and `A<T>`.
        if rules.counts_type_parameters:
            symbols = [each for each in symbols if types.owner(each) in (type, None)]
        elif type.parent >= 0:
            symbols = [each for each in symbols if types.owner(each) in (type, None)] or symbols
        field = next(types.bound(type, model.VARIABLE, name), None)
        if rules.field_prefix and not field:
            field = next(types.bound(type, model.VARIABLE, rules.field_prefix + name), None)
        if type.kind == "enum" and type.symbol and not field:
            field = self._enumerator(type.symbol, name)
        is_hidden = field and not rules.separate_fields
        if rules.open_types and not is_hidden and (not symbols or rules.headers):
            symbols += self._added(type, name)
        return Symbols(dict.fromkeys(symbols)), field

    def _is_extension(self, symbol: Symbol) -> bool:
        outline = self.project.outline(symbol.file)
        rules = outline.rules
        return rules.extensions and not rules.static_extensions and outline.has_receiver(symbol)

    @memoized(())
    def _holders(self, type: Type) -> tuple[str, ...]:
        """The names that may stand between a type and a member that it defines."""
        rules, inner = type.outline.rules, type.outline.objects.get(type.qualified, ())
        return (*rules.holders, *(each.chunk.name for each in inner if rules.is_holder(each)))

    def _enumerator(self, enum: Symbol, name: str) -> FileBinding | None:
        """A member that is bound in the scope around its enum, as in C."""
        outline = self.project.outline(enum.file)
        bindings = outline.bound(model.VARIABLE, name, owner_name(enum))
        inside = (each for each in bindings if enum.chunk.first <= each.line <= enum.chunk.last)
        return next((FileBinding(outline, each) for each in inside), None)

    def with_fields(self, type: Type, name: str) -> list[Symbol]:
        """What `declared` gives, all as symbols."""
        symbols, field = self.declared(type, name)
        return [*symbols, *self.project.fields_of(field)]

    def _added(self, type: Type, name: str) -> list[Symbol]:
        """The members of a name that any file gives to a type."""
        family, owner = type.outline.family, self.types.owner
        candidates = self.project.definitions_by(owner_name, name, family).get(type.name, ())
        key = "owners", type.name, name, family
        by_owner = self.remember(key, lambda: grouped(candidates, owner)) if candidates else None
        # Finding the owner of one candidate may take this very question about another.
        if by_owner is None:
            return [symbol for symbol in candidates if owner(symbol) == type]
        return by_owner.get(type, [])

    @memoized()
    def of_object(self, symbols: tuple[Symbol, ...], name: str) -> Named | None:
        """A member of a plain object or of a function, in a language where those have members."""
        for symbol in symbols:
            is_function = symbol.chunk.kind in CALLABLE_KINDS
            is_object = is_function or symbol.chunk.kind == "constant"
            if is_object and self.project.rules(symbol).objects_are_types:
                inner, _ = self.declared(self.types.of(symbol), name)
                if is_function:  # what is defined inside it is local
                    inner = tuple(each for each in inner if each.chunk.parent != symbol.index)
                if inner:
                    return Named(inner)
        return None

    def constructors(self, type: Type) -> tuple[Symbol, ...]:
        if not type.outline.rules.constructor:
            return tuple(self._added(type, type.name))
        return symbols_of(self.find(Instance(type), type.outline.rules.constructor))
