"""What a call gives, and what it expects of a lambda, once its type arguments are inferred."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .evaluator import Part
from .fitting import Fitting
from .generics import Generics, arguments_of, head_of
from .library import boxed, described
from .memo import memoized
from .overloads import Choice, Match
from .signatures import Signatures
from .sites import Call, Sites
from .values import (
    Function,
    Instance,
    Lambda,
    Null,
    TypeParameter,
    Value,
    argument_at,
    doubting_null,
    substituted,
    type_parameters_in,
)

MAX_COMPARED = 16  # overloads whose results are compared, when a call may mean any of them


@dataclass
class Inference(Part):
    generics: Generics
    signatures: Signatures
    fitting: Fitting
    sites: Sites

    def result(self, choice: Choice, call: Call | None) -> Value:
        """That on which all the overloads agree, or else a class that all their results extend."""
        if len(choice.matches) > MAX_COMPARED:
            return self._plain_result(choice)
        results = [
            self._completed(self.signatures.result(each.signature), each, call)
            for each in choice.matches
        ]
        if all(each == results[0] for each in results[1:]):
            return results[0]
        are_ours = all(isinstance(each, Instance) for each in results)
        return self.fitting.common(results) if are_ours else None

    @memoized()
    def _plain_result(self, choice: Choice) -> Value:
        results = {self.signatures.result(each.signature) for each in choice.matches}
        return (
            found if len(results) == 1 and not type_parameters_in(found := results.pop()) else None
        )

    def expected(self, choice: Choice, call: Call, position: int) -> Value:
        """The type that is wanted for one argument, as far as the overloads agree on it."""
        if len(choice.matches) > MAX_COMPARED:
            return None
        types = {
            self._completed(self._unless_bounded(each, position), each, call, position)
            for each in choice.matches
        }
        if len(types) == 1:
            return types.pop()
        functions = [each for each in map(self.signatures.function, types) if each]
        shapes = {(each.receiver, len(each.parameters)) for each in functions}
        if len(functions) < len(types) or len({receiver for receiver, _ in shapes}) != 1:
            return None
        longest = max(count for _, count in shapes)
        if len(shapes) > 1 and longest > 1:
            return None
        columns = ({argument_at(f.parameters, i) for f in functions} for i in range(longest))
        agreed = tuple(each.pop() if len(each) == 1 else None for each in columns)
        return Function(functions[0].receiver, agreed, None)

    def _unless_bounded(self, match: Match, position: int) -> Value:
        """A type parameter that is bounded by a function type stands for that type."""
        wanted = argument_at(match.wanted, position)
        bounds = self.generics.bounds(wanted) if isinstance(wanted, TypeParameter) else ()
        return next((each for each in bounds if isinstance(each, Function)), wanted)

    def _completed(
        self, type: Value, match: Match, call: Call | None, before: int | None = None
    ) -> Value:
        """A declared type for one call. Only the lambdas `before` a position have a say in it."""
        used = type_parameters_in(type)
        if not used:
            return type
        generics, level = match.signature.generics, match.level
        inferred: dict[TypeParameter, Value] = {}
        if call and call.types:
            written = (self.sites.value(each, *call.site[:2]) for each in call.types)
            inferred = dict(zip(generics, written, strict=False))
        elif wanted := used.intersection(generics) | self._lacking(used, match, call):
            inferred = self._inferred(wanted, match, call, before)
        for each in used.intersection(inferred, match.signature.bounds):
            bound = self._completed(match.signature.bounds[each], match, call, before)
            inferred[each] = self._within(inferred[each], bound)
        receiver = level.receiver if level.manner == "member" else None
        return self.generics.specialised(type, receiver, dict.fromkeys(generics) | inferred)

    def _within(self, value: Value, bound: Value) -> Value:
        """In `mapTo(ArrayList()) { }`, the list has the type arguments that its bound asks for."""
        head, target = described(value), head_of(bound)
        if head is None or target is None or any(arguments_of(value)):
            return value
        this = self.generics.this(head)
        found = dict(
            zip(self.generics.seen_as(this, target) or (), arguments_of(bound), strict=False)
        )
        return substituted(this, found.get)

    def _lacking(
        self, used: set[TypeParameter], match: Match, call: Call | None
    ) -> set[TypeParameter]:
        """Those of the receiver's type that are unknown, and that the arguments may give."""
        if call is None or not call.site.outline.rules.infers_later:
            return set()
        receiver = match.level.receiver
        return {each for each in used if self.generics.specialised(each, receiver) is None}

    def _inferred(
        self, wanted: set[TypeParameter], match: Match, call: Call | None, before: int | None
    ) -> dict[TypeParameter, Value]:
        """The receiver has the first word, then the plain arguments, then what lambdas give."""
        inferred: dict[TypeParameter, Value] = {}
        for source in self._sources(match, call, before):
            found: dict[TypeParameter, list[Value]] = defaultdict(list)
            for declared, given in source:
                if not wanted.isdisjoint(type_parameters_in(declared)):
                    for parameter, value in self._pairs(declared, given):
                        found[parameter].append(doubting_null(boxed(value)))
            for parameter in wanted.intersection(found):
                common = self.fitting.common(found[parameter])
                if common is not None and not isinstance(common, Null):
                    inferred[parameter] = common
            if not (wanted := wanted.difference(inferred)):
                break
        return inferred

    def _sources(
        self, match: Match, call: Call | None, before: int | None
    ) -> Iterator[list[tuple[Value, Value]]]:
        if match.level.manner == "extension":
            yield [(each, match.level.receiver) for each in match.signature.receiver]
        pairs = list(self._given(match, call)) if call and match.wanted else []
        yield [pair for pair in pairs if not isinstance(pair[1], Lambda)]
        yield [pair for pair in pairs[:before] if isinstance(pair[1], Lambda)]
        if call and call.wanted:
            hints = self._pairs(self.signatures.result(match.signature), call.wanted())
            yield [(parameter, value) for parameter, value in hints if value]

    def _given(self, match: Match, call: Call) -> Iterator[tuple[Value, Value]]:
        """Each argument with its declared type. In `collect(toList())`, that completes it."""
        values = (self.sites.arguments(call).values or ())[-len(match.wanted) :]
        expressions = () if call.is_reference else call.arguments or ()
        unknown = dict.fromkeys(match.signature.generics)
        for place, (declared, value) in enumerate(zip(match.wanted, values, strict=False)):
            if place < len(expressions) and None in arguments_of(value):
                wanted = self.generics.specialised(declared, match.level.receiver, unknown)
                if any(arguments_of(wanted)):
                    value = self.evaluator.evaluate_as(wanted, expressions[place], *call.site[:2])
            yield declared, value

    def _pairs(self, declared: Value, given: Value) -> Iterator[tuple[TypeParameter, Value]]:
        """What stands in `given` where `declared` has a type parameter."""
        if isinstance(declared, TypeParameter):
            yield declared, None if isinstance(given, Lambda) else given
        elif isinstance(given, Lambda):
            function = self.signatures.function(declared)
            if function and type_parameters_in(function.result):
                yield from self._pairs(function.result, self.sites.lambda_result(given))
        elif isinstance(given, Function):
            if function := self.signatures.function(declared):
                mine = (function.result, *function.receiver, *function.parameters)
                its = (given.result, *given.receiver, *given.parameters)
                for pair in zip(mine, its, strict=False):
                    yield from self._pairs(*pair)
        elif (head := head_of(declared)) and not isinstance(given, Null):
            arguments = self.generics.seen_as(given, head) or ()
            for position, each in enumerate(arguments_of(declared)):
                yield from self._pairs(each, argument_at(arguments, position))
