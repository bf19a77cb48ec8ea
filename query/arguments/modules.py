"""From a `module` argument to its files."""

from ..index.snapshot import Snapshot
from ..structure.modules import module_graph
from .paths import composed, files_at, index_path


def files_by_module(snapshot: Snapshot) -> dict[str, list[int]]:
    """The numbers of each build unit's files, in the order of their paths."""

    def group() -> dict[str, list[int]]:
        paths, found = snapshot.column("path"), {}
        for number in snapshot.file_numbers:
            if module := snapshot.modules.of(paths[number]):
                found.setdefault(composed(module), []).append(number)
        return found

    return snapshot.memo(files_by_module, group)


def module_files(snapshot: Snapshot, argument: str) -> list[int]:
    """The files of the build unit with this name or path, or else those at the path.

    `folder/*` is all that a folder holds, even if it is a build unit with others inside it.
    """
    if argument.endswith("/*"):
        return files_at(snapshot, index_path(snapshot, argument.removesuffix("*")))
    modules, name = files_by_module(snapshot), composed(argument)
    if named := modules.get(name) or modules.get(f":{name}"):  # Gradle's names start with a colon
        return named
    path = index_path(snapshot, argument)
    return modules.get(composed(path)) or files_at(snapshot, path) or _declared(snapshot, name)


def _declared(snapshot: Snapshot, name: str) -> list[int]:
    """By the name that `deps` shows, such as a crate's or one that Gradle's settings give."""
    folders = {each.folder for each in module_graph(snapshot).named(name)}
    paths, folder_of = snapshot.column("path"), snapshot.modules.folder_of
    units = {folder_of(f"{each}/") for each in folders}  # without the modules inside them
    inside = (number for each in sorted(folders) for number in files_at(snapshot, each))
    return list(dict.fromkeys(each for each in inside if folder_of(paths[each]) in units))
