"""The names that a file uses and binds. The resolver joins them across files at query time."""

from typing import NamedTuple


class Ref(NamedTuple):
    line: int
    name: str
    role: str  # call, import, inherit, type or other


class Binding(NamedTuple):
    line: int
    name: str
