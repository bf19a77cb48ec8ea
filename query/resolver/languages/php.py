"""PHP."""

import re

from ...index.snapshot import Symbol
from ..family import Family


class Php(Family):
    packages = nested_packages = dotted_names = separate_fields = True
    constructor = "__construct"

    def is_field_parameter(self, constructor: Symbol, name: str) -> bool:
        promoted = rf"\b(public|protected|private|readonly) [^,(]*\${re.escape(name)}\b"
        return bool(re.search(promoted, constructor.chunk.signature))

    @classmethod
    def package_name(cls, path: str, namespaces: list[str]) -> str:
        """Of several `namespace a;` statements, each ends the one before."""
        return namespaces[-1] if namespaces else ""
