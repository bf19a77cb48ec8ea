"""The one way in which a part of the resolver calls back up.

To evaluate an expression we look up a name, and the name may be an import, a variable or an
inherited member, whose meaning is another expression. So the parts that look up names are given an
`Evaluator`. Any of its methods gives `None` where the answer is unknown or depends on itself.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from .outline import Outline
from .project import Project
from .values import Module, Named, Type, Value


class Evaluator(Protocol):
    def evaluate(self, expression: str, outline: Outline, line: int, header: bool = False) -> Value:
        """A `header`, such as a list of bases, does not see the members of its own type."""

    def evaluate_as(self, wanted: Value, expression: str, outline: Outline, line: int) -> Value:
        """The same in a typed language, where a call may infer from the type that is wanted."""

    def top_level(self, name: str, outline: Outline, line: int) -> Value:
        """What a bare name means, were it written outside every definition."""

    def start(self, step: str, outline: Outline, line: int, header: bool = False) -> Value:
        """The value of the first step of an expression."""

    def instance(
        self, value: Value, origin: Outline | None = None, arguments: tuple[Value, ...] = ()
    ) -> Value:
        """A value of the type that a value names, with these type arguments if there are any."""

    def step(self, value: Value, step: str, origin: Outline) -> Value:
        """The value after one more step of an expression: a member's name, a call and so on."""

    def member(self, value: Value, name: str, origin: Outline | None = None) -> Value:
        """Without the file that asks, only the members of modules and types are found."""

    def called(self, value: Value, name: str, origin: Outline, line: int) -> Value:
        """In a typed language, what a method gives when it is called without arguments."""

    def typed(self, value: Value) -> Value:
        """The type of a value, as an instance of it. An `object` is an instance of itself."""

    def content(self, value: Value) -> Value:
        """What a name holds: a variable's value, a property's result, or the type it defines."""

    def as_type(self, value: Value) -> Type | None:
        """The type of the repository that a value is, names, or is an instance of."""


@dataclass
class Part:
    """Each part lists the parts below it as further fields."""

    project: Project
    evaluator: Evaluator

    def __post_init__(self) -> None:
        self.remember = self.project.remember

    def first_member(self, holders: Iterable[Value], name: str) -> Value:
        found = (self.evaluator.member(holder, name) for holder in holders)
        return next((each for each in found if isinstance(each, Named | Module)), None)

    def bound_values(self, outline: Outline, kind: str, name: str = "") -> list[Value]:
        """The values of a file's bindings of one kind and name."""
        evaluate = self.evaluator.evaluate
        return [evaluate(each.value, outline, each.line) for each in outline.bound(kind, name)]
