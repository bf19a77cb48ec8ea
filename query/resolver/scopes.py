"""Finds what a bare name means: in the definitions around it, in its file, or in a module."""

from __future__ import annotations

import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import count
from posixpath import dirname, join
from typing import TYPE_CHECKING, NamedTuple

from ...indexer.extract.references import model
from ...indexer.languages import CALLABLE_KINDS
from ..index.snapshot import Symbol
from .outline import Outline
from .rules import GLOBALS
from .values import Held, Instance, Module, Named, Outside, Value, merged, outside

if TYPE_CHECKING:
    from .resolver import Resolver


class _Offer(NamedTuple):
    """What a module gives for a name."""

    value: Value
    distance: int = 0  # the wildcards that lie between it and the module that has the name


class Scopes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def find(
        self, name: str, outline: Outline, line: int, arguments: int = -1, header: bool = False
    ) -> Value:
        around = outline.around(line)
        while header and around and around[0].chunk.line >= line:
            around = around[1:]
        for depth, symbol in enumerate(around):
            if found := self._in_definition(name, symbol, outline, line, arguments):
                return found
            if name == "super" and symbol.chunk.kind == "object":  # a module inside a Rust file
                outer = around[depth + 1 : depth + 2]
                return Named(outer) if outer else self._resolver.modules.rust_module(outline)
        return self.top_level(name, outline, line)

    def _in_definition(
        self, name: str, symbol: Symbol, outline: Outline, line: int, arguments: int
    ) -> Value:
        chunk, types = symbol.chunk, self._resolver.types
        qualified = f"{chunk.qualified}.{name}".lstrip(".")
        inner = outline.defined_in(symbol.index, qualified if outline.defined(qualified) else name)
        if chunk.kind in CALLABLE_KINDS or chunk.kind in ("generic_block", "constant"):
            if local := [each for each in inner if each.chunk.kind != "method"]:
                return Named(tuple(local))
        elif inner and not outline.rules.implicit_self:
            is_visible = chunk.kind == "object" or _in_class_body(
                symbol, outline.around(line), line
            )
            return Named(tuple(inner)) if is_visible else None
        owner = types.opened_by(symbol) if outline.rules.implicit_self else None
        return owner and types.member(Instance(owner), name, arguments)

    def top_level(self, name: str, outline: Outline, line: int) -> Value:
        key = "top level", name, outline, outline.package(line)
        return self._resolver.remember(key, lambda: self._top_level(name, outline, line))

    def _top_level(self, name: str, outline: Outline, line: int) -> Value:
        resolver = self._resolver
        if outline.rules.packages:
            found = self._imported(name, outline) or resolver.packages.find(name, outline, line)
        else:
            found = self._in_file(name, outline)
            if found is None and outline.rules.family == "rust":
                found = resolver.modules.rust_root(name, outline)
            found = found or self.among(self.wildcards(outline), name)
        return found or (outside(name) if self._is_built_in(name, outline) else None)

    def _is_built_in(self, name: str, outline: Outline) -> bool:
        """Whether a name that was not found is known not to be the repository's."""
        if outline.bound(model.IMPORT, name):
            return False
        if outline.rules.closed_files and None not in (wildcards := self.wildcards(outline)):
            # Any other name was bound in a way that we do not follow, such as by `global`.
            return hasattr(builtins, name) or Outside() in wildcards
        is_global = name[0].isupper() or name in GLOBALS
        return is_global and not self._resolver.definitions(name, outline.rules.family)

    def _imported(self, name: str, outline: Outline, kind: str = model.IMPORT) -> Value:
        bindings = outline.bound(kind, name)
        return merged(self._resolver.evaluate(each.value, outline, each.line) for each in bindings)

    def _in_file(self, name: str, outline: Outline) -> Value:
        imported = self._imported(name, outline)
        lines = {binding.line for binding in outline.bound(model.IMPORT, name)}
        symbols = tuple(each for each in outline.defined(name) if each.chunk.line not in lines)
        # What a test's callback defines is its own.
        symbols = tuple(each for each in symbols if each.chunk.parent < 0) or symbols
        if imported and all(each.chunk.kind == "constant" for each in symbols):
            return imported  # and not the `name = None` that stands in when the import fails
        variable = next((Held(outline, each) for each in outline.bound(model.VARIABLE, name)), None)
        return merged([Named(symbols, variable) if symbols or variable else None, imported])

    def wildcards(self, outline: Outline, kind: str = model.IMPORT_ALL) -> list[Value]:
        """What a file imports, or exports, all the members of."""
        found = self._wildcards(outline, kind)
        library = found[0] if len(found) == 1 and kind == model.IMPORT_ALL else None
        if not (isinstance(library, Module) and library.outline and library.family == "dart"):
            return found
        # A `part of` file sees what its library imports.
        is_part = Module(outline.path, outline) in self._wildcards(
            library.outline, model.EXPORT_ALL
        )
        return found + self._wildcards(library.outline, kind) if is_part else found

    def _wildcards(self, outline: Outline, kind: str) -> list[Value]:
        evaluate = self._resolver.evaluate
        return [evaluate(each.value, outline, each.line) for each in outline.bound(kind)]

    def among(self, holders: Iterable[Value], name: str) -> Value:
        found = (self._resolver.member(holder, name) for holder in holders)
        return next((each for each in found if isinstance(each, Named | Module)), None)

    def in_module(self, module: Module, name: str) -> Value:
        resolver = self._resolver
        if found := self._own(module, name):
            return found
        if name == model.DEFAULT:
            key = "default", module
            return resolver.remember(
                key, lambda: self.among(self._passed_on(module), name) or module
            )
        offer = resolver.remember((module, name), lambda: self._through_wildcards(module, name))
        return offer.value if offer else None

    def _passed_on(self, module: Module) -> list[Value]:
        """What a module offers all the members of."""
        kind = model.IMPORT_ALL if module.family in ("python", "rust") else model.EXPORT_ALL
        return self.wildcards(module.outline, kind) if module.outline else []

    def _through_wildcards(self, start: Module, name: str) -> _Offer:
        """The nearest meaning that wildcards lead to; of equally near ones, the first written.

        Every module on the way is answered too, so a cycle is walked once and not from each of
        its files: first outwards to the modules that have the name, then back from those.
        """
        resolver, arrival = self._resolver, count()
        importers: dict[Module, list[tuple[Module, int]]] = defaultdict(list)
        offers: list[tuple[int, int, int, Module, Value]] = []  # a heap, the best first
        modules, seen = [start], {start}
        for module in modules:
            for place, source in enumerate(self._passed_on(module)):
                if not isinstance(source, Module):
                    offer = _Offer(resolver.member(source, name))
                elif own := self._own(source, name):
                    offer = _Offer(own)
                elif (offer := resolver.remember.peek((source, name))) is None:
                    importers[source].append((module, place))
                    if source not in seen:
                        seen.add(source)
                        modules.append(source)
                    continue
                if isinstance(offer.value, Named | Module):
                    heappush(
                        offers, (offer.distance + 1, place, next(arrival), module, offer.value)
                    )
        best: dict[Module, _Offer] = {}
        while offers:
            distance, _, _, module, value = heappop(offers)
            if module not in best:
                best[module] = _Offer(value, distance)
                for importer, place in importers[module]:
                    heappush(offers, (distance + 1, place, next(arrival), importer, value))
        resolver.remember.also({(each, name): best.get(each, _Offer(None)) for each in modules})
        return best.get(start, _Offer(None))

    def _own(self, module: Module, name: str) -> Value:
        """What a module defines, or imports or exports by name."""
        return self._resolver.remember(("own", module, name), lambda: self._find_own(module, name))

    def _find_own(self, module: Module, name: str) -> Value:
        modules, outline, family = self._resolver.modules, module.outline, module.family
        if family == "rust" and name == "super":
            return modules.at(dirname(module.stem), family)
        submodule = modules.at(join(module.stem, name), family)
        if outline is None:
            return submodule
        found = self._imported(name, outline, model.EXPORT)
        if found is None and family == "javascript":
            found = self._assigned_export(module, outline, name)
        found = found or self._in_file(name, outline)
        if submodule and family == "rust" and found:
            # A module and a function may share a name, as in `pub use spawn::spawn`.
            return Named(found.symbols, None, submodule) if isinstance(found, Named) else submodule
        return found or submodule

    def _assigned_export(self, module: Module, outline: Outline, name: str) -> Value:
        """What a CommonJS file exports by assigning to `exports` or to `module.exports`."""
        for holder in ("exports", "module.exports"):
            if symbols := outline.defined(f"{holder}.{name}"):
                return Named(tuple(symbols))
        lines = {binding.line for binding in outline.bound(model.EXPORT, model.DEFAULT)}
        if name == model.DEFAULT:  # `module.exports = function name() {}`
            on_line = map(outline.within, sorted(lines))
            symbols = [each for each in on_line if each and each.chunk.line in lines]
            return Named(tuple(symbols)) if symbols else None
        if not lines or outline.defined(name):
            return None
        default = self.in_module(module, model.DEFAULT)
        return None if default == module else self.among([default], name)


def _in_class_body(symbol: Symbol, around: Sequence[Symbol], line: int) -> bool:
    """In Python, a class's statements and decorators see its names, and its methods do not."""
    if symbol.file.language != "python" or line <= symbol.chunk.line:
        return False
    return around[0] == symbol or (around[1] == symbol and line < around[0].chunk.line)
