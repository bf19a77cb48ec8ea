"""Python: the folders that may be on `sys.path`, and pytest's fixtures."""

import builtins
import re
from collections import defaultdict
from collections.abc import Sequence
from posixpath import basename, dirname, join
from sys import stdlib_module_names

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ...manifests.pyproject import projects
from ..family import Family, Resolve, per_snapshot
from ..memo import memoized
from ..outline import LOCAL_SCOPES, Outline, closeness, folders_above
from ..rules import is_property
from ..values import External, Foreign, Function, Instance, Module, Named, Super, Value, symbols_of

_FIXTURE = re.compile(r"@(\w+\.)?fixture\b")
_COLLECTED = re.compile(r"conftest\.py|test_.*|.*_test\.py")  # the files that pytest reads itself
_DECORATOR = re.compile(r"@([\w.]+)(\(?)")
_FILE = Foreign("open")
_YIELD = re.compile(r"\s*yield\b")
_OWN_NAME_SAMPLE = 40  # files


class Python(Family):
    functions_as_members = reexports_wildcards = cooperative_super = True
    constructor = "__init__"
    invoke = "__call__"
    copiers = ("replace", "_replace", "evolve")
    enter = ("__enter__", "__aenter__")
    takes_element = Family.takes_element | {"popleft", "__getitem__", "__next__"}
    iterates = ("__iter__", "__next__")

    def is_structural(self, type: Symbol) -> bool:
        return "Protocol" in type.chunk.signature

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """A class's statements and decorators see its names, and its methods do not."""
        if scope.chunk.kind in LOCAL_SCOPES or line <= scope.chunk.line:
            return None
        inner, around = outline.inside(scope, name), outline.around(line)
        is_in_body = around[0] == scope or (around[1] == scope and line < around[0].chunk.line)
        if not is_in_body or inner:
            return Named(tuple(inner)) if is_in_body else None
        field = next(self.types.bound(self.types.of(scope), model.VARIABLE, name), None)
        # One that only a method assigns is no name of the class's body.
        is_visible = field and outline.within(field.binding.line) == scope
        return Named((), field) if field and is_visible and field.binding.line < line else None

    def is_built_in(self, name: str, outline: Outline) -> bool:
        """If all wildcards are known, any other name was bound in a way that we do not follow."""
        wildcards = self.wildcards(outline)
        if None in wildcards:
            return super().is_built_in(name, outline)
        return hasattr(builtins, name) or External() in wildcards

    def special(self, name: str, outline: Outline, line: int) -> Named | None:
        """A fixture: in the test's class or file, in a conftest.py above it, or in a plugin."""
        around = outline.around(line)
        annotations = (text for symbol in around for text in symbol.chunk.annotations)
        if any("parametrize" in text and re.search(rf"\b{name}\b", text) for text in annotations):
            return None
        named = (each for each in self.project.definitions(name, "python") if each not in around)
        fixtures = [each for each in named if any(map(_FIXTURE.match, each.chunk.annotations))]
        homes = [(outline.path, symbol.index) for symbol in around] + [(outline.path, -1)]
        homes += [(join(each, "conftest.py"), -1) for each in folders_above(dirname(outline.path))]
        for home in homes:
            if found := [each for each in fixtures if (each.file.path, each.chunk.parent) == home]:
                return Named((found[-1],))
        top_level = (each for each in fixtures if each.chunk.parent < 0)
        plugins = tuple(s for s in top_level if not _COLLECTED.fullmatch(basename(s.file.path)))
        return Named(plugins) if plugins else None

    def injected(self, name: str, outline: Outline, line: int) -> Value:
        fixture = self.special(name, outline, line)
        result = self.evaluator.step(fixture, model.CALL, outline)
        yields = fixture and any(map(_YIELD.match, fixture.symbols[0].source))
        return self.evaluator.step(result, model.ELEMENT, outline) if yields else result

    def step(self, value: Value, step: str, origin: Outline) -> Value:
        if step == model.ENTERED and value == _FILE:
            return value
        decorated = self._decorated(value) if step.isidentifier() else None
        return decorated and self.evaluator.member(decorated, step, origin)

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if found or not ref.receiver:
            return self._inherited_property(found, ref.name)
        decorated = self._decorated(self.evaluator.evaluate(ref.receiver, outline, ref.line))
        return decorated and self.evaluator.member(decorated, ref.name, outline)

    def _inherited_property(self, field: Value, name: str) -> Value:
        """`self.debug = x` makes no field if a base has that property: it calls the setter."""
        if not isinstance(field, Named) or field.symbols or field.variable is None:
            return None
        outline, binding = field.variable
        method = outline.within(binding.line) if binding.owner else None
        owner = self.types.owner(method) if method and method.chunk.kind == "method" else None
        above = symbols_of(self.evaluator.member(Super(owner), name)) if owner else ()
        return Named(above, None, field.receiver) if any(map(is_property, above)) else None

    def _decorated(self, value: Value) -> Instance | None:
        """The object that a decorator puts in a function's place, as `@click.group()` does."""
        functions = [each for each in symbols_of(value) if each.chunk.kind == "function"]
        found = {self._made_by_decorator(each) for each in functions}
        return found.pop() if len(found) == 1 else None

    @memoized()
    def _made_by_decorator(self, function: Symbol) -> Instance | None:
        evaluator, chunk = self.evaluator, function.chunk
        written = _DECORATOR.match(chunk.annotations[0]) if chunk.annotations else None
        if written is None:
            return None
        outline = self.project.outline(function.file)
        decorator = evaluator.evaluate(written[1].replace(".", " "), outline, chunk.first)
        # Of overloads, some take the function, and some give what takes it.
        overloads = [Named((each,)) for each in symbols_of(decorator)]
        results = [evaluator.step(each, model.CALL, outline) for each in overloads]
        if written[2]:
            results = [each.result for each in results if isinstance(each, Function)]
        else:
            results = [each for each in results if not isinstance(each, Function)]
        found = set(results) - {None}
        made = found.pop() if len(found) == 1 else None
        return made if isinstance(made, Instance) else None

    def built_with(self, symbols: Sequence[Symbol], outline: Outline) -> Sequence[Symbol]:
        """One branch of an `if` or a `try` imports a function, and another defines it."""
        is_top_level = all(s.chunk.kind == "function" and s.chunk.parent < 0 for s in symbols)
        return symbols if is_top_level and not any(s.chunk.annotations for s in symbols) else ()

    def submodule(self, module: Module, name: str, found: Value) -> Value:
        return found or self._module(join(module.stem, name))

    def find_module(self, specifier: str, origin: Outline) -> Value:
        names, folder = specifier.lstrip("."), dirname(origin.path)
        path = names.replace(".", "/")
        if names != specifier:
            for _ in range(len(specifier) - len(names) - 1):
                folder = dirname(folder)
            return self._module(join(folder, path).rstrip("/"))
        if found := self._renamed(names):
            return found
        top, _, rest = path.partition("/")
        is_standard, above = top in stdlib_module_names, list(folders_above(folder))
        may_be_own = False
        # A folder without `__init__.py`, such as a clone named after its package, comes last.
        roots = sorted(self._roots.get(top, []), key=lambda root: self._is_bare(join(root, top)))
        for root in sorted(roots, key=lambda root: -closeness(f"{folder}/", f"{root}/")):
            package = self._module(join(root, top))
            is_package = package and package.outline and "__init__." in package.outline.path
            is_on_path = root in above or basename(root) in ("src", "lib") or root in self._declared
            if is_standard and not (root in above and package and package.outline):
                continue
            if (is_package or is_on_path) and (found := self._module(join(root, path))):
                return found
            may_be_own = True
        if not is_standard and self.module_at("__init__.py"):
            # The root is itself a package. If we cannot tell its name, any name might be it.
            if top in self._own_names:
                return self._module(rest)
            may_be_own = may_be_own or not self._own_names
        is_renamed = any(name.partition(".")[0] == top for name in self._homes)
        return None if may_be_own or is_renamed else External()

    def _is_bare(self, stem: str) -> bool:
        return not ((module := self._module(stem)) and module.outline)

    def _renamed(self, name: str) -> Module | None:
        """A module of a package that a manifest puts in a folder of another name."""
        parts = name.split(".")
        for end in range(len(parts), 0, -1):
            if (home := self._homes.get(".".join(parts[:end]))) is not None:
                return self._module(join(home, *parts[end:]))
        return None

    @per_snapshot
    def _homes(self) -> dict[str, str]:
        found = reversed(projects(self.project.snapshot).values())
        return {name: home for project in found for name, home in project.renamed.items()}

    @per_snapshot
    def _declared(self) -> set[str]:
        """The folders that manifests put on `sys.path`."""
        return {root for each in projects(self.project.snapshot).values() for root in each.roots}

    def _module(self, stem: str) -> Module | None:
        for ending in (".py", "/__init__.py", ".pyi", "/__init__.pyi"):
            if found := self.module_at((stem + ending).lstrip("/"), stem):
                return found
        return Module(stem, None, "python") if stem in self._folders else None

    @per_snapshot
    def _files(self) -> list[str]:
        return [path for path in self.project.snapshot.paths if path.endswith((".py", ".pyi"))]

    @per_snapshot
    def _folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self._files}
        return {above for folder in folders for above in folders_above(folder)}

    @per_snapshot
    def _roots(self) -> dict[str, list[str]]:
        """For each top-level name, the folders that would provide it if on `sys.path`."""
        stems = {path.rpartition(".")[0] for path in self._files}
        roots = defaultdict(list)
        for stem in sorted(stems | self._folders):
            folder, _, name = stem.rpartition("/")
            is_package = join(folder, "__init__") in stems
            if not is_package or (folder and folder in self._declared):
                roots[name].append(folder)
        return roots

    @per_snapshot
    def _own_names(self) -> set[str]:
        """The root package's name: the one whose imported submodules nearly all lie in the root."""
        seen: dict[str, dict[str, bool]] = defaultdict(dict)
        shallowest = sorted(self._files, key=lambda path: path.count("/"))[:_OWN_NAME_SAMPLE]
        for file in filter(None, map(self.project.snapshot.file, shallowest)):
            for binding in file.bindings:
                top, _, rest = binding.value.partition(" ")[0][1:].partition(".")
                if binding.kind == model.IMPORT and top and rest:
                    seen[top][rest] = self._module(rest.replace(".", "/")) is not None
        return {top for top, found in seen.items() if sum(found.values()) >= 0.8 * len(found)}
