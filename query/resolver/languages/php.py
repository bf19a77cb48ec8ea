"""PHP, where case does not matter in the name of a function, a method or a class."""

import re

from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve
from ..memo import memoized
from ..outline import Outline
from ..values import External, ForeignMember, Named, Value, symbols_of

_CASE_SENSITIVE = ("field", "constant")


class Php(Family):
    packages = nested_packages = dotted_names = separate_fields = nominal = True
    constructor = "__construct"

    def is_field_parameter(self, constructor: Symbol, name: str) -> bool:
        promoted = rf"\b(public|protected|private|readonly) [^,(]*\${re.escape(name)}\b"
        return bool(re.search(promoted, constructor.chunk.signature))

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        is_exact = symbol.chunk.kind in _CASE_SENSITIVE
        return [] if is_exact else self._spellings("uses", symbol.chunk.name)

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if ref.role == "other" or isinstance(found, Named | External | ForeignMember):
            return None
        for name in self._spellings("symbol", ref.name):
            other = resolve(ref._replace(name=name))
            if any(each.chunk.kind not in _CASE_SENSITIVE for each in symbols_of(other)):
                return other
        return None

    @memoized([])
    def _spellings(self, field: str, name: str) -> list[str]:
        """The other names in one field of the index that differ only in case."""
        lists = (layer.segment.postings(field) for layer in self.project.snapshot.layers)
        found = {term for each in lists for term in each.containing(name) if len(term) == len(name)}
        return sorted(found - {name})

    @classmethod
    def package_name(cls, path: str, namespaces: list[str]) -> str:
        """Of several `namespace a;` statements, each ends the one before."""
        return namespaces[-1] if namespaces else ""
