"""The candidates for a name in a typed language, in the order in which a compiler tries them.

They come in levels: the members of a receiver, then the extensions for it, and so on outwards.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...indexer.extract.references import model
from ..index.snapshot import Symbol
from .family import FamilyPart
from .generics import Generics, head_of
from .library import boxed, library_of
from .members import READ, Members
from .memo import memoized
from .outline import LOCAL_SCOPES
from .overloads import Level
from .signatures import Overloads, Signatures
from .sites import SOMETHING_FOREIGN, Call, Receiver, Site, Sites
from .values import (
    FileBinding,
    Function,
    Instance,
    Lambda,
    Named,
    Parameter,
    Signature,
    Super,
    Symbols,
    Value,
    symbols_of,
)


@dataclass
class Levels(FamilyPart):
    members: Members
    generics: Generics
    signatures: Signatures
    sites: Sites

    def bare(
        self, name: str, receivers: Iterable[Receiver], call: Call, site: Site
    ) -> Iterator[Level]:
        outline, signatures = site.outline, self.signatures
        for local in self._locals(name, site):
            yield Level(signatures.among((local,), False))
        extensions = None if outline.rules.static_extensions else self.extensions(name, site)
        for each in receivers:
            if each.value is None or each.value == SOMETHING_FOREIGN:
                yield from (Level(found, each.value, "extension") for found in extensions or ())
            else:
                yield from self.on(each.value, name, call, site, extensions)
        for groups in self.family(outline.language).callables(name, outline, site.line):
            yield Level(signatures.nearest(signatures.among(groups, False), outline))
        # An import from outside may be anything, whereas one of ours has just been tried.
        if all(map(symbols_of, self.bound_values(outline, model.IMPORT, name))):
            yield Level(signatures.in_library(library_of(outline.family).functions, name, False))

    def qualified(self, holder: Value, name: str, site: Site) -> list[Level]:
        found = self.evaluator.member(holder, name, site.outline)
        overloads = self.signatures.among((Symbols(symbols_of(found)),), None)
        return [Level(self.signatures.nearest(overloads, site.outline), None, "static")]

    def on(
        self,
        receiver: Value,
        name: str,
        call: Call | None,
        site: Site,
        extensions: list[Overloads] | None,
    ) -> Iterator[Level]:
        """The members of a receiver, and the extensions for it unless they are None."""
        signatures, last = self.signatures, []
        for each in self.generics.upper(boxed(receiver) if site.outline.rules.boxes else receiver):
            if isinstance(each, Function) and call and name == site.outline.rules.invoke:
                yield Level(_overloads_of(each))
            if (head := head_of(each)) is None:
                continue
            find = signatures.above if isinstance(each, Super) else signatures.inherited
            level = Level(signatures.seen_from(find(head, name, False), site.outline), each)
            # No one writes an extension that a member hides, so such a member is not seen here.
            # The operators of numbers are the exception: extensions add overloads to them.
            is_hidden = level.overloads.is_library and not getattr(head, "conversions", ())
            if is_hidden and not site.outline.rules.static_extensions:
                last.append(level)
            else:
                yield level
            if call and site.outline.rules.invoke and isinstance(each, Instance):
                field = self.members.find(each, name, READ)
                if isinstance(field, Named) and field.variable:
                    yield from self.invoking(field, site, field.variable)
        if extensions is not None:
            yield from self.for_extensions(receiver, name, call, site, extensions)
        yield from last

    def for_extensions(
        self, receiver: Value, name: str, call: Call | None, site: Site, extensions: list[Overloads]
    ) -> Iterator[Level]:
        outline = site.outline
        if outline.rules.extensions and not isinstance(receiver, Super):
            yield from (Level(each, receiver, "extension") for each in extensions)
            standard = self.signatures.in_library(library_of(outline.family).functions, name, True)
            yield Level(standard, receiver, "extension")

    def extensions(self, name: str, site: Site) -> list[Overloads]:
        """The repository's extensions of a name that are in scope, by falling priority."""
        outline, signatures = site.outline, self.signatures
        if not outline.rules.extensions:
            return []
        found = []
        if not outline.rules.static_extensions and self._has_nested_extensions(
            name, outline.family
        ):
            found += (signatures.among((each,), True) for each in self._locals(name, site))
            for each in self.sites.receivers(site):
                heads = filter(None, map(head_of, self.generics.upper(each.value)))
                found += (signatures.inherited(head, name, True) for head in heads)
        for groups in self.family(outline.language).callables(name, outline, site.line):
            found.append(signatures.nearest(signatures.among(groups, True), outline))
        return list(dict.fromkeys(filter(None, found)))

    def is_in_scope(self, extension: Symbol, name: str, site: Site) -> bool:
        """Whether an extension that is declared at the top level can be called at a site."""
        signatures = (s for each in self.extensions(name, site) for s in each.signatures)
        return any(each.symbol == extension for each in signatures)

    def _locals(self, name: str, site: Site) -> Iterator[Symbols]:
        for scope in site.outline.around(site.line):
            if scope.chunk.kind in LOCAL_SCOPES and (
                found := site.outline.held_by(scope.index, name)
            ):
                yield Symbols(found)

    @memoized(False)
    def _has_nested_extensions(self, name: str, family: str) -> bool:
        named = self.project.definitions(name, family)
        return any(each.chunk.parent >= 0 and self.is_extension(each) for each in named)

    def is_extension(self, symbol: Symbol) -> bool:
        return self.project.outline(symbol.file).has_receiver(symbol)

    def invoking(
        self, value: Value, site: Site, variable: FileBinding | None = None
    ) -> Iterator[Level]:
        """The ways to call a value."""
        typed, name = self.evaluator.typed(value), site.outline.rules.invoke
        if isinstance(typed, Lambda) and typed.count >= 0:
            typed = Function((), (None,) * typed.count, self.sites.lambda_result(typed))
        for each in self.generics.upper(typed):
            if isinstance(each, Function):
                yield Level(
                    _overloads_of(each), getattr(value, "receiver", None), "member", variable
                )
            elif name and (head := head_of(each)):
                yield Level(self.signatures.inherited(head, name, False), each, "member", variable)
        if typed and name and not site.outline.rules.static_extensions:
            yield from (
                Level(each, typed, "extension", variable) for each in self.extensions(name, site)
            )


def _overloads_of(function: Function) -> Overloads:
    """A receiver may be implicit, or be passed first."""
    taken = [
        function.parameters,
        *([(*function.receiver, *function.parameters)] if function.receiver else []),
    ]
    return Overloads(
        Signature(parameters=tuple(Parameter("", type) for type in each), result=function.result)
        for each in taken
    )
