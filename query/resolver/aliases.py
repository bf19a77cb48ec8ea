"""Variables that are other names for a definition, as in `measure = weigh`."""

from collections.abc import Iterator

from .resolver import Resolver
from .values import Named, Value

MAX_ALIASES = 16  # in a row


def originals(resolver: Resolver, value: Value) -> Iterator[Named]:
    """What a variable was set to, what that was set to, and so on."""
    for _ in range(MAX_ALIASES):
        if not isinstance(value, Named) or value.variable is None:
            return
        outline, binding = value.variable
        if not outline.is_alias(binding):
            return
        value = resolver.default_of(resolver.evaluate(binding.value, outline, binding.line))
        if isinstance(value, Named):
            yield value
