"""The lexical scopes of one file, and the variables that each declares."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from .compounds import PART


@dataclass(slots=True, eq=False)
class Variable:
    """One declaration of a name, or one assignment to it."""

    node: Node
    type: Node | None = None
    value: Node | None = None
    steps: str = ""  # what follows `value`, or the whole expression if there is no `value`
    imported: bool = False
    source: Node | None = None  # the value that its pattern takes apart
    is_generic: bool = False  # a type parameter of a typed language
    is_definition: bool = False  # a function or class that shares its name with a variable

    @property
    def names_one(self) -> bool:
        """Whether `steps` names a definition."""
        return self.imported or self.is_definition

    @property
    def end(self) -> int:
        """The offset from which it has its value."""
        value = self.source or self.value
        return max(self.node.end_byte, value.end_byte if value else 0)

    def is_declared_after(self, offset: int, in_block: bool) -> bool:
        """In `store := store.Open()`, the second name is not yet the first.

        Nor is a use earlier in a block. Without block scopes, that is the same variable.
        """
        value = self.source or self.value
        if value is None or offset >= value.end_byte or value.start_byte < self.node.end_byte:
            return False
        return offset >= value.start_byte or (in_block and self.steps[:1] in ("", PART))


@dataclass(slots=True, eq=False)
class Scope:
    """A block, function or type; or a span whose names are ignored, or are all types."""

    kind: str
    start: int
    end: int
    node: Node
    name: Node | None = None
    type: Node | None = None  # what a function is declared to return
    results: list[Node] = field(default_factory=list)  # what it does return
    binds_self: bool = False
    is_lambda: bool = False
    parameters: Node | None = None  # their list
    extends: Node | None = None  # the type that an extension is called on
    frame: Scope | None = None  # the nearest lambda or anonymous class with a `self` of its own
    parent: Scope | None = None
    variables: dict[str, list[Variable]] = field(default_factory=dict)

    @property
    def is_anonymous(self) -> bool:
        return self.kind == "type" and self.name is None

    def enclosing(self, *kinds: str) -> Scope:
        """The nearest scope of one of these kinds, or else the file's."""
        scope = self
        while scope.parent and scope.kind not in kinds:
            scope = scope.parent
        return scope

    def self_scope(self) -> Scope:
        """The nearest scope that has a `self` of its own, or else the file's."""
        scope = self
        while scope.parent and not scope.binds_self:
            scope = scope.parent
        return scope

    def find(self, name: str, offset: int) -> list[Variable] | None:
        """The variable that a name means at an offset."""
        scope = self
        while scope:
            if name in scope.variables:
                variables = scope.variables[name]
                is_early = variables[0].is_declared_after(offset, scope.kind == "block")
                # A closure runs later, so it sees variables that are declared below it.
                if not is_early or self.enclosing("function").start > scope.start:
                    return variables
            scope = scope.parent
        return None


class ScopeTree:
    """Finds the innermost scope at a byte offset."""

    def __init__(self, root: Node, scopes: Iterable[Scope]) -> None:
        self.file = Scope("file", 0, root.end_byte + 1, root)
        self.offsets = [0]
        self.innermost = [self.file]  # from the offset of the same index on
        current = self.file
        self.ordered = sorted(scopes, key=lambda scope: (scope.start, -scope.end))
        for scope in self.ordered:
            scope.parent = self._leave(current, scope.start)
            self.offsets.append(scope.start)
            self.innermost.append(scope)
            current = scope
        self._leave(current, self.file.end)

    def _leave(self, scope: Scope, offset: int) -> Scope:
        while scope.parent and scope.end <= offset:
            self.offsets.append(max(scope.end, self.offsets[-1]))
            scope = scope.parent
            self.innermost.append(scope)
        return scope

    def returned_from(self, node: Node) -> Scope:
        """The function that returns a value, which may be a scope itself, or start with one."""
        scope = self.at(node.start_byte)
        while scope.parent and scope.start == node.start_byte and scope.end <= node.end_byte:
            scope = scope.parent
        return scope.enclosing("function")

    def at(self, offset: int) -> Scope:
        return self.innermost[bisect_right(self.offsets, offset) - 1]
