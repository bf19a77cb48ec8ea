"""Dart, with its `package:` imports and its libraries in several parts."""

import re
from posixpath import dirname, join

from ....indexer.extract.references import model
from ...index.snapshot import Symbol
from ...manifests.files import nearest
from ...manifests.pub import packages
from ..family import Family, per_snapshot
from ..outline import Outline
from ..values import External, Module, Value


class Dart(Family):
    implicit_self = open_types = functions_as_members = nominal = True
    invoke = "call"
    implicit_calls = ("toString", "hashCode")
    takes_element = Family.takes_element | {"firstOrNull", "lastOrNull"}

    def is_named_constructor(self, symbol: Symbol) -> bool:
        """As in `Point.origin()`."""
        return symbol.chunk.parent >= 0 and f"{symbol.chunk.qualified}(" in symbol.chunk.signature

    def is_field_parameter(self, constructor: Symbol, name: str) -> bool:
        return bool(re.search(rf"\b(this|super)\.{re.escape(name)}\b", constructor.chunk.signature))

    def find_module(self, specifier: str, origin: Outline) -> Value:
        scheme, colon, rest = specifier.partition(":")
        if not colon:
            return self.module_at(join(dirname(origin.path), specifier))
        if scheme == "dart":
            return External()
        name, _, path = rest.partition("/")
        own = nearest(packages(self.project.snapshot), dirname(origin.path))
        folder = own and (own.folder if name == own.name else own.dependencies.get(name))
        if folder is None:
            folder = self._folders.get(name)
        if folder is not None:
            return self.module_at(join(folder, "lib", path))
        if own and own.name:
            return External()
        return self.module_at(join(own.folder if own else "", "lib", path)) or self.module_at(path)

    @per_snapshot
    def _folders(self) -> dict[str, str]:
        """Of two packages with one name, the shallower."""
        return {p.name: p.folder for p in reversed(packages(self.project.snapshot).values())}

    def wildcards(self, outline: Outline) -> list[Value]:
        """A `part of` file also sees what its library imports."""
        found = super().wildcards(outline)
        library = found[0].outline if len(found) == 1 and isinstance(found[0], Module) else None
        if library and self.module_at(outline.path) in self.bound_values(library, model.EXPORT_ALL):
            return found + super().wildcards(library)
        return found
