"""C and C++. Includes are not followed: all files see each other's names."""

from collections.abc import Sequence

from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve
from ..outline import Outline, closeness, dotted, owner_name, owner_of
from ..rules import TYPE_KINDS, Arity, is_file_private
from ..values import Named, Value


class C(Family):
    packages = nested_packages = dotted_names = partial_types = headers = True
    fields_override = False
    paths_start = "package"
    external_packages = ("std.",)

    @classmethod
    def arity(cls, symbol: Symbol, name: str) -> Arity | None:
        is_macro = symbol.chunk.signature.startswith("#")
        return None if is_macro else super().arity(symbol, name)

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """Under `#if`, a file's macro or variable may stand in for a function of another file."""
        if ref.role != "call" or ref.receiver or not isinstance(found, Named):
            return None
        own = [each.chunk for each in found.symbols if each.file is outline.file]
        if not own or not all(c.kind == "constant" or c.signature.startswith("#") for c in own):
            return None
        others = self.project.definitions_by(_is_shared_function, ref.name, "c").get(True, ())
        return Named((*found.symbols, *others), found.variable) if others else None

    def built_with(self, symbols: Sequence[Symbol], outline: Outline) -> Sequence[Symbol]:
        """A program links one function of a name: each platform's, or else the nearest."""
        bodies = [each for each in symbols if "declaration" not in each.chunk.tags]
        own = [each for each in bodies if each.file is outline.file]
        if self.overloads:
            return own if all(each.chunk.signature.startswith("#") for each in own) else ()
        if own or not all(map(_is_linked, bodies)):
            return own
        best = max((closeness(each.file.path, outline.path) for each in bodies), default=0)
        return [each for each in bodies if closeness(each.file.path, outline.path) == best]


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
        # Finding an owner looks up a type's name, which must not lead back to this question.
        if self._is_type_name(symbol.chunk.name):
            is_member = self._is_type_name(owner_name(symbol))
        else:
            is_member = self.types.owner(symbol)
        return None if is_member else dotted(package, owner_of(symbol))

    def _is_type_name(self, name: str) -> bool:
        return True in self.project.definitions_by(_is_type, name, "c")


def _is_type(symbol: Symbol) -> bool:
    return symbol.chunk.kind in TYPE_KINDS


def _is_linked(symbol: Symbol) -> bool:
    """Unlike what a header defines, which only the files that include it can mean."""
    return _is_shared_function(symbol) and not symbol.chunk.signature.startswith("static ")


def _is_shared_function(symbol: Symbol) -> bool:
    chunk = symbol.chunk
    is_plain = chunk.kind == "function" and chunk.qualified == chunk.name
    return is_plain and not chunk.signature.startswith("#") and not is_file_private(symbol)
