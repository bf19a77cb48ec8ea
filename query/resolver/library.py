"""What a family's standard library holds, as each language's `library.txt` describes it.

Only the headers are read at first, and a member when it is asked for.
docs/internals/resolver.md explains the format.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from ...indexer.languages import FOLDER, LANGUAGES, family_of
from .outline import Outline
from .values import (
    External,
    Foreign,
    Function,
    Null,
    Parameter,
    Signature,
    TypeParameter,
    Value,
    argument_at,
    substituted,
)

ARRAY = "Array"  # the type that `T[]` stands for
CONSTRUCTOR = "new"
FUNCTIONS = "functions"  # the header of those that belong to no type
_ENTRY = re.compile(
    r"^((?:(?:final|primitive|top|package) )*)([\w.]+)(.*)\n((?: .*\n)*)", re.MULTILINE
)
_MEMBER = re.compile(r" +((?:(?:static|function) )*)((?:(?!this )\w+ ?)+)(.*)")
_TOKEN = re.compile(r"\w+|\.\.\.|->|\[\]|\S")


@dataclass(eq=False)
class Described:
    """A type of the standard library. All its supertypes are described too."""

    library: Library
    name: str
    packages: list[str] = field(default_factory=list)
    flags: str = ""
    headers: list[str] = field(default_factory=list)  # several files may add to one type
    body: str = ""
    _members: dict[str, tuple[Signature, ...]] = field(default_factory=dict)

    @property
    def is_final(self) -> bool:
        return bool(self.flags)

    @property
    def is_primitive(self) -> bool:
        return "primitive" in self.flags

    @cached_property
    def generics(self) -> tuple[TypeParameter, ...]:
        return _Parser(self, self.headers[0]).generics(self)

    def _after(self, mark: str) -> list[Value]:
        found: list[Value] = []
        for header in self.headers:
            parser = _Parser(self, header.partition(mark)[2], self.generics)
            found += parser.types() if mark in header else []
        return found

    @cached_property
    def parents(self) -> list[Value]:
        return self._after(":")

    @cached_property
    def conversions(self) -> list[Value]:
        """What a value becomes without a cast, though it is no subtype of it."""
        return self._after("~")

    @cached_property
    def meanings(self) -> list[Value]:
        """Of an alias, the type that it stands for; otherwise empty."""
        return self._after("=")

    @cached_property
    def _lines(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for flags, names, rest in _MEMBER.findall(self.body):
            for name in names.split():
                found.setdefault(name, []).append((flags, rest))
        return found

    def members(self, name: str) -> tuple[Signature, ...]:
        if name not in self._members:
            lines = self._lines.get(name, ())
            self._members[name] = tuple(self._signature(name, *line) for line in lines)
        return self._members[name]

    @cached_property
    def function(self) -> Signature | None:
        """The method that a lambda stands for, if this is a functional interface."""
        for name, lines in self._lines.items():
            for place, (flags, _) in enumerate(lines):
                if "function" in flags:
                    return self.members(name)[place]
        return None

    def _signature(self, name: str, flags: str, text: str) -> Signature:
        parser = _Parser(self, text, self.generics)
        signature = Signature(is_static="static" in flags)
        signature.generics = parser.generics(signature)
        signature.bounds = parser.bounds
        if parser.takes("("):
            signature.receiver = (parser.type(),) if parser.takes("this") else ()
            parser.takes(",")
            signature.parameters = parser.parameters()
        if parser.takes("this"):
            signature.receiver = (parser.type(),)
        signature.is_property = signature.parameters is None
        signature.result = parser.type() if parser.takes(":") else None
        if name == CONSTRUCTOR:
            signature.generics += self.generics
            signature.result = Foreign(self.name, self.generics, self.library.family)
        return signature


class Library:
    def __init__(self, family: str, text: str) -> None:
        self.family = family
        self.types: dict[str, Described] = {}
        self._text = text
        self.top_type = ""  # the supertype of all that are not primitive
        package = ""
        for flags, name, header, body in _ENTRY.findall(text):
            if flags == "package ":
                package = name
                continue
            if flags == "top ":
                self.top_type, flags = name, ""
            described = self.types.setdefault(name, Described(self, name))
            described.packages.append(package)
            described.flags += flags
            described.headers.append(header)
            described.body += body
        self.functions = self.types.pop(FUNCTIONS, None) or Described(self, FUNCTIONS, headers=[""])

    def find(self, path: str) -> Described | None:
        """By its simple name, or by more of its qualified one."""
        home, _, name = path.rpartition(".")
        found = self.types.get(name)
        if found is None or not home:
            return found
        is_there = any(not each or f".{each}".endswith(f".{home}") for each in found.packages)
        return found if is_there else None

    def instance(self, name: str, arguments: tuple[Value, ...] = ()) -> Value:
        """A value of the type that has this simple name."""
        found = self.types.get(name)
        if found is None:
            return Foreign(name, arguments)
        for meaning in found.meanings:
            return substituted(meaning, lambda each: argument_at(arguments, each.position))
        return Foreign(name, arguments, self.family)

    @cached_property
    def member_names(self) -> frozenset[str]:
        """Of the members of all its types, and of its functions."""
        lines = re.findall(r"^ +([\w ]+)", self._text, re.MULTILINE)
        return frozenset(" ".join(lines).split())


@cache
def library_of(family: str) -> Library:
    languages = (each for each in LANGUAGES if family and family_of(each) == family)
    paths = (Path(FOLDER, each, "library.txt") for each in sorted(languages))
    return Library(family, "".join(each.read_text("utf-8") for each in paths if each.is_file()))


def described(value: Value) -> Described | None:
    if isinstance(value, Foreign) and value.family:
        return library_of(value.family).types.get(value.type)
    return None


def external(name: str, origin: Outline, is_outside: bool = False) -> External:
    """A name from outside the repository. One or two capitals may be a type parameter."""
    is_class = (name[:1].isupper() and len(name) > 2) or name in library_of(origin.family).types
    return External(name if is_class else "", is_outside)


def boxed(value: Value) -> Value:
    head = described(value)
    return head.conversions[0] if head and head.is_primitive and head.conversions else value


def is_final(value: Value) -> bool:
    return (head := described(value)) is not None and head.is_final


def is_top(value: Value) -> bool:
    return (head := described(value)) is not None and head.name == head.library.top_type


class _Parser:
    def __init__(
        self, owner: Described, text: str, generics: tuple[TypeParameter, ...] = ()
    ) -> None:
        self._library = owner.library
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        self._generics = {each.name: each for each in generics}
        self.bounds: dict[TypeParameter, Value] = {}

    def takes(self, token: str) -> bool:
        return self._tokens[-1] == token and bool(self._tokens.pop())

    def generics(self, holder: object) -> tuple[TypeParameter, ...]:
        found: list[TypeParameter] = []
        while self.takes("," if found else "<"):
            found.append(TypeParameter(holder, len(found), self._tokens.pop()))
            self._generics[found[-1].name] = found[-1]
            if self.takes(":"):
                self.bounds[found[-1]] = self.type()
        return tuple(found) if self.takes(">") else ()

    def parameters(self) -> tuple[Parameter, ...]:
        found = []
        while not self.takes(")"):
            type, repeats, is_optional = self.type(), self.takes("..."), self.takes("=")
            found.append(Parameter("", type, is_optional, repeats))
            self.takes(",")
        return tuple(found)

    def types(self) -> list[Value]:
        found = [self.type()]
        while self.takes(","):
            found.append(self.type())
        return found

    def type(self) -> Value:
        if self.takes("("):
            return self._function(())
        name, arguments = self._tokens.pop(), ()
        if self.takes("<"):
            arguments = tuple(self.types())
            self.takes(">")
        found: Value = self._generics.get(name) or self._library.instance(name, arguments)
        if name in ("?", "null"):
            found = Null() if name == "null" else None
        while self.takes("[]"):
            found = self._library.instance(ARRAY, (found,))
        return self._function((found,)) if self.takes(".") and self.takes("(") else found

    def _function(self, receiver: tuple[Value, ...]) -> Function:
        parameters = tuple(each.type for each in self.parameters())
        self.takes("->")
        return Function(receiver, parameters, self.type())
