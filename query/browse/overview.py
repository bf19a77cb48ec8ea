"""The head of a map: modules, entry points, where the source lies, and what lies beside it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...indexer.base.wording import show_path
from ..index.snapshot import File, Snapshot
from .entry_points import entry_points
from .folders import Folder, FolderListing
from .importance import Importance

MODULES_SHARE, OTHERS_SHARE, STARTS_SHARE = 0.5, 0.2, 0.3  # of the room, at most
MOST_OTHERS = MOST_STARTS = 6
FEW_MODULES = 2
FEW_FILES = 3


def overview(
    snapshot: Snapshot, importance: Importance, files: Sequence[File], room: float, modules: bool
) -> list[str]:
    """Lines that fit in `room` characters. `modules` says whether to name those."""
    source = [file for file in files if importance.is_source(file)] or files
    units = by_build_unit(snapshot, files)
    weights = {name: sum(map(importance.of_file, each)) for name, each in units.items()}
    own = set(source)
    names = [name for name, members in units.items() if name and not own.isdisjoint(members)]
    names.sort(key=lambda name: -weights[name])
    labels = [f"{show_path(name)} ({len(units[name])})" for name in names if modules]
    first = _line("modules", labels, room * MODULES_SHARE, len(labels))
    starts = sorted(entry_points(snapshot, source), key=importance.of_file, reverse=True)
    labels = [show_path(file.path) for file in starts]
    first += _line("entry points", labels, room * STARTS_SHARE, MOST_STARTS)

    top = Folder.holding(source, importance.of_file)
    others = sorted(_without_source(Folder.holding(files, importance.of_file), top), key=_by_size)
    with_source = {snapshot.modules.folder_of(file.path) for file in source} - {""}
    if len(with_source) > FEW_MODULES:  # the tree is then of the main one, or of what is in none
        others = [f for f in others if snapshot.modules.folder_of(f"{f.path}/") not in with_source]
        main = max(units, key=weights.__getitem__)
        shown = units.get(main if 2 * weights[main] > sum(weights.values()) else "", [])
        top = Folder.holding(filter(own.__contains__, shown), importance.of_file)
    labels = [f"{show_path(each.path)}/ ({each.file_count})" for each in others]
    last = _line("other folders", labels, room * OTHERS_SHARE, MOST_OTHERS)
    tree = _tree(top.chain_end(), room - len("".join(first + last))) if top.folders else []
    return first + tree + last


def by_build_unit(snapshot: Snapshot, files: Sequence[File]) -> dict[str, list[File]]:
    """Those outside any come under "". Gradle builds may repeat a name: folders then stand in."""
    by_folder: defaultdict[str, list[File]] = defaultdict(list)
    for file in files:
        by_folder[snapshot.modules.folder_of(file.path)].append(file)
    names = Counter(members[0].module for members in by_folder.values())
    if max(names.values(), default=0) > 1:
        return dict(by_folder)
    return {members[0].module: members for members in by_folder.values()}


def _without_source(folder: Folder, source: Folder) -> Iterator[Folder]:
    """The outermost folders that `source` lacks, but for hidden ones and small, deep ones."""
    waiting = [(folder, source)]
    while waiting:
        folder, source = waiting.pop()
        for name, inner in folder.folders.items():
            if name in source.folders:
                waiting.append((inner, source.folders[name]))
            elif not name.startswith(".") and (inner.level == 1 or inner.file_count > FEW_FILES):
                yield inner


def _by_size(folder: Folder) -> tuple[int, str]:
    return -folder.file_count, folder.path


def _line(title: str, labels: Sequence[str], room: float, most: int) -> list[str]:
    def text(size: int) -> str:
        more = [f"+{len(labels) - size} more"] if size < len(labels) else []
        return f"{title}: {', '.join([*labels[:size], *more])}"

    sizes = range(1, min(most, len(labels)) + 1)
    size = bisect_right(sizes, room, key=lambda size: len(text(size)))
    return [text(size)] if size else []


def _tree(top: Folder, room: float) -> list[str]:
    """As many folders as fit in `room` characters."""
    listing = FolderListing(top, with_files=False)

    def lines(size: int) -> list[str]:
        first, *rest = listing.show(size)[0]
        return [f"source: {first}", *rest]

    sizes = range(min(len(listing), int(room)) + 1)
    size = bisect_right(sizes, room, key=lambda size: len("\n".join(lines(size))))
    return lines(size - 1) if size else []
