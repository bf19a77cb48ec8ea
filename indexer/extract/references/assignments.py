"""Which assignments to a local variable may have given it the value that a use sees."""

from collections.abc import Sequence
from operator import attrgetter

from tree_sitter import Node

from .expressions import always_runs_before
from .scopes import Scope, ScopeTree, Variable
from .syntax import MAX_DEPTH

_LOOPS = ("for", "while", "do_", "repeat", "until", "loop")  # how their node types start


class Assignments:
    def __init__(self, scopes: ScopeTree) -> None:
        self._scopes = scopes
        self._loops: dict[int, list[tuple[int, int]]] = {}  # around each assignment

    def before(self, variables: Sequence[Variable], use: Node) -> list[Variable]:
        """The last that always runs before the use, and those between the two."""
        offset, found = use.start_byte, []
        for each in sorted(variables, key=attrgetter("end"), reverse=True):
            if each.end <= offset:
                found.append(each)
                if always_runs_before(each, offset):
                    break
        return found[::-1]

    def out_of_turn(
        self, variables: Sequence[Variable], use: Node, before: Sequence[Variable]
    ) -> list[Variable]:
        """Those that reach it all the same: in a loop's last round, or from another function."""
        if len(before) == len(variables):
            return []
        offset, since = use.start_byte, before[0].node.start_byte
        home, user = self._function(variables[0].node), self._function(use)
        is_deferred = since < user.start and user is not home  # a closure may run at any time

        def reaches(each: Variable) -> bool:
            if self._function(each.node) not in (home, user):
                return True
            return each.end > offset and (is_deferred or self.is_repeated(each, since, offset))

        return [each for each in variables if each not in before and reaches(each)]

    def is_repeated(self, assignment: Variable, since: int, offset: int) -> bool:
        """Whether a loop from `since` on holds both the assignment and the offset."""
        loops = self._loops_around(assignment.node)
        return any(since <= start <= offset < end for start, end in loops)

    def _function(self, node: Node) -> Scope:
        scope = self._scopes.at(node.start_byte)
        return (scope.parent if scope.name == node and scope.parent else scope).enclosing(
            "function"
        )

    def _loops_around(self, node: Node) -> list[tuple[int, int]]:
        if node.id not in self._loops:
            found, outer = [], node.parent
            for _ in range(MAX_DEPTH):
                if outer is None:
                    break
                if outer.type.startswith(_LOOPS):
                    found.append(outer.byte_range)
                outer = outer.parent
            self._loops[node.id] = found
        return self._loops[node.id]
