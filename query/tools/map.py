"""`map`: an orientation in a repository, from the definitions that it relies on most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Literal, TypedDict

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN
from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError
from ...indexer.languages import is_code
from ..arguments.modules import files_by_module, module_files
from ..arguments.paths import files_at, files_ending, index_path
from ..arguments.symbols import find_symbols
from ..browse.folders import Folder
from ..browse.importance import Focus, Importance, MapEntry
from ..browse.map_text import entry_lines
from ..browse.module_graph import graph_lines
from ..browse.overview import by_build_unit, overview
from ..index.snapshot import File, Snapshot
from ..render.folders import under_folders
from .base import Call, Draft, Request, about

TREE_SHARE = 0.1  # of the budget
LEAST_FOR_DOCS = 500  # a smaller budget goes to names alone
MOST_LANGUAGES = 4
FEWEST_NAMES, MOST_NAMES = 4, 16  # for each module


class MapData(TypedDict):
    content: str


# The lines for a given size, and the files that they name.
Section = Callable[[int], tuple[list[str], list[str]]]


@dataclass(frozen=True, kw_only=True)
class Map(Request[MapData]):
    """Overview of a repository: modules, folders and the most relied-on definitions."""

    tool = "map"
    default_budget = 4096

    level: Literal["repo", "modules", "files"] = "repo"
    module: str | None = about("or folder")
    focus: Sequence[str] = about("paths or symbols", ())

    def run(self, call: Call) -> Draft[MapData]:
        files = _files_of(call, self.module) if self.module else call.snapshot.files
        if not files:
            return Draft({"content": ""}, "No files are indexed.", found=False)
        importance = Importance(call.snapshot, _focus(call, self.focus))
        head = [f"{show_path(self.module or call.repo.main_root.name)}: {_summary(files)}"]
        room = call.budget * CHARACTERS_PER_TOKEN * TREE_SHARE
        names_modules = self.level != "modules"
        head += overview(call.snapshot, importance, files, room, names_modules)
        head += graph_lines(
            call.snapshot, files, room * (0.6 if names_modules else 3), not names_modules
        )
        if self.level == "modules":
            most, section = _modules(importance, _by_module(call.snapshot, importance, files))
        else:
            most, section = _definitions(importance, files, self.level == "files", call.budget)

        def build(size: int) -> Draft[MapData]:
            lines, paths = section(size)
            content = "\n".join(head + lines)
            return Draft({"content": content}, content, paths=paths)

        return call.fit(most, build, least=0)


def _files_of(call: Call, module: str) -> list[File]:
    snapshot = call.snapshot
    numbers = module_files(snapshot, module)
    if not numbers:
        raise ScroogeError(
            f"no module or folder is called {show_path(module)}; the modules level lists them"
        )
    folder = snapshot.modules.folder_of(snapshot.file_at(numbers[0]).path)
    is_whole_unit = numbers in files_by_module(snapshot).values()
    below = files_at(snapshot, folder) if folder and is_whole_unit else []
    if set(below) > set(numbers):
        more = count_of(len(below) - len(numbers), "file")
        call.notes.append(f"other modules in its folder have {more}; give {show_path(folder)}/*")
    return list(map(snapshot.file_at, numbers))


def _focus(call: Call, arguments: Sequence[str]) -> Focus:
    snapshot, files, symbols = call.snapshot, [], []
    for argument in filter(None, arguments):
        found = list(map(snapshot.file_at, files_at(snapshot, index_path(snapshot, argument))))
        found = found or files_ending(snapshot, argument)
        named = [] if found else find_symbols(snapshot, argument, call.notes, call.rev)
        if not found and not named:
            raise ScroogeError(
                f"the focus {show_path(argument)} is no indexed file, folder or symbol; try find"
            )
        files += found
        symbols += named
    return Focus(files, symbols)


def _summary(files: Sequence[File]) -> str:
    counts = Counter(file.language for file in files if is_code(file.language))
    languages = [f"{name} {count}" for name, count in counts.most_common(MOST_LANGUAGES)]
    total = count_of(len(files), "file")
    return f"{total} ({', '.join(languages)})" if languages else total


def _definitions(
    importance: Importance, files: Sequence[File], every_file: bool, budget: int
) -> tuple[int, Section]:
    """With `every_file`, members have signatures, and files without definitions come last.

    Without it, only the project's own source is shown, if there is any among `files`.
    """
    source = files if every_file else [*filter(importance.is_source, files)] or files
    left_out = sum(is_code(file.language) for file in {*files} - {*source})

    def ranked() -> Iterator[MapEntry | File]:
        seen = set()
        for entry in importance.entries(source, in_brief=not every_file):
            seen.add(entry.file)
            yield entry
        if every_file or not seen:
            others = (file for file in files if file not in seen)
            yield from sorted(others, key=importance.of_file, reverse=True)

    remaining = ranked()
    items: list[MapEntry | File] = []

    def section(size: int) -> tuple[list[str], list[str]]:
        items.extend(islice(remaining, max(0, size + 1 - len(items))))
        entries = [each for each in items[:size] if isinstance(each, MapEntry)]
        by_path = entry_lines(entries, signatures=every_file, docs=budget >= LEAST_FOR_DOCS)
        by_path |= {each.path: [] for each in items[:size] if isinstance(each, File)}
        texts = {path: "".join(f"\n{line}" for line in each) for path, each in by_path.items()}
        lines = ["", *under_folders(texts, indents_text=True)]
        if size < len(items):
            lines.append("[top definitions only; for more: module, focus or a larger budget]")
        elif left_out:
            others = count_of(left_out, "file")
            lines.append(f"[not shown: {others} of tests, examples or scripts; give their folder]")
        return lines, list(by_path)

    return 2 * budget, section  # no entry takes less than half a token


def _modules(importance: Importance, modules: dict[str, list[File]]) -> tuple[int, Section]:
    groups = sorted(
        modules.items(),
        key=lambda group: -sum(map(importance.of_file, group[1])),
    )

    @cache
    def describe(place: int) -> tuple[str, list[str]]:
        name, members = groups[place]
        source = [*filter(importance.is_source, members)] or members
        entries = islice(importance.entries(source, members=False), MOST_NAMES)
        names = dict.fromkeys(each.chunk.qualified for each in entries)
        return f"{show_path(name)}: {_summary(members)}", list(names)

    def section(size: int) -> tuple[list[str], list[str]]:
        """Sizes beyond the number of modules add names to each."""
        lines = [""]
        for heading, names in map(describe, range(min(size, len(groups)))):
            shown = names[: FEWEST_NAMES + max(0, size - len(groups))]
            lines += [heading, " " + ", ".join(shown)] if shown else [heading]
        if size < len(groups):
            left = count_of(len(groups) - size, "more module")
            lines.append(f"[{left}: give a larger budget]")
        return lines, []

    return len(groups) + MOST_NAMES - FEWEST_NAMES, section


def _by_module(
    snapshot: Snapshot, importance: Importance, files: Sequence[File]
) -> dict[str, list[File]]:
    """Files by build unit. Folders stand in for modules outside any, and within the only one."""
    units = by_build_unit(snapshot, files)
    loose = units.pop("", []) if len(units) > 1 else units.popitem()[1]
    groups = defaultdict(list, units)
    root = Folder.holding(loose, importance.of_file)
    for file in loose:
        folder = root
        for name in file.path.split("/")[:-1]:
            folder = folder.folders[name]
            if folder.weight <= root.weight / 2:  # a weightier folder is split further
                break
        groups[folder.path or "."].append(file)
    return groups
