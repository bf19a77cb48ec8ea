"""Sorts what `references.scm` captures. See docs/internals/adding-a-language.md."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from tree_sitter import Node, Query, Tree

from ..queries import query_matches
from . import compounds, model
from .scopes import Scope, Variable

ReferenceMatch = dict[str, list[Node]]

MAX_DEPTH = 60  # of nodes within one expression
ATOMS = {
    "self": model.SELF,
    "self.type": model.SELF_TYPE,
    "super": model.SUPER,
    "literal": model.LITERAL,
    "nothing": model.NOTHING,
    "macro": model.MACRO,
    "root": model.MODULE,
    "unknown": model.UNKNOWN,
}
WRAPPERS = {
    "same": "",
    "cast": model.INSTANCE,
    "class": model.CLASS,
    "many": model.MANY,
    "element": model.ELEMENT,
}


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


def _previous(node: Node) -> Node | None:
    """The sibling that a suffix applies to. A comment may stand between them."""
    found = node.prev_named_sibling
    while found and found.is_extra:
        found = found.prev_named_sibling
    return found


def _each_specifier(match: ReferenceMatch) -> Iterator[ReferenceMatch]:
    """A match for each `name as alias` in the list that an import captured as `@specifiers`."""
    for specifier in match["specifiers"][0].named_children:
        if path := specifier.child_by_field_name("name"):
            yield {**match, "path": [path], "alias": specifier.children_by_field_name("alias")}


class Syntax:
    """What the query found in one tree. Tables are keyed by node id."""

    def __init__(self, query: Query, tree: Tree) -> None:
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
        self.inferred: set[int] = set()  # values that have the type which is expected of them
        self.optional: set[int] = set()
        self.variadic: set[int] = set()
        self.implicit: set[int] = set()  # where a lambda's unwritten parameter is declared
        self.has_receiver_lambdas = False
        self._parameters: set[int] = set()

        matches = query_matches(query, tree.root_node)
        matches.sort(key=itemgetter(0))  # by pattern, so that the later of two overwrites the other
        for _, group in groupby(matches, itemgetter(0)):
            found = [match for _, match in group if match]
            for capture in found[0] if found else ():
                if reader := READERS.get(capture) or READERS.get(capture.partition(".")[0] + ".*"):
                    reader(self, capture, found)
        self._qualify()
        if self.patterns:
            self._find_sources()
        self._lift_type_arguments()
        for match in self.statements.get("declares", ()):
            if name := self.head(match["declares"][0]):
                self.declared.add(name.id)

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
        return (each for (_, key), each in self.variables.items() if key in self._parameters)

    def head(self, node: Node) -> Node | None:
        """The name that a node ends in: `c` for `a.b.c<T>`."""
        for _ in range(MAX_DEPTH):
            link = self.links.get(node.id)
            if link is None or link[1]:
                break
            node = link[0]
        return node if node.id in self.names or node.id in self.declared else None

    def _find_sources(self) -> None:
        """In `let (a, b) = split(a)`, the second `a` is not yet the first."""
        waiting = sorted(self.variables.values(), key=lambda each: each.node.start_byte)
        starts = [each.node.start_byte for each in waiting]
        for pattern in self.patterns.values():
            start, end = pattern.node.byte_range
            if pattern.value and pattern.value.start_byte >= end:
                for each in waiting[bisect_left(starts, start) : bisect_left(starts, end)]:
                    each.source = pattern.value

    def _qualify(self) -> None:
        """Hands each qualifier to the first name after it, for trees that nest to the right."""
        matches = self.statements.get("qualified", ())
        for match in sorted(matches, key=lambda match: -match["qualified"][0].start_byte):
            node = match["qualified"][0]
            self.links.setdefault(match["member"][0].id, (node, ""))
            for _ in range(MAX_DEPTH):
                link = self.links.get(node.id)
                inner = link[0] if link else self.receivers.get(node.id)
                if inner is None:
                    break
                node = inner
            if node.start_byte == match["qualified"][0].start_byte or node.type == "identifier":
                self.receivers[node.id] = match["qualifier"][0]

    def _lift_type_arguments(self) -> None:
        """Those that are written as a part of the callee's name are the call's."""
        for call in self.calls.values() if self.type_arguments else ():
            key = call.callee.id
            while key not in self.type_arguments and (link := self.links.get(key)) and not link[1]:
                key = link[0].id
            if key in self.type_arguments and key not in self.composites:
                call.types = self.type_arguments.pop(key)

    def _names(self, capture: str, matches: list[ReferenceMatch]) -> None:
        found = {match[capture][0].id: match[capture][0] for match in matches}
        self.names.update(found)
        if capture == "unshadowed":
            self.unshadowed.update(found)
        elif capture != "name":
            self.roles.update(dict.fromkeys(found, capture.removeprefix("name.")))

    def _members(self, capture: str, matches: list[ReferenceMatch]) -> None:
        names, receivers, links = self.names, self.receivers, self.links
        for match in matches:
            name = match[capture][0]
            key = name.id
            names[key] = name
            self.declared.discard(key)
            receivers[key] = match["receiver"][0] if "receiver" in match else None
            if "member" in match:
                links[match["member"][0].id] = (name, "")
            elif suffix := first(match, "member.suffix"):
                links[suffix.id] = (name, "")
                receivers[key] = _previous(suffix)

    def _calls(self, capture: str, matches: list[ReferenceMatch]) -> None:
        step = model.INSTANCE if capture == "new" else model.CALL
        for match in matches:
            node = match[capture][0]
            callee = match["callee"][0] if "callee" in match else _previous(node)
            if callee is None:
                continue
            key = node.id
            if callee.id != key:
                self.links[key] = (callee, step)
            call = self.calls[key] = Call(node, callee, capture == "new")
            if "arguments" in match:
                call.arguments = children(match["arguments"][0])
            elif "operand" in match:
                call.arguments = match["operand"]
            if "receiver" in match:
                self.receivers[callee.id] = match["receiver"][0]

    def _references(self, capture: str, matches: list[ReferenceMatch]) -> None:
        """A reference to a function is a lambda that calls it."""
        for match in matches:
            node = match[capture][0]
            self.calls[node.id] = Call(node, match["callee"][0], capture != "reference", True)
            scope = self.scopes[node.id] = Scope("block", node.start_byte, node.end_byte, node)
            scope.is_lambda = True

    def _additions(self, capture: str, matches: list[ReferenceMatch]) -> None:
        """More about a call or a type that an earlier pattern has captured."""
        for match in matches:
            key, node = match["of"][0].id, match[capture][0]
            if capture == "dimensions":
                self.dimensions[key] = list({*self.dimensions.get(key, ()), *match[capture]})
            elif capture == "bound":
                self.bounds.setdefault(key, []).append(node)
            elif capture == "takes":
                self.takes[key] = node
            elif key not in self.calls:
                self.type_arguments[key] = node
            elif capture == "trailing":
                self.calls[key].trailing = node
            else:
                self.calls[key].types = node

    def _composites(self, capture: str, matches: list[ReferenceMatch]) -> None:
        for match in matches:
            key = match[capture][0].id
            self.composites[key] = capture, match
            if capture.startswith(("either", "arithmetic")):
                self.operands.setdefault(key, set()).update(match["operand"])

    def _literals(self, capture: str, matches: list[ReferenceMatch]) -> None:
        if "inner" in matches[0] or "operand" in matches[0]:
            return self._composites(capture, matches)
        atom = compounds.compound(compounds.STANDARD, [capture.partition(".")[2]])
        for match in matches:
            key = match[capture][0].id
            self.atoms[key] = atom
            self.composites.pop(key, None)

    def _standard(self, capture: str, matches: list[ReferenceMatch]) -> None:
        for match in matches:
            node = match[capture][0]
            self.atoms[node.id] = compounds.compound(
                compounds.STANDARD, [(node.text or b"").decode()]
            )

    def _flags(self, capture: str, matches: list[ReferenceMatch]) -> None:
        sets = {"parameter": self._parameters, "optional": self.optional, "variadic": self.variadic}
        sets.get(capture, self.inferred).update(match[capture][0].id for match in matches)

    def _patterns(self, capture: str, matches: list[ReferenceMatch]) -> None:
        for match in matches:
            node, steps = match[capture][0], model.ELEMENT if "each" in match else ""
            value = first(match, "each") or first(match, "value")
            self.patterns[node.id] = Variable(node, first(match, "type"), value, steps)

    def _wrappers(self, capture: str, matches: list[ReferenceMatch]) -> None:
        step = WRAPPERS[capture.removesuffix(".suffix")]
        for match in matches:
            node = match[capture][0]
            if inner := first(match, "inner") or _previous(node):
                self.atoms.pop(node.id, None)
                if inner != node:
                    self.links[node.id] = (inner, step)

    def _atoms(self, capture: str, matches: list[ReferenceMatch]) -> None:
        self.atoms.update((match[capture][0].id, ATOMS[capture]) for match in matches)

    def _scopes(self, capture: str, matches: list[ReferenceMatch]) -> None:
        kind = capture.removeprefix("scope.")
        for match in matches:
            node = match[capture][0]
            if kind == "ignore" and not node.child_count:
                self.declared.add(node.id)
                continue
            scope = self.scopes.get(node.id)
            if scope is None:
                scope = self.scopes[node.id] = Scope(kind, node.start_byte, node.end_byte, node)
            scope.kind = kind
            scope.name = first(match, "definition") or first(match, "owner") or scope.name
            scope.type = first(match, "type") or scope.type
            scope.parameters = first(match, "parameters") or scope.parameters
            scope.extends = first(match, "extends") or scope.extends
            scope.is_lambda |= "lambda" in match
            self.has_receiver_lambdas |= "lambda" in match and "rebinds" in match
            scope.binds_self |= kind == "type" or "rebinds" in match
            if "body" in match:  # where the grammar puts it beside the signature
                scope.end = match["body"][0].end_byte

    def _variables(self, capture: str, matches: list[ReferenceMatch]) -> None:
        for match in matches:
            if capture not in match:  # an optional name, as of an anonymous function
                continue
            node = match[capture][0]
            variable = Variable(node)
            if capture != "definition":
                variable.type, variable.value = first(match, "type"), first(match, "value")
            if "each" in match:
                variable.value, variable.steps = match["each"][0], model.ELEMENT
            elif "entered" in match:
                variable.value, variable.steps = match["entered"][0], model.ENTERED
            if capture == "variable.it":
                self.implicit.add(node.id)
            if capture != "assigned" and node.id not in self.receivers and "used" not in match:
                self.declared.add(node.id)
            if key := first(match, "key"):
                self.names[key.id], self.receivers[key.id] = key, variable.value
                self.declared.discard(key.id)
                self.roles[key.id] = "key"
                variable.value = key
            self.variables[capture, node.id] = variable

    def _groups(self, capture: str, matches: list[ReferenceMatch]) -> None:
        self.prefixes.update((match[capture][0].id, match["prefix"][0]) for match in matches)

    def _statements(self, capture: str, matches: list[ReferenceMatch]) -> None:
        found = self.statements.setdefault(capture, [])
        for match in matches:
            found += _each_specifier(match) if "specifiers" in match else [match]


IMPORTS = ("import", "import.all", "import.default", "export", "export.all")
DELEGATES = ("delegate.own", "delegate.base", "delegate.method")
LABELS = {"label.argument": model.ARGUMENT, "label.key": model.KEY}
READERS: dict[str, Callable[[Syntax, str, list[ReferenceMatch]], None]] = {
    capture: reader
    for reader, captures in (
        (Syntax._names, ("name", "name.type", "name.call", "name.import", "unshadowed")),
        (Syntax._members, ("property",)),
        (Syntax._calls, ("call", "call.suffix", "new")),
        (Syntax._wrappers, (*WRAPPERS, "same.suffix", "element.suffix")),
        (Syntax._atoms, ATOMS),
        (Syntax._scopes, ("scope.block", "scope.function", "scope.type", "scope.annotation")),
        (Syntax._scopes, ("ignore",)),
        (Syntax._variables, ("variable", "variable.it", "fixture", "assigned", "field", "generic")),
        (Syntax._variables, ("definition",)),
        (Syntax._references, ("reference", "reference.new")),
        (Syntax._additions, ("type_arguments", "trailing", "dimensions", "bound", "takes")),
        (
            Syntax._composites,
            ("either", "either.type", "arithmetic", "operator.*", "self.labelled"),
        ),
        (Syntax._composites, ("function_type", "tuple", "tuple.type")),
        (Syntax._literals, ("literal.*",)),
        (Syntax._flags, ("parameter", "optional", "variadic", "inferred")),
        (Syntax._standard, ("standard",)),
        (Syntax._patterns, ("pattern",)),
        (Syntax._statements, ("narrowed", "spread", "passed")),
        (Syntax._statements, ("new.inferred", "target", "returned")),
        (Syntax._groups, ("group",)),
        (Syntax._statements, (*IMPORTS, "require", "namespace", "package", "base", "result")),
        (Syntax._statements, ("qualified", "declares", "unparsed", "quoted")),
        (Syntax._statements, (*DELEGATES, *LABELS, "symbol", "setter")),
    )
    for capture in captures
}
