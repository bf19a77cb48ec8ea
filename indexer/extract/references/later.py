"""What later code says of a variable, in a language that infers types from a whole function."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter

from tree_sitter import Node

from .compounds import LATER, SETTLED, compound
from .expressions import Expressions
from .scopes import Variable

MAX_USES = 24  # of a name, that are looked at for one variable
_START, _END = attrgetter("start_byte"), attrgetter("end")


class LaterUses:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._syntax = expressions, expressions.syntax

    def step(self, variable: Variable, read: Callable[[Node], str]) -> str:
        """The step that follows its value. One that is used just once needs none."""
        name = self._expressions.text(variable.node)
        written = self._written_after(variable, name)
        uses = [each for each in written if self._means(each, name, variable)]
        if len(uses) < 2 and len(written) < MAX_USES:
            return ""
        elements = [self._fills[each.id] for each in uses if each.id in self._fills]
        # A member can only be used once the type is known.
        is_settled = bool(uses) and uses[0].id in self._receivers
        return compound(LATER, map(read, elements[:1]), [SETTLED] if is_settled else [])

    def _written_after(self, variable: Variable, name: str) -> list[Node]:
        """The first few times that the name is written in the variable's scope."""
        named = self._by_name.get(name, [])
        end = self._expressions.scopes.at(variable.node.start_byte).end
        first = bisect_left(named, variable.end, key=_START)
        return [each for each in named[first : first + MAX_USES] if each.start_byte < end]

    def _means(self, use: Node, name: str, variable: Variable) -> bool:
        """False if a later variable of its name hides it there."""
        offset = use.start_byte
        visible = self._expressions.scopes.at(offset).find(name, offset) or []
        place = bisect_left(visible, offset, key=_END)
        return place > 0 and visible[place - 1] is variable

    @cached_property
    def _by_name(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for key, node in self._syntax.names.items():
            if key not in self._syntax.receivers and key not in self._syntax.declared:
                found.setdefault(self._expressions.text(node), []).append(node)
        return {name: sorted(nodes, key=_START) for name, nodes in found.items()}

    @cached_property
    def _fills(self) -> dict[int, Node]:
        return {m["filled"][0].id: m["operand"][0] for m in self._syntax.matches("filled")}

    @cached_property
    def _receivers(self) -> set[int]:
        return {each.id for each in self._syntax.receivers.values() if each}
