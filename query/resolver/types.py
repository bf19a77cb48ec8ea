"""Which type a definition is or belongs to, and what types inherit from."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from ...indexer.extract.model import DEFINITION
from ...indexer.extract.references import model
from ...indexer.languages import CALLABLE_KINDS
from ..index.snapshot import Symbol
from .evaluator import Part
from .memo import memoized
from .outline import Outline, grouped, is_out_of_line, outer_name, owner_name, owner_of
from .rules import TYPE_KINDS
from .values import FileBinding, Named, Type

TypeTest = Callable[[Type], object]
ANONYMOUS = -2  # stands for the parent of a class that has no chunk, and an id for a name


class Types(Part):
    def of(self, symbol: Symbol) -> Type:
        outline, chunk = self.project.outline(symbol.file), symbol.chunk
        is_part = outline.rules.partial_types or outline.rules.has_twins(symbol)
        if is_part and chunk.kind in TYPE_KINDS:
            home = f"{outline.family} {outline.package(chunk.line)}"
            if outline.rules.counts_type_parameters:
                home += f" {self.parameter_count(symbol)}"
            return Type(home, chunk.qualified, -1, outline, symbol)
        return Type(outline.path, chunk.qualified, chunk.parent, outline, symbol)

    def parameter_count(self, type: Symbol) -> int:
        declared = self.project.outline(type.file).generics.get(type.chunk.line, ())
        return sum(each.owner == type.chunk.name for each in declared)

    def anonymous(self, outline: Outline, id: str) -> Type:
        return Type(outline.path, id, ANONYMOUS, outline, None)

    def opened_by(self, symbol: Symbol) -> Type | None:
        """The type that a chunk brings into scope: the one that it defines, extends or names."""
        chunk = symbol.chunk
        if chunk.role != DEFINITION:
            return self._named(chunk.qualified, symbol) if chunk.kind == "extension" else None
        if chunk.kind in TYPE_KINDS:
            return self.of(symbol)
        return self._named(owner_of(symbol), symbol) if is_out_of_line(symbol) else None

    def at(self, outline: Outline, line: int) -> Type | None:
        """The type of `self` on a line."""
        rules, inner_kind = outline.rules, ""
        for symbol in (around := outline.around(line)):
            chunk = symbol.chunk
            if chunk.kind == "object" and rules.objects_are_modules:
                return None
            if chunk.parent >= 0 and is_out_of_line(symbol) and rules.keeps_self(symbol):
                continue
            if chunk.kind in TYPE_KINDS or is_out_of_line(symbol):
                if chunk.role == DEFINITION or chunk.kind == "extension":
                    return self.opened_by(symbol)
            elif rules.objects_are_types and chunk.name and inner_kind == "method":
                return self.of(symbol)  # an object literal
            inner_kind = chunk.kind
        is_constructor = rules.objects_are_types and inner_kind == "function"
        return self.of(around[-1]) if is_constructor else None

    def owner(self, symbol: Symbol) -> Type | None:
        """The type that a definition is a member of."""
        outline = self.project.outline(symbol.file)
        if id := outline.anonymous_owner(symbol):
            return self.anonymous(outline, id)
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

    def is_constructor(self, symbol: Symbol) -> bool:
        owner, rules = owner_name(symbol), self.project.rules(symbol)
        name = rules.constructor or (owner if rules.implicit_self else "")
        return bool(owner) and symbol.chunk.name == name

    def _named(self, path: str, place: Symbol) -> Type | None:
        """The type that an extension, a receiver or an out-of-line method names."""
        outline, line = self.project.outline(place.file), place.chunk.line
        for holder in outline.rules.holders if outline.rules.objects_are_types else ():
            path = path.removesuffix(f".{holder}")

        def find() -> Type | None:
            if own := outline.defined(path):
                return self.of(next((s for s in own if s.chunk.kind in TYPE_KINDS), own[0]))
            if outline.rules.objects_are_types:
                return Type(outline.path, path, -1, outline, None)
            first, *rest = path.removeprefix(f"{outer_name(place)}.").split(".")
            value = self.evaluator.top_level(first, outline, line) if first else None
            for name in rest:
                value = self.evaluator.member(value, name, outline)
            return self.evaluator.as_type(value)

        return self.remember(("type", outline, path, outline.package(line)), find)

    def parts(self, type: Type) -> list[Symbol]:
        """The declarations of a type. A partial or reopened class has several."""
        if type.home != type.outline.path:
            return self._by_type(type.name, type.outline.family).get(type, [])
        named = type.outline.defined_in(type.parent, type.qualified)
        return [symbol for symbol in named if self.of(symbol) == type]

    @memoized({})
    def _by_type(self, name: str, family: str) -> dict[Type, list[Symbol]]:
        return grouped(self.project.definitions(name, family), self.of)

    @memoized(False)
    def has_alias(self, type: Type) -> bool:
        """Whether some platform has an alias in its place, which may be of a foreign type."""
        outline, symbol = type.outline, type.symbol
        if symbol is None or not outline.rules.has_twins(symbol):
            return False
        return any(
            (each.chunk.kind, each.chunk.qualified) == ("type_alias", type.qualified)
            and self.project.outline(each.file).package(each.chunk.line)
            == outline.package(symbol.chunk.line)
            for each in self.project.definitions(type.name, outline.family)
        )

    def aliased(self, alias: Symbol) -> Iterator[FileBinding]:
        """The binding that says what a type alias stands for."""
        outline, chunk = self.project.outline(alias.file), alias.chunk
        bindings = outline.bound(model.VARIABLE, chunk.name, owner_name(alias))
        return (FileBinding(outline, each) for each in bindings if each.line == chunk.line)

    def bound(self, type: Type, kind: str, name: str = "") -> Iterator[FileBinding]:
        """The bases or the fields that a type's own declarations give it."""
        if type.parent == ANONYMOUS:
            yield from (
                FileBinding(type.outline, b) for b in type.outline.bound(kind, name, type.name)
            )
        for symbol in self.parts(type):
            outline, chunk = self.project.outline(symbol.file), symbol.chunk
            for binding in outline.bound(kind, name, type.name):
                if outline.rules.detached_bases or chunk.first <= binding.line <= chunk.last:
                    yield FileBinding(outline, binding)


