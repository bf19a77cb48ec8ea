"""C#, with its extension methods and the short names of attributes."""

import re

from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve
from ..memo import memoized
from ..outline import Outline
from ..rules import words
from ..values import Foreign, Instance, Named, Value

_ATTRIBUTE = "Attribute"  # `[Audit]` is short for `[AuditAttribute]`
_THIS_PARAMETER = re.compile(r"\((?:(?:in|ref) )?this (?:(?:in|ref) )?(?:\w+\.)*(\w+)")


class CSharp(Family):
    packages = nested_packages = dotted_names = implicit_self = open_types = partial_types = True
    overloads = primary_constructors = True
    paths_start = "package"
    implicit_calls = ("ToString", "Equals", "GetHashCode")
    variadic = ("params ",)
    optional = ("this ",)
    takes_element = words("First Last FirstOrDefault")
    keeps_elements = words("Where ToList")

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if isinstance(found, Named):
            return None
        if ref.receiver and any(self.project.definitions_by(_extended_type, ref.name, "csharp")):
            receiver = self.evaluator.evaluate(ref.receiver, outline, ref.line)
            if extension := self._extension(self.evaluator.content(receiver), ref.name):
                return extension
        if ref.role == "type" and self.project.definitions(ref.name + _ATTRIBUTE, "csharp"):
            found = resolve(ref._replace(name=ref.name + _ATTRIBUTE))
        return found if isinstance(found, Named) else None

    @memoized()
    def _extension(self, receiver: Value, name: str) -> Value:
        if isinstance(receiver, Instance):
            types = {t.name for t in (receiver.type, *self.ancestry.ancestors([receiver.type]))}
        else:
            types = {receiver.type} if isinstance(receiver, Foreign) and receiver.type else set()
        by_type = self.project.definitions_by(_extended_type, name, "csharp")
        symbols = [each for type in types for each in by_type.get(type, ())]
        symbols.sort(key=lambda each: (each.file.path, each.index))
        return Named(tuple(symbols)) if symbols else None

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        return [symbol.chunk.name.removesuffix(_ATTRIBUTE)]

    def is_extension(self, method: Symbol) -> bool:
        return bool(_extended_type(method))


def _extended_type(method: Symbol) -> str:
    found = _THIS_PARAMETER.search(method.chunk.signature)
    return found[1] if found else ""
