"""What types inherit from.

No type keeps a list of all its ancestors, since in a chain of classes those lists would grow with
the square of its length. A question about a type is answered from the answers for its bases.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING

from ...indexer.extract.references import model
from .values import Named, Type

if TYPE_CHECKING:
    from .resolver import Resolver

Test = Callable[[Type], object]


class Ancestry:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def bases(self, type: Type) -> list[Type]:
        """Those that are in the repository."""
        resolver, types = self._resolver, self._resolver.types

        def find() -> list[Type]:
            found = []
            held = sorted(types.bound(type, model.BASE), key=lambda each: each.binding.last)
            for outline, binding in held:
                value = resolver.evaluate(binding.value, outline, binding.line, header=True)
                if isinstance(value, Named) and len(value.symbols) > 1:  # `class A(A)`
                    value = Named(tuple(each for each in value.symbols if types.of(each) != type))
                if (base := resolver.as_type(value)) and base != type:
                    found.append(base)
            return found

        return resolver.remember(("bases", type), find) or []

    def ancestors(self, types: Iterable[Type]) -> set[Type]:
        """All that any of these types inherits from."""
        found: set[Type] = set()
        waiting = list(types)
        while waiting:
            bases = [base for base in self.bases(waiting.pop()) if base not in found]
            found.update(bases)
            waiting += bases
        return found

    def nearest(self, type: Type, question: Hashable, test: Test) -> Type | None:
        """The type itself if it passes the test, or else the first ancestor that does.

        `question` names the test, so that its answers can be kept. The bases are looked at only
        if need be, since finding them may take the type's own members.
        """
        return type if test(type) else self.nearest_above(type, question, test)

    def nearest_above(self, type: Type, question: Hashable, test: Test) -> Type | None:
        def find() -> Type | None:
            offers = [(base, self.nearest(base, question, test)) for base in self.bases(type)]
            for place, (_, found) in enumerate(offers, 1):
                # A shared ancestor comes after all that inherit from it.
                rivals = (base for base, other in offers[place:] if other not in (None, found))
                if found and not any(self.is_a(base, found) for base in rivals):
                    return found
            return None

        return self._resolver.remember(("above", type, question), find)

    def is_a(self, type: Type, other: Type) -> bool:
        """Whether a type is the other, or inherits from it."""
        return self.nearest(type, ("is", other), lambda each: each == other) is not None

    def has_base_named(self, type: Type, name: str) -> bool:
        """At any height. Bases from outside the repository count too."""
        found = self.nearest(type, ("base", name), lambda each: name in self._base_names(each))
        return found is not None

    def is_complete(self, type: Type) -> bool:
        """Whether all its ancestors are in the repository."""

        def lacks_a_base(each: Type) -> bool:
            return len(self._base_names(each)) > len(self.bases(each))

        return self.nearest(type, "lacks a base", lacks_a_base) is None

    def _base_names(self, type: Type) -> set[str]:
        return {binding.name for _, binding in self._resolver.types.bound(type, model.BASE)}
