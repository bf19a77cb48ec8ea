"""Where a name stands: the lambdas and the definitions around it, and their receivers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...indexer.extract.references import compounds, model
from ...indexer.extract.references.compounds import groups_of
from .evaluator import Part
from .generics import Generics, head_of
from .memo import memoized
from .outline import Outline
from .overloads import Arguments, arguments_for
from .rules import TYPE_KINDS
from .signatures import Signatures
from .types import Types
from .values import SOMETHING_OUTSIDE, Foreign, Function, Lambda, Value, argument_at

# What a function from outside the repository expects of a lambda, or gives it as a receiver.
SOMETHING_FOREIGN = Foreign()


class Site(NamedTuple):
    outline: Outline
    line: int
    frame: str = ""


class Call(NamedTuple):
    """Its arguments are still expressions, since most calls are settled without them."""

    site: Site
    types: tuple[str, ...] = ()
    arguments: tuple[str, ...] | None = ()
    labels: tuple[str, ...] = ()
    is_new: bool = False
    needs_result: bool = True  # false if only what the name means is asked
    wanted: Callable[[], Value] | None = None  # gives the type that is expected of its result

    @property
    def is_reference(self) -> bool:
        return self.labels == (compounds.FORWARDED,)

    @property
    def count(self) -> int:  # pyright: ignore[reportIncompatibleMethodOverride]
        return -1 if self.arguments is None or self.is_reference else len(self.arguments)


def call_in(step: str, site: Site) -> Call | None:
    head = compounds.head_of(step)
    if head in (compounds.INVOKE, compounds.CONSTRUCT):
        return Call(site, *groups_of(step, 3), is_new=head == compounds.CONSTRUCT)
    return Call(site, arguments=None) if step == model.CALL else None


class Receiver(NamedTuple):
    value: Value
    label: str = ""


@dataclass
class Sites(Part):
    types: Types
    generics: Generics
    signatures: Signatures

    def value(self, expression: str, outline: Outline, line: int) -> Value:
        return self.evaluator.typed(self.evaluator.evaluate(expression, outline, line))

    def arguments(self, call: Call, on_type: bool = False) -> Arguments:
        outline, line, _ = call.site
        if call.arguments is None:
            return arguments_for(outline, None)
        values = tuple(self.value(each, outline, line) for each in call.arguments)
        if not call.is_reference:
            found = arguments_for(outline, values, call.labels)
            if not outline.rules.ranks_each_argument:
                return found
            return found._replace(types=tuple(self.value(e, outline, line) for e in call.types))
        own = argument_at(values, 0)
        function = self.expected(outline, own.id) if isinstance(own, Lambda) else None
        if not isinstance(function, Function):
            return arguments_for(outline, None)
        found = arguments_for(outline, (*function.receiver, *function.parameters))
        return found._replace(may_hold_receiver=on_type)

    @memoized()
    def expected(self, outline: Outline, id: str) -> Function | Foreign | None:
        """The function type that is expected of a lambda."""
        binding = outline.with_id(model.LAMBDA, id)
        type = binding and self.value(binding.value, outline, binding.line)
        is_foreign = type == SOMETHING_FOREIGN or isinstance(head_of(type), str)
        if found := self.signatures.function(type):
            return found
        if type == SOMETHING_OUTSIDE:
            return SOMETHING_OUTSIDE
        if is_foreign or (binding and binding.value == model.UNKNOWN):
            return SOMETHING_FOREIGN
        return None

    def parameter(
        self, outline: Outline, id: str, position: int, otherwise: Callable[[], Value] | None
    ) -> Value:
        function = self.expected(outline, id)
        if not isinstance(function, Function):
            # An unwritten parameter may as well be that of the lambda around this one.
            return None if function == SOMETHING_FOREIGN or otherwise else function
        if function.parameters or otherwise is None:
            return argument_at(function.parameters, position)
        return otherwise()

    def lambda_result(self, value: Lambda) -> Value:
        binding = value.outline.with_id(model.LAMBDA_RESULT, value.id)
        return binding and self.value(binding.value, value.outline, binding.line)

    def receivers(self, site: Site) -> tuple[Receiver, ...]:
        """What a bare name may be a member of, from the innermost outwards."""
        outline, line, frame = site
        around = outline.around(line)
        outer = self._in_definitions(outline, around[0].index) if around else ()
        return (*self._in_frames(outline, frame), *outer) if frame else outer

    @memoized((Receiver(None),))
    def _in_frames(self, outline: Outline, frame: str) -> tuple[Receiver, ...]:
        if binding := outline.with_id(model.ANONYMOUS, frame):
            own = (self.generics.this(self.types.anonymous(outline, frame)),)
        else:
            binding, function = outline.with_id(model.LAMBDA, frame), self.expected(outline, frame)
            own = (
                function.receiver
                if isinstance(function, Function)
                else (function and SOMETHING_FOREIGN,)
            )
        outer = self._in_frames(outline, binding.owner) if binding and binding.owner else ()
        return tuple(dict.fromkeys((*map(Receiver, own), *outer)))

    @memoized((Receiver(None),))
    def _in_definitions(self, outline: Outline, index: int) -> tuple[Receiver, ...]:
        symbol, own = outline.symbols[index], ()
        chunk = symbol.chunk
        is_self = outline.rules.extensions and not outline.rules.static_extensions
        if is_self and outline.has_receiver(symbol):
            own = self.signatures.of(symbol).receiver
        elif type := self.types.opened_by(symbol):
            own = (self.generics.this(type),) if chunk.kind in TYPE_KINDS or type.symbol else ()
        outer = self._in_definitions(outline, chunk.parent) if chunk.parent >= 0 else ()
        return (*(Receiver(each, chunk.name) for each in own), *outer)

    def this(self, site: Site, label: str = "") -> Value:
        for each in self.receivers(site):
            if each.label == label if label else each.value != SOMETHING_FOREIGN:
                return each.value
        return None
