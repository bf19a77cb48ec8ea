"""JavaScript's package.json, and the path aliases of tsconfig.json."""

import re
from collections.abc import Iterator
from posixpath import dirname, join
from typing import Any, NamedTuple

from ..index.snapshot import Snapshot
from .files import Table, folders_with, once, read_json, relative, string, strings, table

_SECTIONS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_BY_PATH = re.compile(r"(?:file|link|portal):(.+)|(?:workspace:)?(\.\.?/.*)")
_RENAMED = re.compile(r"(?:npm|workspace):((?:@[\w.-]+/)?[A-Za-z][\w.-]*)(?:@.*)?")
_MAX_EXTENDS = 8


class NpmPackage(NamedTuple):
    folder: str
    name: str
    # By the name that code imports: a package's folder, or None if it is not in the repository.
    dependencies: dict[str, str | None]
    manifest: Table  # empty if it is malformed

    def entry_points(self, inner: str) -> list[str]:
        """The files that it declares for a path inside it, under any condition."""
        exports = self.manifest.get("exports")
        has_subpaths = any(key.startswith(".") for key in table(exports))
        subpaths = table(exports) if has_subpaths else {".": exports}
        found = list(mapped(subpaths, f"./{inner}".rstrip("/")))
        main = [self.manifest.get(key) for key in ("source", "module", "main", "types")]
        return found if inner else [*found, *strings(main)]


class PathAliases(NamedTuple):
    base: str | None  # `baseUrl`, from the repository's root
    paths: Table
    folder: str  # of the file that sets `paths`

    def candidates(self, specifier: str) -> Iterator[str]:
        start = self.folder if self.base is None else self.base
        yield from (join(start, each) for each in mapped(self.paths, specifier))
        if self.base is not None:
            yield join(self.base, specifier)


@once
def packages(snapshot: Snapshot) -> dict[str, NpmPackage]:
    """By folder, the shallowest first."""
    found, by_name = {}, folders_by_name(snapshot)
    for folder in folders_with(snapshot, "package.json"):
        manifest = read_json(snapshot, join(folder, "package.json"))
        dependencies: dict[str, str | None] = {}
        for name, version in (item for key in _SECTIONS for item in table(manifest, key).items()):
            if local := _BY_PATH.fullmatch(str(version)):
                home = relative(folder, local[1] or local[2])
                if snapshot.file(join(home, "package.json")):
                    dependencies[name] = home
                    continue
            renamed = _RENAMED.fullmatch(str(version))
            dependencies[name] = by_name.get(renamed[1] if renamed else name)
        found[folder] = NpmPackage(folder, string(manifest, "name"), dependencies, manifest)
    return found


@once
def folders_by_name(snapshot: Snapshot) -> dict[str, str]:
    """Of two packages with one name, the shallower."""
    folders = reversed(folders_with(snapshot, "package.json"))
    names = ((string(read_json(snapshot, join(f, "package.json")), "name"), f) for f in folders)
    return {name: folder for name, folder in names if name}


def split_specifier(specifier: str) -> tuple[str, str]:
    """A package's name, which may have a scope, and the path inside it."""
    parts = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])


def mapped(patterns: Table, specifier: str) -> Iterator[str]:
    """What a table of patterns with `*` maps to: an exact key first, then the longest prefix."""
    yield from strings(patterns.get(specifier))
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier.endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in strings(patterns[pattern]))


def path_aliases(snapshot: Snapshot, folder: str) -> list[PathAliases]:
    """Those of a folder's own project file, and of the projects that it refers to."""
    for path in (join(folder, "tsconfig.json"), join(folder, "jsconfig.json")):
        if config := read_json(snapshot, path):
            others = (relative(folder, each) for each in strings(config.get("references")))
            found = (_settings(snapshot, each) for each in (path, *others))
            return [PathAliases(None, {}, "")._replace(**each) for each in found]
    return []


def _settings(snapshot: Snapshot, path: str, depth: int = 0) -> dict[str, Any]:
    """The fields of `PathAliases` that a project file sets, after `extends`."""
    if not read_json(snapshot, path):
        path += ".json"
    config, folder, found = read_json(snapshot, path), dirname(path), {}
    for parent in list(strings(config.get("extends")))[: _MAX_EXTENDS - depth]:
        package, inner = split_specifier(parent)
        home = folders_by_name(snapshot).get(package)
        parent = relative(folder, parent) if home is None else relative(home, inner or "tsconfig")
        found |= _settings(snapshot, parent, depth + 2)
    options = table(config, "compilerOptions")
    if isinstance(options.get("baseUrl"), str):
        found["base"] = relative(folder, options["baseUrl"])
    if "paths" in options:
        found |= {"paths": table(options, "paths"), "folder": folder}
    return found
