"""What a Nuxt application imports by itself, and under which names, by its nuxt.config."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import basename, dirname, join, splitext
from typing import Any

from ..index.snapshot import Snapshot
from .bundlers import Aliases, paths_in, substituted
from .files import once, relative, string, strings, table, tables
from .js_config import OwnPath, config_files, read_config

APP, SERVER = "app", "server"
_SCRIPTS = (".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".tsx", ".jsx")
_APP_ENTRIES = ("app.vue", "App.vue", "app.config.ts", "error.vue")
_APP_FOLDERS = ("assets", "components", "composables", "layouts", "middleware", "pages", "plugins")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Za-z\d][a-z\d]*")
_MODE = re.compile(r"(?:\.(?:client|server))?(?:\.global|\.island)*$")


@once
def apps(snapshot: Snapshot) -> dict[str, "App"]:
    """By their folders."""
    found = config_files(snapshot, "nuxt.config")
    return {folder: App(snapshot, path) for folder, path in found.items()}


class App:
    """Where a setting is computed, nothing is claimed of the names that depend on it."""

    def __init__(self, snapshot: Snapshot, config: str) -> None:
        self._snapshot, self._options = snapshot, read_config(snapshot, config)
        self.config, self.root = config, dirname(config)
        self._imports = table(self._options, "imports")
        self._server = relative(self.root, string(self._options, "serverDir") or "server")
        self._shared = join(self.root, "shared")

    @cached_property
    def _source(self) -> str:
        if named := string(self._options, "srcDir"):
            return relative(self.root, named)
        app = join(self.root, "app")
        has_entry = any(self._snapshot.file(join(app, each)) for each in _APP_ENTRIES)
        has_folder = any(any(self._below(join(app, each))) for each in _APP_FOLDERS)
        return app if has_entry or has_folder else self.root

    @cached_property
    def aliases(self) -> Aliases:
        own = {"~": self._source, "@": self._source, "~~": self.root, "@@": self.root}
        own |= {"#shared": self._shared, "#server": self._server}
        return own | paths_in(table(self._options, "alias"), self.root)

    def side_of(self, path: str) -> str:
        """Whose automatic imports a file gets, if any's."""
        if path.startswith(f"{self._server}/"):
            return SERVER
        is_in_app = not self._source or path.startswith(f"{self._source}/")
        return APP if is_in_app and self._imports.get("autoImport", True) is True else ""

    @cached_property
    def scanned(self) -> dict[str, frozenset[str]]:
        """For each side, the files whose exports need no import."""
        shared = [join(self._shared, each) for each in ("utils", "types")]
        app = [self._path(each) for each in strings(self._imports.get("dirs"))]
        if self._imports.get("scan", True) is True:
            app += [*shared, *(join(self._source, each) for each in ("composables", "utils"))]
        if "@pinia/nuxt" in strings(self._options.get("modules")):
            folders = table(self._options, "pinia").get("storesDirs", ["stores"])
            app += map(self._path, strings(folders))
        server = [*shared, join(self._server, "utils/**")]
        sides = {APP: app, SERVER: server}
        return {
            side: frozenset(path for pattern in patterns for path in self._scripts(pattern))
            for side, patterns in sides.items()
        }

    @cached_property
    def defaults(self) -> dict[str, list[str]]:
        """The scanned files, by the name that a default export of theirs would have."""
        found = defaultdict(list)
        for path in sorted(self.scanned[APP] | self.scanned[SERVER]):
            found[_default_name(path)].append(path)
        return found

    @cached_property
    def listed(self) -> dict[str, tuple[str, str]]:
        """The imports that the configuration lists: each name's module, and its name there."""
        return {
            string(each, "as") or string(each, "name"): (string(each, "from"), string(each, "name"))
            for each in tables(self._imports.get("imports"))
            if string(each, "from") and string(each, "name")
        }

    @cached_property
    def components(self) -> dict[str, list[str]]:
        """The files that each tag may mean, such as those for the client and for the server."""
        found = defaultdict(list)
        for path, tag in self._tags.items():
            found[tag].append(path)
        return {f"Lazy{tag}": paths for tag, paths in found.items()} | found

    def default_names(self, path: str) -> Iterator[str]:
        """Those by which the application knows a file's default export."""
        if tag := self._tags.get(path):
            yield from (tag, f"Lazy{tag}")
        if path in self.scanned[APP] or path in self.scanned[SERVER]:
            yield _default_name(path)

    def has_tag(self, path: str) -> bool:
        return path in self._tags

    def renamings(self, name: str) -> list[str]:
        return [alias for alias, (_, original) in self.listed.items() if original == name]

    @cached_property
    def _tags(self) -> dict[str, str]:
        """By path. The first folder that holds a file names it."""
        listed = self._options.get("components", True)
        listed = listed.get("dirs", True) if isinstance(listed, dict) else listed
        if listed is True:
            listed = ["components/islands", "components/global", "components"]
        found: dict[str, str] = {}
        for entry in listed if isinstance(listed, list) else ():
            options = {"path": entry} if isinstance(entry, str) else table(entry)
            prefix, by_path = options.get("prefix", ""), options.get("pathPrefix", True)
            if string(options, "path") and isinstance(prefix, str) and isinstance(by_path, bool):
                folder = self._path(options["path"])
                for path in self._below(folder):
                    if path.endswith((".vue", *_SCRIPTS)) and not path.endswith(".d.ts"):
                        found.setdefault(path, _tag(path[len(folder) + 1 :], prefix, by_path))
        return found

    def _path(self, written: Any) -> str:
        if isinstance(written, OwnPath):
            return relative(self.root, written)
        aliased = next(substituted(self.aliases, written), None)
        return relative(self._source, written) if aliased is None else relative("", aliased)

    def _below(self, folder: str) -> Iterator[str]:
        paths, prefix = self._snapshot.paths, folder and f"{folder}/"
        for at in range(bisect_left(paths, prefix), len(paths)):
            if not paths[at].startswith(prefix):
                return
            yield paths[at]

    def _scripts(self, pattern: str) -> Iterator[str]:
        """A file, the scripts directly in a folder, or what a glob gives of either."""
        if self._snapshot.file(pattern):
            yield pattern
            return
        wanted = re.sub(r"\.\{[\w,]+\}$", ".*", pattern).split("/")
        fixed = next((at for at, each in enumerate(wanted) if "*" in each), len(wanted))
        for path in self._below("/".join(wanted[:fixed])):
            parts = path.split("/")
            if path.endswith(_SCRIPTS) and (_fits(parts, wanted) or _fits(parts[:-1], wanted)):
                yield path


