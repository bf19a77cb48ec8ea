"""What a call path is made of."""

from typing import Literal, NamedTuple

from ..index.snapshot import File, Symbol
from ..resolver.usages import Certainty
from .code import Span

# call: a traced call, or a use of the sought field or type
# override: a method that may run in place of the one called
# passed: a function that is handed on or defined here, to be called by other code
# callback: the argument, or the stored value, that a called parameter or field may hold
# maker: a function that returns such a value, but has another function make it
# name: a call on an unknown receiver, which only has the right name
Relation = Literal["call", "override", "passed", "callback", "maker", "name"]


class Scope(NamedTuple):
    """Code that runs as one: a definition, or one argument inside it."""

    file: File
    symbol: Symbol | None  # none at the top level of a file
    part: Span | None = None
    # Whether any caller may have given its parameters. After a call from a known caller there is
    # no need to ask, since what that one passes is already a step of its own.
    is_open: bool = False

    @property
    def name(self) -> str:
        return self.symbol.chunk.qualified if self.symbol else ""


class Step(NamedTuple):
    line: int  # in the scope that it leaves
    to: Scope
    relation: Relation
    through: str = ""  # the overridden method, or the parameter or field that holds the callback
    rivals: int = 1  # how many overrides the call may run

    @property
    def certainty(self) -> Certainty:
        return "resolved" if self.relation == "call" else "possible"


class Path(NamedTuple):
    start: Scope
    steps: tuple[Step, ...] = ()
    is_unlikely: bool = False  # its earlier lines speak against one of its steps

    @property
    def scopes(self) -> list[Scope]:
        return [self.start, *(step.to for step in self.steps)]

    @property
    def end(self) -> Scope:
        return self.steps[-1].to if self.steps else self.start

    @property
    def certainty(self) -> Certainty:
        is_sure = all(each.certainty == "resolved" for each in self.steps)
        return "resolved" if is_sure else "possible"
