"""Evaluates the expressions of a typed language, in which a name depends on the call after it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ...indexer.extract.references import compounds, model
from ...indexer.extract.references.compounds import groups_of, head_of
from .calls import Calls
from .decisions import Found
from .family import FamilyPart
from .fitting import Fit, Fitting
from .generics import Generics, arguments_of
from .library import ARRAY, boxed, described, library_of
from .outline import Outline
from .outside import reopened
from .sites import Call, Site, Sites, call_in
from .values import (
    SOMETHING_OUTSIDE,
    Foreign,
    Function,
    Instance,
    Lambda,
    Named,
    Null,
    Nullable,
    Super,
    Value,
    argument_at,
    cut_short,
    substituted,
    with_nullable,
)

TUPLE = "tuple"  # the name of their type, which a library may describe
_OF_TYPES = (model.INSTANCE, model.CLASS, model.MANY, model.NULLABLE)  # they follow a type's name


def _is_name(step: str) -> bool:
    return step[:1].isalpha() or (step.startswith(("_", "`", "$")) and step[-1] != ")")


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else -1


def _names_type(steps: Sequence[str], start: int, header: bool) -> bool:
    """Whether the names from `start` on spell a type."""
    end = next((i for i in range(start, len(steps)) if not _is_name(steps[i])), None)
    if end is None:
        return header
    return steps[end] in _OF_TYPES or head_of(steps[end]) == compounds.APPLY


@dataclass
class Steps(FamilyPart):
    generics: Generics
    fitting: Fitting
    sites: Sites
    calls: Calls

    def evaluate(
        self, expression: str, outline: Outline, line: int, header: bool, wanted: Value = None
    ) -> Value:
        """`wanted` is the type that is expected of it, from which a call may infer its own."""
        steps, site = expression.split(" "), Site(outline, line)
        value: Value = None
        found: Found | None = None  # of the name before, until the call that belongs to it
        is_first, held = True, ()
        for index, step in enumerate(steps):
            head, following = head_of(step), "".join(steps[index + 1 : index + 2])
            if index == 1 and steps[0] == model.MODULE and outline.rules.paths_start == "scope":
                is_first = True
            if head == compounds.FRAME:
                site = site._replace(frame=_first(step))
                continue
            if step == model.UNLESS_NULL:
                continue
            if step == model.UNLESS_CALLABLE:
                held = (value,)
            elif call := call_in(step, site):
                found = found or self.calls.invoke(value, call)
                if head_of(following) == compounds.EXPECTED:
                    return self._expected(found, following, site)
                found = found if following else _wanting(found, lambda: wanted)
                value, found = self.calls.result(found), None
            elif not _is_name(step):
                value = (
                    self._start(step, site, header) if is_first else self._step(value, step, site)
                )
            elif _names_type(steps, index, header):
                value = self._type(value, step, site, is_first, header)
            else:
                call, step = call_in(following, site), step.strip("`").replace("\t", " ")
                if held and call:
                    found, held = self.calls.unless_callable(held[0], step, call), ()
                elif is_first:
                    found = self.calls.bare(step, call, site)
                else:
                    found = self.calls.member(value, step, call, site)
                if call is None:
                    value, found = self.calls.result(found), None
            is_first = False
        # The steps after `?.` may come from a later statement, which has dealt with the null.
        if model.UNLESS_NULL in steps and self.generics.is_value_type(self.evaluator.typed(value)):
            return with_nullable(self.evaluator.typed(value), Nullable.PERHAPS)
        return value

    def _expected(self, found: Found, step: str, site: Site) -> Value:
        for each in groups_of(step, 2)[1][:1]:
            found = _wanting(found, partial(self.sites.value, each, site.outline, site.line))
        return self.calls.expected(found, _number(_first(step)))

    def _type(self, value: Value, name: str, site: Site, is_first: bool, header: bool) -> Value:
        if is_first:
            return self.calls.scopes.type(name, site.outline, site.line, header)
        outline, line, _ = site
        found = self.evaluator.member(value, name, outline)
        if found is None and isinstance(value, Named):
            return self.family(outline.language).generated(value, name, -1, outline, line)
        return found

    def _start(self, step: str, site: Site, header: bool) -> Value:
        outline, line, _ = site
        head = head_of(step)
        if head is None:
            if step == model.SELF:
                is_in_scope = outline.rules.implicit_self
                return self.sites.this(site) if is_in_scope else self._own(site)
            return Null() if step == model.NOTHING else self.evaluator.start(step, outline, line)
        first, second, third = groups_of(step, 3)
        name, detail = (*first, "", "")[:2]

        def values(group: Sequence[str]) -> tuple[Value, ...]:
            return tuple(self.sites.value(each, outline, line) for each in group)

        match head:
            case compounds.STANDARD:
                return library_of(outline.family).instance(name)
            case compounds.TYPE_PARAMETER:
                return self.generics.named(outline, _number(detail), name)
            case compounds.FUNCTION:
                return Function(values(first), values(second), argument_at(values(third), 0))
            case compounds.TUPLE:
                return cut_short(library_of(outline.family).instance(TUPLE, values(first)))
            case compounds.LAMBDA:
                return Lambda(outline, name, _number(detail))
            case compounds.LAMBDA_PARAMETER:
                otherwise = partial(self.sites.value, second[0], outline, line) if second else None
                return self.sites.parameter(outline, name, _number(detail), otherwise)
            case compounds.THIS:
                return self.sites.this(Site(outline, line, name), detail)
            case compounds.EITHER:
                return self.fitting.common(values(first))
            case compounds.ALL:
                return _with_members(values(first))
            case compounds.NARROWED:
                return self._narrowed(*(*values(first), None, None)[:2])
            case compounds.ARITHMETIC if first:
                return self.family(outline.language).arithmetic(list(values(first)))
            case compounds.SHARED if binding := outline.with_id(model.SHARED, name):
                return self.evaluator.evaluate(binding.value, outline, binding.line, header)
        return None

    def _own(self, site: Site) -> Value:
        own = self.evaluator.start(model.SELF, site.outline, site.line)
        return self.generics.this(own.type) if isinstance(own, Instance) else own

    def _narrowed(self, tested: Value, declared: Value) -> Value:
        return declared if self.fitting.fit(declared, tested) == Fit.YES else tested

    def _step(self, value: Value, step: str, site: Site) -> Value:
        outline, line, _ = site
        head, evaluator = head_of(step), self.evaluator
        if head == compounds.APPLY:
            arguments = tuple(boxed(self.sites.value(e, outline, line)) for e in groups_of(step)[0])
            return evaluator.instance(value, outline, arguments)
        if head == compounds.PART:
            return self._part(evaluator.typed(value), step, site)
        if head == compounds.LATER:
            return self._in_variable(evaluator.typed(value), step, site)
        if step == model.MANY:
            element = substituted(evaluator.instance(value, outline), None, 1)
            return library_of(outline.family).instance(ARRAY, (element,))
        if step == model.NULLABLE:
            type = evaluator.instance(value, outline)
            return with_nullable(type, Nullable.YES) if self.generics.is_value_type(type) else type
        if step == model.ELEMENT:
            return self._element(evaluator.typed(value), site)
        if step in (model.SUPER, model.SELF_TYPE) and isinstance(value, Instance):
            return Super(value.type) if step == model.SUPER else Instance(value.type, True)
        return evaluator.step(value, step, outline) if head is None else None

    def _part(self, whole: Value, step: str, site: Site) -> Value:
        outline, line, _ = site
        family, position = self.family(outline.language), _number(_first(step))
        if len(variant := groups_of(step, 2)[1]) == 2:
            meant = self.sites.value(variant[1], outline, line)
            found = family.variant(whole, variant[0], meant, position, outline, line)
            return SOMETHING_OUTSIDE if found is None and self.calls.outside.holds(whole) else found
        if isinstance(whole, Foreign) and whole.type == TUPLE:
            return argument_at(whole.arguments, position)
        return family.component(whole, position, outline, line)

    def _in_variable(self, value: Value, step: str, site: Site) -> Value:
        """What is put into a container gives its last type argument, if that is unknown."""
        elements, is_settled = groups_of(step, 2)
        value = reopened(value, bool(is_settled))
        known = described(value)
        count = len(known.generics) if known and elements else 0
        if not isinstance(value, Foreign) or not count or argument_at(value.arguments, count - 1):
            return value
        given = reopened(self.sites.value(elements[0], site.outline, site.line), False)
        if isinstance(given, Null | Lambda):
            return value
        others = (argument_at(value.arguments, place) for place in range(count - 1))
        return cut_short(Foreign(value.type, (*others, given), value.family))

    def _element(self, value: Value, site: Site) -> Value:
        if isinstance(value, Foreign) and value.type == ARRAY:
            return argument_at(arguments_of(value), 0)
        for name in site.outline.rules.iterates:
            value = self.called(value, name, site)
        return value if site.outline.rules.iterates else None

    def called(self, value: Value, name: str, site: Site) -> Value:
        if value is None:
            return None
        return self.calls.result(self.calls.member(value, name, Call(site), site))


def _with_members(types: Sequence[Value]) -> Value:
    """Of the types that one value has, that which stands for it. A mere marker has no members.

    A member that one of ours lacks is unknown, whereas one that a foreign type lacks is foreign.
    """
    useful = [
        each for each in types if not (known := described(each)) or known.body or known.parents
    ]
    if own := [each for each in useful if isinstance(each, Instance)]:
        return own[0]
    return None if len(useful) > 1 else next(iter(useful or types), None)


def _wanting(found: Found, wanted: Callable[[], Value]) -> Found:
    return found._replace(call=found.call._replace(wanted=wanted)) if found.call else found


def _first(step: str) -> str:
    return "".join(groups_of(step)[0][:1])
