"""The files and the definitions of one snapshot, as the resolver reads them."""

from collections.abc import Callable, Iterable
from math import inf
from operator import attrgetter
from typing import TypeVar

from ...indexer.extract.references.compounds import OPTIONAL, SPREAD, groups_of
from ...indexer.extract.references.model import field_name
from ...indexer.languages import family_of
from ..index.fields import Field, fields_in, fields_named
from ..index.snapshot import File, Snapshot, Symbol
from .memo import Memo, memoized
from .outline import Outline, grouped
from .rules import Arity, Rules, fits
from .values import FileBinding

T = TypeVar("T")


class Project:
    """Made for one request. What it learns is kept with the snapshot."""

    def __init__(self, snapshot: Snapshot, rules_of: Callable[[str], type[Rules]]) -> None:
        self.snapshot = snapshot
        self.remember = Memo(snapshot.memo("resolver.known", dict))
        self._rules_of = rules_of

    def outline(self, file: File) -> Outline:
        return file.memo(Outline, lambda: Outline(file, self._rules_of))

    def outline_at(self, path: str) -> Outline | None:
        file = self.snapshot.file(path)
        return self.outline(file) if file else None

    def rules(self, symbol: Symbol) -> type[Rules]:
        return self._rules_of(symbol.file.language)

    @memoized([])
    def definitions(self, name: str, family: str) -> list[Symbol]:
        symbols = self.snapshot.definitions(name)
        return [each for each in symbols if family_of(each.file.language) == family]

    @memoized([])
    def fields(self, name: str, family: str) -> list[Field]:
        """The definitions that are no chunks, which `definitions` leaves out."""
        fields = fields_named(self.snapshot, name)
        return [each for each in fields if family_of(each.file.language) == family]

    def fields_of(self, variable: FileBinding | None) -> list[Field]:
        """A variable as symbols: none if it is a chunk, several if it is declared again."""
        if variable is None:
            return []
        file, name = variable.outline.file, field_name(variable.binding.name)

        def by_binding() -> dict[object, list[Field]]:
            groups = grouped(fields_in(file).get(name, ()), attrgetter("parent"))
            return {each.binding: group for group in groups.values() for each in group}

        return file.memo(("variables", name), by_binding).get(variable.binding, [])

    @memoized({})
    def definitions_by(
        self, key: Callable[[Symbol], T], name: str, family: str
    ) -> dict[T, list[Symbol]]:
        """The same, grouped once so that no use of a common name has to go through them all.

        The groups are kept under `key`, which must therefore not be a lambda or a closure.
        """
        return grouped(self.definitions(name, family), key)

    def fitting(self, symbols: Iterable[Symbol], count: int) -> tuple[Symbol, ...]:
        """The overloads that a call with this many arguments may mean."""
        return tuple(
            each
            for each in symbols
            if count < 0
            or each.chunk.kind not in ("function", "method")
            or fits(self.arity(each), count)
        )

    def arity(self, symbol: Symbol) -> Arity | None:
        """From the stored parameters, or else from the signature as it is shown."""
        outline = self.outline(symbol.file)
        if not outline.is_typed:
            return outline.rules.arity(symbol, symbol.chunk.name)
        if (stored := outline.signature(symbol)) is None:
            return None
        receiver, _, names = groups_of(stored.value, 3)
        needed = sum(not each.endswith((OPTIONAL, SPREAD)) for each in names)
        repeats = any(each.endswith(SPREAD) for each in names)
        # An extension may also be called as a plain function, with its receiver first.
        most = inf if repeats else len(receiver) + len(names)
        return 0 if outline.rules.inherits_defaults(symbol) else needed, most
