"""Python's pyproject.toml and setup.cfg."""

import configparser
from collections.abc import Iterator
from posixpath import dirname, join
from typing import NamedTuple

from ..index.snapshot import Snapshot
from .files import (
    Table,
    folders_with,
    once,
    parsed,
    read_toml,
    relative,
    string,
    strings,
    table,
    tables,
)

# The settings under `tool` that list folders which hold top-level packages.
_SEARCH_PATHS = (
    "setuptools packages find where",
    "pytest ini_options pythonpath",
    "pytest pythonpath",
    "pdm build package-dir",
    "maturin python-source",
    "uv build-backend module-root",
    "pyright extraPaths",
)


class PythonProject(NamedTuple):
    folder: str
    name: str
    roots: tuple[str, ...]  # the folders that it puts on `sys.path`
    renamed: dict[str, str]  # by dotted name, the packages that it gives a folder of their own


@once
def projects(snapshot: Snapshot) -> dict[str, PythonProject]:
    """By folder."""
    found = {}
    for folder in folders_with(snapshot, "pyproject.toml") + folders_with(snapshot, "setup.cfg"):
        manifest = read_toml(snapshot, join(folder, "pyproject.toml"))
        older = parsed(snapshot, join(folder, "setup.cfg"), _parse_setup_cfg)
        tool = table(manifest, "tool")
        folders = table(older, "package_dir") | table(tool, "setuptools", "package-dir")
        homes = {key: relative(folder, string(folders, key)) for key in folders}
        roots = [relative(folder, path) for path in (".", *_search_paths(tool))]
        roots += [homes.pop("")] if "" in homes else []
        name = string(manifest.get("project"), "name") or string(tool.get("poetry"), "name")
        name = name or string(older, "name")
        found[folder] = PythonProject(folder, name, tuple(dict.fromkeys(roots)), homes)
    return found


def _search_paths(tool: Table) -> Iterator[str]:
    for setting in _SEARCH_PATHS:
        *keys, last = setting.split()
        yield from strings(table(tool, *keys).get(last))
    yield from (string(each, "from") for each in tables(table(tool, "poetry").get("packages")))
    build = table(tool, "hatch", "build")
    for options in (build, table(build, "targets", "wheel")):
        yield from (dirname(path.rstrip("/")) for path in strings(options.get("packages")))


def _parse_setup_cfg(text: str) -> Table:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    written = parser.get("options", "package_dir", fallback="") or ""
    pairs = (line.partition("=") for line in written.splitlines())
    folders = {name.strip(): folder.strip() for name, equals, folder in pairs if equals}
    return {"name": parser.get("metadata", "name", fallback=""), "package_dir": folders}
