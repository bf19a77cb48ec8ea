"""Types with their arguments: supertypes, bounds, and what a type parameter stands for.

The repository's types and the library's are treated alike, each by its *head*.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from ...indexer.extract.references import model
from ...indexer.extract.references.compounds import groups_of
from ...indexer.languages import CALLABLE_KINDS
from .evaluator import Part
from .library import Described, described, is_top, library_of
from .memo import memoized
from .outline import Outline
from .types import Types
from .values import (
    FileBinding,
    Foreign,
    Instance,
    Named,
    Super,
    Type,
    TypeParameter,
    Value,
    argument_at,
    substituted,
)

VALUE_TYPE = "ValueType"  # in a library, the supertype of the types that are not null
Head = Type | Described | str  # the last is the name of a foreign type that nothing describes


def head_of(value: Value) -> Head | None:
    if isinstance(value, Instance | Super):
        return value.type
    return described(value) or value.type or None if isinstance(value, Foreign) else None


def arguments_of(value: Value) -> tuple[Value, ...]:
    return value.arguments if isinstance(value, Instance | Foreign) else ()


def top_of(outline: Outline) -> Value:
    library = library_of(outline.family)
    return library.instance(library.top_type) if library.top_type else None


@dataclass
class Generics(Part):
    types: Types

    @memoized(())
    def declared(self, outline: Outline, line: int, owner: str) -> tuple[TypeParameter, ...]:
        """The type parameters of the definition that has this name on this line."""
        bindings = [each for each in outline.generics.get(line, ()) if each.owner == owner]
        holder: object = outline, line, owner
        for symbol in outline.around(line) if bindings else ():
            is_type = symbol.chunk.line == line and symbol.chunk.kind not in CALLABLE_KINDS
            if is_type and symbol.chunk.qualified.rpartition(".")[2] == owner:
                holder = self.types.opened_by(symbol) or holder
        for symbol in outline.defined(owner) if bindings else ():  # it may share the line
            if symbol.chunk.line == line and symbol.chunk.kind not in CALLABLE_KINDS:
                holder = self.types.opened_by(symbol) or holder
        return tuple(
            TypeParameter(holder, position, each.name, FileBinding(outline, each))
            for position, each in enumerate(bindings)
        )

    def named(self, outline: Outline, line: int, name: str) -> TypeParameter | None:
        for binding in outline.generics.get(line, ()):
            if binding.name == name:
                declared = self.declared(outline, line, binding.owner)
                return next((each for each in declared if each.name == name), None)
        return None

    def parameters(self, head: Head | None) -> tuple[TypeParameter, ...]:
        if isinstance(head, Type) and head.symbol:
            return self.declared(head.outline, head.symbol.chunk.line, head.name)
        return head.generics if isinstance(head, Described) else ()

    def this(self, head: Type | Described) -> Instance | Foreign:
        """An instance as the type's own code sees it."""
        if isinstance(head, Type):
            return Instance(head, arguments=self.parameters(head))
        return Foreign(head.name, head.generics, head.library.family)

    def bounds(self, parameter: TypeParameter) -> tuple[Value, ...]:
        """Those that are no type parameters themselves. Empty if it may be anything."""
        return self._bounds(parameter.declaration) if parameter.declaration else ()

    @memoized((None,))
    def _bounds(self, declaration: FileBinding) -> tuple[Value, ...]:
        (outline, binding), found = declaration, []
        for each in groups_of(binding.value)[0]:
            bound = self.evaluator.evaluate(each, outline, binding.line)
            found += self.bounds(bound) if isinstance(bound, TypeParameter) else [bound]
        return tuple(each for each in found if not is_top(each))

    def is_value_type(self, value: Value) -> bool:
        if head := described(value):
            above = head.library.types.get(VALUE_TYPE)
            return above is not None and self.seen_as(value, above) is not None
        return isinstance(value, Instance) and value.type.kind in ("struct", "enum")

    def upper(self, value: Value) -> tuple[Value, ...]:
        """The types whose members a value has."""
        if not isinstance(value, TypeParameter):
            return (value,)
        return self.bounds(value) or (value.declaration and top_of(value.declaration.outline),)

    @memoized((None,))
    def parents(self, head: Head) -> tuple[Value, ...]:
        """Its direct supertypes, in terms of its own type parameters. The top type is left out."""
        if not isinstance(head, Type):
            return tuple(head.parents) if isinstance(head, Described) else (None,)
        found: list[Value] = []
        bases = sorted(self.types.bound(head, model.BASE), key=lambda each: each.binding.last)
        for outline, base in bases:
            value = self.evaluator.evaluate(base.value, outline, base.line, header=True)
            if isinstance(value, Named) and len(value.symbols) > 1:  # `class A(A)`
                value = Named(tuple(each for each in value.symbols if self.types.of(each) != head))
            found.append(self.evaluator.step(value, model.INSTANCE, outline))
        if head.symbol and (name := head.outline.rules.implicit_base(head.symbol)):
            found.append(library_of(head.outline.family).instance(name, (Instance(head),)))
        return tuple(each for each in found if head_of(each) != head)

    @memoized(True)
    def is_open(self, head: Head) -> bool:
        """Whether it may have supertypes that are not known."""
        if isinstance(head, Described):
            return False
        above = map(head_of, self.parents(head))
        return any(each is None or self.is_open(each) for each in above)

    def seen_as(self, value: Value, target: Head) -> tuple[Value, ...] | None:
        """The type arguments that a value has as a `target`. None if it is not known to be one."""
        for each in self.upper(value):
            head, arguments = head_of(each), arguments_of(each)
            if head == target:
                return arguments
            if head and (found := self._inherited(head, target)) is not None:
                return tuple(self._applied(inner, head, arguments) for inner in found)
        return None

    @memoized()
    def _inherited(self, head: Head, target: Head) -> tuple[Value, ...] | None:
        found = (self.seen_as(each, target) for each in self.parents(head))
        return next((each for each in found if each is not None), None)

    def _applied(self, value: Value, head: Head, arguments: tuple[Value, ...]) -> Value:
        return substituted(
            value,
            lambda each: argument_at(arguments, each.position) if each.holder == head else each,
        )

    def specialised(
        self, value: Value, receiver: Value, inferred: Mapping[TypeParameter, Value] | None = None
    ) -> Value:
        """The type that a member declares, as it is for one receiver and one call."""

        def find(parameter: TypeParameter) -> Value:
            if inferred and parameter in inferred:
                return inferred[parameter]
            holder = parameter.holder
            if not isinstance(holder, Type | Described):
                return parameter
            arguments = self.seen_as(viewed, holder)
            found = parameter if arguments is None else argument_at(arguments, parameter.position)
            # A wildcard is stored as the top type, and stands for no less than the bound.
            return next(iter(self.bounds(parameter)), found) if is_top(found) else found

        viewed = self.this(receiver.type) if isinstance(receiver, Super) else receiver
        return substituted(value, find)
