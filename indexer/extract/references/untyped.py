"""The compounds that a language may use although it stores no arguments."""

from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node

from ..model import Chunk
from . import compounds, model
from .compounds import compound
from .expressions import MAX_ASSIGNMENTS, MAX_LENGTH, Expressions, then
from .model import NOTHING, UNKNOWN, Binding
from .scopes import Variable
from .syntax import ReferenceMatch, Syntax, children

MAX_ITEMS = 8  # of a tuple


class UntypedExpressions(Expressions):
    def __init__(self, syntax: Syntax, root: Node, source: bytes, chunks: Sequence[Chunk]) -> None:
        super().__init__(syntax, root, source, chunks)
        for variable in syntax.variables.values() if syntax.patterns else ():
            self._unpack(variable)
        for match in syntax.matches("passed"):
            self._expect(match["passed"][0], match["callee"][0], match["parameters"][0])
        # By a variable's name: the spans in which a test has shown its type, and that type.
        self._tested: dict[str, list[tuple[int, int, Node]]] = {}
        for match in syntax.matches("narrowed"):
            if "after" in match:
                start, end = match["after"][0].end_byte, (match["after"][0].parent or root).end_byte
            else:
                start, end = match["region"][0].byte_range
            name = self.text(match["narrowed"][0])
            self._tested.setdefault(name, []).append((start, end, match["type"][0]))

    def _unpack(self, variable: Variable) -> None:
        """Gives a variable in a pattern its part of the pattern's value."""
        parent = None if variable.type or variable.value else variable.node.parent
        pattern = parent and self.syntax.patterns.get(parent.id)
        parts = children(pattern.node)[:MAX_ITEMS] if pattern else []
        if pattern and pattern.value and variable.node in parts:
            part = compound(compounds.PART, [str(parts.index(variable.node))])
            variable.value, variable.steps = pattern.value, f"{pattern.steps} {part}".lstrip()

    def _expect(self, function: Node, callee: Node, parameters: Node) -> None:
        """Gives the parameters of a lambda the types that the callee declares for them."""
        position = _position(function)
        expected = compound(compounds.EXPECTED, [str(position)])
        listed = children(parameters)[:MAX_ITEMS] if parameters.child_count else [parameters]
        for place, each in enumerate(listed if position >= 0 else ()):
            name = each.named_child(0) if each.named_child_count else each
            variable = name and self.syntax.variables.get(("variable", name.id))
            if variable and not (variable.type or variable.value):
                part = compound(compounds.PART, [str(place)])
                variable.value, variable.steps = callee, f"{expected} {part}"

    def signatures(self) -> Iterator[Binding]:
        """Of each function's parameters, only those that take a lambda are stored."""
        types: dict[Node, dict[int, str]] = {}
        for each in self.syntax.parameters():
            name = self.scopes.at(each.node.start_byte).enclosing("function").name
            if name and each.type and each.node.parent:
                type = self._items([each.type], model.INSTANCE, 0)[0]
                types.setdefault(name, {})[_position(each.node.parent)] = type
        for name, known in types.items():
            listed = [known.get(position, UNKNOWN) for position in range(max(known) + 1)]
            line, value = name.start_point[0] + 1, compound("", (), listed)
            yield Binding(line, self.text(name), model.SIGNATURE, value)

    def _read(self, node: Node, key: int, depth: int) -> str:
        syntax = self.syntax
        if key in syntax.composites and key not in syntax.atoms:
            return self._composite(node, *syntax.composites[key], depth)
        found = super()._read(node, key, depth)
        call = syntax.calls.get(key)
        if types := call.types if call else syntax.type_arguments.get(key):
            return self._applied(found, children(types), depth)
        if self._tested and key in syntax.names and key not in syntax.receivers:
            return self._narrowed(found, node, depth)
        return found

    def _composite(self, node: Node, capture: str, match: ReferenceMatch, depth: int) -> str:
        kind, _, name = capture.partition(".")
        if kind == "literal":
            return self._applied(compound(compounds.STANDARD, [name]), match["inner"], depth)
        if kind == "operator":
            return then(self.of(match["receiver"][0], depth), f"{name} {model.CALL}")
        if kind == "function_type":
            result = self._items(match.get("type", ()), model.INSTANCE, depth)
            listed = children(match["parameters"][0])[:MAX_ITEMS] if "parameters" in match else ()
            taken = self._items(listed, model.INSTANCE, depth)
            return compound(compounds.FUNCTION, (), taken, result)
        if kind == "tuple" and len(parts := children(node)) <= MAX_ITEMS:
            items = self._items(parts, model.INSTANCE if name == "type" else "", depth)
            return compound(compounds.TUPLE, items) if set(items) - {UNKNOWN} else model.LITERAL
        return UNKNOWN

    def _applied(self, type: str, arguments: Sequence[Node], depth: int) -> str:
        items = self._items(arguments[:MAX_ITEMS], model.INSTANCE, depth)
        return then(type, compound(compounds.APPLY, items))

    def _items(self, nodes: Iterable[Node], step: str, depth: int) -> list[str]:
        return [_nested(then(self.of(each, depth), step)) for each in nodes]

    def _narrowed(self, expression: str, node: Node, depth: int) -> str:
        name, offset = self.text(node), node.start_byte
        tests = self._tested.get(name, [])
        holding = [
            each for each in tests[: MAX_ASSIGNMENTS * MAX_ITEMS] if each[0] <= offset < each[1]
        ]
        if not holding:
            return expression
        start, _, type = max(holding, key=lambda each: each[0])
        variables = self.scopes.at(offset).find(name, offset)
        if not variables or len(variables) > MAX_ASSIGNMENTS:
            return expression
        if any(start <= each.node.start_byte < offset for each in variables):
            return expression  # it has been given another value since
        tested = self._items([type], model.INSTANCE, depth)
        return compound(compounds.NARROWED, [*tested, _nested(expression)])


def _position(node: Node) -> int:
    """Its place in the list that holds it; negative if that is a long one."""
    is_short = node.parent and node.parent.named_child_count <= MAX_ITEMS
    listed = children(node.parent) if is_short and node.parent else []
    return listed.index(node) if node in listed else -1


def _nested(expression: str) -> str:
    """A module's specifier may hold any character, so it cannot stand inside a compound."""
    is_fit = len(expression) <= MAX_LENGTH // 2 and model.MODULE not in expression
    return expression if is_fit and expression != NOTHING else UNKNOWN
