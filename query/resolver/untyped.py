"""Alternatives, tuples, function types and containers, in a language that stores no arguments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...indexer.extract.references import compounds, model
from ...indexer.extract.references.compounds import groups_of, head_of
from .family import FamilyPart
from .generics import Generics, arguments_of
from .library import ARRAY, described, library_of
from .memo import memoized
from .outline import Outline
from .signatures import Signatures
from .steps import TUPLE
from .types import Ancestry
from .values import (
    Container,
    Either,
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

MAX_OPTIONS = 8  # that a value may be one of
ELEMENT = "element"  # in a library, the property that says what a loop or an index gives
EMPTY = "Empty"  # in a library, the supertype of the bases that have no members
PLAIN = "Plain"  # in a library, the supertype of those from which no value of ours can be had
# What a method returns if it makes an instance of whichever class it is called on.
_OWN_TYPE = (f"{model.SELF} {model.INSTANCE}", f"{model.SELF_TYPE} {model.CALL}")


def is_plain(value: Value) -> bool:
    return described(value) is not None and PLAIN in lineage(value)


def lineage(value: Value) -> set[str]:
    """The names of a foreign type and of the supertypes that the library gives it."""
    head = described(value)
    own = {value.type} if isinstance(value, Foreign) else set()
    return own.union(*map(lineage, head.parents if head else ()))


def required_methods(ancestry: Ancestry, interface: Type) -> set[str]:
    """Those that it or an ancestor declares, without the optional ones, as `close?()` is."""
    types = (interface, *ancestry.ancestors([interface]))
    return {
        each.chunk.name
        for type in types
        if type.symbol and type.kind == "interface"  # an alias may be a union
        for each in type.outline.definitions
        if each.chunk.parent == type.symbol.index and each.chunk.kind == "method"
        if not re.search(rf"{re.escape(each.chunk.name)}\s*\?", each.chunk.signature)
    }


def _contained(value: Value) -> Value:
    is_array = isinstance(value, Foreign) and value.type == ARRAY
    return Container(argument_at(arguments_of(value), 0)) if is_array else value


def _static(type: External, name: str, origin: Outline) -> ForeignMember | None:
    head = library_of(origin.family).types.get(type.type)
    found = (each for each in (head.members(name) if head else ()) if each.is_static)
    return next((ForeignMember(result=_contained(each.result)) for each in found), None)


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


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
        if head == compounds.EITHER:
            declared = argument_at(self._values(second, outline, line), 0)
            # Nothing holds a variable to a foreign type that it was declared with.
            fallback = declared if isinstance(declared, Instance) else None
            return self._either(each or fallback for each in values)
        if head == compounds.NARROWED:
            return self._narrowed(argument_at(values, 0), argument_at(values, 1))
        return cut_short(Foreign(TUPLE, values)) if head == compounds.TUPLE else None

    def step(self, value: Value, step: str, outline: Outline, line: int) -> Value:
        if value is None:
            return self.evaluator.step(value, step, outline)
        if isinstance(held := self.evaluator.content(value), Either) and step != model.MANY:
            options = self.having(held, outline.rules.enter if step == model.ENTERED else [step])
            return self._either(self.step(each, step, outline, line) for each in options)
        if found := self.family(outline.language).step(value, step, outline):
            return found
        head = head_of(step)
        if head == compounds.APPLY:
            return self._applied(value, self._values(groups_of(step)[0], outline, line), outline)
        if step in (model.INSTANCE, model.CLASS, model.MANY):
            return self.evaluator.step(value, step, outline)
        if is_plain(held):
            return self._in_library(held, step, outline) or library_of(outline.family).instance(
                PLAIN
            )
        if step == model.CALL and (made := self._own_type(value)):
            return made
        if isinstance(held, External) and (found := _static(held, step, outline)):
            return found
        if head is None and (found := self.evaluator.step(value, step, outline)):
            is_foreign = isinstance(found, ForeignMember) and found.result is None
            return (is_foreign and self._in_library(value, step, outline)) or found
        match held:
            case Foreign(type, arguments) if head == compounds.PART and type == TUPLE:
                return argument_at(arguments, int(groups_of(step)[0][0]))
            case Foreign(type, arguments) if step == model.ELEMENT and type == TUPLE:
                return self._either(arguments)
            case Container(element) if head == compounds.PART:
                return element
            case Function() if head in (compounds.EXPECTED, compounds.PART):
                return argument_at(held.parameters, int(groups_of(step)[0][0]))
            case Named(symbols) if step == model.CALL and 1 < len(symbols) <= MAX_OPTIONS:
                return self._any_result(held, outline)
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

    def having(self, value: Either, names: Sequence[str]) -> Sequence[Value]:
        """The options that have a member, if some do: the code must have ruled out the others."""

        def lacks(option: Value) -> bool:
            if isinstance(option, Instance) and self._is_closed(option.type):
                wanted = (*names, *option.type.outline.rules.catch_all)
                return not any(self.evaluator.member(option, name) for name in wanted)
            return isinstance(option, Function)

        kept = [each for each in value.options if not lacks(each)]
        is_declared = any(
            isinstance(self.evaluator.member(v, n), Named) for v in kept for n in names
        )
        return kept if is_declared else value.options

    @memoized()
    def _is_closed(self, type: Type) -> bool:
        """Whether it inherits no member from outside the repository."""
        return all(
            self._is_closed(each.type) if isinstance(each, Instance) else EMPTY in lineage(each)
            for each in self.generics.parents(type)
        )

    def _any_result(self, function: Named, origin: Outline) -> Value:
        """Of overloads that disagree. Their declarations say more than the body that they share."""
        declared = [each for each in function.symbols if "declaration" in each.chunk.tags]
        overloads = (
            Named((each,), None, function.receiver) for each in declared or function.symbols
        )
        return self._either(self.evaluator.step(each, model.CALL, origin) for each in overloads)

    def _either(self, values: Iterable[Value]) -> Value:
        """An instance of a class stands for those of its subclasses too."""
        held = map(self.evaluator.content, values)
        found = dict.fromkeys(option for each in held for option in options_of(each))
        if None in found or len(found) > MAX_OPTIONS:
            return None
        instances = [each for each in found if isinstance(each, Instance)]
        for each in instances if len(instances) > 1 else ():
            others = (o for o in instances if o != each and o in found)
            is_a = self.ancestry.is_a
            if any(o.is_class == each.is_class and is_a(each.type, o.type) for o in others):
                del found[each]
        return Either(tuple(found)) if len(found) > 1 else next(iter(found), None)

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
        if isinstance(receiver, Foreign) and receiver.type == TUPLE:
            is_taken = name in origin.rules.takes_element
            return ForeignMember(result=self._either(receiver.arguments)) if is_taken else None
        if isinstance(receiver, Container):
            receiver = library_of(origin.family).instance(ARRAY, (receiver.element,))
        if isinstance(receiver, Foreign) and not receiver.family:
            receiver = library_of(origin.family).instance(receiver.type)
        head = described(receiver)
        for each in self.signatures.inherited(head, name).signatures if head else ():
            result = _contained(self.generics.specialised(each.result, receiver))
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
