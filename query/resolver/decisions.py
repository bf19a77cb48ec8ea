"""Goes through the levels of a call's candidates, up to the first where one surely fits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..index.snapshot import Symbol
from .evaluator import Part
from .fitting import Fit, Fitting
from .generics import Generics, head_of
from .library import is_top
from .memo import memoized
from .outline import Outline
from .overloads import Choice, Level, Overloading, arguments_for
from .rules import TYPE_KINDS, is_file_private
from .signatures import Overloads, Signatures
from .sites import Call, Site, Sites
from .values import (
    External,
    Foreign,
    ForeignMember,
    Named,
    Package,
    Type,
    TypeParameter,
    Value,
)


class Found(NamedTuple):
    meaning: Value  # what a reference means
    choice: Choice | None = None  # the overloads, from which the result follows
    call: Call | None = None
    result: Value = None  # without a choice
    outside: Value = None  # what a dependency gives for it, unless a type of ours goes in


def doubted(found: Found) -> Found:
    meaning = found.meaning
    if not isinstance(meaning, Named):
        return found
    return found._replace(
        meaning=Named(meaning.symbols, meaning.variable, meaning.receiver, meaning.runs, False)
    )


@dataclass
class Decisions(Part):
    generics: Generics
    signatures: Signatures
    fitting: Fitting
    overloading: Overloading
    sites: Sites

    def decide(
        self,
        levels: Iterable[Level],
        call: Call | None,
        site: Site,
        holder: Value = None,
        is_strict: bool = False,
    ) -> Found | None:
        """Unless `is_strict`, what only the types rule out is doubtful if nothing else fits."""
        chosen: list[Choice] = []
        near: list[Choice] = []
        for level in levels:
            level = level._replace(overloads=self._suited(level.overloads, call is None))
            is_standard = level.manner == "extension" and level.overloads.is_library
            if not level.overloads or (is_standard and any(each.suits_receiver for each in chosen)):
                continue
            choice = self._choose(level, call, site, isinstance(holder, Type | Package))
            if choice.matches and (choice.suits_receiver or not is_standard):
                chosen.append(choice)
                if choice.is_sure or not site.outline.rules.extensions:
                    break
            elif choice.near and not is_standard:
                near.append(choice)
        if chosen:
            return self._found(
                chosen[0] if len(chosen) == 1 else self._joined(tuple(chosen)), call, holder
            )
        missed = self._missed(tuple(near)) if near and not is_strict else None
        return doubted(self._found(missed, call, holder)) if missed and missed.matches else None

    @memoized(Overloads())
    def _suited(self, overloads: Overloads, is_read: bool) -> Overloads:
        kept = [each for each in overloads.signatures if each.is_property == is_read]
        return overloads if len(kept) == len(overloads.signatures) else Overloads(kept)

    def _choose(self, level: Level, call: Call | None, site: Site, on_type: bool) -> Choice:
        outline = site.outline
        if call is None or call.arguments is None:
            return self.overloading.choose(level, arguments_for(outline, None))
        if not outline.rules.overloads:  # then no type can tell them apart, or rule one out
            unknown = arguments_for(outline, (None,) * len(call.arguments), call.labels)
            return self.overloading.choose(level, unknown._replace(may_hold_receiver=on_type))
        if level.overloads.is_library and not (call.needs_result or outline.rules.extensions):
            return self.overloading.choose(level, arguments_for(outline, None))  # none is ours
        if not call.is_reference and self._has_no_rival(level, outline):
            unknown = arguments_for(outline, (None,) * len(call.arguments), call.labels)
            if len((choice := self.overloading.choose(level, unknown)).matches) < 2:
                return choice
        return self.overloading.choose(level, self.sites.arguments(call, on_type))

    def _has_no_rival(self, level: Level, outline: Outline) -> bool:
        """Whether code that compiles must mean one of these, so that the types need no check."""
        head = head_of(level.receiver)
        is_closed = head is None or not self.generics.is_open(head)
        return is_closed and not outline.rules.extensions and len(level.overloads.signatures) <= 8

    @memoized(Choice())
    def _joined(self, choices: tuple[Choice, ...]) -> Choice:
        return Choice([match for each in choices for match in each.matches])

    @memoized(Choice())
    def _missed(self, choices: tuple[Choice, ...]) -> Choice:
        """Those that a wrong idea of a type may have ruled out. An extension needs a downcast."""

        def may_suit(receiver: Value, wanted: Value) -> bool:
            return bool(self.fitting.fit(receiver, wanted) or self.fitting.fit(wanted, receiver))

        matches = (match for each in choices for match in each.near)
        return Choice(
            [
                m
                for m in matches
                if m.level.manner != "extension" or may_suit(m.given[0], m.types[0])
            ]
        )

    def _found(self, choice: Choice, call: Call | None, holder: Value) -> Found:
        level = choice.matches[0].level
        is_member = level.manner == "member"
        receiver = (
            holder
            if isinstance(holder, Type) and not (call and call.is_reference)
            else level.receiver
        )
        if choice.symbols or level.variable:
            is_certain = not (choice.symbols and choice.in_library)
            named = Named(
                choice.symbols,
                level.variable,
                receiver if is_member else None,
                choice.constructors,
                is_certain,
            )
            return Found(named, choice, call)
        if not is_member or level.receiver is None:
            return Found(External(), choice, call)
        type = level.receiver.type if isinstance(level.receiver, Foreign) else ""
        return Found(ForeignMember(type, None, receiver, choice.in_library), choice, call)

    def may_take(self, symbol: Symbol, call: Call) -> bool:
        """False if the call's arguments, or its place, prove that it does not mean a definition."""
        outline = call.site.outline
        if is_file_private(symbol) and symbol.file is not outline.file:
            return False
        signature = self.signatures.of(symbol)
        if signature.parameters is None or symbol.chunk.kind in TYPE_KINDS:
            return True
        if not outline.rules.overloads:
            return True
        arguments = self.sites.arguments(call, on_type=True)
        if arguments.values and not signature.is_static and not signature.receiver:
            # A `T` that is passed to a `Comparator<T>` reaches the `compare` of any type.
            # So does an `Object` that is passed to a `Comparator` without type arguments.
            owner = self.signatures.types.owner(symbol) if outline.rules.raw_types else None
            is_heir = owner is not None and bool(self.generics.parents(owner))
            known = (
                None if isinstance(each, TypeParameter) or (is_heir and is_top(each)) else each
                for each in arguments.values
            )
            arguments = arguments._replace(values=tuple(known))
        manners = (
            ("extension", "static")
            if outline.rules.static_extensions or not outline.rules.extensions
            else ("extension",)
        )
        for manner in manners if signature.receiver else ("member",):
            level = Level(Overloads(), None, manner)
            if any(
                Fit.NO not in m.fits for m in self.overloading.matches(signature, level, arguments)
            ):
                return True
        return False
