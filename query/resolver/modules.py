"""Finds names in modules: what a file defines, imports and exports, also through wildcards."""

from collections import defaultdict
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from ...indexer.extract.references import model
from .family import FamilyPart
from .memo import memoized
from .outline import Outline
from .values import Module, Named, Value, merged, variable_in


class _Export(NamedTuple):
    value: Value
    distance: int = 0  # the wildcards that lie between a module and the one that has the name


class Modules(FamilyPart):
    def in_file(self, name: str, outline: Outline) -> Value:
        """What a file defines or imports under a name."""
        imported = merged(self.bound_values(outline, model.IMPORT, name))
        lines = {binding.line for binding in outline.bound(model.IMPORT, name)}
        symbols = tuple(each for each in outline.defined(name) if each.chunk.line not in lines)
        # Definitions at the top level come before those in a block, such as a test's callback.
        symbols = tuple(each for each in symbols if each.chunk.parent < 0) or symbols
        if imported and all(each.chunk.kind == "constant" for each in symbols):
            return imported  # and not the `name = None` that stands in when the import fails
        variable = variable_in(outline, name)
        return merged([Named(symbols, variable) if symbols or variable else None, imported])

    def member(self, module: Module, name: str) -> Value:
        if found := self._own(module, name):
            return found
        if name == model.DEFAULT:
            return self._default(module)
        export = self.remember((module, name), lambda: self._through_wildcards(module, name))
        return export.value if export else None

    @memoized()
    def _own(self, module: Module, name: str) -> Value:
        """What a module defines, or imports or exports by name."""
        family, outline = self.family(module.language), module.outline
        found = outline and (family.exported(module, outline, name) or self.in_file(name, outline))
        return family.submodule(module, name, found)

    @memoized()
    def _default(self, module: Module) -> Value:
        exports = module.outline.bound(model.EXPORT, model.DEFAULT) if module.outline else ()
        if any(each.value.endswith(")") for each in exports):
            return None  # the result of a call, which may wrap one of the file's functions
        return self.first_member(self._reexported(module), model.DEFAULT) or module

    def _reexported(self, module: Module) -> list[Value]:
        """What a module exports all the members of."""
        if module.outline is None:
            return []
        kind = model.IMPORT_ALL if module.outline.rules.reexports_wildcards else model.EXPORT_ALL
        return self.bound_values(module.outline, kind)

    def _through_wildcards(self, start: Module, name: str) -> _Export:
        """The nearest meaning that wildcards lead to; of equally near ones, the first written.

        Every module on the way is answered too, so a cycle is walked once and not from each of
        its files: first outwards to the modules that have the name, then back from those.
        """
        importers: dict[Module, list[tuple[Module, int]]] = defaultdict(list)
        heap: list[tuple[int, int, int, Module, Value]] = []  # by distance, place and arrival
        modules, seen, arrival = [start], {start}, count()
        for module in modules:
            for place, source in enumerate(self._reexported(module)):
                if not isinstance(source, Module):
                    found = _Export(self.evaluator.member(source, name))
                elif own := self._own(source, name):
                    found = _Export(own)
                elif (found := self.remember.peek((source, name))) is None:
                    importers[source].append((module, place))
                    if source not in seen:
                        seen.add(source)
                        modules.append(source)
                    continue
                if isinstance(found.value, Named | Module):
                    heappush(heap, (found.distance + 1, place, next(arrival), module, found.value))
        best: dict[Module, _Export] = {}
        while heap:
            distance, _, _, module, value = heappop(heap)
            if module not in best:
                best[module] = _Export(value, distance)
                for importer, place in importers[module]:
                    heappush(heap, (distance + 1, place, next(arrival), importer, value))
        self.remember.also({(each, name): best.get(each, _Export(None)) for each in modules})
        return best.get(start, _Export(None))
