"""What a dependency gives back, where nothing describes it.

A dependency cannot name the repository's types. So what it gives is foreign as well, unless one of
ours went in through an argument or a type argument.
"""

import re
from dataclasses import dataclass, replace

from .evaluator import Part
from .generics import Generics
from .library import described
from .sites import Call, Sites
from .values import SOMETHING_OUTSIDE, Foreign, Instance, Lambda, Null, TypeParameter, Value

MAY_HOLD_OURS = Foreign("", (None,), is_outside=True)
_DECLARED_OUTSIDE = Foreign("_", is_outside=True)  # no use of a variable can change this one


def of_dependency(instance: Value, name: str) -> Value:
    """An instance of a dependency's type, which is written with this name."""
    if not isinstance(instance, Foreign) or instance.type != name:  # the library has an alias
        return instance
    known = described(instance)
    if known is None:
        return replace(instance, is_outside=True)
    # In `io::Result<T>`, the dependency's own alias gives the arguments that are left out.
    lacking = len(known.generics) - len(instance.arguments) if instance.arguments else 0
    return replace(instance, arguments=instance.arguments + (_DECLARED_OUTSIDE,) * lacking)


def reopened(value: Value, is_settled: bool) -> Value:
    """A dependency's generic result may take a type of ours from the uses of its variable.

    Where the type itself `is_settled`, that can happen only to its arguments.
    """
    if value == SOMETHING_OUTSIDE:
        return MAY_HOLD_OURS if is_settled else None
    if isinstance(value, Foreign | Instance) and value.arguments:
        return replace(value, arguments=tuple(reopened(each, False) for each in value.arguments))
    return value


def _has_bounded_part(parameter: TypeParameter) -> bool:
    """Whether its file has a clause such as `S::Out: Named`, which lets it lead to our methods."""
    if parameter.declaration is None:
        return False
    file, name = parameter.declaration.outline.file, re.escape(parameter.name)
    clause = rf"\b{name}(?: as [^;{{}}]{{1,200}}?>)?(?:::\w+)+\s*:(?!:)"
    return file.memo((_has_bounded_part, name), lambda: bool(re.search(clause, file.text)))


@dataclass
class Outside(Part):
    generics: Generics
    sites: Sites

    def holds(self, value: Value, is_bound: bool = False) -> bool:
        """Whether a value's type, with all its arguments, is known to be none of ours."""
        if isinstance(value, TypeParameter) and not is_bound:  # it has only its bounds' members
            bounds = self.generics.upper(value)
            return not _has_bounded_part(value) and all(self.holds(each, True) for each in bounds)
        if not isinstance(value, Foreign):
            return isinstance(value, Null)
        known = described(value)
        is_whole = len(value.arguments) >= len(known.generics) if known else value.is_outside
        return is_whole and all(self.holds(each, is_bound) for each in value.arguments)

    def passes_ours(self, call: Call, but: int = -1) -> bool:
        """Whether a type of ours may go into a call, apart from one argument."""
        if call.arguments is None or call.is_reference:
            return True
        expressions = (*(e for i, e in enumerate(call.arguments) if i != but), *call.types)
        for each in expressions:
            value = self.sites.value(each, call.site.outline, call.site.line)
            if isinstance(value, Lambda):
                # Two lambdas would each ask what the other gives.
                value = self.sites.lambda_result(value) if but < 0 else None
            if not self.holds(value):
                return True
        return False
