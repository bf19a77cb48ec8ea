"""What an expression can stand for. `None` stands for anything: it is unknown."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias

from ...indexer.extract.usage_model import Binding
from ..snapshot import Symbol
from .outline import Outline


class Outside(Enum):
    """Known to come from outside the repository."""

    NAME = "a module, or something in one"
    TYPE = "a class, to judge by its name"
    VALUE = "an instance of one, or a literal"


@dataclass(frozen=True, slots=True)
class Type:
    """A class or the like, and anything else that definitions can be members of."""

    home: str  # its file; or its package, where the parts of a type may lie in many files
    qualified: str
    outline: Outline = field(compare=False)
    symbol: Symbol | None = field(compare=False)

    @property
    def name(self) -> str:
        return self.qualified.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Instance:
    type: Type
    is_class: bool = False  # `cls` or `static`: the class of some instance


@dataclass(frozen=True, slots=True)
class Super:
    type: Type


@dataclass(frozen=True, slots=True)
class Module:
    stem: str  # the path that its submodules lie under
    outline: Outline | None  # a Python namespace package has no file


@dataclass(frozen=True, slots=True)
class Package:
    """A dotted name that no definition has: a package, or something outside the repository."""

    names: tuple[str, ...]  # what it may be short for


@dataclass(frozen=True, slots=True)
class Many:
    element: Value


@dataclass(frozen=True, slots=True)
class BuiltinMethod:
    result: Value


class Held(NamedTuple):
    outline: Outline
    binding: Binding


@dataclass(frozen=True, slots=True)
class Named:
    """What a name was found to mean: definitions, a variable, or both."""

    symbols: tuple[Symbol, ...] = ()
    variable: Held | None = None
    receiver: Value = None  # what it was found as a member of


Value: TypeAlias = (
    "Named | Type | Instance | Super | Module | Package | Many | BuiltinMethod | Outside | None"
)
