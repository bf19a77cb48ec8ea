"""The graph of a repository's build modules, whatever their build systems."""

from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import basename
from typing import Literal, NamedTuple

from ..deadline import check_deadline
from ..index.snapshot import Snapshot
from ..manifests.files import once
from . import gradle, packages, projects
from .model import DEV, TEST, Build, BuildModule, Dependency

Direction = Literal["forward", "reverse"]
NOT_SHIPPED = (TEST, DEV)
_READERS = (
    *(gradle.read, packages.read_cargo, packages.read_npm, packages.read_go),
    *(projects.read_maven, projects.read_dotnet),
)


class Reached(NamedTuple):
    module: BuildModule
    edge: Dependency  # the last on the way
    distance: int
    scope: str  # `test` or `dev` if every way has such a step, or else that of `edge`
    via: BuildModule


class ModuleGraph:
    def __init__(self, builds: Iterable[Build]) -> None:
        self.modules: list[BuildModule] = []
        self._unread: dict[BuildModule, dict[str, str]] = {}  # that of its build system
        self._edges: dict[tuple[BuildModule, Direction], list[Dependency]] = {}
        strongest: dict[tuple[BuildModule, BuildModule], Dependency] = {}
        for build in builds:
            self.modules += build.modules
            self._unread |= dict.fromkeys(build.modules, build.unread)
            for each in sorted(build.dependencies, key=lambda e: (e.scope in NOT_SHIPPED, e.scope)):
                strongest.setdefault((each.source, each.target), each)
        for source, target in sorted(strongest):
            if source != target:
                self._edges.setdefault((source, "forward"), []).append(strongest[source, target])
                self._edges.setdefault((target, "reverse"), []).append(strongest[source, target])
        self._names = Counter(each.name for each in self.modules)
        self._folders = Counter(each.folder for each in self.modules)

    def edges(self, module: BuildModule, direction: Direction = "forward") -> list[Dependency]:
        return self._edges.get((module, direction), [])

    def label(self, module: BuildModule) -> str:
        """The shortest of its name, folder and manifest that means no other module."""
        if self._names[module.name] == 1:
            return module.name
        is_alone = module.folder and self._folders[module.folder] == 1
        return module.folder if is_alone else module.manifest

    def named(self, text: str, path: str | None = None) -> list[BuildModule]:
        """By name, or else by folder or manifest at `path`, or else by a shorter name."""
        return (
            [each for each in self.modules if each.name == text]
            or [each for each in self.modules if path in (each.folder, each.manifest)]
            or [each for each in self.modules if text in each.aliases]
            or [each for each in self.modules if text and text == basename(each.folder)]
        )

    def reach(self, start: BuildModule, direction: Direction, depth: int) -> list[Reached]:
        """The nearest first.

        What a module's tests need is not passed on to the modules that use it. So such an edge
        only starts a way forward, and ends a way in reverse.
        """
        shipped = {each.module: each for each in self._walk(start, direction, depth, False)}
        found = []
        for each in self._walk(start, direction, depth, True):
            # A direct dependency is given as it is declared.
            found.append(each if each.distance == 1 else shipped.get(each.module, each))
        return sorted(found, key=lambda each: each.distance)

    def _walk(
        self, start: BuildModule, direction: Direction, depth: int, with_tests: bool
    ) -> Iterator[Reached]:
        is_forward = direction == "forward"
        seen, followed, level = {start}, {start}, [(start, "")]
        for distance in range(1, depth + 1):
            following = []
            for via, inherited in level:
                check_deadline()
                for edge in self.edges(via, direction):
                    other = edge.target if is_forward else edge.source
                    minor = edge.scope if edge.scope in NOT_SHIPPED else ""
                    if minor and (not with_tests or (is_forward and distance > 1)):
                        continue
                    if other not in seen:
                        seen.add(other)
                        yield Reached(other, edge, distance, inherited or edge.scope, via)
                    if other not in followed and (is_forward or not minor):
                        followed.add(other)
                        following.append((other, inherited or minor))
            if not (level := following):
                return

    def ways(self, start: BuildModule, end: BuildModule) -> list[list[Dependency]]:
        """The shortest way through each of the start's own dependencies, the shortest first."""
        next_edge: dict[BuildModule, Dependency] = {}
        waiting = [end]
        for module in waiting:
            check_deadline()
            for edge in self.edges(module, "reverse"):
                is_new = edge.source not in next_edge and edge.source not in (start, end)
                if is_new and edge.scope not in NOT_SHIPPED:
                    next_edge[edge.source] = edge
                    waiting.append(edge.source)
        ways = [[e] for e in self.edges(start) if e.target == end or e.target in next_edge]
        for way in ways:
            while way[-1].target != end:
                way.append(next_edge[way[-1].target])
        return sorted(ways, key=lambda way: (way[0].scope in NOT_SHIPPED, len(way)))

    def unread_around(self, module: BuildModule) -> list[str]:
        """The places in its build that may declare more than the graph has."""
        inside = f"{module.folder}/".startswith
        unread = self._unread[module]
        return [place for place, root in unread.items() if not root or inside(f"{root}/")]


@once
def module_graph(snapshot: Snapshot) -> ModuleGraph:
    return ModuleGraph(read(snapshot) for read in _READERS)
