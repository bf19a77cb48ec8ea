"""The import aliases that Vite and SvelteKit are configured with."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import join
from typing import Any

from ..index.snapshot import Snapshot
from . import npm
from .files import once, relative, string, table, tables
from .js_config import OwnPath, config_files, read_config

Aliases = dict[str, str]  # the start of a specifier, and its path from the repository's root


@once
def aliases(snapshot: Snapshot) -> dict[str, Aliases]:
    """By the folder that they hold for."""
    found: dict[str, Aliases] = defaultdict(dict)
    for folder, path in config_files(snapshot, "vite.config").items():
        listed = table(read_config(snapshot, path), "resolve").get("alias")
        pairs = {string(each, "find"): each.get("replacement") for each in tables(listed)}
        found[folder] |= paths_in(pairs | table(listed), folder)
    svelte = config_files(snapshot, "svelte.config")
    for folder, package in npm.packages(snapshot).items():
        if "@sveltejs/kit" in package.dependencies:
            kit = table(read_config(snapshot, svelte[folder]), "kit") if folder in svelte else {}
            listed = {"$lib": table(kit, "files").get("lib", "src/lib")} | table(kit, "alias")
            for key, path in listed.items():
                if isinstance(path, str):
                    found[folder][key.removesuffix("/*")] = relative(
                        folder, path.removesuffix("/*")
                    )
    return dict(found)


def paths_in(listed: dict[str, Any], folder: str) -> Aliases:
    """Those of a bundler's aliases that lead to a path, and not to another package."""
    return {
        key.rstrip("/"): relative(folder, path.lstrip("/"))
        for key, path in listed.items()
        if key
        and isinstance(path, str)
        and (isinstance(path, OwnPath) or path.startswith(("./", "/")))
    }


def substituted(aliases: Aliases, specifier: str) -> Iterator[str]:
    """The longest alias first."""
    for key in sorted(aliases, key=len, reverse=True):
        if specifier == key or specifier.startswith(f"{key}/"):
            yield join(aliases[key], specifier[len(key) + 1 :])