@dataclass
class Ancestry(Part):
    """Answers a question about a type from the answers for its bases.

    Lists of all the ancestors of each type would grow with the square of a hierarchy's depth.
    """

    types: Types

    @memoized([])
    def bases(self, type: Type) -> list[Type]:
        """Those that are in the repository."""
        found, types = [], self.types
        for outline, base in sorted(types.bound(type, model.BASE), key=lambda b: b.binding.last):
            value = self.evaluator.evaluate(base.value, outline, base.line, header=True)
            if isinstance(value, Named) and len(value.symbols) > 1:  # `class A(A)`
                value = Named(tuple(each for each in value.symbols if types.of(each) != type))
            found.append(self.evaluator.as_type(value))
        return [base for base in found if base and base != type]

    def ancestors(self, types: Iterable[Type]) -> set[Type]:
        """All that any of these types inherits from."""
        found: set[Type] = set()
        waiting = list(types)
        while waiting:
            bases = [base for base in self.bases(waiting.pop()) if base not in found]
            found.update(bases)
            waiting += bases
        return found

    def nearest(self, type: Type, question: Hashable, test: TypeTest) -> Type | None:
        """The type itself if it passes the test, or else the first ancestor that does.

        `question` names the test, so that its answers can be kept. The bases are looked at only
        if need be, since finding them may take the type's own members.
        """
        return type if test(type) else self.nearest_above(type, question, test)

    def nearest_above(self, type: Type, question: Hashable, test: TypeTest) -> Type | None:
        def find() -> Type | None:
            answers = [(base, self.nearest(base, question, test)) for base in self.bases(type)]
            for place, (_, found) in enumerate(answers, 1):
                # A shared ancestor comes after all that inherit from it.
                later = (base for base, other in answers[place:] if other not in (None, found))
                if found and not any(self.is_a(base, found) for base in later):
                    return found
            return None

        return self.remember(("above", type, question), find)

    def is_a(self, type: Type, other: Type) -> bool:
        """Whether a type is the other, or inherits from it."""
        return self.nearest(type, ("is", other), lambda each: each == other) is not None

    def has_base_named(self, type: Type, name: str) -> bool:
        """At any height. Bases from outside the repository count too."""
        return bool(self.nearest(type, ("base", name), lambda each: name in self._base_names(each)))

    def is_complete(self, type: Type) -> bool:
        """Whether all its ancestors are in the repository."""
        return self.nearest(type, "lacks a base", self._lacks_a_base) is None

    def _lacks_a_base(self, type: Type) -> bool:
        return len(self._base_names(type)) > len(self.bases(type))

    def _base_names(self, type: Type) -> set[str]:
        return {binding.name for _, binding in self.types.bound(type, model.BASE)}
