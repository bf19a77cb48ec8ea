"""C#, with its global usings, its extension methods and the short names of attributes."""

import re
from collections import defaultdict
from posixpath import dirname

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve, per_snapshot
from ..memo import memoized
from ..outline import Outline, folders_above
from ..rules import words
from ..values import Foreign, Instance, Named, Package, Value
from .hosts.razor import RazorPages

_ATTRIBUTE = "Attribute"  # `[Audit]` is short for `[AuditAttribute]`
_USING = re.compile(r'<Using\s+Include="([\w.]+)"\s*/>')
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

    def wildcards(self, outline: Outline) -> list[Value]:
        return [*super().wildcards(outline), *self._global_usings(self._project_of(outline.path))]

    @memoized([])
    def _global_usings(self, project: str) -> list[Value]:
        found: list[Value] = []
        for outline in self._with_global_usings.get(project, ()):
            found += self.bound_values(outline, model.EXPORT_ALL)
        above = set(folders_above(project))
        return found + [Package((name,)) for name, folder in self._usings if folder in above]

    @per_snapshot
    def _with_global_usings(self) -> dict[str, list[Outline]]:
        """By project: the files that may have any."""
        snapshot, found = self.project.snapshot, defaultdict(list)
        numbers = set(snapshot.chunk_files[snapshot.postings("body", "global")[0]].tolist())
        for file in sorted(map(snapshot.file_at, numbers), key=lambda file: file.path):
            if file.language == "csharp":
                found[self._project_of(file.path)].append(self.project.outline(file))
        return found

    @per_snapshot
    def _usings(self) -> list[tuple[str, str]]:
        """Those that project files declare, each with the folder that it holds for."""
        snapshot = self.project.snapshot
        paths = (p for p in snapshot.paths if p.endswith((".csproj", "Directory.Build.props")))
        files = (file for file in map(snapshot.file, paths) if file and file.has_text)
        return [(name, dirname(file.path)) for file in files for name in _USING.findall(file.text)]

    @per_snapshot
    def _projects(self) -> set[str]:
        return {dirname(path) for path in self.project.snapshot.paths if path.endswith(".csproj")}

    def _project_of(self, path: str) -> str:
        return next((each for each in folders_above(dirname(path)) if each in self._projects), "")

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


class Razor(RazorPages, CSharp):
    pass


def _extended_type(method: Symbol) -> str:
    found = _THIS_PARAMETER.search(method.chunk.signature)
    return found[1] if found else ""
