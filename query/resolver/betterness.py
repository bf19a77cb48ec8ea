"""Compares overloads one argument at a time, for languages that set `ranks_each_argument`.

There a conversion is as good as a supertype, types may declare conversions of their own, and a
method hides those of the base classes if it fits at all.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ..index.snapshot import Symbol
from .evaluator import Part
from .fitting import Fit, Fitting
from .generics import Generics, arguments_of, head_of
from .library import Described, described, is_top
from .memo import memoized
from .signatures import Signatures
from .types import Types
from .values import (
    Function,
    Instance,
    Lambda,
    Null,
    Nullable,
    Signature,
    Type,
    TypeParameter,
    Value,
    nullable_of,
    with_nullable,
)

ELEMENTS = "Elements"  # the type of a literal that becomes the collection which is wanted
REFERENCE = "ref"  # the type of what is passed by reference
Free = Container[Any]  # the type parameters that a call may choose


class Rank(Enum):
    BETTER = auto()
    SAME = auto()
    OTHER = auto()  # worse, or not known


@dataclass
class Betterness(Part):
    types: Types
    generics: Generics
    signatures: Signatures
    fitting: Fitting

    def fit(self, given: Value, wanted: Value, free: Free = ()) -> Fit:
        found, head, target = self.fitting.fit(given, wanted, free), head_of(given), head_of(wanted)
        refuses_null = nullable_of(wanted) == Nullable.NO and self.generics.is_value_type(wanted)
        if isinstance(given, Null):
            return Fit.NO if refuses_null else found
        if refuses_null and nullable_of(given) != Nullable.NO:
            if nullable_of(given) == Nullable.YES and not any(self._conversions(wanted)):
                return Fit.NO
            return min(self.fit(with_nullable(given, Nullable.NO), wanted, free), Fit.MAYBE)
        is_any = isinstance(wanted, TypeParameter) or is_top(wanted)
        if is_any and _is_never_boxed(given):
            return Fit.NO
        if _is_a(wanted, REFERENCE) and not _is_a(given, REFERENCE):
            return Fit.NO
        if found == Fit.YES and self._boxes_elements(given, wanted):
            return Fit.NO
        if _is_a(given, ELEMENTS) and isinstance(wanted, Instance):
            return Fit.MAYBE if self.generics.parents(wanted.type) else found
        is_function = isinstance(given, Lambda | Function)
        if is_function and isinstance(target, Type | Described) and not is_any:
            found = Fit.NO  # a lambda stands for no interface
        if isinstance(wanted, Function) and isinstance(head, Type | Described):
            found = Fit.NO
        if found >= Fit.CONVERTED:
            return found
        for taken, made in (*self._conversions(given), *self._conversions(wanted)):
            steps = self.fitting.fit(given, taken), self.fitting.fit(made, wanted, free)
            found = max(found, min(*steps, Fit.CONVERTED))
        # A type that nothing describes may declare a conversion from a standard one.
        is_open = isinstance(head, Described) and isinstance(target, str)
        return max(found, Fit.MAYBE) if is_open else found

    def _boxes_elements(self, given: Value, wanted: Value) -> bool:
        """An `int[]` is no `object[]`."""
        target = head_of(wanted)
        arguments = self.generics.seen_as(given, target) if target else None
        pairs = zip(arguments or (), arguments_of(wanted), strict=False)
        return any(is_top(its) and self.generics.is_value_type(mine) for mine, its in pairs)

    def _conversions(self, value: Value) -> Iterator[tuple[Value, Value]]:
        """What each conversion that a type declares takes and gives."""
        for each in self._operators(value.type) if isinstance(value, Instance) else ():
            types = (
                each.parameters[0].type if each.parameters else None,
                self.signatures.result(each),
            )
            taken, made = (self.generics.specialised(type, value) for type in types)
            yield taken, made

    @memoized(())
    def _operators(self, type: Type) -> tuple[Signature, ...]:
        own = (
            each
            for part in self.types.parts(type)
            for each in self.project.outline(part.file).definitions
            if each.chunk.parent == part.index and _says(each, "implicit")
        )
        above = (
            self._operators(base)
            for base in map(head_of, self.generics.parents(type))
            if isinstance(base, Type)
        )
        return (
            *map(self.signatures.of, own),
            *dict.fromkeys(each for base in above for each in base),
        )

    def rank(self, given: Value, first: Value, second: Value, free: tuple[Free, Free]) -> Rank:
        """How the first parameter suits an argument, if the second suits it at all."""
        is_known = first is not None and second is not None
        if is_known and self._are_alike(first, second, free):
            return Rank.SAME
        exact = self._is_exactly(given, first, free[0]), self._is_exactly(given, second, free[1])
        if not is_known or isinstance(given, Lambda):
            return Rank.OTHER
        if exact[0] and exact[1] is not None:
            return Rank.SAME if exact[1] else Rank.BETTER
        if exact[1] is not False:
            return Rank.OTHER
        if _is_a(given, ELEMENTS) and _is_never_boxed(first) != _is_never_boxed(second):
            is_alike = arguments_of(first) == arguments_of(second)
            return Rank.BETTER if is_alike and _is_never_boxed(first) else Rank.OTHER
        if self._converts(first, second, free[1]) and not self._converts(second, first, free[0]):
            return Rank.BETTER
        order = [] if _is_a(given, ELEMENTS) else getattr(head_of(given), "conversions", [])
        is_sooner = first in order and second in order and order.index(first) < order.index(second)
        return Rank.BETTER if is_sooner else Rank.OTHER

    def _converts(self, given: Value, wanted: Value, free: Free) -> bool:
        return self.fit(given, wanted, free) >= Fit.CONVERTED

    def _are_alike(self, first: Value, second: Value, free: tuple[Free, Free]) -> bool:
        """Whether two types are the same once the type arguments of a call are inferred."""
        if first == second or (first in free[0] and second in free[1]):
            return True
        is_generic = bool(_parts(first)) and len(_parts(first)) == len(_parts(second))
        if not is_generic or head_of(first) != head_of(second):
            return False
        pairs = zip(_parts(first), _parts(second), strict=True)
        return all(self._are_alike(*pair, free) for pair in pairs)

    def _is_exactly(self, given: Value, wanted: Value, free: Free) -> bool | None:
        """None if that is not known."""
        if isinstance(given, Null):
            return False
        if wanted in free or (given is not None and given == wanted):
            return True
        if given is None or wanted is None:
            return None
        if nullable_of(given) == Nullable.PERHAPS and head_of(given) == head_of(wanted):
            return None
        if nullable_of(given) != nullable_of(wanted):
            return False
        head, target = described(given), described(wanted)
        if head and target and target.is_final and wanted in head.parents:
            return True  # the type of a literal, which has more conversions than its own
        if head_of(given) != head_of(wanted) or not (_parts(given) or _parts(wanted)):
            return False
        if len(_parts(given)) != len(_parts(wanted)):
            return None if _parts(wanted) else False
        pairs = zip(_parts(given), _parts(wanted), strict=True)
        inner = {self._is_exactly(*pair, free) for pair in pairs}
        return False if False in inner else None if None in inner else True

    def hides(self, signature: Signature, other: Signature) -> bool:
        """Whether a member is declared further down than another. An override declares nothing."""
        own, its = signature.symbol, other.symbol
        if own is None or signature.receiver or signature.made or _says(own, "override"):
            return False
        lower, upper = self.types.owner(own), its and self.types.owner(its)
        if its is None or lower is None or upper is None:
            return its is None
        if lower == upper:
            return _says(its, "override")
        return self.generics.seen_as(Instance(lower), upper) is not None


def _is_a(value: Value, name: str) -> bool:
    return (head := described(value)) is not None and head.name == name


def _is_never_boxed(value: Value) -> bool:
    if isinstance(value, Instance):
        return value.type.symbol is not None and _says(value.type.symbol, "ref")
    return _is_a(value, ELEMENTS) or ((head := described(value)) is not None and head.is_primitive)


def _parts(type: Value) -> tuple[Value, ...]:
    return (*type.parameters, type.result) if isinstance(type, Function) else arguments_of(type)


def _says(symbol: Symbol, modifier: str) -> bool:
    return modifier in symbol.chunk.signature.partition("(")[0].split()
