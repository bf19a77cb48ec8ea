"""Whether a value of one type may be passed as another, and what several types have in common."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import IntEnum

from .evaluator import Part
from .generics import Generics, Head, arguments_of, head_of
from .library import ARRAY, Described, described, is_top
from .signatures import Signatures
from .values import (
    Foreign,
    Function,
    Instance,
    Lambda,
    Null,
    Nullable,
    Type,
    TypeParameter,
    Value,
    argument_at,
    nullable_of,
    with_nullable,
)

MAX_COMMON_STEPS = 16  # supertypes that are tried as the common type of several values


class Fit(IntEnum):
    NO = 0  # only on proof
    MAYBE = 1
    CONVERTED = 2  # by boxing or the like
    YES = 3


def _is_primitive(value: Value) -> bool:
    return (head := described(value)) is not None and head.is_primitive


@dataclass
class Fitting(Part):
    generics: Generics
    signatures: Signatures

    def takes_anything(self, wanted: Value) -> bool:
        is_unbounded = isinstance(wanted, TypeParameter) and not self.generics.bounds(wanted)
        return is_unbounded or is_top(wanted)

    def fit(self, given: Value, wanted: Value, free: Container[TypeParameter] = ()) -> Fit:
        """`free` are the type parameters that the call may choose."""
        found = self._as_subtype(given, wanted, free)
        for each in head.conversions if found == Fit.NO and (head := described(given)) else ():
            converted = self.generics.specialised(each, given)
            found = max(found, min(self._as_subtype(converted, wanted, free), Fit.CONVERTED))
        return found

    def _as_subtype(self, given: Value, wanted: Value, free: Container[TypeParameter]) -> Fit:
        if given is None or wanted is None:
            return Fit.MAYBE
        if given == wanted:
            return Fit.YES
        if isinstance(given, Null):
            return Fit.NO if _is_primitive(wanted) else Fit.YES
        if isinstance(wanted, TypeParameter):
            return self._as_parameter(given, wanted, free)
        if isinstance(given, Lambda | Function):
            return self._as_function(given, wanted)
        if is_top(wanted):
            return Fit.NO if _is_primitive(given) else Fit.YES
        if isinstance(given, TypeParameter):
            return max(self.fit(each, wanted, free) for each in self.generics.upper(given))
        head, target = head_of(given), head_of(wanted)
        if head is None or (target is None and not isinstance(wanted, Function)):
            return Fit.MAYBE
        if target and (arguments := self.generics.seen_as(given, target)) is not None:
            return self._arguments(arguments, wanted, free)
        return Fit.MAYBE if self._may_descend(head, target) else Fit.NO

    def _may_descend(self, head: Head, target: Head | None) -> bool:
        """Whether a type may have `target` among the supertypes that are not known."""
        is_closed = isinstance(target, Type) or (isinstance(target, Described) and target.is_final)
        if isinstance(target, Type) and self.generics.types.has_alias(target):
            # What the alias stands for may be above any type but one of ours without bases.
            return not isinstance(head, Type) or bool(self.generics.parents(head))
        if not self.generics.is_open(head):
            return False
        return not is_closed or (isinstance(head, Type) and self._lacks_a_parent(head))

    def _lacks_a_parent(self, type: Type) -> bool:
        """A base that was not traced may be the repository's, while a foreign one is not."""
        return None in self.generics.parents(type)

    def _as_parameter(
        self, given: Value, wanted: TypeParameter, free: Container[TypeParameter]
    ) -> Fit:
        if _is_primitive(given):
            return Fit.NO
        bounds = (_raw(each) for each in self.generics.bounds(wanted))
        found = min((self._as_subtype(given, each, ()) for each in bounds), default=Fit.YES)
        return found if wanted in free and not isinstance(given, Lambda) else min(found, Fit.MAYBE)

    def _as_function(self, given: Lambda | Function, wanted: Value) -> Fit:
        function, head = self.signatures.function(wanted), head_of(wanted)
        if function is None:
            if is_top(wanted):
                return Fit.YES if isinstance(given, Function) else Fit.MAYBE
            return Fit.MAYBE if head is None or self.generics.is_open(head) else Fit.NO
        if isinstance(given, Lambda):
            return Fit.YES if given.count in (-1, len(function.parameters)) else Fit.NO
        counts = {len(each.receiver) + len(each.parameters) for each in (given, function)}
        return Fit.NO if len(counts) > 1 else Fit.CONVERTED if head else Fit.YES

    def _arguments(
        self, given: tuple[Value, ...], wanted: Value, free: Container[TypeParameter]
    ) -> Fit:
        """Variance is not stored, so two type arguments clash only if neither fits the other."""
        if isinstance(wanted, Foreign) and wanted.family and wanted.type == ARRAY:
            element, other = argument_at(given, 0), argument_at(wanted.arguments, 0)
            if element and other and (_is_primitive(element) or _is_primitive(other)):
                return Fit.YES if element == other else Fit.NO
            return self._as_subtype(element, other, free)
        found = Fit.YES
        for mine, its in zip(given, arguments_of(wanted), strict=False):
            if its is None or self.takes_anything(its):
                continue
            verdict = self.fit(mine, its, free)
            if verdict == Fit.NO and (isinstance(mine, TypeParameter) or self.fit(its, mine)):
                verdict = Fit.MAYBE
            found = min(found, Fit.YES if verdict == Fit.CONVERTED else verdict)
        return found

    def common(self, values: Sequence[Value]) -> Value:
        """The nearest type that all of them have, short of the top type."""
        known = list(dict.fromkeys(each for each in values if not isinstance(each, Null)))
        if not values or None in known:
            return None
        if any(nullable_of(each) != Nullable.NO for each in known) and len(values) > 1:
            plain = self.common([with_nullable(each, Nullable.NO) for each in known])
            return with_nullable(plain, Nullable.PERHAPS)
        if len(known) == 1 and Null() in values and self.generics.is_value_type(known[0]):
            return with_nullable(known[0], Nullable.PERHAPS)
        if len(known) < 2:
            return known[0] if known else Null()
        candidates: list[Value] = [*known[:MAX_COMMON_STEPS]]
        shared = None
        for each in candidates:  # the list grows meanwhile
            head = head_of(each)
            if all(self.fit(other, _raw(each)) >= Fit.CONVERTED for other in known):
                # Of several, one of ours has the members that matter here.
                if isinstance(head, Type) or each in known:
                    return each
                shared = shared or each
            elif isinstance(head, Type | Described) and len(candidates) < MAX_COMMON_STEPS:
                parents = filter(None, self.generics.parents(head))
                candidates += (self.generics.specialised(parent, each) for parent in parents)
        return shared


def _raw(value: Value) -> Value:
    """Without type arguments, which may name the very type parameter that is being tested."""
    if isinstance(value, Foreign) and value.type != ARRAY:
        return Foreign(value.type, (), value.family)
    head = head_of(value)
    return Instance(head) if isinstance(head, Type) else value
