"""Finds names in packages and namespaces, whose definitions are spread over many files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...indexer.extract import usage_model as model
from ..snapshot import Symbol
from .modules import closeness
from .outline import Outline, is_out_of_line, outer_name, owner_of
from .signatures import is_private_to_file
from .values import Held, Named, Package, Value

if TYPE_CHECKING:
    from .resolver import Resolver

_DOTTED_FAMILIES = ("jvm", "csharp", "c", "php")  # code may spell out a package's name
_EXTENSIONS = "{} extensions"  # Kotlin's are kept apart from the other names of their package


def _joined(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


class Packages:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def around(self, outline: Outline, line: int) -> list[str]:
        """The packages whose names a line sees without an import, the nearest first."""
        package = outline.package(line)
        if not outline.rules.nested_packages:
            return [package]
        parts = package.split(".") if package else []
        return [".".join(parts[:end]) for end in range(len(parts), -1, -1)]

    def find(self, name: str, outline: Outline, line: int) -> Value:
        around = self.around(outline, line)
        for package in around:
            if found := self._defined((package,), name, outline):
                return found
        wildcards = self._resolver.scopes.wildcards(outline)
        opened = [each for value in wildcards if isinstance(value, Package) for each in value.names]
        found = self._defined(opened, name, outline) or self._resolver.scopes.among(wildcards, name)
        if found or outline.rules.family not in _DOTTED_FAMILIES:
            return found
        starts = [*around, *opened] if outline.rules.nested_packages else [""]
        return Package(tuple(dict.fromkeys(_joined(start, name) for start in starts)))

    def member(self, package: Package, name: str, origin: Outline) -> Value:
        found = self._defined(package.names, name, origin)
        if found or origin.rules.family not in _DOTTED_FAMILIES:
            return found
        if origin.rules.family == "jvm" and package.names[0].endswith("Kt"):
            # Java calls the top-level functions of `a/File.kt` as members of `a.FileKt`.
            homes = [package.names[0].rpartition(".")[0] or origin.package(model.LAST_LINE)]
            return self._defined([*homes, *map(_EXTENSIONS.format, homes)], name, origin)
        return Package(tuple(_joined(each, name) for each in package.names))

    def extensions(self, name: str, outline: Outline, line: int) -> Named | None:
        """The Kotlin extensions of a name that are imported, or lie around a line."""
        paths = [each.value.split(" ")[1:-1] for each in outline.bound(model.IMPORT, name)]
        paths += [each.value.split(" ")[1:] for each in outline.bound(model.IMPORT_ALL)]
        own = outline.package(model.LAST_LINE)
        holders = (_joined(own, each.chunk.qualified) for each in outline.around(line))
        packages = [*holders, own, *map(".".join, paths)]
        return self._defined([_EXTENSIONS.format(each) for each in packages], name, outline)

    def _defined(self, packages: Sequence[str], name: str, origin: Outline) -> Named | None:
        resolver, family = self._resolver, origin.rules.family
        everywhere = resolver.remember((family, name), lambda: self._by_package(name, family)) or {}
        symbols = [
            symbol
            for package in dict.fromkeys(packages)
            for symbol in everywhere.get(package, ())
            if symbol.file is origin.file or not is_private_to_file(symbol)
        ]
        if symbols:
            symbols = _nearest(symbols, origin)
            home = resolver.outline(symbols[0].file)
        elif origin.bound(model.VARIABLE, name) and origin.package(model.LAST_LINE) in packages:
            home = origin
        else:
            return None
        variable = next((Held(home, each) for each in home.bound(model.VARIABLE, name)), None)
        return Named(tuple(symbols), variable)

    def _by_package(self, name: str, family: str) -> dict[str, list[Symbol]]:
        """The top-level definitions of a name."""
        found = defaultdict(list)
        for symbol in self._resolver.definitions(name, family):
            chunk, language = symbol.chunk, symbol.file.language
            if chunk.qualified != name and not is_out_of_line(symbol):
                continue
            package = self._resolver.outline(symbol.file).package(chunk.line)
            if chunk.qualified == name:
                found[package].append(symbol)
            elif language == "kotlin":
                holder = _joined(package, outer_name(symbol)).rstrip(".")
                found[_EXTENSIONS.format(holder)].append(symbol)
            elif language == "cpp" and self._resolver.types.owner(symbol) is None:
                found[_joined(package, owner_of(symbol))].append(symbol)  # `void space::f() {}`
        return found


def _nearest(symbols: list[Symbol], origin: Outline) -> list[Symbol]:
    """Of the definitions that share a name and a package, those that this file would mean."""
    own = [each for each in symbols if each.file is origin.file]
    if any("declaration" not in each.chunk.tags for each in own):
        return own
    if origin.rules.partial_types:
        return symbols
    best = max(closeness(each.file.path, origin.path) for each in symbols)
    return [each for each in symbols if closeness(each.file.path, origin.path) == best]
