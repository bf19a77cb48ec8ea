"""C and C++. Includes are not followed: all files see each other's names."""

from ...index.snapshot import Symbol
from ..family import Family
from ..outline import dotted, owner_of
from ..rules import Arity


class C(Family):
    packages = nested_packages = dotted_names = partial_types = headers = True
    fields_override = False
    paths_start = "package"
    external_packages = ("std.",)

    @classmethod
    def arity(cls, symbol: Symbol, name: str) -> Arity | None:
        is_macro = symbol.chunk.signature.startswith("#")
        return None if is_macro else super().arity(symbol, name)


class Cpp(C):
    implicit_self = open_types = overloads = functions_as_members = True

    @classmethod
    def arity(cls, symbol: Symbol, name: str) -> Arity | None:
        """A definition outside a class does not repeat the defaults of its declaration."""
        found, chunk = super().arity(symbol, name), symbol.chunk
        omits_defaults = chunk.parent < 0 and "declaration" not in chunk.tags
        return (0, found[1]) if found and omits_defaults else found

    def package_of(self, symbol: Symbol, package: str) -> str | None:
        """In `void a::f() {}`, an `a` that is no type is a namespace."""
        return None if self.types.owner(symbol) else dotted(package, owner_of(symbol))
