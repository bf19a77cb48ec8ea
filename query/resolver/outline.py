"""One file's definitions and bindings, arranged for look-up by name and by line."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from posixpath import dirname

from ...indexer.extract import usage_model as model
from ...indexer.extract.model import DEFINITION, PART
from ...indexer.extract.usage_model import Binding, Ref
from ..snapshot import File, Symbol
from .rules import rules_of

NAMES_READ_SINGLY = 4  # after so many, reading all of a file's references is the cheaper way


def owner_of(symbol: Symbol) -> str:
    """The qualified name of what the symbol is a member of; empty at the top level."""
    return symbol.chunk.qualified.removesuffix(symbol.chunk.name).rstrip(".")


def outer_name(symbol: Symbol) -> str:
    parent = symbol.chunk.parent
    return symbol.file.chunks[parent].qualified if parent >= 0 else ""


def is_out_of_line(symbol: Symbol) -> bool:
    """Whether a definition names its own owner, as a Go method or `void A::f()` does."""
    return symbol.chunk.role == DEFINITION and owner_of(symbol) != outer_name(symbol)


class Outline:
    def __init__(self, file: File) -> None:
        self.file = file
        self.path = file.path
        self.rules = rules_of(file)
        self._refs: dict[str, list[Ref]] = {}
        self._around: dict[int, tuple[Symbol, ...]] = {}

    @cached_property
    def symbols(self) -> list[Symbol]:
        """One for each chunk, in order."""
        return [Symbol(self.file, index) for index in range(len(self.file.chunks))]

    @cached_property
    def _definitions(self) -> dict[str, list[Symbol]]:
        found = defaultdict(list)
        for symbol, chunk in zip(self.symbols, self.file.chunks, strict=True):
            if chunk.role == DEFINITION:
                found[chunk.qualified].append(symbol)
        return found

    def defined(self, qualified: str) -> list[Symbol]:
        return self._definitions.get(qualified, [])

    @cached_property
    def _bindings(self) -> dict[tuple[str, str, str], list[Binding]]:
        found = defaultdict(list)
        for binding in self.file.bindings:
            is_listed = binding.kind in (model.BASE, model.NAMESPACE)
            found[binding.kind, "" if is_listed else binding.name, binding.owner].append(binding)
        return found

    def bound(self, kind: str, name: str = "", owner: str = "") -> list[Binding]:
        """Bases, namespaces and wildcards are asked for without a name."""
        return self._bindings.get((kind, name, owner), [])

    def refs(self, name: str) -> list[Ref]:
        if name in self._refs:
            return self._refs[name]
        if len(self._refs) < NAMES_READ_SINGLY:
            return self._refs.setdefault(name, self.file.refs_named(name))
        return self._all_refs.get(name, [])

    @cached_property
    def _all_refs(self) -> dict[str, list[Ref]]:
        found = defaultdict(list)
        for ref in self.file.refs:
            found[ref.name].append(ref)
        return found

    def around(self, line: int) -> tuple[Symbol, ...]:
        """The chunks that hold a line, from the innermost outwards."""
        if line not in self._around:
            chunks, index = self.file.chunks, -1
            for position, chunk in enumerate(chunks):
                if chunk.first > line:
                    break
                if line <= chunk.last and chunk.role != PART:
                    index = position
            found = []
            while index >= 0:
                found.append(self.symbols[index])
                index = chunks[index].parent
            self._around[line] = tuple(found)
        return self._around[line]

    def within(self, line: int) -> Symbol | None:
        """The innermost definition that holds a line."""
        return next((each for each in self.around(line) if each.chunk.role == DEFINITION), None)

    def package(self, line: int) -> str:
        """The package or namespace that a line lies in. In Go it is a folder and a name."""
        if not self.rules.packages:
            return ""
        spaces = self.bound(model.NAMESPACE)
        names = [each.name for each in spaces if each.line <= line <= each.last]
        if self.rules.family == "go":
            return go_package(dirname(self.path)) + "_test" * "".join(names).endswith("_test")
        # Of several `namespace a;` statements, each ends the one before.
        return ".".join(names[-1:] if self.rules.family == "php" else names)


def go_package(folder: str) -> str:
    return f"/{folder}/"
