"""What an expression can stand for. `None` stands for anything: it is unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeAlias

from ...indexer.extract.references.model import VARIABLE, Binding
from ..index.snapshot import Symbol
from .outline import Outline


class Nullable(Enum):
    """Whether a value of a type that is never null has been made to take null, as `int?` has."""

    NO = auto()
    PERHAPS = auto()
    YES = auto()


@dataclass(frozen=True, slots=True)
class External:
    """A module or a name that is known to come from outside the repository."""

    type: str = ""  # the name, if it looks like that of a class
    is_outside: bool = False  # as in `Foreign`


@dataclass(frozen=True, slots=True)
class Foreign:
    """A literal, or an instance of a class from outside the repository."""

    type: str = ""
    arguments: tuple[Value, ...] = ()  # its type arguments; or the elements of a tuple
    family: str = ""  # whose library describes it, if one does
    is_exact: bool = False  # it was made here, and so is of no subtype of ours
    is_outside: bool = False  # it is a dependency's, and not of code that the build generates
    nullable: Nullable = Nullable.NO


SOMETHING_OUTSIDE = Foreign(is_outside=True)  # of a type that holds none of the repository's


@dataclass(frozen=True, slots=True)
class Type:
    """A class or the like, and anything else that definitions can be members of."""

    home: str  # its file; or its package, where the parts of a type may lie in many files
    qualified: str
    parent: int  # the chunk around it
    outline: Outline = field(compare=False)
    symbol: Symbol | None = field(compare=False)

    @property
    def name(self) -> str:
        return self.qualified.rpartition(".")[2]

    @property
    def kind(self) -> str:
        return self.symbol.chunk.kind if self.symbol else ""


@dataclass(frozen=True, slots=True)
class Instance:
    type: Type
    is_class: bool = False  # `cls` or `static`: the class of some instance
    arguments: tuple[Value, ...] = ()  # its type arguments, as far as they are known
    nullable: Nullable = Nullable.NO


@dataclass(frozen=True, slots=True)
class TypeParameter:
    """A value of a type that a type parameter stands for."""

    holder: object  # the type or the function that declares it
    position: int
    name: str = field(compare=False)
    declaration: FileBinding | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Function:
    """A value of a function type."""

    receiver: tuple[Value, ...]  # empty if it has none
    parameters: tuple[Value, ...]
    result: Value


@dataclass(frozen=True, slots=True)
class Lambda:
    """A lambda or a reference to a function, whose type follows from what is expected of it."""

    outline: Outline
    id: str
    count: int  # of its parameters; negative if they are not written


@dataclass(frozen=True, slots=True)
class Null:
    """What fits any type: null, or the result of a call that never returns."""


class Parameter(NamedTuple):
    name: str  # empty in a library
    type: Value
    is_optional: bool = False
    repeats: bool = False


@dataclass(eq=False, slots=True)
class Signature:
    """One way to call a name."""

    symbol: Symbol | None = None  # none in a library
    generics: tuple[TypeParameter, ...] = ()
    receiver: tuple[Value, ...] = ()  # the type that an extension is called on
    parameters: tuple[Parameter, ...] | None = None  # none if they are not known
    result: Value = None  # that of a definition is worked out when it is needed
    made: Symbol | None = None  # the type that a constructor is called by
    is_static: bool = False
    is_property: bool = False
    bounds: Mapping[TypeParameter, Value] = field(default_factory=dict)  # only in a library


@dataclass(frozen=True, slots=True)
class Super:
    type: Type


@dataclass(frozen=True, slots=True)
class Module:
    stem: str  # the path that its submodules lie under
    outline: Outline | None  # a folder may be a module without having a file
    language: str


@dataclass(frozen=True, slots=True)
class Package:
    """A dotted name that no definition has: a package, or something outside the repository."""

    names: tuple[str, ...]  # what it may be short for

    def is_external(self, origin: Outline) -> bool:
        return any(name.startswith(origin.rules.external_packages) for name in self.names)


@dataclass(frozen=True, slots=True)
class Container:
    element: Value


@dataclass(frozen=True, slots=True)
class Either:
    """One of several known values. Only `untyped.py` looks inside; to the rest it is unknown."""

    options: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class ForeignMember:
    """A member of a `Foreign` or of a `Container`, or one that is inherited from a library."""

    type: str = ""  # empty if no type of the repository can override it
    result: Value = None
    receiver: Value = None
    signatures: tuple[Signature, ...] = ()  # what a library says that it may be


class FileBinding(NamedTuple):
    outline: Outline
    binding: Binding


class Symbols(tuple[Symbol, ...]):
    """A tuple that is hashed once: thousands of overloads may be a key for each of their calls."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or super().__eq__(other)


