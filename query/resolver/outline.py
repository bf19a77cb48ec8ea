"""One file's definitions and bindings, arranged for look-up by name and by line."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from operator import attrgetter
from posixpath import dirname

from ...indexer.extract.model import DEFINITION, PART
from ...indexer.extract.references import model
from ...indexer.extract.references.model import Binding, Ref
from ..index.snapshot import File, Symbol
from .rules import rules_of

NAMES_READ_SINGLY = 4  # after so many, reading all of a file's references is the cheaper way
_LINE = attrgetter("line")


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
    def _children(self) -> dict[tuple[int, str], list[Symbol]]:
        found = defaultdict(list)
        for qualified, symbols in self._definitions.items():
            for symbol in symbols:
                found[symbol.chunk.parent, qualified].append(symbol)
        return found

    def defined_in(self, parent: int, qualified: str) -> list[Symbol]:
        """The definitions of a name that lie directly in one chunk."""
        return self._children.get((parent, qualified), [])

    @cached_property
    def results(self) -> dict[tuple[str, int], list[Binding]]:
        """What functions return, by their name and line."""
        found = defaultdict(list)
        for binding in self.file.bindings:
            if binding.kind == model.RETURNS and not binding.owner:
                found[binding.name, binding.line].append(binding)
        return dict(found)

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """For each name that the file imports or exports under others, those others."""
        found = defaultdict(list)
        for binding in self.file.bindings:
            original = binding.value.rpartition(" ")[2]
            if binding.kind in (model.IMPORT, model.EXPORT) and binding.name != original:
                found[original].append(binding.name)
        return dict(found)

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

    @cached_property
    def _refs_by_line(self) -> list[Ref]:
        return sorted(self.file.refs, key=_LINE)

    def refs_between(self, first: int, last: int) -> list[Ref]:
        refs = self._refs_by_line
        return refs[bisect_left(refs, first, key=_LINE) : bisect_right(refs, last, key=_LINE)]

    @cached_property
    def _innermost(self) -> list[int]:
        """By line: the index of the last chunk that holds it, or -1."""
        chunks = self.file.chunks
        found = [-1] * (max((chunk.last for chunk in chunks), default=0) + 1)
        for index, chunk in enumerate(chunks):
            if chunk.role != PART:
                found[chunk.first : chunk.last + 1] = [index] * (chunk.last + 1 - chunk.first)
        return found

    def around(self, line: int) -> tuple[Symbol, ...]:
        """The chunks that hold a line, from the innermost outwards."""
        if line not in self._around:
            chunks = self.file.chunks
            index = self._innermost[line] if line < len(self._innermost) else -1
            found = []
            while index >= 0:
                found.append(self.symbols[index])
                index = chunks[index].parent
            self._around[line] = tuple(found)
        return self._around[line]

    def within(self, line: int) -> Symbol | None:
        """The innermost definition that holds a line."""
        return next((each for each in self.around(line) if each.chunk.role == DEFINITION), None)

    @cached_property
    def _namespaces(self) -> tuple[list[int], list[list[str]]]:
        """The lines on which a namespace opens or has closed, and those open from each on."""
        spaces = self.bound(model.NAMESPACE)
        opening = defaultdict(list)
        for space in spaces:
            opening[space.line].append(space)
        lines = sorted({0, *opening, *(space.last + 1 for space in spaces)})
        current, names = [], []
        for line in lines:
            current = [space for space in current + opening[line] if line <= space.last]
            names.append([space.name for space in current])
        return lines, names

    def package(self, line: int) -> str:
        """The package or namespace that a line lies in. In Go it is a folder and a name."""
        if not self.rules.packages:
            return ""
        lines, open_from = self._namespaces
        names = open_from[bisect_right(lines, line) - 1]
        if self.rules.family == "go":
            return go_package(dirname(self.path)) + "_test" * "".join(names).endswith("_test")
        # Of several `namespace a;` statements, each ends the one before.
        return ".".join(names[-1:] if self.rules.family == "php" else names)


def go_package(folder: str) -> str:
    return f"/{folder}/"
