"""Lua, where a module is the table that a file returns, and a name without `local` is global."""

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ....indexer.languages import CALLABLE_KINDS
from ...index.snapshot import Symbol
from ..family import Family, Resolve, per_snapshot
from ..outline import Outline, closeness, dotted, grouped, owner_of
from ..rules import is_file_private, words
from ..values import External, Module, Named, Value


class Lua(Family):
    functions_as_members = True
    globals = words("coroutine debug io math os package string table utf8")

    @per_snapshot
    def _modules(self) -> dict[str, list[str]]:
        """The paths of the files, by the last word of their modules' names."""
        paths = (each.path for each in self.project.snapshot.files if each.language == "lua")
        return grouped(paths, lambda path: _stem(path).rpartition("/")[2])

    def find_module(self, specifier: str, origin: Outline) -> Value:
        """The search path is set at run time, so the nearest file whose path ends so is taken."""
        name = specifier.replace(".", "/")
        named = self._modules.get(name.rpartition("/")[2], ())
        paths = [each for each in named if f"/{_stem(each)}".endswith(f"/{name}")]
        best = max(paths, key=lambda path: (closeness(path, origin.path), -len(path)), default="")
        return self.module_at(best) if best else External()

    def exported(self, module: Module, outline: Outline, name: str) -> Value:
        for table in outline.bound(model.EXPORT, model.DEFAULT):
            if name != model.DEFAULT and (symbols := outline.defined(f"{table.value}.{name}")):
                return Named(tuple(symbols))
        return super().exported(module, outline, name)

    def unbound(self, name: str, outline: Outline) -> Value:
        shared = self.project.definitions_by(_is_global, name, "lua").get(True)
        return Named(tuple(shared)) if shared else None

    def step(self, value: Value, step: str, origin: Outline) -> Value:
        """This lets `local add = M.add` be followed in the file of `M`."""
        tables = value.symbols if isinstance(value, Named) else ()
        homes = ((self.project.outline(each.file), each.chunk.qualified) for each in tables)
        members = [each for home, table in homes for each in home.defined(dotted(table, step))]
        return Named(tuple(members)) if members else None

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """A table's members are the definitions whose qualified names start with its own."""
        holder, _, last = ref.receiver.rpartition(" ")
        if last == model.SELF:
            tables = [(outline, owner_of(each)) for each in outline.around(ref.line)]
        elif last.isidentifier():
            table = resolve(Ref(ref.line, last, "other", holder))
            symbols = table.symbols if isinstance(table, Named) else ()
            tables = [(self.project.outline(s.file), s.chunk.qualified) for s in symbols]
            if symbols and _is_global(symbols[0]):
                tables.append((outline, last))  # any file may add to it
        else:
            tables = []
        members = (home.defined(dotted(table, ref.name)) for home, table in tables if table)
        if known := next(filter(None, members), None):
            return Named(tuple(known))
        return self._in_any_table(ref.name) if ref.receiver and found is None else None

    def _in_any_table(self, name: str) -> Named | None:
        """A function that another puts into a table may be a member of any unknown value."""
        by_place = self.project.definitions_by(_is_put_by_function, name, "lua")
        named = self.project.definitions(name, "lua")
        return Named(tuple(named), is_certain=False) if True in by_place else None


def _stem(path: str) -> str:
    return path.removesuffix(".lua").removesuffix("/init")


def _is_global(symbol: Symbol) -> bool:
    chunk = symbol.chunk
    return chunk.qualified == chunk.name and chunk.parent < 0 and not is_file_private(symbol)


def _is_put_by_function(symbol: Symbol) -> bool:
    chunk = symbol.chunk
    is_inner = chunk.parent >= 0 and symbol.file.chunks[chunk.parent].kind in CALLABLE_KINDS
    return is_inner and not is_file_private(symbol)
