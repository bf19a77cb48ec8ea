"""Python: the folders that may be on `sys.path`, and pytest's fixtures."""

import builtins
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from posixpath import basename, dirname, join
from sys import stdlib_module_names

from ....indexer.extract.references import compounds, model
from ....indexer.extract.references.model import Ref
from ....indexer.languages import CALLABLE_KINDS
from ...index.snapshot import Symbol
from ...manifests.pyproject import projects
from ..family import Family, Resolve, per_snapshot
from ..library import Library, described, library_of
from ..memo import memoized
from ..outline import LOCAL_SCOPES, Outline, closeness, folders_above
from ..rules import is_property
from ..steps import TUPLE
from ..untyped import PLAIN, lineage
from ..values import (
    Container,
    Either,
    External,
    Foreign,
    ForeignMember,
    Function,
    Instance,
    Module,
    Named,
    Super,
    Type,
    Value,
    symbols_of,
)
from ..written import Parameters, lists_after, parameters_of

_FIXTURE = re.compile(r"@(\w+\.)?fixture\b")
_COLLECTED = re.compile(r"conftest\.py|test_.*|.*_test\.py")  # the files that pytest reads itself
_DECORATOR = re.compile(r"@([\w.]+)(\(?)")
_CONCRETE = "Concrete"  # the type of an `External` module whose classes are no protocols
_KEEPS = re.compile(  # the decorators that leave a function's parameters as they are
    r"@(\w+\.)*((static|class|abstract)method|over(load|ride)|final|(lru_)?cache|contextmanager)\b"
)
_STRING = compounds.compound(compounds.STANDARD, ["str"])  # a literal, so of no subclass
_YIELD = re.compile(r"\s*yield\b")
_OWN_NAME_SAMPLE = 40  # files


def _library() -> Library:
    return library_of("python")


def _listed(type: str, name: str) -> bool:
    """Whether the library gives a member to a type, or to one of its supertypes."""
    types = _library().types
    names = lineage(_library().instance(type))
    return any(types[each].members(name) for each in names if each in types)


def _standard_module(path: str) -> External:
    name = "" if path.endswith("/abc") else path.partition("/")[0]
    if _listed("PlainModules", name):
        return External(PLAIN)
    return External(_CONCRETE if _listed("ConcreteModules", name) else "")


def _in_standard_module(module: External, name: str) -> Value:
    """None where the library knows no more than of any dependency."""
    library = _library()
    for function in library.functions.members(name):
        return ForeignMember(result=function.result)
    if name in library.types:
        return None
    if module.type == PLAIN:
        return module
    is_class = name[0].isupper() and not name.isupper()
    return Foreign(name, family=library.family) if is_class else None


class Python(Family):
    functions_as_members = reexports_wildcards = cooperative_super = True
    constructor = "__init__"
    invoke = "__call__"
    copiers = ("replace", "_replace", "evolve")
    catch_all = ("__getattr__", "__getattribute__")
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
        return hasattr(builtins, name) or any(isinstance(each, External) for each in wildcards)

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
        if fixture is None and not self.project.definitions(name, "python"):
            return next((each.result for each in _library().types["Fixtures"].members(name)), None)
        result = self.evaluator.step(fixture, model.CALL, outline)
        yields = fixture and any(map(_YIELD.match, fixture.symbols[0].source))
        return self.evaluator.step(result, model.ELEMENT, outline) if yields else result

    def step(self, value: Value, step: str, origin: Outline) -> Value:
        held = self.evaluator.content(value)
        if isinstance(held, External) and held.type in (PLAIN, _CONCRETE) and step.isidentifier():
            return _in_standard_module(held, step)
        if isinstance(held, Foreign) and held.family:
            if step == model.CALL and not described(held) and not held.is_exact:
                return replace(held, is_exact=True)  # the class of a concrete module is called
            if step == model.ELEMENT and held.type in ("enumerate", "zip") and held.arguments:
                parts = tuple(self.evaluator.step(each, step, origin) for each in held.arguments)
                return Foreign(TUPLE, parts if held.type == "zip" else (Foreign(), *parts))
            if step == model.ENTERED and _listed(held.type, "__enter__"):
                return held
        if isinstance(held, Instance) and step == "__class__" and not held.is_class:
            return replace(held, is_class=True)
        if isinstance(held, Instance) and step == "__dict__":
            return Foreign()
        decorated = self._decorated(value) if step.isidentifier() else None
        return decorated and self.evaluator.member(decorated, step, origin)

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if not ref.receiver or not isinstance(found, ForeignMember | None):
            return self._inherited_property(found, ref.name)
        if ref.receiver == _STRING:
            return ForeignMember()
        receiver = self.evaluator.evaluate(ref.receiver, outline, ref.line)
        match self.evaluator.content(receiver):
            case Foreign(is_exact=True):
                return ForeignMember()
            case Container():
                return ForeignMember("Container")
            case Instance(type) if any(_listed(n, ref.name) for n in self._foreign_bases(type)):
                return ForeignMember(type.name)  # which only a subclass may override
        decorated = self._decorated(receiver)
        return decorated and self.evaluator.member(decorated, ref.name, outline)

    def may_accept(self, target: Symbol, ref: Ref, outline: Outline) -> bool:
        """A method may be called on an instance or on its class."""
        parameters = self._parameters(target) if ref.name == target.chunk.name else None
        if parameters is None:
            return True
        is_method = target.chunk.kind == "method" or parameters.positional[:1] == ["self"]
        calls = list(lists_after(ref.name, outline.file.lines, ref.line))
        return not calls or any(
            each is None or (is_method and parameters.accept(each, 1)) or parameters.accept(each, 0)
            for each in calls
        )

    @memoized()
    def _parameters(self, function: Symbol) -> Parameters | None:
        """None if a decorator may have changed them."""
        chunk = function.chunk
        if chunk.kind not in CALLABLE_KINDS or not all(map(_KEEPS.match, chunk.annotations)):
            return None
        return parameters_of(chunk.name, function.file.lines, chunk.line)

    def may_implement(self, type: Type, foreign: str) -> bool:
        """By inheritance, or by looking like a stream or a mapping, which is how Python is used."""
        bases = self._foreign_bases(type)
        if super().may_implement(type, foreign) or foreign in bases:
            return bool(foreign)
        has_chosen = not bases.isdisjoint(("TextIO", "BinaryIO"))  # a stream is one or the other
        return _listed("Ducks", foreign) and not has_chosen and self._looks_like(type, foreign)

    @memoized(frozenset())
    def _foreign_bases(self, type: Type) -> frozenset[str]:
        """The names of its ancestors from outside the repository, as far as they are known."""
        names = set().union(*map(self._foreign_bases, self.ancestry.bases(type)))
        for outline, base in self.types.bound(type, model.BASE):
            value = self.evaluator.evaluate(base.value, outline, base.line, header=True)
            names |= lineage(self.evaluator.step(value, model.INSTANCE, outline))
        return frozenset(names)

    @memoized()
    def _looks_like(self, type: Type, duck: str) -> bool:
        """It has one of the methods, which may be all that the code calls."""
        outline, parts = type.outline, {each.index for each in self.types.parts(type)}
        names = {each.chunk.name for each in outline.definitions if each.chunk.parent in parts}
        if any(_listed(duck, name) for name in names - {"__enter__"}):
            return True
        return any(self._looks_like(base, duck) for base in self.ancestry.bases(type))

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
        found = {each for each in results if each and not isinstance(each, Either)}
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
        return None if may_be_own or is_renamed else _standard_module(path)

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
