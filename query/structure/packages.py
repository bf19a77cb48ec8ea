"""The modules of Cargo, npm and Go, from what `manifests` has read."""

import re
from fnmatch import fnmatchcase
from posixpath import basename, join

from ..index.snapshot import Snapshot
from ..manifests import cargo, gomod, npm
from ..manifests.files import folders_with, read_json, read_toml, relative, string, strings, table
from .model import BY_VERSION, DEV, TEST, Build, BuildModule, Dependency, line_of

_CARGO_SCOPES = {"dependencies": "", "build-dependencies": "build", "dev-dependencies": TEST}
_NPM_SCOPES = {
    "dependencies": "",
    "optionalDependencies": "optional",
    "peerDependencies": "peer",
    "devDependencies": DEV,
}
_LINKED = ("workspace:", "file:", "link:", "portal:", ".")


def read_cargo(snapshot: Snapshot) -> Build:
    crates = cargo.crates(snapshot)
    modules = {
        folder: BuildModule(each.name, folder, join(folder, "Cargo.toml"), (each.library,))
        for folder, each in crates.items()
    }
    paths = [join(each, "Cargo.toml") for each in folders_with(snapshot, "Cargo.toml")]
    manifests = [read_toml(snapshot, path) for path in paths]
    patched = {name for each in manifests for name in table(each, "patch", "crates-io")}
    build = Build(list(modules.values()))
    build.add_unreadable(snapshot, (path for path in paths if not read_toml(snapshot, path)))
    for folder, module in modules.items():
        homes = {k: v for k, v in crates[folder].dependencies.items() if v in modules}
        homes = {modules[home].name: home for home in homes.values()} | homes
        manifest = read_toml(snapshot, module.manifest)
        for holder in (manifest, *table(manifest, "target").values()):
            for section, scope in _CARGO_SCOPES.items():
                entries = table(holder, section) | table(holder, section.replace("-", "_"))
                for key, entry in entries.items():
                    home = homes.get(key.replace("-", "_"), homes.get(key))
                    if home is None:
                        continue
                    is_local = string(entry, "path") or "workspace" in table(entry)
                    how = scope or ("" if is_local or key in patched else BY_VERSION)
                    line = _key_line(snapshot, module.manifest, section, key)
                    found = Dependency(module, modules[home], how, module.manifest, line)
                    build.dependencies.append(found)
    return build


def _key_line(snapshot: Snapshot, path: str, section: str, key: str) -> int:
    """Of `key = ...` in a section of TOML, or of the header `[section.key]`."""
    file, header, name = snapshot.file(path), "", re.escape(key)
    for number, line in enumerate(file.lines if file else (), 1):
        header = line if line.startswith("[") else header
        is_inside = re.search(rf"[\[.]{section}[\].]", header) and "[workspace" not in header
        if is_inside and re.match(rf"""\s*"?{name}"?\s*[=.]|\[.*\.{name}\]""", line):
            return number
    return 1


def read_npm(snapshot: Snapshot) -> Build:
    packages = npm.packages(snapshot)
    modules = {
        folder: BuildModule(each.name or folder or ".", folder, join(folder, "package.json"))
        for folder, each in packages.items()
    }
    # npm and Yarn link a workspace's members whatever version is asked for. pnpm does not.
    patterns = [
        relative(folder, pattern)
        for folder, each in packages.items()
        for listed in (
            each.manifest.get("workspaces"),
            read_json(snapshot, join(folder, "lerna.json")).get("packages"),
        )
        for pattern in strings(listed)
    ]
    linked = {each for each in modules if any(fnmatchcase(each, glob) for glob in patterns)}
    build = Build(list(modules.values()))
    for folder, module in modules.items():
        package = packages[folder]
        build.add_unreadable(snapshot, [] if package.manifest else [module.manifest])
        for section, scope in _NPM_SCOPES.items():
            for name, version in table(package.manifest, section).items():
                home = package.dependencies.get(name)
                if home is not None and home in modules:
                    is_local = home in linked or str(version).startswith(_LINKED)
                    how = scope or ("" if is_local else BY_VERSION)
                    line = line_of(snapshot, module.manifest, f'"{section}"', f'"{name}"')
                    found = Dependency(module, modules[home], how, module.manifest, line)
                    build.dependencies.append(found)
    return build


def read_go(snapshot: Snapshot) -> Build:
    found = gomod.modules(snapshot)
    modules = {
        folder: BuildModule(each.name, folder, join(folder, "go.mod"), (basename(each.name),))
        for folder, each in found.items()
    }
    by_name = {each.name: folder for folder, each in reversed(found.items())}
    build = Build(list(modules.values()))
    nameless = (each for each in folders_with(snapshot, "go.mod") if each not in found)
    build.add_unreadable(snapshot, (join(each, "go.mod") for each in nameless))
    for folder, module in modules.items():
        local = found[folder].local
        for name in found[folder].requires:
            home = local.get(name, by_name.get(name))
            if home is not None and home in modules:
                scope = "" if name in local else BY_VERSION
                line = line_of(snapshot, module.manifest, "require", f"{name} ")
                edge = Dependency(module, modules[home], scope, module.manifest, line)
                build.dependencies.append(edge)
    return build
