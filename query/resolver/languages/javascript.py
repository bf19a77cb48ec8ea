"""JavaScript and TypeScript: tsconfig aliases, workspaces, default exports and CommonJS."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from posixpath import dirname, join, normpath

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ....indexer.languages import CALLABLE_KINDS
from ...deadline import check_deadline
from ...index.snapshot import File, Symbol
from ...manifests import npm
from ...manifests.files import table
from ..family import Resolve
from ..memo import memoized
from ..outline import Outline, folders_above
from ..rules import words
from ..values import External, Module, Named, Value, symbols_of
from .hosts.components import Components

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue")
_PLATFORMS = ("", ".native", ".ios", ".android", ".web")  # React Native picks one of these
_COMPILED = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_OUTPUT_FOLDER = re.compile(r"^(\./)?(dist|build|lib|out)/((esm|cjs|types)/)?")
_ARROW = re.compile(r"= *(async *)?(<[^=]*>)?(\(|[\w$]+ *=>)")
_NODE = words(
    "assert buffer child_process crypto events fs http http2 https net os path process"
    " querystring readline stream tls url util vm worker_threads zlib"
)


class JavaScript(Components):
    structural = functions_as_members = default_exports = objects_are_types = True
    export_objects = ("exports", "module")
    holders = ("prototype",)
    constructor = "constructor"
    implicit_calls = ("toString", "toJSON")
    globals = words("console document navigator process")

    @classmethod
    def keeps_self(cls, function: Symbol) -> bool:
        return bool(_ARROW.search(function.chunk.signature.partition("function")[0]))

    def exported(self, module: Module, outline: Outline, name: str) -> Value:
        """Also what a CommonJS file exports by assigning to `exports` or to `module.exports`."""
        if found := super().exported(module, outline, name):
            return found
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
        default = self.evaluator.member(module, model.DEFAULT)
        return None if default == module else self.first_member([default], name)

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """`const name = require(...)` inside a function is stored as a member of the module."""
        if component := self._from_list(ref, outline):
            return component
        if isinstance(found, Named) or not ref.receiver:
            return super().revise(ref, outline, found, resolve)
        if found is None and ref.receiver.endswith(model.CALL):
            callee = ref.receiver.removesuffix(model.CALL).rstrip()
            return self._returned(self.evaluator.evaluate(callee, outline, ref.line), ref.name)
        module = self.evaluator.evaluate(ref.receiver, outline, ref.line)
        found = self.evaluator.member(module, model.DEFAULT) if isinstance(module, Module) else None
        return found if any(each.chunk.name == ref.name for each in symbols_of(found)) else None

    def _returned(self, factory: Value, name: str) -> Value:
        """A function that a factory defines and hands out in an object: `return { start }`."""
        if len(symbols_of(factory)) != 1:
            return None
        function = symbols_of(factory)[0]
        outline, chunk = self.project.outline(function.file), function.chunk
        if chunk.kind not in CALLABLE_KINDS or (chunk.name, chunk.line) in outline.results:
            return None
        inner = outline.inside(function, name)
        keys = (ref.line for ref in outline.refs(name) if ref.receiver.endswith(model.KEY))
        is_key = any(outline.within(line) == function for line in keys)
        is_member = is_key or all(each.chunk.kind == "method" for each in inner)
        return Named(tuple(inner)) if len(inner) == 1 and is_member else None

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        is_member = ref.receiver and not ref.receiver.startswith(model.MODULE)
        return False if is_member and self._never_leaves(target) else super().may_mean(ref, target)

    @memoized()
    def _never_leaves(self, symbol: Symbol) -> bool:
        """Whether a module only calls its function, so that no object can hold it."""
        outline, chunk = self.project.outline(symbol.file), symbol.chunk
        if chunk.kind != "function" or chunk.qualified != chunk.name or "export" in chunk.tags:
            return False
        is_module = any("export" in each.chunk.tags for each in outline.definitions)
        is_called_only = all(ref.role == "call" for ref in outline.refs(chunk.name))
        is_declared = re.match(r"(async )?function\b|const ", chunk.signature) is not None
        return is_module and is_declared and is_called_only and chunk.name not in outline.aliases

    def other_names(self, symbol: Symbol, visited: set[str]) -> Iterator[str]:
        yield from super().other_names(symbol, visited)
        module = self.module_at(symbol.file.path) if symbol.chunk.parent < 0 else None
        if symbol in symbols_of(self.evaluator.member(module, model.DEFAULT)):
            yield from self._default_names(symbol.file, visited)

    def aliases(self, outline: Outline, name: str, visited: set[str]) -> Iterator[str]:
        for alias in super().aliases(outline, name, visited):
            is_default = alias == model.DEFAULT
            yield from self._default_names(outline.file, visited) if is_default else [alias]

    def _default_names(self, start: File, visited: set[str]) -> Iterator[str]:
        """The names given to a file's default export, also by way of files that pass it on."""
        files = [start]
        for file in files:
            # A specifier ends in the name of the file, its folder or its package, or is all dots.
            names = (each.name for each in self._packages_around(dirname(file.path)))
            package = next(filter(None, names), "")
            for stem in map(model.module_stem, (file.path, package, ".")):
                users = [] if stem in visited else self.project.snapshot.users(stem)
                visited.add(stem)
                for user in users:
                    check_deadline()
                    for name in self._names_for_whole(user, stem):
                        if name and name != model.DEFAULT:
                            yield name
                        else:
                            files.append(user)

    def _names_for_whole(self, user: File, stem: str) -> Iterator[str]:
        """What a file binds a module, or its default export, to."""
        for binding in user.bindings if self.project.outline(user).family == "javascript" else ():
            module, _, member = binding.value.partition(" ")
            is_whole = module.startswith(model.MODULE) and member in ("", model.DEFAULT)
            if is_whole and model.module_stem(module[1:]) == stem:
                yield binding.name

    def find_module(self, specifier: str, origin: Outline) -> Value:
        """`None` if the module is no known dependency, and some bundler may know better."""
        folder = dirname(origin.path)
        if specifier.startswith("."):
            return self._file(join(folder, specifier))
        around = self._packages_around(folder)
        aliases = (npm.path_aliases(self.project.snapshot, each) for each in folders_above(folder))
        for each in next(filter(None, aliases), ()):
            if found := self._first_file(each.candidates(specifier)):
                return found
        if found := self._first_file(self._aliased(specifier, folder)):
            return found
        for package in around if specifier.startswith("#") else ():
            for target in npm.mapped(table(package.manifest, "imports"), specifier):
                if not target.startswith((".", "#")):
                    return self._in_package(target, around)
                if found := self._first_file(_sources(package.folder, [target])):
                    return found
        return self._in_package(specifier, around)

    def _in_package(self, specifier: str, around: list[npm.NpmPackage]) -> Value:
        snapshot, (name, inner) = self.project.snapshot, npm.split_specifier(specifier)
        listed = [each.dependencies[name] for each in around if name in each.dependencies]
        own = [each.folder for each in around if each.name == name]
        home = next(iter(listed + own), npm.folders_by_name(snapshot).get(name))
        if home is not None:
            targets = [*npm.packages(snapshot)[home].entry_points(inner), inner, join("src", inner)]
            if found := self._first_file(_sources(home, targets)):
                return found
        if specifier.startswith("node:") or name in _NODE or (listed and home is None):
            return External()
        # With no manifest, the root is a package's inner folder, which may import itself by name.
        return self._file(inner) if inner and not any(each.manifest for each in around) else None

    def _packages_around(self, folder: str) -> list[npm.NpmPackage]:
        packages = npm.packages(self.project.snapshot)
        return [packages[above] for above in folders_above(folder) if above in packages]

    def _first_file(self, paths: Iterable[str]) -> Module | None:
        return next(filter(None, map(self._file, paths)), None)

    def _file(self, path: str) -> Module | None:
        path = normpath(path)
        stems = (path, _COMPILED.sub("", path), normpath(join(path, "index")))
        names = (stem + os + ending for os, stem, ending in product(_PLATFORMS, stems, _EXTENSIONS))
        return self.module_at(path) or next(filter(None, map(self.module_at, names)), None)


def _sources(folder: str, targets: Iterable[str]) -> Iterator[str]:
    """What a manifest names is often built from `src`."""
    for target in targets:
        yield join(folder, _OUTPUT_FOLDER.sub("src/", target))
        yield join(folder, target)
