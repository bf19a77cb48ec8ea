"""What a file's path says about it: tags, and the build unit that it belongs to."""

import re
from collections.abc import Iterable

_PATH_TAGS = {
    "test": re.compile(
        r"(?:^|/)(?:(?i:tests?|specs|__tests?__|__mocks__|__fixtures__|__snapshots__|testdata|e2e"
        r"|[^/]+[._-]tests?|testfixtures)|spec|[a-zA-Z]+Tests?)/"
        r"|(?:^|/)(?:tests?[_-][^/]*|tests?\.\w+|conftest\.py"
        r"|[^/]*(?:[._-](?:tests?|spec|unittest|test-d)|[a-zA-Z0-9]Tests?|[a-z0-9]IT)\.\w+"
        r"|[^/]*\.bats)$"
    ),
    "generated": re.compile(
        r"(?:^|/)(?:generated|__generated__)/"
        r"|(?:\.(?:g|g\.i|freezed|gr|mocks|gen|generated|pb|pb\.gw|pbgrpc|[dD]esigner|min)"
        r"|_(?:pb2|pb2_grpc|pb|generated|gen))\.\w+$"
    ),
    "manifest": re.compile(r"(?:^|/)AndroidManifest\.xml$"),
    "navigation": re.compile(r"(?:^|/)res/navigation[^/]*/"),
    "layout": re.compile(r"(?:^|/)res/layout[^/]*/"),
    "gradle": re.compile(
        r"\.gradle(?:\.kts)?$|(?:^|/)(?:gradle\.properties|libs\.versions\.toml)$"
    ),
}
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".po", ".pot", ".tex")
_FRONT_FILES = ("__init__", "index", "mod")
_GRADLE_BUILDS = frozenset({"build.gradle", "build.gradle.kts"})
_GRADLE_SETTINGS = frozenset({"settings.gradle", "settings.gradle.kts"})
_MANIFESTS = frozenset(
    {"package.json", "pyproject.toml", "pubspec.yaml", "Cargo.toml", "go.mod", "pom.xml"}
)


def path_tags(path: str) -> tuple[str, ...]:
    return tuple(tag for tag, pattern in _PATH_TAGS.items() if pattern.search(path))


def is_prose(path: str) -> bool:
    if path.endswith(_PROSE):
        return not path.endswith("CMakeLists.txt")
    name = path[-1].isupper() and path.rpartition("/")[2]
    return bool(name) and name.isupper() and name != "BUILD"  # such as README


def title_path(path: str) -> list[str]:
    """Its folders and its name without extensions, unless the file only stands for its folder."""
    *folders, name = path.split("/")
    title = name.lstrip(".").partition(".")[0]
    return folders if folders and title in _FRONT_FILES else [*folders, title]


class BuildUnits:
    """The build units of a tree. The repository's root is no module, even if it has a manifest."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_folder: dict[str, str] = {}
        builds: set[str] = set()
        roots = {""}
        for path in paths:
            folder, _, name = path.rpartition("/")
            if name in _MANIFESTS or name.endswith(".csproj"):
                self._by_folder[folder] = folder
            elif name in _GRADLE_BUILDS:
                builds.add(folder)
            elif name in _GRADLE_SETTINGS:
                roots.add(folder)
        for folder in builds:
            # Gradle names a project from the nearest settings file down.
            root = folder
            while root not in roots:
                root = root.rpartition("/")[0]
            inner = folder[len(root) :].strip("/").replace("/", ":")
            self._by_folder[folder] = f":{inner}" if inner else folder
        self._by_folder[""] = ""

    def of(self, path: str) -> str:
        """The nearest build unit around a file, or "" when there is none."""
        folder = start = path.rpartition("/")[0]
        while folder not in self._by_folder:
            folder = folder.rpartition("/")[0]
        module = self._by_folder[start] = self._by_folder[folder]
        return module
