"""What Lombok's annotations add to a class of Java."""

import re

from ....index.snapshot import Symbol
from ...family import Family
from ...memo import memoized
from ...values import Foreign, Instance, Named, Type, Value

_ACCESSORS = re.compile(r"@(?:lombok\.)?(?:Data|Value|Getter|Setter)\b")
_BUILDER = re.compile(r"@(?:lombok\.)?(?:experimental\.)?(?:Super)?Builder\b(?!\.)")
_CLASSES = ("class", "dataclass")
_SUFFIX = "Builder"  # of the name of the class that is generated


def has_accessors(field: Symbol) -> bool:
    """By its own annotations, or its class's."""
    if field.chunk.parent < 0 or not _uses_lombok(field):
        return False
    owner = Symbol(field.file, field.chunk.parent)
    return any(map(_ACCESSORS.search, (*field.source, *_header(owner))))


class Builders(Family):
    """`Cart.builder().size(1).build()` sets a field, and runs a constructor."""

    def _in_builder(self, receiver: Value, name: str, count: int) -> Value:
        """A member that `@Builder` adds to a class, or one of the class's builder."""
        type = self.evaluator.as_type(receiver)
        if type and (name, count) in (("builder", 0), ("toBuilder", 0), (type.name + _SUFFIX, -1)):
            return self._builder_of(type) if self._has_builder(type) else None
        built = self._built_by(receiver) if count >= 0 else None
        if built is None or built.symbol is None:
            return None
        if name == "build":
            return Named((built.symbol,), runs=self._constructors_run(built))
        field = self.evaluator.member(Instance(built), name) if count else None
        if isinstance(field, Named) and field.variable:
            return Named((), field.variable, field.receiver)
        is_chained = count > 0 or name.startswith("clear")  # as `@Singular` adds them
        return self.evaluator.typed(receiver) if is_chained else None

    def _builder_of(self, type: Type) -> Value:
        """A class may write a part of its builder itself."""
        written = self.evaluator.as_type(self.evaluator.member(type, type.name + _SUFFIX))
        return Instance(written) if written else Foreign(type.name + _SUFFIX, (Instance(type),))

    def _built_by(self, builder: Value) -> Type | None:
        built = None
        if isinstance(builder, Instance) and builder.type.symbol:
            built = self.types.owner(builder.type.symbol)
            built = built if built and builder.type.name == built.name + _SUFFIX else None
        elif isinstance(builder, Foreign) and builder.type.endswith(_SUFFIX) and not builder.family:
            named = self.project.definitions(builder.type.removesuffix(_SUFFIX), "jvm")
            meant = builder.arguments[0] if builder.arguments else Named(tuple(named))
            built = self.evaluator.as_type(meant)
            built = built if built and builder.type == built.name + _SUFFIX else None
        return built if built and self._has_builder(built) else None

    @memoized(False)
    def _has_builder(self, type: Type) -> bool:
        declared = (type.symbol, *self._constructors(type)) if type.symbol else ()
        return any(map(_asks_for_builder, declared))

    def _constructors(self, type: Type) -> list[Symbol]:
        return type.outline.defined(f"{type.qualified}.{type.name}")

    def _constructors_run(self, type: Type) -> tuple[Symbol, ...]:
        """Those with the annotation. If the class has it, that which takes the most."""
        written = self._constructors(type)
        longest = sorted(written, key=lambda each: self.project.arity(each) or (0, 0))[-1:]
        return tuple(filter(_asks_for_builder, written)) or tuple(longest)

    def _is_built(self, symbol: Symbol) -> bool:
        """Whether a class, or a constructor, may be called through `build`."""
        is_constructor = self.types.is_constructor(symbol)
        if not _uses_lombok(symbol) or not (is_constructor or symbol.chunk.kind in _CLASSES):
            return False
        type = self.types.owner(symbol) if is_constructor else self.types.of(symbol)
        return type is not None and self._has_builder(type)


def _uses_lombok(symbol: Symbol) -> bool:
    return any("lombok" in each for each in symbol.file.imports)


def _header(symbol: Symbol) -> list[str]:
    """Its lines up to that of its name, which hold its annotations."""
    return list(symbol.file.lines[symbol.chunk.first - 1 : symbol.chunk.line])


def _asks_for_builder(symbol: Symbol) -> bool:
    return _uses_lombok(symbol) and any(map(_BUILDER.search, _header(symbol)))
