"""The tables of what `references.scm` found in one tree. `captures.py` fills them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from . import compounds
from .scopes import Scope, Variable

ReferenceMatch = dict[str, list[Node]]

MAX_DEPTH = 60  # of nodes within one expression


def first(match: ReferenceMatch, capture: str) -> Node | None:
    nodes = match.get(capture)
    return nodes[0] if nodes else None


def children(node: Node) -> list[Node]:
    """The items of a list, without comments."""
    return [each for each in node.named_children if not each.is_extra]


@dataclass(slots=True)
class Call:
    node: Node
    callee: Node
    is_new: bool = False
    is_reference: bool = False  # it only names the function, as `Cart::total` does
    arguments: list[Node] | None = None  # None where they were not captured
    trailing: Node | None = None  # a lambda after the brackets
    types: Node | None = None  # the list of type arguments

    @property
    def count(self) -> int:
        return -1 if self.arguments is None or self.trailing else len(self.arguments)

    @property
    def passed(self) -> list[Node] | None:
        return [*(self.arguments or ()), self.trailing] if self.trailing else self.arguments


class Syntax:
    """Tables are keyed by node id."""

    def __init__(self) -> None:
        self.names: dict[int, Node] = {}
        self.roles: dict[int, str] = {}  # of the names whose syntax tells
        self.declared: set[int] = set()  # names that are not uses
        self.unshadowed: set[int] = set()  # names that no variable can shadow
        self.receivers: dict[int, Node | None] = {}  # of the names that are members
        self.links: dict[int, tuple[Node, str]] = {}  # each as an inner node plus one step
        self.atoms: dict[int, str] = {}
        self.calls: dict[int, Call] = {}
        self.scopes: dict[int, Scope] = {}
        self.variables: dict[tuple[str, int], Variable] = {}
        self.prefixes: dict[int, Node] = {}  # of the import groups
        self.statements: dict[str, list[ReferenceMatch]] = {}  # all other matches, by capture
        # What only typed languages capture.
        self.composites: dict[int, tuple[str, ReferenceMatch]] = {}
        self.operands: dict[int, set[Node]] = {}  # of the sums and conditionals
        self.type_arguments: dict[int, Node] = {}
        self.dimensions: dict[int, list[Node]] = {}  # of array types, and of variables
        self.bounds: dict[int, list[Node]] = {}
        self.patterns: dict[int, Variable] = {}  # with what each takes apart
        self.takes: dict[int, Node] = {}  # what a parameter takes, if it is not its own type
        self.variants: dict[int, Node] = {}  # that patterns name
        self.inferred: set[int] = set()  # values that have the type which is expected of them
        self.optional: set[int] = set()
        self.variadic: set[int] = set()
        self.implicit: set[int] = set()  # where a lambda's unwritten parameter is declared
        self.has_receiver_lambdas = False
        self.parameter_names: set[int] = set()

    def matches(self, capture: str) -> list[ReferenceMatch]:
        return self.statements.get(capture, [])

    @cached_property
    def callees(self) -> dict[int, Call]:
        """The calls, by the name that each calls."""
        heads = ((self.head(call.callee), call) for call in self.calls.values())
        return {head.id: call for head, call in heads if head}

    @cached_property
    def labels(self) -> dict[int, Node | str]:
        """By the offset at which an argument starts."""
        spread = (match["spread"][0].start_byte for match in self.matches("spread"))
        names = (match["label.argument"][0] for match in self.matches("label.argument"))
        return dict.fromkeys(spread, compounds.SPREAD) | {each.start_byte: each for each in names}

    @cached_property
    def passed_to(self) -> dict[int, tuple[Call, int]]:
        """The call and the position of each argument that is a lambda or ends in one."""
        ends = {each.end for each in self.scopes.values() if each.is_lambda}
        found = {}
        for call in self.calls.values() if ends else ():
            for position, node in enumerate(call.passed or ()):
                if node.end_byte in ends or node.end_byte - 1 in ends:  # before a bracket
                    found[self.unwrapped(node).id] = call, position
        return found

    def unwrapped(self, node: Node) -> Node:
        """What an argument holds, without the brackets and the like around it."""
        for _ in range(MAX_DEPTH):
            link = self.links.get(node.id)
            if link is None or link[1] or node.id in self.scopes or link[0].id in self.receivers:
                break
            node = link[0]
        return node

    def parameters(self) -> Iterator[Variable]:
        return (each for (_, key), each in self.variables.items() if key in self.parameter_names)

    def head(self, node: Node) -> Node | None:
        """The name that a node ends in: `c` for `a.b.c<T>`."""
        for _ in range(MAX_DEPTH):
            link = self.links.get(node.id)
            if link is None or link[1]:
                break
            node = link[0]
        return node if node.id in self.names or node.id in self.declared else None