def customary_tags(path: str) -> list[str]:
    """Those that a file would have by default, were its `components` folder scanned."""
    _, folder, inner = f"/{path}".partition("/components/")
    tag = _tag(inner, "", by_path=True) if folder else ""
    return [tag, f"Lazy{tag}"] if tag else []


def _fits(parts: list[str], wanted: list[str]) -> bool:
    """Of several `**`, only the first stands for any number of folders."""
    if "**" in wanted and len(parts) >= len(wanted) - 1:
        at = wanted.index("**")
        wanted = [*wanted[:at], *["*"] * (len(parts) - len(wanted) + 1), *wanted[at + 1 :]]
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))


def _default_name(path: str) -> str:
    stem = splitext(basename(path))[0]
    stem = basename(dirname(path)) if stem == "index" else stem
    return re.sub(r"[-_.](\w)", lambda found: found[1].upper(), stem)


def _tag(path: str, prefix: str, by_path: bool) -> str:
    """`base/form/FormInput.vue` is `BaseFormInput`: folders that the name repeats are left out."""
    folder, stem = dirname(path), _MODE.sub("", splitext(basename(path))[0])
    if stem.lower() == "index":
        stem = "" if by_path else basename(folder)
    folders = [each for each in folder.split("/") if by_path and not each.startswith("(")]
    before, own = _WORD.findall(" ".join([prefix, *folders])), _WORD.findall(stem)
    lower = [each.lower() for each in own]
    repeated = (
        at
        for at in range(len(before))
        if [each.lower() for each in before[at:]] == lower[: len(before) - at]
    )
    words = [*before[: next(repeated, len(before))], *own]
    return "".join(each[0].upper() + each[1:] for each in words)
