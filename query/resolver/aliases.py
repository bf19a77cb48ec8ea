"""Other names for a definition: variables, as in `measure = weigh`, and type aliases."""

from collections.abc import Iterable, Iterator

from ..deadline import check_deadline
from ..index.snapshot import Symbol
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


def with_type_aliases(resolver: Resolver, types: Iterable[Symbol]) -> list[Symbol]:
    """These types, then the type aliases that stand for one, also by way of another alias."""
    found = list(types)
    meant, seen = set(map(resolver.types.of, found)), set(found)
    for each in found:
        for file in resolver.snapshot.extenders(each.chunk.name):
            check_deadline()
            within = resolver.reaches.of(file)
            for index, chunk in enumerate(file.chunks):
                if chunk.kind != "type_alias" or (alias := Symbol(file, index)) in seen:
                    continue
                seen.add(alias)
                values = (
                    within.evaluate(binding.value, outline, binding.line, header=True)
                    for outline, binding in within.types.aliased(alias)
                )
                if not meant.isdisjoint(map(within.as_type, values)):
                    found.append(alias)
    return found
