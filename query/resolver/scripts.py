"""Module resolution for JavaScript and TypeScript: paths, tsconfig aliases and workspaces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname, join, normpath
from typing import Any, NamedTuple

from ...indexer.base import jsonc
from ..index.snapshot import Snapshot
from .values import Outside

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_PLATFORMS = ("", ".native", ".ios", ".android", ".web")  # React Native picks one of these
_COMPILED = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_OUTPUT_FOLDER = re.compile(r"^(\./)?(dist|build|lib|out)/((esm|cjs|types)/)?")
_NODE = frozenset(
    "assert buffer child_process crypto events fs http http2 https net os path process"  # noqa: SIM905
    " querystring readline stream tls url util vm worker_threads zlib".split()
)
_MAX_EXTENDS = 8


def folders_above(folder: str) -> Iterator[str]:
    """A folder and those around it, ending with the root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


class _Aliases(NamedTuple):
    """What a tsconfig.json says, with the files that it extends."""

    base_url: str | None = None
    paths: dict[str, Any] | None = None
    folder: str = ""  # of the file that holds `paths`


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


class ScriptModules:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._parsed: dict[str, dict[str, Any]] = {}

    def find(self, specifier: str, folder: str) -> str | Outside | None:
        """A path; `Outside` for a known dependency; `None` if some bundler may know better."""
        if specifier.startswith("."):
            return self._file(join(folder, specifier))
        for candidate in self._candidates(specifier, folder):
            if found := self._file(candidate):
                return found
        package, rest = _split(specifier)
        if specifier.startswith("node:") or package in _NODE:
            return Outside()
        manifests = self._manifests(folder)
        if not any(manifests):
            # The root is a package's inner folder, which may import itself by name.
            return self._file(rest) if rest else None
        is_dependency = any(
            package in _table(manifest.get(section))
            for manifest in manifests
            for section in ("dependencies", "devDependencies", "peerDependencies")
        )
        return Outside() if is_dependency and package not in self._workspaces else None

    def package_around(self, path: str) -> str:
        names = (manifest.get("name") for manifest in self._manifests(dirname(path)))
        return next((name for name in names if isinstance(name, str)), "")

    def _manifests(self, folder: str) -> list[dict[str, Any]]:
        return [self._json(join(above, "package.json")) for above in folders_above(folder)]

    def _candidates(self, specifier: str, folder: str) -> Iterator[str]:
        for aliases in self._configs(folder):
            base = aliases.folder if aliases.base_url is None else aliases.base_url
            yield from (join(base, each) for each in _targets(aliases.paths or {}, specifier))
            if aliases.base_url is not None:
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

    def _file(self, path: str) -> str | None:
        path = normpath(path)
        stems = (path, _COMPILED.sub("", path), normpath(join(path, "index")))
        names = (
            stem + platform + extension
            for platform in _PLATFORMS
            for stem in stems
            for extension in _EXTENSIONS
        )
        if self._snapshot.file(path):
            return path
        return next((name for name in names if self._snapshot.file(name)), None)

    def _json(self, path: str) -> dict[str, Any]:
        """A file of JSON with comments; empty if it is missing or broken."""
        if path not in self._parsed:
            file = self._snapshot.file(path)
            text = file.text if file and file.has_text else "{}"
            try:
                parsed = jsonc.parse(text)
            except (ValueError, RecursionError):
                parsed = None
            self._parsed[path] = _table(parsed)
        return self._parsed[path]

    @cached_property
    def _workspaces(self) -> dict[str, str]:
        """The folder of each package in the repository; of two with one name, the shallower."""
        paths = [path for path in self._snapshot.paths if basename(path) == "package.json"]
        paths.sort(key=lambda path: -path.count("/"))
        named = ((self._json(path).get("name"), dirname(path)) for path in paths)
        return {name: folder for name, folder in named if isinstance(name, str)}

    def _configs(self, folder: str) -> Iterator[_Aliases]:
        """The nearest project file, and the projects that it refers to."""
        for above in folders_above(folder):
            for path in (join(above, "tsconfig.json"), join(above, "jsconfig.json")):
                if config := self._json(path):
                    yield self._aliases(path)
                    for target in _strings(config.get("references")):
                        yield self._aliases(normpath(join(above, target)))
                    return

    def _aliases(self, path: str, depth: int = 0) -> _Aliases:
        if not self._json(path):
            path += ".json"
        config, folder, found = self._json(path), dirname(path), _Aliases()
        for parent in list(_strings(config.get("extends")))[: _MAX_EXTENDS - depth]:
            package, rest = _split(parent)
            if package in self._workspaces:
                parent = join(self._workspaces[package], rest or "tsconfig")
            else:
                parent = join(folder, parent)
            inherited = self._aliases(normpath(parent), depth + 2)
            if inherited.base_url is not None:
                found = found._replace(base_url=inherited.base_url)
            if inherited.paths is not None:
                found = found._replace(paths=inherited.paths, folder=inherited.folder)
        options = _table(config.get("compilerOptions"))
        if isinstance(options.get("baseUrl"), str):
            found = found._replace(base_url=join(folder, options["baseUrl"]))
        if "paths" in options:
            found = found._replace(paths=_table(options["paths"]), folder=folder)
        return found


def _split(specifier: str) -> tuple[str, str]:
    """A package's name, which may have a scope, and the path inside it."""
    parts = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])
