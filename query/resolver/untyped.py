"""Tuples, function types, narrowing and containers, in a language that stores no arguments."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...indexer.extract.references import compounds, model
from ...indexer.extract.references.compounds import groups_of, head_of
from .family import FamilyPart
from .generics import Generics
from .library import ARRAY, described, library_of
from .memo import memoized
from .outline import Outline
from .signatures import Signatures
from .steps import TUPLE
from .types import Ancestry
from .values import (
    Container,
    External,
    Foreign,
    ForeignMember,
    Function,
    Instance,
    Named,
    Type,
    Value,
    argument_at,
    cut_short,
)

ELEMENT = "element"  # in a library, the property that says what a loop or an index gives
# What a method returns if it makes an instance of whichever class it is called on.
_OWN_TYPE = (f"{model.SELF} {model.INSTANCE}", f"{model.SELF_TYPE} {model.CALL}")


@dataclass
class Untyped(FamilyPart):
    ancestry: Ancestry
    generics: Generics
    signatures: Signatures

    def start(self, step: str, outline: Outline, line: int, header: bool) -> Value:
        head = head_of(step)
        if head is None:
            return self.evaluator.start(step, outline, line, header)
        first, second, third = groups_of(step, 3)
        if head == compounds.STANDARD:
            return library_of(outline.family).instance(first[0])
        if head == compounds.FUNCTION:
            result = argument_at(self._values(third, outline, line), 0)
            return Function((), self._values(second, outline, line), result)
        values = self._values(first, outline, line)
        if head == compounds.NARROWED:
            return self._narrowed(argument_at(values, 0), argument_at(values, 1))
        return cut_short(Foreign(TUPLE, values)) if head == compounds.TUPLE else None

    def step(self, value: Value, step: str, outline: Outline, line: int) -> Value:
        if value is None:
            return self.evaluator.step(value, step, outline)
        if found := self.family(outline.language).step(value, step, outline):
            return found
        head = head_of(step)
        if head == compounds.APPLY:
            return self._applied(value, self._values(groups_of(step)[0], outline, line), outline)
        if step in (model.INSTANCE, model.CLASS, model.MANY):
            return self.evaluator.step(value, step, outline)
        if step == model.CALL and (made := self._own_type(value)):
            return made
        if head is None and (found := self.evaluator.step(value, step, outline)):
            is_foreign = isinstance(found, ForeignMember) and found.result is None
            return (is_foreign and self._in_library(value, step, outline)) or found
        match held := self.evaluator.content(value):
            case Foreign(type, arguments) if head == compounds.PART and type == TUPLE:
                return argument_at(arguments, int(groups_of(step)[0][0]))
            case Container(element) if head == compounds.PART:
                return element
            case Function() if head in (compounds.EXPECTED, compounds.PART):
                return argument_at(held.parameters, int(groups_of(step)[0][0]))
            case Named() if head == compounds.EXPECTED:
                return self._expected(held, int(groups_of(step)[0][0]))
            case Function() if step == model.CALL:
                return held.result
            case Foreign() if step == model.ELEMENT:
                return self._in_library(held, ELEMENT, outline)
            case Instance() if step == model.ELEMENT:
                return self._element(held, outline)
        return None

    def _values(self, group: Iterable[str], outline: Outline, line: int) -> tuple[Value, ...]:
        evaluator = self.evaluator
        return tuple(evaluator.content(evaluator.evaluate(each, outline, line)) for each in group)

    @memoized()
    def _expected(self, function: Named, position: int) -> Value:
        """The type of a parameter that takes a lambda, if the overloads agree on it."""
        found: set[Value] = set()
        for symbol in function.symbols:
            outline, chunk = self.project.outline(symbol.file), symbol.chunk
            stored = (b for b in outline.bound(model.SIGNATURE, chunk.name) if b.line == chunk.line)
            types = next((groups_of(each.value, 2)[1] for each in stored), ())
            found.add(argument_at(self._values(types, outline, chunk.line), position))
        return found.pop() if len(found) == 1 else None

    def _narrowed(self, tested: Value, declared: Value) -> Value:
        """A test for a supertype, or for a foreign type, adds nothing to a known class."""
        if isinstance(tested, Instance) and isinstance(declared, Instance):
            return declared if self.ancestry.is_a(declared.type, tested.type) else tested
        return (
            declared
            if isinstance(declared, Instance | Container) and not isinstance(tested, Instance)
            else tested
        )

    def _applied(self, type: Value, arguments: tuple[Value, ...], outline: Outline) -> Value:
        library = library_of(outline.family)
        if isinstance(type, External | Foreign) and type.type in library.types:
            return library.instance(type.type, arguments)
        return type

    def _in_library(self, value: Value, name: str, origin: Outline) -> Value:
        receiver = self.evaluator.content(value)
        if isinstance(receiver, Foreign) and not receiver.family:
            receiver = library_of(origin.family).instance(receiver.type)
        head = described(receiver)
        for each in self.signatures.inherited(head, name).signatures if head else ():
            result = self.generics.specialised(each.result, receiver)
            if isinstance(result, Foreign) and result.type == ARRAY:
                result = Container(argument_at(result.arguments, 0))
            return result if each.is_property else ForeignMember(result=result)
        return None

    def _own_type(self, method: Value) -> Instance | None:
        """What a factory gives that a subclass has inherited."""
        if not isinstance(method, Named) or not isinstance(method.receiver, Type | Instance):
            return None
        for symbol in method.symbols[:1]:
            outline, chunk = self.project.outline(symbol.file), symbol.chunk
            results = outline.results.get((chunk.name, chunk.line), ())
            if any(each.value in _OWN_TYPE for each in results):
                return (type := self.evaluator.as_type(method.receiver)) and Instance(type)
        return None

    def _element(self, value: Instance, origin: Outline) -> Value:
        """Of a type that is a container under another name, or that a loop can run over."""
        for outline, base in self.ancestry.types.bound(value.type, model.BASE):
            if base.value.endswith(model.MANY):
                expression = f"{base.value} {model.INSTANCE} {model.ELEMENT}"
                return self.evaluator.evaluate(expression, outline, base.line, header=True)
        found: Value = value if origin.rules.iterates else None
        for name in origin.rules.iterates:
            found = self.evaluator.step(
                self.evaluator.member(found, name, origin), model.CALL, origin
            )
        return found
