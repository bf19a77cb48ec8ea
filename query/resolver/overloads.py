"""Picks, among the overloads of a name, those that a call's arguments fit best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ...indexer.extract.references.compounds import SPREAD, TRAILING
from ..deadline import check_deadline
from .betterness import Betterness, Rank
from .branches import are_exclusive
from .evaluator import Part
from .fitting import Fit, Fitting
from .generics import Generics, head_of
from .library import ARRAY, boxed, library_of
from .memo import memoized
from .outline import Outline
from .rules import Rules
from .signatures import Overloads
from .values import (
    FileBinding,
    Foreign,
    Instance,
    Parameter,
    Signature,
    Symbols,
    Value,
    substituted,
    type_parameters_in,
)

MAX_RANKED = 48  # overloads that fit one call and are compared in pairs
# How the receiver is used. A `static` call passes that of an extension as its first argument.
Manner = Literal["member", "extension", "static"]


class Level(NamedTuple):
    """Overloads that compete with each other, and hide those of later levels if one fits."""

    overloads: Overloads
    receiver: Value = None
    manner: Manner = "member"
    variable: FileBinding | None = None  # what holds the value that is called, if one is


class Arguments(NamedTuple):
    values: tuple[Value, ...] | None  # none if not even their number is known
    labels: tuple[str, ...]
    rules: type[Rules]
    family: str
    may_hold_receiver: bool = False  # the first may be the receiver, as for `String::length`
    types: tuple[Value, ...] | None = None  # the type arguments, where they tell overloads apart


class Match(NamedTuple):
    signature: Signature
    level: Level
    wanted: tuple[Value, ...] = ()  # for each argument, the type as it is declared
    fits: tuple[Fit, ...] = ()  # of the receiver of an extension, and then of each argument
    types: tuple[Value, ...] = ()  # what these were fitted to
    given: tuple[Value, ...] = ()
    spreads: bool = False
    defaults: int = 0  # how many parameters are left out


@dataclass(eq=False)
class Choice:
    matches: Sequence[Match] = ()
    near: Sequence[Match] = ()  # if nothing fits, those that only the types rule out
    is_sure: bool = False  # one of the matches surely fits
    suits_receiver: bool = False  # the receiver surely fits one

    @cached_property
    def symbols(self) -> Symbols:
        signatures = (each.signature for each in self.matches)
        return Symbols(dict.fromkeys(filter(None, (s.made or s.symbol for s in signatures))))

    @cached_property
    def constructors(self) -> Symbols:
        signatures = (each.signature for each in self.matches)
        return Symbols(each.symbol for each in signatures if each.made and each.symbol)

    @cached_property
    def in_library(self) -> tuple[Signature, ...]:
        return tuple(each.signature for each in self.matches if each.signature.symbol is None)


def arguments_for(
    outline: Outline, values: tuple[Value, ...] | None, labels: tuple[str, ...] = ()
) -> Arguments:
    return Arguments(values, labels, outline.rules, outline.family)


@dataclass
class Overloading(Part):
    generics: Generics
    fitting: Fitting
    betterness: Betterness

    @memoized(Choice())
    def choose(self, level: Level, arguments: Arguments) -> Choice:
        signatures = level.overloads.signatures
        is_plain = not arguments.labels and not arguments.types
        # Where a base's method or another build's may be meant, an exact one is only a shortcut.
        few = MAX_RANKED if arguments.rules.ranks_each_argument else 1
        if len(signatures) > few and arguments.values and is_plain:
            signatures = level.overloads.by_types.get(arguments.values, signatures)
        matches = [match for each in signatures for match in self.matches(each, level, arguments)]
        fit = [each for each in matches if Fit.NO not in each.fits]
        if 1 < len(fit) <= MAX_RANKED:
            rules = arguments.rules
            fit = [
                b for b in fit if not any(a is not b and self._beats(a, b, rules) for a in fit)
            ] or fit
        whole = (each for each in fit if not _guesses_defaults(each, arguments.rules))
        is_sure = any(self._is_sure(each, len(each.fits)) for each in whole)
        suits = level.manner != "extension" or any(self._is_sure(each, 1) for each in fit)
        return Choice(fit, () if fit else matches, is_sure, suits)

    def _is_sure(self, match: Match, count: int) -> bool:
        pairs = zip(match.fits[:count], match.types, strict=False)
        return all(fit != Fit.MAYBE or self.fitting.takes_anything(type) for fit, type in pairs)

    def matches(self, signature: Signature, level: Level, arguments: Arguments) -> Iterator[Match]:
        """Each way in which the arguments go to the parameters, whether or not their types fit."""
        check_deadline()
        values, parameters = arguments.values, signature.parameters
        if values is None or parameters is None:
            yield self._match(signature, level, arguments, (), (), 0)._replace(spreads=False)
            return
        if arguments.may_hold_receiver and values and not signature.is_static:
            first, rest = values[0], arguments._replace(values=values[1:], may_hold_receiver=False)
            bound = level._replace(receiver=first) if head_of(first) else level
            if found := list(self.matches(signature, bound, rest)):
                yield from found
                return
        if arguments.types is not None and not _may_be_given(signature, arguments.types):
            return
        is_static = level.manner == "member" and arguments.rules.static_extensions
        if level.manner == "static" or is_static:
            parameters = (*(Parameter("", each) for each in signature.receiver), *parameters)
        places = _places(parameters, arguments.labels, len(values))
        if places is None:
            return
        array = library_of(arguments.family).instance
        taken = [parameters[place] if place >= 0 else Parameter("", None) for place in places]
        labels = arguments.labels or [""] * len(values)
        wanted = [
            array(ARRAY, (each.type,)) if each.repeats and label else each.type
            for each, label in zip(taken, labels, strict=False)
        ]
        defaults = sum(not p.repeats and i not in places for i, p in enumerate(parameters))
        repeats = [each for each in parameters if each.repeats]
        if repeats and arguments.rules.repeats_last and len(values) == len(parameters):
            whole = [*wanted[:-1], array(ARRAY, (wanted[-1],))]
            direct = self._match(signature, level, arguments, whole, values, defaults)
            if direct.fits[-1] != Fit.NO:
                yield direct
            if direct.fits[-1] > Fit.MAYBE:
                return
        match = self._match(signature, level, arguments, wanted, values, defaults)
        yield (
            match._replace(spreads=True, types=(*match.types, repeats[0].type))
            if repeats
            else match
        )

    def _match(
        self,
        signature: Signature,
        level: Level,
        arguments: Arguments,
        wanted: Sequence[Value],
        given: Sequence[Value],
        defaults: int,
    ) -> Match:
        if level.manner == "extension":
            types, given = [*signature.receiver, *wanted], [level.receiver, *given]
        else:
            own = {each: each for each in signature.generics}
            types = [self.generics.specialised(each, level.receiver, own) for each in wanted]
        if arguments.types:
            written = dict(zip(signature.generics, arguments.types, strict=False))
            types = [substituted(each, lambda p: written.get(p, p)) for each in types]
        if arguments.rules.boxes:
            types, given = list(map(boxed, types)), list(map(boxed, given))
        pairs = zip(given, types, strict=False)
        fit = self.betterness.fit if arguments.rules.ranks_each_argument else self.fitting.fit
        fits = tuple(fit(value, type, signature.generics) for value, type in pairs)
        if level.manner == "extension" and types and isinstance(types[0], Instance):
            is_foreign = isinstance(level.receiver, Foreign) and level.receiver.is_outside
            if is_foreign and not self.generics.types.has_alias(types[0].type):
                fits = (Fit.NO, *fits[1:])
        return Match(
            signature, level, tuple(wanted), fits, tuple(types), tuple(given), False, defaults
        )

    def _beats(self, first: Match, second: Match, rules: type[Rules]) -> bool:
        """Whether the second cannot be meant: if it fits then so does the first, and better."""
        if len(first.fits) != len(second.fits) or None in (
            first.signature.parameters,
            second.signature.parameters,
        ):
            return False
        if rules.ranks_each_argument:
            return self._beats_in_each(first, second)
        for fit, mine, its in zip(first.fits, first.types, second.types, strict=False):
            if (
                fit == Fit.MAYBE
                and (mine != its or mine is None)
                and not self._are_alike(mine, its)
            ):
                return False
        rounds = [
            (
                rules.repeats_last and each.spreads,
                Fit.CONVERTED in each.fits and not (rules.repeats_last and each.spreads),
            )
            for each in (first, second)
        ]
        if rounds[0] != rounds[1]:
            return rounds[0] < rounds[1]
        if not self._is_as_specific(first, second):
            # If both did fit, only a more specific second would not make the call ambiguous.
            pairs = zip(second.types, first.types, second.fits, strict=False)
            doubtful = ((its, mine) for its, mine, fit in pairs if fit == Fit.MAYBE)
            return any(not self.fitting.fit(*pair, first.signature.generics) for pair in doubtful)
        if not self._is_as_specific(second, first):
            return True
        order = [(m.spreads, m.defaults, bool(m.signature.generics)) for m in (first, second)]
        return order[0] < order[1]

    def _beats_in_each(self, first: Match, second: Match) -> bool:
        """It is no worse for any argument; and better for one, or else plainer."""
        betterness, pair = self.betterness, (first, second)
        if are_exclusive(self.project.snapshot, first.signature.symbol, second.signature.symbol):
            return False
        if betterness.hides(second.signature, first.signature):
            return False
        hides = betterness.hides(first.signature, second.signature)
        if hides and self._is_sure(first, len(first.fits)):
            return True
        free, ranks = (first.signature.generics, second.signature.generics), set()
        for given, fit, mine, its in zip(
            first.given, first.fits, first.types, second.types, strict=False
        ):
            rank = betterness.rank(given, mine, its, free)
            is_sure = fit != Fit.MAYBE or self.fitting.takes_anything(mine)
            if rank == Rank.OTHER or not (is_sure or (rank == Rank.SAME and its not in free[1])):
                return False
            ranks.add(rank)
        if hides or Rank.BETTER in ranks:
            return True
        order = [_plainness(each, first.defaults != second.defaults) for each in pair]
        return order[0] < order[1]

    def _are_alike(self, first: Value, second: Value) -> bool:
        return self.fitting.takes_anything(first) and self.fitting.takes_anything(second)

    def _is_as_specific(self, first: Match, second: Match) -> bool:
        fit, free = self.fitting.fit, second.signature.generics
        for place, (mine, its) in enumerate(zip(first.types, second.types, strict=False)):
            if mine == its or fit(mine, its, free) == Fit.YES:
                continue
            given = first.given[place] if place < len(first.given) else None
            is_exact = head_of(mine) is not None and head_of(mine) == head_of(given) != head_of(its)
            converts = (
                first.fits[place : place + 1] == second.fits[place : place + 1] == (Fit.CONVERTED,)
            )
            if not is_exact and not (converts and self._converts_sooner(given, mine, its)):
                return False
        return True

    def _converts_sooner(self, given: Value, first: Value, second: Value) -> bool:
        order = getattr(head_of(given), "conversions", [])
        return first in order and second in order and order.index(first) < order.index(second)


def _may_be_given(signature: Signature, types: tuple[Value, ...]) -> bool:
    """Whether it takes these type arguments; or without any, whether its own can be inferred."""
    if signature.symbol is None or (signature.made and not types):
        return True
    if types or not signature.generics:
        return len(types) == len(signature.generics)
    taken = (*signature.receiver, *(each.type for each in signature.parameters or ()))
    mentioned = {each for type in taken for each in type_parameters_in(type)}
    return None in taken or mentioned.issuperset(signature.generics)


def _plainness(match: Match, by_defaults: bool) -> tuple[int, ...]:
    """The lowest wins among overloads that suit all the arguments equally."""
    signature = match.signature
    vague = sum(each in signature.generics for each in match.wanted)
    declared = -len(signature.parameters or ()) if match.spreads else 0
    first = (match.spreads, match.defaults > 0) if by_defaults else ()
    return *first, bool(signature.generics), match.spreads, declared, vague


def _guesses_defaults(match: Match, rules: type[Rules]) -> bool:
    """Whether it leaves out arguments whose defaults another declaration may or may not give."""
    symbol = match.signature.symbol
    is_lenient = symbol is not None and rules.inherits_defaults(symbol)
    return is_lenient and match.defaults == len(match.signature.parameters or ()) > 0


def _places(parameters: Sequence[Parameter], labels: Sequence[str], count: int) -> list[int] | None:
    """For each argument, the parameter that takes it; -1 for a name that a library omits."""
    names = [each.name for each in parameters]
    places: list[int] = []
    following = 0
    for index in range(count):
        label = labels[index] if index < len(labels) else ""
        if label in ("", SPREAD):
            place = following
            if place >= len(parameters) or (label and not parameters[place].repeats):
                return None
            following += not parameters[place].repeats
        elif label == TRAILING or label in names:
            place = len(parameters) - 1 if label == TRAILING else names.index(label)
            if place < 0 or place in places:
                return None
            following += place == following
        elif any(names) or not names:
            return None
        else:
            place = -1
        places.append(place)
    missing = (p for i, p in enumerate(parameters) if i not in places and not p.is_optional)
    return None if -1 not in places and any(not each.repeats for each in missing) else places
