"""Rust's Cargo.toml."""

from collections.abc import Iterator
from posixpath import dirname, join
from typing import Any, NamedTuple

from ..index.snapshot import Snapshot
from .files import Table, folders_with, nearest, once, read_toml, relative, string, table, tables

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_TARGETS = ("bin", "test", "example", "bench")


class Crate(NamedTuple):
    folder: str
    name: str  # of the package
    edition: str
    library: str  # what code calls its library
    # The first file of each target. The library's comes first, and may not exist.
    roots: tuple[str, ...]
    # By the name that code uses: a crate's folder, or None if it is not in the repository.
    dependencies: dict[str, str | None]


@once
def crates(snapshot: Snapshot) -> dict[str, Crate]:
    """By folder, the shallowest first."""
    folders = folders_with(snapshot, "Cargo.toml")
    manifests = {folder: read_toml(snapshot, join(folder, "Cargo.toml")) for folder in folders}
    workspaces = {folder: folder for folder, each in manifests.items() if "workspace" in each}
    packages = {folder: each for folder, each in manifests.items() if _package_name(each)}
    by_name = {_package_name(each): folder for folder, each in reversed(packages.items())}
    found = {}
    for folder, manifest in packages.items():
        package = table(manifest, "package")
        if written := string(package, "workspace"):
            top = relative(folder, written)
        else:
            top = nearest(workspaces, folder) or ""
        workspace = table(manifests.get(top), "workspace")
        patches = table(manifests.get(top), "patch", "crates-io")
        dependencies: dict[str, str | None] = {}
        for key, entry in _dependency_entries(manifest):
            base = folder
            if table(entry).get("workspace") is True:
                base, entry = top, table(workspace, "dependencies").get(key)
            name = string(entry, "package") or key
            if path := string(entry, "path"):
                home = relative(base, path)
            elif path := string(patches.get(name), "path"):
                home = relative(top, path)
            else:  # an example often asks for the released version of the crate beside it
                home = by_name.get(name)
            target = packages.get(home) if home is not None else None
            used_as = _library_name(target) if target and name == key else key.replace("-", "_")
            dependencies[used_as] = home if home in manifests else None
        inherits = table(package, "edition").get("workspace") is True
        edition = string(table(workspace, "package") if inherits else package, "edition") or "2015"
        name, library = _package_name(manifest), _library_name(manifest)
        found[folder] = Crate(
            folder, name, edition, library, _roots(folder, manifest), dependencies
        )
    return found


def crate_of(snapshot: Snapshot, path: str) -> Crate | None:
    return nearest(crates(snapshot), dirname(path))


def _package_name(manifest: Table) -> str:
    return string(table(manifest, "package"), "name")


def _library_name(manifest: Table) -> str:
    return (string(table(manifest, "lib"), "name") or _package_name(manifest)).replace("-", "_")


def _dependency_entries(manifest: Table) -> Iterator[tuple[str, Any]]:
    for holder in (manifest, *table(manifest, "target").values()):
        for section in _SECTIONS:
            yield from table(holder, section).items()
            yield from table(holder, section.replace("-", "_")).items()  # the older spelling


def _roots(folder: str, manifest: Table) -> tuple[str, ...]:
    library = string(table(manifest, "lib"), "path") or "src/lib.rs"
    script = string(table(manifest, "package"), "build") or "build.rs"
    others = (string(each, "path") for kind in _TARGETS for each in tables(manifest.get(kind)))
    return tuple(relative(folder, path) for path in (library, *others, script) if path)
