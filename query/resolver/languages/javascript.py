"""JavaScript and TypeScript: tsconfig aliases, workspaces, default exports and CommonJS."""

import re
from collections.abc import Iterator
from itertools import product
from posixpath import basename, dirname, join, normpath
from typing import Any

from ....indexer.base import jsonc
from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ...deadline import check_deadline
from ...index.snapshot import File, Symbol
from ..family import Family, Resolve, per_snapshot
from ..memo import memoized
from ..outline import Outline, folders_above
from ..rules import words
from ..values import External, Module, Named, Value, symbols_of

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_PLATFORMS = ("", ".native", ".ios", ".android", ".web")  # React Native picks one of these
_COMPILED = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_OUTPUT_FOLDER = re.compile(r"^(\./)?(dist|build|lib|out)/((esm|cjs|types)/)?")
_NODE = words(
    "assert buffer child_process crypto events fs http http2 https net os path process"
    " querystring readline stream tls url util vm worker_threads zlib"
)
_MAX_EXTENDS = 8


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: Any, depth: int = 0) -> Iterator[str]:
    """The strings in a target, which may be a list or a table of conditions."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict) and depth < 5:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item, depth + 1)


def _targets(patterns: dict[str, Any], specifier: str) -> Iterator[str]:
    """What a table of patterns with `*` maps to: an exact key first, then the longest prefix."""
    yield from _strings(patterns.get(specifier))
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier.endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in _strings(patterns[pattern]))


class JavaScript(Family):
    structural = functions_as_members = default_exports = objects_are_types = True
    export_objects = ("exports", "module")
    holders = ("prototype",)
    constructor = "constructor"
    implicit_calls = ("toString", "toJSON")
    globals = words("console document navigator process")
    vague_types = Family.vague_types | words(
        "Omit Pick Record ReturnType InstanceType Awaited Extract Exclude Parameters"
    )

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
        if isinstance(found, Named) or not ref.receiver:
            return None
        module = self.evaluator.evaluate(ref.receiver, outline, ref.line)
        found = self.evaluator.member(module, model.DEFAULT) if isinstance(module, Module) else None
        return found if any(each.chunk.name == ref.name for each in symbols_of(found)) else None

    def other_names(self, symbol: Symbol, visited: set[str]) -> Iterator[str]:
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
            names = (manifest.get("name") for manifest in self._manifests(dirname(file.path)))
            package = next((name for name in names if isinstance(name, str)), "")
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
        for candidate in self._candidates(specifier, folder):
            if found := self._file(candidate):
                return found
        package, rest = _split(specifier)
        if specifier.startswith("node:") or package in _NODE:
            return External()
        manifests = self._manifests(folder)
        if not any(manifests):
            # The root is a package's inner folder, which may import itself by name.
            return self._file(rest) if rest else None
        sections = "dependencies", "devDependencies", "peerDependencies"
        is_dependency = any(package in _table(m.get(key)) for m in manifests for key in sections)
        return External() if is_dependency and package not in self._workspaces else None

    def _manifests(self, folder: str) -> list[dict[str, Any]]:
        return [self._json(join(above, "package.json")) for above in folders_above(folder)]

    def _candidates(self, specifier: str, folder: str) -> Iterator[str]:
        for options in self._configs(folder):
            base = options.get("baseUrl", options.get("folder", ""))
            yield from (join(base, each) for each in _targets(options.get("paths", {}), specifier))
            if "baseUrl" in options:
                yield join(base, specifier)
        if specifier.startswith("#"):
            for above in folders_above(folder):
                imports = _table(self._json(join(above, "package.json")).get("imports"))
                yield from (join(above, each) for each in _targets(imports, specifier))
        package, rest = _split(specifier)
        if package in self._workspaces:
            yield from self._entry_points(self._workspaces[package], rest)

    def _entry_points(self, folder: str, rest: str) -> Iterator[str]:
        manifest = self._json(join(folder, "package.json"))
        exports = manifest.get("exports")
        has_subpaths = any(key.startswith(".") for key in _table(exports))
        subpaths = _table(exports) if has_subpaths else {".": exports}
        targets = list(_targets(subpaths, f"./{rest}".rstrip("/")))
        if not rest:
            targets += _strings([manifest.get(key) for key in ("source", "module", "main")])
        for target in [*targets, rest, join("src", rest)]:
            # What a manifest names is often built from `src`.
            yield join(folder, _OUTPUT_FOLDER.sub("src/", target))
            yield join(folder, target)

    def _file(self, path: str) -> Module | None:
        path = normpath(path)
        stems = (path, _COMPILED.sub("", path), normpath(join(path, "index")))
        names = (stem + os + ending for os, stem, ending in product(_PLATFORMS, stems, _EXTENSIONS))
        return self.module_at(path) or next(filter(None, map(self.module_at, names)), None)

    @memoized({})
    def _json(self, path: str) -> dict[str, Any]:
        """A file of JSON with comments; empty if it is missing or broken."""
        file = self.project.snapshot.file(path)
        try:
            return _table(jsonc.parse(file.text)) if file and file.has_text else {}
        except (ValueError, RecursionError):
            return {}

    @per_snapshot
    def _workspaces(self) -> dict[str, str]:
        """The folder of each package in the repository; of two with one name, the shallower."""
        paths = [path for path in self.project.snapshot.paths if basename(path) == "package.json"]
        paths.sort(key=lambda path: -path.count("/"))
        named = ((self._json(path).get("name"), dirname(path)) for path in paths)
        return {name: folder for name, folder in named if isinstance(name, str)}

    def _configs(self, folder: str) -> Iterator[dict[str, Any]]:
        """The nearest project file, and the projects that it refers to."""
        for above in folders_above(folder):
            for path in (join(above, "tsconfig.json"), join(above, "jsconfig.json")):
                if config := self._json(path):
                    yield self._path_aliases(path)
                    for target in _strings(config.get("references")):
                        yield self._path_aliases(normpath(join(above, target)))
                    return

    def _path_aliases(self, path: str, depth: int = 0) -> dict[str, Any]:
        """`baseUrl`, `paths` and the `folder` of the file that sets `paths`, after `extends`."""
        if not self._json(path):
            path += ".json"
        config, folder, found = self._json(path), dirname(path), {}
        for parent in list(_strings(config.get("extends")))[: _MAX_EXTENDS - depth]:
            package, rest = _split(parent)
            if package in self._workspaces:
                parent = join(self._workspaces[package], rest or "tsconfig")
            else:
                parent = join(folder, parent)
            found |= self._path_aliases(normpath(parent), depth + 2)
        options = _table(config.get("compilerOptions"))
        if isinstance(options.get("baseUrl"), str):
            found["baseUrl"] = join(folder, options["baseUrl"])
        if "paths" in options:
            found |= {"paths": _table(options["paths"]), "folder": folder}
        return found


def _split(specifier: str) -> tuple[str, str]:
    """A package's name, which may have a scope, and the path inside it."""
    parts = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])
