"""What a dependency gives back, where nothing describes it.

A dependency cannot name the repository's types. So what it gives is foreign as well, unless one of
ours went in through an argument or a type argument.
"""

from dataclasses import dataclass

from .evaluator import Part
from .sites import Call, Sites
from .values import Foreign, Lambda, Null, Value

SOMETHING_OUTSIDE = Foreign(is_outside=True)


def is_outside(value: Value) -> bool:
    """Whether a value's type, with all its arguments, is known to be none of ours."""
    if not isinstance(value, Foreign):
        return isinstance(value, Null)
    return bool(value.family or value.is_outside) and all(map(is_outside, value.arguments))


@dataclass
class Outside(Part):
    sites: Sites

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
            if not is_outside(value):
                return True
        return False
