"""Objective-C, which shares all of C's names."""

import re

from ...index.snapshot import Symbol
from ..outline import Outline
from ..values import Instance, Named, Value
from .c import C


class Objc(C):
    open_types = True
    variants = False  # selectors that start with the same word are different methods
    static = re.compile(r"^\+")

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """`_size` is an instance variable, which may be the one behind the property `size`."""
        owner = self.types.opened_by(scope) if name.startswith("_") else None
        for each in (name, name[1:]):
            found = self.evaluator.member(Instance(owner), each) if owner else None
            if isinstance(found, Named) and found.variable:
                return Named((), found.variable)
        return None
