"""The compounds that a language may use although it stores no arguments."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property

from tree_sitter import Node

from ..model import Chunk
from . import compounds, model
from .assignments import Assignments
from .compounds import compound
from .expressions import MAX_ASSIGNMENTS, MAX_LENGTH, Expressions, then
from .model import NOTHING, UNKNOWN, Binding
from .scopes import Variable
from .syntax import MAX_DEPTH, ReferenceMatch, Syntax, children

MAX_ITEMS = 8  # of a tuple, or of alternatives


class UntypedExpressions(Expressions):
    def __init__(self, syntax: Syntax, root: Node, source: bytes, chunks: Sequence[Chunk]) -> None:
        super().__init__(syntax, root, source, chunks)
        self._assignments: Assignments = Assignments(self.scopes)
        self._is_first_round = False
        declared = (each for key, each in syntax.variables.items() if key[1] in syntax.atoms)
        self._declares_self = any(each.type for each in declared)  # as in `f(this: Cart)`
        for variable in syntax.variables.values() if syntax.patterns else ():
            self._unpack(variable)
        for match in syntax.matches("passed"):
            self._expect(match)
        # The types of the members of each type that is written in place, as `{ cart: Cart }` is.
        self._shapes: dict[int, dict[str, Node]] = {}
        for match in syntax.matches("shape"):
            members = self._shapes.setdefault(match["shape"][0].id, {})
            members[self.text(match["key"][0])] = match["type"][0]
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

    def _expect(self, match: ReferenceMatch) -> None:
        """Gives the parameters of a lambda the types that its callee, or its own type, declares."""
        parameters = match["parameters"][0]
        if "type" in match:
            position, source, expected = 0, match["type"][0], model.INSTANCE
        else:
            position, source = _position(match["passed"][0]), match["callee"][0]
            expected = compound(compounds.EXPECTED, [str(position)])
        listed = children(parameters)[:MAX_ITEMS] if parameters.child_count else [parameters]
        for place, each in enumerate(listed if position >= 0 else ()):
            name = each.named_child(0) if each.named_child_count else each
            variable = name and self.syntax.variables.get(("variable", name.id))
            if variable and not (variable.type or variable.value):
                part = compound(compounds.PART, [str(place)])
                variable.value, variable.steps = source, f"{expected} {part}"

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

    def value_at(self, variables: Sequence[Variable], use: Node, depth: int = 0) -> str:
        if len(variables) == 1:
            only = self._value(variables[0], depth)
            return UNKNOWN if only == NOTHING else only
        if len(variables) > MAX_ASSIGNMENTS:
            return UNKNOWN
        before = self._assignments.before(variables, use)
        if not before:
            return self.common_value(variables, depth)
        others = self._assignments.out_of_turn(variables, use, before)
        if others and self._is_first_round:
            if not any(each.node.end_byte <= use.start_byte < each.end for each in others):
                return UNKNOWN  # it is another variable, and later rounds change it too
            others = []
        declared = (each for each in reversed(variables) if each.type)
        declared = next((each for each in declared if each.node.start_byte < use.start_byte), None)
        values = [self._assigned(each, declared, depth) for each in before]
        values += [self._first_round._assigned(each, declared, depth) for each in others]
        last = before[0]
        is_replaced = len(values) == 1 and not last.steps and values[0] != UNKNOWN
        if declared is None or is_replaced:  # as in `path = Path(path)` after `path: str`
            return _either(values)
        return _either(values, self._value(declared, depth))

    def definitions_at(self, variables: Sequence[Variable], use: Node) -> list[str]:
        """The imports and the inner definitions that are among the values of a variable."""
        if len(variables) > MAX_ASSIGNMENTS:
            return []
        before = self._assignments.before(variables, use)
        wrapper = before[0].value if before else None
        if wrapper and wrapper.id in self.syntax.calls and self._is_passed(use, wrapper):
            before = self._assignments.before(variables, wrapper) + before  # `run = logged(run)`
        later = self._assignments.out_of_turn(variables, use, before) if before else variables
        return [each.steps for each in (*before, *later) if each.names_one]

    def _is_passed(self, name: Node, call: Node) -> bool:
        arguments = call.named_children[-1].named_children[:MAX_ITEMS]
        return any(each.id in self.syntax.names and each.text == name.text for each in arguments)

    def _assigned(self, variable: Variable, declared: Variable | None, depth: int) -> str:
        """A mere assignment keeps the declared type, and a new declaration may bring another."""
        value = self._value(variable, depth)
        is_kept = value == NOTHING or variable.node.id not in self.syntax.declared
        return self._value(declared, depth) if declared and is_kept else value

    @cached_property
    def _first_round(self) -> "UntypedExpressions":
        """Reads the `node.next` that a loop assigns to `node`, with what `node` held at first."""
        twin = copy(self)
        twin._known, twin._is_first_round = {}, True
        return twin

    def common_value(self, variables: Sequence[Variable], depth: int = 0) -> str:
        if len(variables) > MAX_ASSIGNMENTS:
            return UNKNOWN
        typed = [each for each in variables if each.type]
        return _either([self._value(each, depth) for each in typed or variables])

    def _read(self, node: Node, key: int, depth: int) -> str:
        syntax = self.syntax
        if key in syntax.atoms:
            declared = self._declared_self(node) if self._declares_self else None
            return self._value(declared, depth) if declared else super()._read(node, key, depth)
        link = syntax.links.get(key)
        if key in syntax.composites:
            capture, match = syntax.composites[key]
            if link is None or not capture.startswith("operator"):  # or else a type
                return self._composite(node, capture, match, depth)
        if link:
            found = then(self.of(link[0], depth), link[1])
            call = syntax.calls.get(key)
            types = call.types if call else syntax.type_arguments.get(key)
            return self._applied(found, children(types), depth) if types else found
        if key not in syntax.receivers:
            return self._name(node, key, depth) if key in syntax.names else UNKNOWN
        if self._shapes and (type := self._written_type(node, depth)):
            return then(self.of(type, depth), model.INSTANCE)
        return then(self.of(syntax.receivers[key], depth), self.text(node))

    def _declared_self(self, node: Node) -> Variable | None:
        own = self.scopes.at(node.start_byte).self_scope().variables.get(self.text(node))
        return own[0] if own and own[0].type and self.syntax.atoms[node.id] == model.SELF else None

    def _name(self, node: Node, key: int, depth: int) -> str:
        name, offset = self.text(node), node.start_byte
        variables = self.scopes.at(offset).find(name, offset)
        if not variables or (key in self.syntax.unshadowed and not variables[0].imported):
            return name or UNKNOWN
        found = self.value_at(variables, node, depth)
        if name not in self._tested or len(variables) > MAX_ASSIGNMENTS:
            return found
        return self._narrowed(found, node, variables, depth)

    def _written_type(self, node: Node | None, depth: int) -> Node | None:
        """The type that the file declares for a variable, or for a member of a shape."""
        if node is None or depth > MAX_DEPTH:
            return None
        syntax = self.syntax
        if node.id in syntax.links:
            inner, step = syntax.links[node.id]
            if step:
                return inner if step == model.INSTANCE else None
            return self._written_type(inner, depth + 1)
        if node.id in syntax.receivers:
            type = self._written_type(syntax.receivers[node.id], depth + 1)
            members = self._shapes.get(syntax.unwrapped(type).id) if type else None
            return members.get(self.text(node)) if members else None
        if node.id not in syntax.names:
            return None
        variables = self.scopes.at(node.start_byte).find(self.text(node), node.start_byte)
        return variables[0].type if variables else None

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
        if kind == "either":
            operands = sorted(self.syntax.operands[node.id], key=lambda each: each.start_byte)
            known = (v for each in operands if (v := self.of(each, depth)) != NOTHING)
            return _either(then(each, model.INSTANCE if name == "type" else "") for each in known)
        if kind == "tuple" and len(parts := children(node)) <= MAX_ITEMS:
            parts = [each for each in parts if each not in match.get("receiver", ())]
            items = self._items(parts, model.INSTANCE if name == "type" else "", depth)
            return compound(compounds.TUPLE, items) if set(items) - {UNKNOWN} else model.LITERAL
        return UNKNOWN

    def _applied(self, type: str, arguments: Sequence[Node], depth: int) -> str:
        items = self._items(arguments[:MAX_ITEMS], model.INSTANCE, depth)
        return then(type, compound(compounds.APPLY, items))

    def _items(self, nodes: Iterable[Node], step: str, depth: int) -> list[str]:
        return [_nested(then(self.of(each, depth), step)) for each in nodes]

    def _narrowed(self, expression: str, use: Node, variables: list[Variable], depth: int) -> str:
        offset = use.start_byte
        tests = self._tested[self.text(use)][: MAX_ASSIGNMENTS * MAX_ITEMS]
        holding = [each for each in tests if each[0] <= offset < each[1]]
        if not holding:
            return expression
        start, _, type = max(holding, key=lambda each: each[0])
        if any(start <= each.node.start_byte < offset for each in variables):
            return expression  # it has been given another value since
        if any(self._assignments.is_repeated(each, start, offset) for each in variables[1:]):
            return expression
        tested = self._items([type], model.INSTANCE, depth)
        return compound(compounds.NARROWED, [*tested, _nested(expression)])


def _either(values: Iterable[str], declared: str = UNKNOWN) -> str:
    """One of several values. A declared type may stand in for those that are unknown."""
    found = [each for each in dict.fromkeys(values) if each != NOTHING]
    if len(found) == 1 and declared in (UNKNOWN, found[0]):
        return found[0]
    found, declared = [_nested(each) for each in found], _nested(declared)
    if not 0 < len(found) <= MAX_ITEMS or (UNKNOWN in found and declared == UNKNOWN):
        return UNKNOWN
    return compound(compounds.EITHER, found, [declared] if declared != UNKNOWN else ())


def _position(node: Node) -> int:
    """Its place in the list that holds it; negative if that is a long one."""
    is_short = node.parent and node.parent.named_child_count <= MAX_ITEMS
    listed = children(node.parent) if is_short and node.parent else []
    return listed.index(node) if node in listed else -1


def _nested(expression: str) -> str:
    """A module's specifier may hold any character, so it cannot stand inside a compound."""
    is_fit = len(expression) <= MAX_LENGTH // 2 and model.MODULE not in expression
    return expression if is_fit and expression != NOTHING else UNKNOWN
