"""Objective-C, which shares all of C's names."""

import re
from collections.abc import Sequence

from ....indexer.extract.references.model import SUPER, Ref
from ...index.snapshot import Symbol
from ..family import Resolve
from ..outline import Outline
from ..values import Instance, Named, Value
from .c import C

_SETTER = re.compile(r"set([A-Z]\w*)")


class Objc(C):
    open_types = True
    variants = False  # selectors that start with the same word are different methods
    static = re.compile(r"^\+")

    def property_name(self, method: Symbol) -> str | None:
        """`a.size = 1` calls `setSize:`."""
        found = _SETTER.fullmatch(method.chunk.name) if method.chunk.kind == "method" else None
        return found and (
            found[1] if found[1][1:2].isupper() else found[1][0].lower() + found[1][1:]
        )

    def accessor(self, ref: Ref, outline: Outline) -> str | None:
        if ref.role != "other" or not ref.receiver:
            return None
        assignment = rf"\.{re.escape(ref.name)} *(?:[-+*/|&]?=(?!=)|\+\+|--)"
        is_assigned = re.search(assignment, outline.file.lines[ref.line - 1])
        return f"set{ref.name[0].upper()}{ref.name[1:]}" if is_assigned else None

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if ref.receiver == SUPER and not isinstance(found, Named):
            # A category may have added it to a base that lies outside the repository.
            added = self.project.definitions_by(_is_in_category, ref.name, "c").get(True)
            return Named(tuple(added), is_certain=False) if added else None
        name = self.accessor(ref, outline)
        if name and self.project.definitions(name, "c"):
            setter = resolve(ref._replace(name=name, role="call"))
            if isinstance(setter, Named) and setter.symbols:
                variable = found.variable if isinstance(found, Named) else None
                meant = *setter.symbols, *self.project.fields_of(variable)
                return Named(meant, None, setter.receiver)
        return super().revise(ref, outline, found, resolve)

    def built_with(self, symbols: Sequence[Symbol], outline: Outline) -> Sequence[Symbol]:
        """An assignment means both a property and its setter. A message means just one method."""
        kinds = {each.chunk.kind for each in symbols}
        if "field" in kinds:
            return symbols
        return () if "method" in kinds else super().built_with(symbols, outline)

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """`_size` is an instance variable, which may be the one behind the property `size`."""
        owner = self.types.opened_by(scope) if name.startswith("_") else None
        for each in (name, name[1:]):
            found = self.evaluator.member(Instance(owner), each) if owner else None
            if isinstance(found, Named) and found.variable:
                return Named((), found.variable)
        return None


def _is_in_category(symbol: Symbol) -> bool:
    chunk = symbol.chunk
    is_member = chunk.kind == "method" and chunk.parent >= 0
    return is_member and symbol.file.chunks[chunk.parent].kind == "extension"
