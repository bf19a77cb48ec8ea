"""The build unit, or module, that each file belongs to."""

from collections.abc import Iterable

_GRADLE_BUILDS = frozenset({"build.gradle", "build.gradle.kts"})
GRADLE_SETTINGS = frozenset({"settings.gradle", "settings.gradle.kts"})
_MANIFESTS = frozenset(
    {"package.json", "pyproject.toml", "pubspec.yaml", "Cargo.toml", "go.mod", "pom.xml"}
)


def is_build_file(name: str) -> bool:
    """Whether a file of this name can matter to `BuildUnits`."""
    return name in _MANIFESTS | _GRADLE_BUILDS | GRADLE_SETTINGS or name.endswith(".csproj")


class BuildUnits:
    """The build units of a tree. The repository's root is no module, even if it has a manifest."""

    def __init__(
        self,
        paths: Iterable[str],
        repositories: Iterable[str] = (),
        renamed: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`repositories` are the folders of those inside this one, each a unit in any case.

        `renamed` has the folder and name of each Gradle project that is not named by its path.
        """
        self._by_folder = {folder: folder for folder in repositories}
        builds: set[str] = set()
        roots = {"", *self._by_folder}
        for path in paths:
            folder, _, name = path.rpartition("/")
            if name in _MANIFESTS or name.endswith(".csproj"):
                self._by_folder[folder] = folder
            elif name in _GRADLE_BUILDS:
                builds.add(folder)
            elif name in GRADLE_SETTINGS:
                roots.add(folder)
        for folder in builds:
            # Gradle names a project from the nearest settings file down.
            root = folder
            while root not in roots:
                root = root.rpartition("/")[0]
            inner = folder[len(root) :].strip("/").replace("/", ":")
            self._by_folder[folder] = f":{inner}" if inner else folder
        self._by_folder |= {folder: name for folder, name in renamed if folder not in roots}
        self._by_folder[""] = ""
        self._nearest = {folder: folder for folder in self._by_folder}

    def of(self, path: str) -> str:
        """The nearest build unit around a file, or "" when there is none."""
        return self._by_folder[self.folder_of(path)]

    def folder_of(self, path: str) -> str:
        """That unit's folder, which unlike a Gradle name belongs to no other."""
        folder = start = path.rpartition("/")[0]
        while folder not in self._nearest:
            folder = folder.rpartition("/")[0]
        nearest = self._nearest[start] = self._nearest[folder]
        return nearest
