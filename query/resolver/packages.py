"""Finds names in packages and namespaces, whose definitions are spread over many files."""

from collections import defaultdict
from collections.abc import Sequence
from posixpath import dirname

from ...indexer.extract.references import model
from ..index.snapshot import File, Symbol
from .family import FamilyPart
from .memo import memoized
from .outline import Outline, closeness, dotted, is_out_of_line
from .rules import is_file_private
from .values import FileBinding, Named, Package, Symbols, Value, variable_in


class Packages(FamilyPart):
    def find(self, name: str, outline: Outline, line: int) -> Value:
        around = outline.packages_around(line)
        for package in around:
            if found := self._defined((package,), name, outline):
                return found
        wildcards = self.family(outline.language).wildcards(outline)
        opened = [each for value in wildcards if isinstance(value, Package) for each in value.names]
        found = self._defined(opened, name, outline) or self.first_member(wildcards, name)
        if found or not outline.rules.dotted_names:
            return found
        starts = [*around, *opened] if outline.rules.nested_packages else [""]
        return Package(tuple(dict.fromkeys(dotted(start, name) for start in starts)))

    def member(self, package: Package, name: str, origin: Outline) -> Value:
        found = self._defined(package.names, name, origin)
        if found or not origin.rules.dotted_names:
            return found
        if behind := self.family(origin.language).packages_behind(package, origin):
            return self._defined(behind, name, origin)
        return Package(tuple(dotted(each, name) for each in package.names))

    def _defined(self, packages: Sequence[str], name: str, origin: Outline) -> Named | None:
        is_defined = self._by_package(name, origin.family)
        if is_defined and (symbols := self._visible(tuple(dict.fromkeys(packages)), name, origin)):
            return Named(symbols, variable_in(self.project.outline(symbols[0].file), name))
        variable = variable_in(origin, name)
        is_visible = variable and origin.package(model.LAST_LINE) in packages
        if not is_visible:
            by_package = self._enumerators(name, origin.family) if origin.rules.headers else {}
            variable = next((by_package[each] for each in packages if each in by_package), None)
        return Named((), variable) if variable else None

    @memoized({})
    def _enumerators(self, name: str, family: str) -> dict[str, FileBinding]:
        """By package: an enum's member that is seen without its enum, if there is just one."""
        found = defaultdict(list)
        for field in self.project.fields(name, family):
            if field.parent >= 0 and not field.binding.owner:
                outline = self.project.outline(field.file)
                found[outline.package(field.binding.line)].append(
                    FileBinding(outline, field.binding)
                )
        return {key: each[0] for key, each in found.items() if each[0][0] is each[-1][0]}

    @memoized(())
    def _visible(self, packages: tuple[str, ...], name: str, origin: Outline) -> Symbols | None:
        """Of the definitions of a name in these packages, those that a file would mean."""
        by_package, is_partial = self._by_package(name, origin.family), origin.rules.partial_types

        def in_any_file() -> Symbols:
            listed = (symbol for each in packages for symbol in by_package.get((each, None), ()))
            symbols = [s for s in listed if s.file is origin.file or not is_file_private(s)]
            return Symbols(symbols if is_partial else _nearest(symbols, origin))

        own = Symbols(s for each in packages for s in by_package.get((each, origin.file), ()))
        # A file that declares `Cell<T>` still sees the `Cell` of another.
        hides_others = not origin.rules.counts_type_parameters or any(map(is_file_private, own))
        if hides_others and any("declaration" not in each.chunk.tags for each in own):
            return own
        if any(map(is_file_private, own)):
            return in_any_file()
        # Files that have no such definition to themselves share an answer.
        folder = None if is_partial else dirname(origin.path)
        return self.remember(("shared", packages, name, origin.family, folder), in_any_file)

    @memoized({})
    def _by_package(self, name: str, family: str) -> dict[tuple[str, File | None], list[Symbol]]:
        """The top-level definitions of a name: by package and file, and by package alone."""
        found = defaultdict(list)
        for symbol in self.project.definitions(name, family):
            if symbol.chunk.qualified == name or is_out_of_line(symbol):
                package = self.project.outline(symbol.file).package(symbol.chunk.line)
                if symbol.chunk.qualified != name:
                    package = self.family(symbol.file.language).package_of(symbol, package)
                if package is not None:
                    found[package, symbol.file].append(symbol)
                    found[package, None].append(symbol)
        return found


def _nearest(symbols: list[Symbol], origin: Outline) -> list[Symbol]:
    """The definitions that share the most folders with a file."""
    best = max((closeness(each.file.path, origin.path) for each in symbols), default=0)
    return [each for each in symbols if closeness(each.file.path, origin.path) == best]
