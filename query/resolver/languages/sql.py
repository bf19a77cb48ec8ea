"""SQL. Any script sees every table and routine, also in upper or lower case."""

from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve
from ..outline import Outline, owner_name
from ..values import External, Named, Value


class Sql(Family):
    packages = True

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """A schema tells two definitions apart only where both the use and they name one."""
        named = [
            each
            for name in _spellings(ref.name)
            for each in self.project.definitions(name, outline.family)
            if not ref.receiver or owner_name(each).lower() in ("", ref.receiver.lower())
        ]
        return Named(tuple(named)) if named else External()

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        return _spellings(symbol.chunk.name)[1:]


def _spellings(name: str) -> list[str]:
    return list(dict.fromkeys((name, name.lower(), name.upper(), name.capitalize())))
