"""Dart's pubspec.yaml."""

from posixpath import join
from typing import NamedTuple

from ..index.snapshot import Snapshot
from .files import folders_with, once, read_yaml, relative, string, table

_SECTIONS = ("dependencies", "dev_dependencies", "dependency_overrides")  # the last wins


class PubPackage(NamedTuple):
    folder: str
    name: str  # empty if the manifest is malformed
    dependencies: dict[str, str | None]  # by name: its folder, if a path is given


@once
def packages(snapshot: Snapshot) -> dict[str, PubPackage]:
    """By folder, the shallowest first."""
    found = {}
    for folder in folders_with(snapshot, "pubspec.yaml"):
        manifest = read_yaml(snapshot, join(folder, "pubspec.yaml"))
        overrides = read_yaml(snapshot, join(folder, "pubspec_overrides.yaml"))
        sections = (table(each, key) for each in (manifest, overrides) for key in _SECTIONS)
        paths = {name: string(entry, "path") for each in sections for name, entry in each.items()}
        folders = {name: relative(folder, path) if path else None for name, path in paths.items()}
        found[folder] = PubPackage(folder, string(manifest, "name"), folders)
    return found
