"""Finds what a bare name means: in enclosing definitions, the file, its imports and its package."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from posixpath import dirname, join
from typing import TYPE_CHECKING

from ...indexer.extract import usage_model as model
from ...indexer.extract.model import DEFINITION
from ...indexer.languages import CALLABLE_KINDS
from ..snapshot import Symbol
from .modules import closeness
from .outline import Outline
from .rules import BUILTIN_TYPES
from .signatures import is_static
from .values import Held, Instance, Module, Named, Outside, Package, Value

if TYPE_CHECKING:
    from .resolver import Resolver


def merged(values: Iterable[Value]) -> Value:
    """One meaning from several, as when a `try` imports a name and its `except` defines it."""
    known = [value for value in values if value is not None]
    named = [value for value in known if isinstance(value, Named)]
    if len(named) > 1:
        symbols = tuple(dict.fromkeys(symbol for value in named for symbol in value.symbols))
        return Named(symbols, next((value.variable for value in named if value.variable), None))
    return named[0] if named else next(iter(known), None)


class Scopes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def find(
        self, name: str, outline: Outline, line: int, arguments: int = -1, skips_own: bool = False
    ) -> Value:
        """With `skips_own`, a type that starts on the line does not count as enclosing it."""
        around = outline.around(line)
        while skips_own and around and around[0].chunk.line >= line:
            around = around[1:]
        found = self._in_definitions(name, outline, around, line, arguments)
        return found or self.top_level(name, outline, line)

    def _in_definitions(
        self, name: str, outline: Outline, around: tuple[Symbol, ...], line: int, arguments: int
    ) -> Value:
        types, rules = self._resolver.types, outline.rules
        for symbol in around:
            chunk = symbol.chunk
            inner = outline.defined(f"{chunk.qualified}.{name}" if chunk.qualified else "")
            if chunk.kind in CALLABLE_KINDS or chunk.kind == "generic_block":
                inner = [
                    each
                    for each in inner or outline.defined(name)
                    if each.chunk.parent == symbol.index
                ]
                if inner := [each for each in inner if each.chunk.kind != "method"]:
                    return Named(tuple(inner))
            if rules.implicit_self:
                owner = types.opened_by(symbol)
                found = owner and types.member(Instance(owner), name, arguments)
                if found:
                    return found
            elif chunk.kind == "object" and rules.family == "rust" and name == "super":
                outer = around[around.index(symbol) + 1 :]
                return Named(outer[:1]) if outer else self._resolver.modules.rust_module(outline)
            elif inner and (chunk.kind == "object" or self._sees_class_body(symbol, around, line)):
                return Named(tuple(inner))
        return None

    def _sees_class_body(self, symbol: Symbol, around: Sequence[Symbol], line: int) -> bool:
        """In Python, the statements and decorators of a class see its names, but not its methods."""
        if symbol.file.language != "python" or line <= symbol.chunk.line:
            return False
        return around[0] == symbol or (around[1] == symbol and line < around[0].chunk.line)

    def top_level(self, name: str, outline: Outline, line: int) -> Value:
        resolver, rules = self._resolver, outline.rules
        if not rules.packages:
            found = self._in_file(name, outline)
            if found is None and rules.family == "rust":
                own = resolver.modules.rust_module(outline)
                found = resolver.modules.at(join(own.stem, name), "rust")
                found = found or resolver.modules.rust_root(name, outline)
            found = found or self._through(self._wildcards(outline), name)
            if found is None and rules.closed_files and not self._may_hold(outline, name):
                return Outside.TYPE if name in BUILTIN_TYPES else Outside.NAME
            return found
        if found := self._imported(name, outline):
            return found
        parts = outline.package(line).split(".") if rules.nested_packages else []
        packages = [".".join(parts[:end]) for end in range(len(parts), -1, -1)]
        packages = packages if rules.nested_packages else [outline.package(line)]
        wildcards = self._wildcards(outline)
        for package in packages:
            if found := self._in_packages((package,), name, outline):
                return found
        opened = [each for value in wildcards if isinstance(value, Package) for each in value.names]
        found = self._in_packages(opened, name, outline) or self._through(
            (value for value in wildcards if not isinstance(value, Package)), name
        )
        if found or rules.family not in ("jvm", "csharp", "c", "php"):
            return found
        starts = [*packages, *opened] if rules.nested_packages else [""]
        return Package(tuple(dict.fromkeys(f"{start}.{name}".lstrip(".") for start in starts)))

    def _may_hold(self, outline: Outline, name: str) -> bool:
        """Whether an import that we cannot follow may bring the name in."""
        return bool(outline.bound(model.IMPORT, name)) or None in self._wildcards(outline)

    def _imported(self, name: str, outline: Outline, kind: str = model.IMPORT) -> Value:
        bindings = outline.bound(kind, name)
        return merged(self._resolver.evaluate(each.value, outline, each.line) for each in bindings)

    def _in_file(self, name: str, outline: Outline) -> Value:
        lines = {binding.line for binding in outline.bound(model.IMPORT, name)}
        symbols = [each for each in outline.defined(name) if each.chunk.line not in lines]
        # Definitions in a test's callback are its own.
        symbols = [each for each in symbols if each.chunk.parent < 0] or symbols
        variable = next((Held(outline, each) for each in outline.bound(model.VARIABLE, name)), None)
        imported = self._imported(name, outline)
        if imported and not any(each.chunk.kind != "constant" for each in symbols):
            return imported
        return merged([Named(tuple(symbols), variable) if symbols or variable else None, imported])

    def _wildcards(self, outline: Outline, kind: str = model.IMPORT_ALL) -> list[Value]:
        evaluate = self._resolver.evaluate
        found = [evaluate(each.value, outline, each.line, True) for each in outline.bound(kind)]
        if outline.rules.family == "dart" and kind == model.IMPORT_ALL and len(found) == 1:
            # A `part of` file sees what its library imports.
            library = found[0].outline if isinstance(found[0], Module) else None
            parts = self._wildcards(library, model.EXPORT_ALL) if library else []
            if library and Module(outline.path, outline) in parts:
                found += [evaluate(each.value, library, 1) for each in library.bound(kind)]
        return found

    def _through(self, holders: Iterable[Value], name: str) -> Value:
        for holder in holders:
            found = self._resolver.member(holder, name)
            if isinstance(found, Named | Module):
                return found
        return None

    def in_module(self, module: Module, name: str, family: str) -> Value:
        return self._resolver.remember(
            ("module", module, name), lambda: self._in_module(module, name, family)
        )

    def _in_module(self, module: Module, name: str, family: str) -> Value:
        resolver, outline = self._resolver, module.outline
        if family == "rust" and name == "super":
            return resolver.modules.at(dirname(module.stem), family)
        submodule = resolver.modules.at(join(module.stem, name), family)
        if outline is None:
            return submodule
        found = self._imported(name, outline, model.EXPORT)
        if found is None and family == "javascript":
            found = self._script_export(module, outline, name)
        found = found or self._in_file(name, outline)
        if submodule and family == "rust" and found:
            # A module and a function may share a name, as in `pub use spawn::spawn`.
            return Named(found.symbols, None, submodule) if isinstance(found, Named) else submodule
        kind = model.IMPORT_ALL if family in ("python", "rust") else model.EXPORT_ALL
        found = found or submodule or self._through(self._wildcards(outline, kind), name)
        return module if found is None and name == model.DEFAULT else found

    def _script_export(self, module: Module, outline: Outline, name: str) -> Value:
        """What a CommonJS file exports by assigning to `exports` or to `module.exports`."""
        for holder in ("exports", "module.exports"):
            if symbols := outline.defined(f"{holder}.{name}"):
                return Named(tuple(symbols))
        if name == model.DEFAULT:
            # `module.exports = function name() {}`
            lines = {binding.line for binding in outline.bound(model.EXPORT, name)}
            on_line = (outline.within(line) for line in lines)
            symbols = [each for each in on_line if each and each.chunk.line in lines]
            return Named(tuple(symbols)) if symbols else None
        if outline.defined(name) or not outline.bound(model.EXPORT, model.DEFAULT):
            return None
        default = self.in_module(module, model.DEFAULT, "javascript")
        found = None if default == module else self._resolver.member(default, name)
        return found if isinstance(found, Named | Module) else None

    def in_package(self, package: Package, name: str, origin: Outline) -> Value:
        found = self._in_packages(package.names, name, origin)
        if found or origin.rules.family in ("go", "ruby"):
            return found
        if origin.rules.family == "jvm" and package.names[0].endswith("Kt"):
            # Java calls the top-level functions of `a/File.kt` as members of `a.FileKt`.
            opened = [each.rpartition(".")[0] for each in package.names]
            opened.append(origin.package(model.LAST_LINE))
            return self._in_packages(opened, name, origin)
        return Package(tuple(f"{each}.{name}".lstrip(".") for each in package.names))

    def _in_packages(self, packages: Sequence[str], name: str, origin: Outline) -> Named | None:
        resolver = self._resolver
        candidates = resolver.remember(
            ("top level", origin.rules.family, name), lambda: self._everywhere(name, origin)
        )
        symbols = [
            symbol
            for package in packages
            for symbol in candidates.get(package, ())
            if symbol.file.path == origin.path or not _is_private_to_file(symbol)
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

    def _everywhere(self, name: str, origin: Outline) -> dict[str, list[Symbol]]:
        """The top-level definitions of a name, by package."""
        found: dict[str, list[Symbol]] = {}
        for symbol in self._resolver.snapshot.definitions(name):
            outline, chunk = self._resolver.outline(symbol.file), symbol.chunk
            if outline.rules.family != origin.rules.family or chunk.role != DEFINITION:
                continue
            package = outline.package(chunk.line)
            if chunk.qualified == name:
                found.setdefault(package, []).append(symbol)
            elif chunk.parent < 0 and symbol.file.language == "kotlin":  # an extension
                found.setdefault(f"{package} extensions", []).append(symbol)
            elif chunk.parent < 0 and symbol.file.language == "cpp":  # `void space::f() {}`
                if self._resolver.types.owner(symbol) is None:
                    space = f"{package}.{chunk.qualified}".strip(".").rpartition(".")[0]
                    found.setdefault(space, []).append(symbol)
        return found

    def extensions(self, name: str, outline: Outline) -> Named | None:
        """The Kotlin extensions of a name that a file imports, or has in its package."""
        imports = [each.value.split(" ")[1:-1] for each in outline.bound(model.IMPORT, name)]
        imports += [each.value.split(" ")[1:] for each in outline.bound(model.IMPORT_ALL)]
        packages = [outline.package(model.LAST_LINE), *(".".join(each) for each in imports)]
        return self._in_packages([f"{each} extensions" for each in packages], name, outline)


def _is_private_to_file(symbol: Symbol) -> bool:
    if symbol.file.language in ("c", "cpp"):
        is_source = symbol.file.path.endswith((".c", ".cc", ".cpp", ".cxx"))
        return is_source and (is_static(symbol) or symbol.chunk.signature.startswith("#"))
    return symbol.chunk.signature.startswith(("private ", "fileprivate "))


def _nearest(symbols: list[Symbol], origin: Outline) -> list[Symbol]:
    """Of the definitions that share a name and a package, those that this file would mean."""
    own = [each for each in symbols if each.file.path == origin.path]
    if any("declaration" not in each.chunk.tags for each in own):
        return own
    if origin.rules.partial_types:
        return symbols
    best = max(closeness(each.file.path, origin.path) for each in symbols)
    return [each for each in symbols if closeness(each.file.path, origin.path) == best]
