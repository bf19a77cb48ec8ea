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
from .values import Function, Instance, Lambda, Null, Signature, Type, Value

VALUE_TYPE = "ValueType"  # in a library, the supertype of the types that are not null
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
        if isinstance(given, Null):  # whether a value type is declared as nullable is not stored
            return Fit.MAYBE if self._is_value_type(wanted) else found
        if found >= Fit.CONVERTED:
            return found
        for taken, made in (*self._conversions(given), *self._conversions(wanted)):
            steps = self.fitting.fit(given, taken), self.fitting.fit(made, wanted, free)
            found = max(found, min(*steps, Fit.CONVERTED))
        # A type that nothing describes may declare a conversion from a standard one.
        is_open = isinstance(head, Described) and isinstance(target, str)
        return max(found, Fit.MAYBE) if is_open else found

    def _is_value_type(self, value: Value) -> bool:
        if head := described(value):
            above = head.library.types.get(VALUE_TYPE)
            return above is not None and self.generics.seen_as(value, above) is not None
        return isinstance(value, Instance) and value.type.kind in ("struct", "enum")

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
        if self._converts(first, second, free[1]) and not self._converts(second, first, free[0]):
            return Rank.BETTER
        order = getattr(head_of(given), "conversions", [])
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
        if (head := described(given)) and wanted in head.parents and not is_top(wanted):
            if (parent := described(wanted)) and parent.is_final:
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


def _parts(type: Value) -> tuple[Value, ...]:
    return (*type.parameters, type.result) if isinstance(type, Function) else arguments_of(type)


def _says(symbol: Symbol, modifier: str) -> bool:
    return modifier in symbol.chunk.signature.partition("(")[0].split()
