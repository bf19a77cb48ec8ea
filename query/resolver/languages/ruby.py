"""Ruby. Any file may reopen a class, even a built-in one."""

import re

from ...index.snapshot import Symbol
from ..family import Family
from ..outline import owner_of


class Ruby(Family):
    packages = nested_packages = implicit_self = open_types = partial_types = bare_calls = True
    variants = False  # a class method and an instance method may share a name
    field_prefix = "@"
    static = re.compile(r"^def self\.")
    constructor = "initialize"
    implicit_calls = ("to_s",)

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        return [self.field_prefix + symbol.chunk.name] if symbol.chunk.kind == "field" else []

    def is_extension(self, method: Symbol) -> bool:
        return owner_of(method) in ("Object", "String", "Symbol", "Array", "Hash", "Integer")