@dataclass(frozen=True, slots=True)
class Named:
    """What a name was found to mean: definitions, a variable, or both."""

    symbols: tuple[Symbol, ...] = ()
    variable: FileBinding | None = None
    receiver: Value = None  # what it was found as a member of
    runs: tuple[Symbol, ...] = ()  # the constructors that a call of a type was found to run
    is_certain: bool = True  # false if it may mean something else altogether

    def __post_init__(self) -> None:
        if not isinstance(self.symbols, Symbols):
            object.__setattr__(self, "symbols", Symbols(self.symbols))


Value: TypeAlias = """(
    Named | Type | Instance | Super | Module | Package | Container | External | Foreign
    | ForeignMember | TypeParameter | Function | Lambda | Null | Either | None
)"""
MAX_TYPE_DEPTH = 5  # of type arguments, which a chain of calls could nest without end


def argument_at(arguments: tuple[Value, ...], position: int) -> Value:
    return arguments[position] if 0 <= position < len(arguments) else None


def substituted(
    value: Value, find: Callable[[TypeParameter], Value] | None, depth: int = 0
) -> Value:
    """A type in which each type parameter has been replaced by what `find` gives for it."""

    def inner(values: tuple[Value, ...]) -> tuple[Value, ...]:
        is_deep = depth >= MAX_TYPE_DEPTH
        return tuple(None if is_deep else substituted(each, find, depth + 1) for each in values)

    match value:
        case TypeParameter() if find:
            return substituted(find(value), None, depth)
        case Instance() if value.arguments:
            return Instance(value.type, value.is_class, inner(value.arguments), value.nullable)
        case Foreign() if value.arguments:
            return Foreign(
                value.type,
                inner(value.arguments),
                value.family,
                False,
                value.is_outside,
                value.nullable,
            )
        case Function(receiver, parameters, result):
            return Function(inner(receiver), inner(parameters), *inner((result,)))
    return value


def nullable_of(value: Value) -> Nullable:
    return value.nullable if isinstance(value, Foreign | Instance) else Nullable.NO


def with_nullable(value: Value, nullable: Nullable) -> Value:
    if isinstance(value, Foreign | Instance) and value.nullable != nullable:
        return replace(value, nullable=nullable)
    return value


def doubting_null(value: Value) -> Value:
    """For what may or may not have lost its null on the way, as `a ?? b` may."""
    return value if nullable_of(value) == Nullable.NO else with_nullable(value, Nullable.PERHAPS)


def cut_short(value: Value) -> Value:
    """A type without its deepest arguments. A pair of pairs doubles in size with each level."""
    return substituted(value, None)


def type_parameters_in(value: Value) -> set[TypeParameter]:
    found: set[TypeParameter] = set()
    substituted(value, found.add)
    return found


def merged(values: Iterable[Value]) -> Value:
    """One meaning from several, as when a `try` imports a name and its `except` defines it."""
    known = [value for value in values if value is not None]
    named = [value for value in known if isinstance(value, Named)]
    if len(named) > 1:
        symbols = tuple(dict.fromkeys(symbol for value in named for symbol in value.symbols))
        return Named(symbols, next((value.variable for value in named if value.variable), None))
    return next(iter(named or known), None)


def symbols_of(value: Value) -> tuple[Symbol, ...]:
    return value.symbols if isinstance(value, Named) else ()


def variable_in(outline: Outline, name: str) -> FileBinding | None:
    return next((FileBinding(outline, each) for each in outline.bound(VARIABLE, name)), None)
