"""Elixir. A module has one dotted name in all files, which an alias or its parent may shorten."""

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Binding, Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve
from ..outline import Outline, dotted
from ..values import External, Named, Value

_MODULES = ("object", "interface")


class Elixir(Family):
    functions_as_members = True  # a variable may hold a module

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        around = [s.chunk.qualified for s in outline.around(ref.line) if s.chunk.name]
        around += [s.chunk.qualified for s in outline.around(ref.line) if not s.chunk.name]
        start, *rest = ref.receiver.split(" ")
        if start == model.MODULE:
            return self._first([".".join([*rest, ref.name])]) or External()
        if ref.name[0].isupper():
            return self._first(self._expanded(ref.name, around, outline, ref.line)) or External()
        if not start:
            modules = [*around, *map(_path, outline.bound(model.IMPORT_ALL))]
            names = (each for m in modules for each in self._expanded(m, [], outline, ref.line))
            return self._first([dotted(each, ref.name) for each in names]) or self._quoted(ref)
        if start == model.SELF_TYPE and not rest:
            return self._first([dotted(each, ref.name) for each in around]) or self._quoted(ref)
        if start[0].isupper() and not rest:
            modules = self._expanded(start, around, outline, ref.line)
            module = self._first(modules)
            names = (
                [dotted(each.chunk.qualified, ref.name) for each in module.symbols]
                if module
                else []
            )
            return self._first(names) or (module and self._quoted(ref)) or External()
        return self._quoted(ref) if found is None else None

    def _quoted(self, ref: Ref) -> Named | None:
        """What a macro defines may stand in any module that uses it, as it is not expanded."""
        quoted = self.project.definitions_by(_is_quoted, ref.name, "elixir").get(True)
        return Named(tuple(quoted), is_certain=False) if quoted else None

    def _expanded(self, written: str, around: list[str], outline: Outline, line: int) -> list[str]:
        """The full names that a module's name may be short for, the likeliest first."""
        head, dot, rest = written.partition(".")
        aliases = [each for each in outline.bound(model.IMPORT, head) if each.line < line]
        if aliases:
            written = _path(max(aliases)) + dot + rest
        if written.startswith("__MODULE__."):
            written = written.partition(".")[2]
        return [*(dotted(each, written) for each in around), written]

    def _first(self, names: list[str]) -> Named | None:
        """The definitions of the first of these qualified names that has any."""
        for name in names:
            defined = self.project.definitions_by(_qualified, name.rpartition(".")[2], "elixir")
            if symbols := defined.get(name):
                own = [each for each in symbols if _holder_kind(each) != "extension"]
                return Named(tuple(own or symbols))
        return None

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        """A use of a module is stored as it is written, dots and all."""
        parts = symbol.chunk.qualified.split(".") if symbol.chunk.kind in _MODULES else []
        return [".".join(parts[start:]) for start in range(len(parts) - 1)]


def _path(binding: Binding) -> str:
    return ".".join(binding.value.split(" ")[1:])


def _qualified(symbol: Symbol) -> str:
    return symbol.chunk.qualified


def _holder_kind(symbol: Symbol) -> str:
    return symbol.file.chunks[symbol.chunk.parent].kind if symbol.chunk.parent >= 0 else ""


def _is_quoted(symbol: Symbol) -> bool:
    return _holder_kind(symbol) == "function"
