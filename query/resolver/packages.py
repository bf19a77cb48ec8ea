"""Finds names in packages and namespaces, whose definitions are spread over many files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from posixpath import dirname
from typing import TYPE_CHECKING

from ...indexer.extract.references import model
from ..index.snapshot import File, Symbol
from .modules import closeness
from .outline import Outline, is_out_of_line, outer_name, owner_of
from .signatures import is_private_to_file
from .values import Held, Named, Package, Symbols, Value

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
        resolver = self._resolver
        if symbols := self._visible(tuple(dict.fromkeys(packages)), name, origin):
            home = resolver.outline(symbols[0].file)
        elif origin.bound(model.VARIABLE, name) and origin.package(model.LAST_LINE) in packages:
            home = origin
        else:
            return None
        variable = next((Held(home, each) for each in home.bound(model.VARIABLE, name)), None)
        return Named(symbols, variable)

    def _visible(self, packages: tuple[str, ...], name: str, origin: Outline) -> tuple[Symbol, ...]:
        """Of the definitions of a name in these packages, those that a file would mean."""
        remember, family = self._resolver.remember, origin.rules.family
        everywhere = remember((family, name), lambda: self._by_package(name, family))
        if not everywhere:
            return ()

        def in_file() -> Symbols:
            return Symbols(s for each in packages for s in everywhere.get((each, origin.file), ()))

        def in_any_file() -> Symbols:
            symbols = [
                symbol
                for package in packages
                for symbol in everywhere.get((package, None), ())
                if symbol.file is origin.file or not is_private_to_file(symbol)
            ]
            return Symbols(symbols if origin.rules.partial_types else _nearest(symbols, origin))

        def find() -> Symbols | None:
            own = in_file()
            if any("declaration" not in each.chunk.tags for each in own):
                return own
            if any(map(is_private_to_file, own)):
                return in_any_file()
            # Files that have no such definition to themselves share an answer.
            folder = None if origin.rules.partial_types else dirname(origin.path)
            return remember(("shared", packages, name, family, folder), in_any_file)

        return remember(("visible", packages, name, origin), find) or ()

    def _by_package(self, name: str, family: str) -> dict[tuple[str, File | None], list[Symbol]]:
        """The top-level definitions of a name: by package and file, and by package alone."""
        found = defaultdict(list)
        for symbol in self._resolver.definitions(name, family):
            chunk, language = symbol.chunk, symbol.file.language
            if chunk.qualified != name and not is_out_of_line(symbol):
                continue
            package = self._resolver.outline(symbol.file).package(chunk.line)
            if chunk.qualified == name:
                home = package
            elif language == "kotlin":
                home = _EXTENSIONS.format(_joined(package, outer_name(symbol)).rstrip("."))
            elif language == "cpp" and self._resolver.types.owner(symbol) is None:
                home = _joined(package, owner_of(symbol))  # `void space::f() {}`
            else:
                continue
            found[home, symbol.file].append(symbol)
            found[home, None].append(symbol)
        return found


def _nearest(symbols: list[Symbol], origin: Outline) -> list[Symbol]:
    """The definitions that share the most folders with a file."""
    best = max((closeness(each.file.path, origin.path) for each in symbols), default=0)
    return [each for each in symbols if closeness(each.file.path, origin.path) == best]
