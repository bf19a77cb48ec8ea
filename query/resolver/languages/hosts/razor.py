"""Razor files see their folder's namespace, the usings of imports files, and their code-behind."""

import re
from posixpath import dirname, join

from .....indexer.extract.references import model
from ....index.snapshot import Symbol
from ....manifests.files import nearest
from ....manifests.msbuild import root_namespace
from ...family import Family, per_snapshot
from ...memo import memoized
from ...outline import Outline, folders_above
from ...values import Instance, Named, Package, Value

_IMPORTS_FILES = {"razor": "_Imports.razor", "cshtml": "_ViewImports.cshtml"}
_NAMESPACE = re.compile(r"^[ \t]*@namespace[ \t]+([\w.]+)", re.MULTILINE)


class RazorPages(Family):
    @classmethod
    def package_name(cls, path: str, namespaces: list[str]) -> str:
        """Only the project tells a file's namespace, so `in_scope` finds components by that.

        Here each has one of its own, in which it hides no class and joins no other component.
        """
        return "@" + path.replace(".", "_")

    def wildcards(self, outline: Outline) -> list[Value]:
        return [*self._implied(outline), *super().wildcards(outline)]

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """The other part of a component's class, and what imports files inject, and components."""
        if scope.chunk.parent >= 0:
            return None
        behind = self.project.outline_at(f"{outline.path}.cs")
        parts = [*(behind.defined(scope.chunk.name) if behind else ())]
        parts += [each for file in self._imports_files(outline) for each in file.definitions[:1]]
        found = self.first_member((Instance(self.types.of(each)) for each in parts), name)
        return found if isinstance(found, Named) else self._component(name, outline)

    @memoized()
    def _component(self, name: str, outline: Outline) -> Value:
        named = self.project.definitions_by(_is_component, name, outline.family).get(True, ())
        opened = self.wildcards(outline) if named else ()
        seen = {"", *(n for each in opened if isinstance(each, Package) for n in each.names)}
        found = [each for each in named if self._namespace(self.project.outline(each.file)) in seen]
        own = self._namespace(outline) if found[1:] else None
        beside = [e for e in found if self._namespace(self.project.outline(e.file)) == own]
        return Named(tuple(beside or found)) if found else None

    @memoized([])
    def _imports_files(self, outline: Outline) -> list[Outline]:
        """The nearest first."""
        name = _IMPORTS_FILES.get(outline.path.rpartition(".")[2], "")
        paths = (join(folder, name) for folder in folders_above(dirname(outline.path)))
        return [
            each for each in map(self.project.outline_at, paths) if each and each is not outline
        ]

    @memoized([])
    def _implied(self, outline: Outline) -> list[Value]:
        parts = self._namespace(outline).split(".")
        found: list[Value] = [
            Package((".".join(parts[:end]),)) for end in range(len(parts), 0, -1) if parts[0]
        ]
        for each in self._imports_files(outline):
            found += self.bound_values(each, model.IMPORT_ALL)
        return found

    @memoized("")
    def _namespace(self, outline: Outline) -> str:
        """The nearest `@namespace`, or else the project's, and then the folders below that."""
        folder = dirname(outline.path)
        start, root = nearest(self._roots, folder) or (folder, "")
        for each in (outline, *self._imports_files(outline)):
            if declared := _NAMESPACE.search(each.file.text):
                start, root = dirname(each.path), declared[1]
                break
        inner = re.sub(r"[^\w./]", "_", folder.removeprefix(start)).split("/")
        return ".".join(filter(None, (root, *inner)))

    @per_snapshot
    def _roots(self) -> dict[str, tuple[str, str]]:
        """By a project's folder: that folder, and the project's root namespace."""
        snapshot, found = self.project.snapshot, {}
        for path in (path for path in snapshot.paths if path.endswith(".csproj")):
            found[dirname(path)] = dirname(path), root_namespace(snapshot, path)
        return found


def _is_component(symbol: Symbol) -> bool:
    return symbol.chunk.parent < 0 and symbol.file.path.endswith(".razor")
