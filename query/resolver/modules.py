"""Finds the file that an import names."""

from __future__ import annotations

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename, dirname, join

from ...indexer.extract.references import model
from ..index.snapshot import File, Snapshot
from .outline import Outline, go_package
from .scripts import ScriptModules, folders_above
from .values import Module, Outside, Package, Value

# The files that may hold the module of a given stem.
_MODULE_FILES = {
    "python": (".py", "/__init__.py", ".pyi", "/__init__.pyi"),
    "rust": (".rs", "/mod.rs", "/lib.rs", "/main.rs"),
}
_CRATE_NAME = re.compile(r'^\[(?:package|lib)\][^\[]*?^name\s*=\s*"([^"]+)"', re.MULTILINE)
_CRATE_DEPENDENCY = re.compile(r'^([\w-]+)(?:\.workspace|\s*=\s*(?:\{|"[\d^~=]))', re.MULTILINE)
_GO_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_DART_PACKAGE = re.compile(r"""^name:\s*["']?(\w+)""", re.MULTILINE)
_OWN_NAME_SAMPLE = 40  # files


def closeness(path: str, other: str) -> int:
    """How many folders two paths share."""
    return posixpath.commonprefix([path, other]).count("/")


class Modules:
    """The layout of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._outlines: dict[str, Outline] = {}
        self._found: dict[tuple[str, str, str], Value] = {}
        self.scripts = ScriptModules(snapshot)

    def outline_of(self, file: File) -> Outline:
        if file.path not in self._outlines:
            self._outlines[file.path] = Outline(file)
        return self._outlines[file.path]

    def outline(self, path: str) -> Outline | None:
        file = self._snapshot.file(path)
        return self.outline_of(file) if file else None

    def find(self, specifier: str, origin: Outline) -> Value:
        family, folder = origin.rules.family, dirname(origin.path)
        key = family, folder, specifier
        if key not in self._found:
            finders = {
                "python": self._python,
                "javascript": self._script,
                "go": self._go,
                "dart": self._dart,
            }
            self._found[key] = finders[family](specifier.replace("\t", " "), folder)
        return self._found[key]

    def at(self, stem: str, family: str) -> Module | None:
        """The Python or Rust module at a path that has no extension."""
        for ending in _MODULE_FILES.get(family, ()):
            if outline := self.outline((stem + ending).lstrip("/")):
                return Module(stem, outline)
        return Module(stem, None) if family == "python" and stem in self._python_folders else None

    def _file(self, path: str | None) -> Module | None:
        outline = self.outline(posixpath.normpath(path)) if path else None
        return Module(outline.path, outline) if outline else None

    def _manifests(self, filename: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
        """The name that each manifest declares, and its folder."""
        for path in self._snapshot.paths:
            if path.endswith(filename) and basename(path) == filename:
                file = self._snapshot.file(path)
                for name in pattern.findall(file.text) if file and file.has_text else ():
                    yield name, dirname(path)

    def _script(self, specifier: str, folder: str) -> Value:
        found = self.scripts.find(specifier, folder)
        return found if isinstance(found, Outside) else self._file(found)

    # Python

    @cached_property
    def _python_files(self) -> list[str]:
        return [path for path in self._snapshot.paths if path.endswith((".py", ".pyi"))]

    @cached_property
    def _python_folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self._python_files}
        return {above for folder in folders for above in folders_above(folder)}

    @cached_property
    def _python_roots(self) -> dict[str, list[str]]:
        """For each top-level name, the folders that would provide it if on `sys.path`."""
        stems = {path.rpartition(".")[0] for path in self._python_files}
        roots = defaultdict(list)
        for stem in sorted(stems | self._python_folders):
            folder, _, name = stem.rpartition("/")
            if (f"{folder}/__init__" if folder else "__init__") not in stems:
                roots[name].append(folder)
        return roots

    def _python(self, specifier: str, folder: str) -> Value:
        names = specifier.lstrip(".")
        path = names.replace(".", "/")
        if names != specifier:
            for _ in range(len(specifier) - len(names) - 1):
                folder = dirname(folder)
            return self.at(join(folder, path).rstrip("/"), "python")
        top, _, rest = path.partition("/")
        is_standard = top in sys.stdlib_module_names
        above = list(folders_above(folder))
        roots = self._python_roots.get(top, [])
        is_doubtful = False
        for root in sorted(roots, key=lambda root: -closeness(f"{folder}/", f"{root}/")):
            package = self.at(join(root, top), "python")
            is_package = package and package.outline and "__init__." in package.outline.path
            is_on_path = root in above or basename(root) in ("src", "lib")
            if is_standard and not (root in above and package and package.outline):
                continue
            if (is_package or is_on_path) and (found := self.at(join(root, path), "python")):
                return found
            is_doubtful = True
        if not is_standard and top in self._own_names:
            return self.at(rest, "python")
        return None if is_doubtful or self._may_be_own(top) else Outside()

    def _may_be_own(self, top: str) -> bool:
        """In a root that is itself a package, any name might be that package's."""
        is_package = self.outline("__init__.py") is not None
        return is_package and not self._own_names and top not in sys.stdlib_module_names

    @cached_property
    def _own_names(self) -> set[str]:
        """If the root is a package, its name: the one whose submodules all lie in the root."""
        if self.outline("__init__.py") is None:
            return set()
        seen: dict[str, dict[str, bool]] = defaultdict(dict)
        shallowest = sorted(self._python_files, key=lambda path: path.count("/"))
        for steps in self._imports(shallowest[:_OWN_NAME_SAMPLE]):
            top, _, rest = steps[0][1:].partition(".")
            if top and rest:
                seen[top][rest] = self.at(rest.replace(".", "/"), "python") is not None
        return {
            top
            for top, found in seen.items()
            if top not in sys.stdlib_module_names and sum(found.values()) >= 0.8 * len(found)
        }

    def _imports(self, paths: Iterable[str]) -> Iterator[list[str]]:
        for outline in filter(None, map(self.outline, paths)):
            for binding in outline.file.bindings:
                if binding.kind == model.IMPORT:
                    yield binding.value.split(" ")

    # Go

    @cached_property
    def _go_modules(self) -> list[tuple[str, str]]:
        return sorted(self._manifests("go.mod", _GO_MODULE), key=lambda pair: -len(pair[0]))

    @cached_property
    def _go_folders(self) -> set[str]:
        return {dirname(path) for path in self._snapshot.paths if path.endswith(".go")}

    def _go(self, specifier: str, folder: str) -> Value:
        for name, root in self._go_modules:
            if f"{specifier}/".startswith(f"{name}/"):
                return Package((go_package(join(root, specifier[len(name) + 1 :]).rstrip("/")),))
        parts = specifier.split("/")
        if self._go_modules or "." not in parts[0]:
            return Outside()
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        found = next((ending for ending in endings if ending in self._go_folders), None)
        return Package((go_package(found),)) if found else None

    # Dart

    @cached_property
    def _dart_packages(self) -> dict[str, str]:
        return dict(self._manifests("pubspec.yaml", _DART_PACKAGE))

    def _dart(self, specifier: str, folder: str) -> Value:
        scheme, colon, rest = specifier.partition(":")
        if not colon:
            return self._file(join(folder, specifier))
        package, _, path = rest.partition("/")
        if package in self._dart_packages:
            return self._file(join(self._dart_packages[package], "lib", path))
        if scheme == "dart" or self._dart_packages:
            return Outside()
        return self._file(f"lib/{path}") or self._file(path)

    # Rust

    @cached_property
    def _crates(self) -> dict[str, str]:
        found = self._manifests("Cargo.toml", _CRATE_NAME)
        return {name.replace("-", "_"): join(folder, "src") for name, folder in found}

    @cached_property
    def _crate_dependencies(self) -> set[str]:
        found = self._manifests("Cargo.toml", _CRATE_DEPENDENCY)
        return {"std", "core", "alloc"} | {name.replace("-", "_") for name, _ in found}

    def rust_module(self, outline: Outline) -> Module:
        folder, name = posixpath.split(outline.path)
        is_root = name in ("mod.rs", "lib.rs", "main.rs") or self._is_target(folder)
        return Module(folder if is_root else outline.path.removesuffix(".rs"), outline)

    def _is_target(self, folder: str) -> bool:
        """Whether each file in the folder is a crate of its own, as in `tests`."""
        return basename(folder) in ("tests", "examples", "benches", "bin") and not self.at(
            folder, "rust"
        )

    def rust_root(self, name: str, outline: Outline) -> Value:
        """What a path that starts with `name` starts from, if the file does not bind it."""
        own = self.rust_module(outline)
        if name == "self":
            return own
        if name == "super":
            return self.at(dirname(own.stem), "rust")
        if name == "crate":
            for folder in folders_above(dirname(outline.path)):
                if self._is_target(folder):
                    return own if folder == own.stem else None
                for root in ("lib.rs", "main.rs"):
                    if found := self.outline(join(folder, root)):
                        return Module(folder, found)
            return None
        if submodule := self.at(join(own.stem, name), "rust"):
            return submodule
        if name in self._crates:
            return self.at(self._crates[name], "rust")
        return Outside() if name in self._crate_dependencies else None
