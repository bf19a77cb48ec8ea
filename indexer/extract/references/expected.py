"""The type that the code around a value expects of it, as an expression."""

from collections.abc import Callable
from functools import cached_property

from tree_sitter import Node

from . import compounds, model
from .compounds import compound
from .expressions import Expressions, then
from .model import NOTHING, UNKNOWN
from .syntax import MAX_DEPTH, Call, ReferenceMatch


class Expected:
    """`argument` gives the expression for what a call wants at a position."""

    def __init__(self, expressions: Expressions, argument: Callable[[Call, int], str]) -> None:
        self._expressions, self._syntax = expressions, expressions.syntax
        self._argument = argument
        made = (match["new.inferred"][0].id for match in self._syntax.matches("new.inferred"))
        self.inferred = self._syntax.inferred.union(made)  # the values that have no other type

    def of(self, node: Node, depth: int = 0, in_calls: bool = True) -> str:
        """Without `in_calls` an argument is unknown, as it is while its overload is chosen."""
        expressions, syntax, key = self._expressions, self._syntax, node.id
        for _ in range(depth, MAX_DEPTH):
            if match := self._targets.get(key):
                return self._target(match, depth + 1, in_calls)
            if type := self._declared.get(key):
                return then(expressions.of(type, depth), model.INSTANCE)
            if key in self._passed and key in syntax.atoms:
                # `out var x` is stored as a bare reference, so it has no say in the overload.
                return then(self._argument(*self._passed[key]), compound(compounds.PART, ["0"]))
            if key in self._passed:
                return self._argument(*self._passed[key]) if in_calls else UNKNOWN
            if key not in self._outer:
                break
            key = self._outer[key]
        return UNKNOWN

    def _target(self, match: ReferenceMatch, depth: int, in_calls: bool) -> str:
        holder = match["each" if "each" in match else "value"][0]
        if holder.id in self.inferred:
            found = self.of(holder, depth, in_calls)
        else:
            found = self._expressions.of(holder, depth)
        if "key" in match:
            key = match["key"][0]
            entry_value = f"{model.ELEMENT} {compound(compounds.PART, ['1'])}"  # for `[key] =`
            return then(found, entry_value if key.child_count else self._expressions.text(key))
        return then(found, model.ELEMENT if "each" in match else "")

    @cached_property
    def _targets(self) -> dict[int, ReferenceMatch]:
        return {match["target"][0].id: match for match in self._syntax.matches("target")}

    @cached_property
    def _declared(self) -> dict[int, Node]:
        """The declared type of each value that a function returns or a variable starts with."""
        syntax, scopes = self._syntax, self._expressions.scopes
        found = {
            each.value.id: each.type
            for each in syntax.variables.values()
            if each.type and each.value and not each.steps
            if syntax.atoms.get(each.type.id) != NOTHING
        }
        returned = {match["of"][0].id: match["returned"][0] for match in syntax.matches("returned")}
        for match in syntax.matches("result"):
            node = match["result"][0]
            scope = scopes.returned_from(node)
            if scope.type and not scope.is_lambda:
                found[node.id] = returned.get(scope.node.id, scope.type)
        return found

    @cached_property
    def _passed(self) -> dict[int, tuple[Call, int]]:
        calls = self._syntax.calls.values()
        return {node.id: (call, i) for call in calls for i, node in enumerate(call.passed or ())}

    @cached_property
    def _outer(self) -> dict[int, int]:
        """For each value, the brackets or the conditional that hand it on."""
        syntax = self._syntax
        found = {inner.id: key for key, (inner, step) in syntax.links.items() if not step}
        for key, operands in syntax.operands.items():
            if key in syntax.composites and syntax.composites[key][0] == "either":
                found.update((each.id, key) for each in operands)
        return found
