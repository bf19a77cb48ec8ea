"""Turns syntax nodes into expressions, replacing local variables by what they hold."""

from collections.abc import Sequence

from tree_sitter import Node

from ..model import Chunk
from .model import CLASS, INSTANCE, LITERAL, MANY, NOTHING, SELF, SELF_TYPE, SUPER, UNKNOWN
from .scopes import Scope, ScopeTree, Variable
from .syntax import MAX_DEPTH, Syntax

MAX_LENGTH = 240  # characters; a chain any longer is seldom resolved
MAX_ASSIGNMENTS = 50  # to one variable
OWN_TYPE = (SELF, SELF_TYPE, SUPER)
# How grammars customarily start the types of nodes whose code may not run.
_BRANCHES = ("block", "if_", "else", "while", "for_", "binary", "ternary", "arrow", "switch")
_BRANCHES += ("boolean", "conditional")


class Expressions:
    def __init__(self, syntax: Syntax, root: Node, source: bytes, chunks: Sequence[Chunk]) -> None:
        self.syntax = syntax
        self.source = source
        self.scopes = ScopeTree(root, syntax.scopes.values())
        self._name_lines: dict[int, list[int]] = {}  # of the definitions, by their last line
        for chunk in chunks:
            self._name_lines.setdefault(chunk.last, []).append(chunk.line)
        self._known: dict[int, str] = {}

    def text(self, node: Node) -> str:
        """A name is given without the backticks that may quote it."""
        text = self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        return text.strip("`") or text

    def is_local(self, scope: Scope) -> bool:
        """Whether the names that a scope declares are hidden from other files."""
        return scope.parent is not None and not (scope.kind == "type" and self._is_indexed(scope))

    def _is_indexed(self, scope: Scope) -> bool:
        """Whether a type or function is a definition that the resolver can find by its lines."""
        if scope.name and scope.parent and not scope.parent.enclosing("function", "type").parent:
            return True
        start, end = scope.node.start_point[0] + 1, scope.node.end_point[0] + 1
        return any(line >= start for line in self._name_lines.get(end, ()))

    def of(self, node: Node | None, depth: int = 0) -> str:
        if node is None or depth > MAX_DEPTH:
            return UNKNOWN
        key = node.id
        found = self._known.get(key)
        if found is None:
            self._known[key] = UNKNOWN  # for a variable that is defined by itself
            found = self._known[key] = self._read(node, key, depth + 1)
        return found

    def _read(self, node: Node, key: int, depth: int) -> str:
        syntax = self.syntax
        if key in syntax.atoms:
            atom = syntax.atoms[key]
            if atom not in OWN_TYPE:
                return atom
            scope = self.scopes.at(node.start_byte).self_scope()
            return atom if not scope.parent or self._is_indexed(scope) else UNKNOWN
        if key in syntax.links:
            inner, step = syntax.links[key]
            return then(self.of(inner, depth), step)
        if key in syntax.receivers:
            return then(self.of(syntax.receivers[key], depth), self.text(node))
        if key not in syntax.names:
            return UNKNOWN
        name = self.text(node)
        variables = self.scopes.at(node.start_byte).find(name, node.start_byte)
        if variables and (variables[0].imported or key not in syntax.unshadowed):
            return self.value_at(variables, node, depth)
        return name or UNKNOWN

    def value_at(self, variables: Sequence[Variable], use: Node, depth: int = 0) -> str:
        """What a local variable holds where it is used, given all assignments to it."""
        if len(variables) == 1:
            only = self._value(variables[0], depth)
            return UNKNOWN if only == NOTHING else only
        if len(variables) <= MAX_ASSIGNMENTS:
            offset = use.start_byte
            earlier = [each for each in variables if each.end <= offset] or variables
            last = earlier[-1]
            is_shadowing = last.end <= offset and self._shadows(last)
            if is_shadowing or always_runs_before(last, offset):
                latest = self._value(last, depth)
                is_new = is_shadowing or self._replaces_declared_type(last, latest)
                if last.type or is_new or not any(each.type for each in earlier):
                    return UNKNOWN if latest == NOTHING else latest
            variables = earlier
        return self.common_value(variables, depth)

    def _shadows(self, variable: Variable) -> bool:
        """Whether it is a new variable, to which the earlier ones of its name do not matter."""
        return False

    def _replaces_declared_type(self, variable: Variable, value: str) -> bool:
        """As in `path = Path(path)` after `path: str`. A mere assignment keeps the type."""
        is_whole = not variable.steps  # Go's `a, b := f()` may only assign to `a`
        is_known = is_whole and value not in (UNKNOWN, NOTHING)
        return is_known and variable.node.id in self.syntax.declared

    def common_value(self, variables: Sequence[Variable], depth: int = 0) -> str:
        """The declared type, or else the one value that all assignments give."""
        if len(variables) > MAX_ASSIGNMENTS:
            return UNKNOWN
        typed = [each for each in variables if each.type]
        values = {self._value(each, depth) for each in typed or variables} - {NOTHING}
        return values.pop() if len(values) == 1 else UNKNOWN

    def _value(self, variable: Variable, depth: int) -> str:
        if variable.type:
            declared = self.of(variable.type, depth)
            if declared != NOTHING:  # `var` and `auto` leave it to the value
                return then(declared, INSTANCE)
        if variable.value:
            return then(self.of(variable.value, depth), variable.steps)
        return variable.steps or UNKNOWN


def then(expression: str, step: str) -> str:
    if not step or (step == INSTANCE and expression.endswith(CLASS)):
        return expression
    if expression == UNKNOWN and step == MANY:
        return LITERAL
    if expression in (UNKNOWN, NOTHING) or len(expression) > MAX_LENGTH:
        return UNKNOWN
    return f"{expression} {step}"


def always_runs_before(variable: Variable, offset: int) -> bool:
    """Whether the assignment stands in a block that goes on to hold `offset`."""
    node, end = variable.node.parent, variable.end + 1  # with its semicolon
    # The nodes that end with it are its statement, and may be the branch that holds it.
    while node and node.end_byte <= end and not node.type.startswith(_BRANCHES):
        if node.start_point[0] < variable.node.start_point[0]:
            break
        node = node.parent
    return node is not None and node.end_byte > offset
