"""The lines of a map that say which build module uses which."""

from collections.abc import Sequence

from ...indexer.base.wording import show_path
from ...indexer.source.roles import is_auxiliary
from ..index.roles import role_path
from ..index.snapshot import File, Snapshot
from ..structure.modules import NOT_SHIPPED, module_graph

HEADING = "module graph:"
_MORE = " +{} more: deps MODULE"


def graph_lines(
    snapshot: Snapshot, files: Sequence[File], room: float, is_whole: bool
) -> list[str]:
    """For the modules among `files`, in `room` characters.

    Unless `is_whole`, what only tests and examples need is left out.
    """
    hidden = ("parent",) if is_whole else ("parent", *NOT_SHIPPED)
    graph, by_path = module_graph(snapshot), {file.path: file for file in files}
    users: dict[tuple[str, ...], list[str]] = {}  # those that use the same modules share a line
    for module in graph.modules:
        file = by_path.get(module.manifest)
        edges = [each for each in graph.edges(module) if each.scope not in hidden]
        is_minor = file and is_auxiliary(role_path(snapshot, file.path), file.tags)
        if file and edges and (is_whole or not is_minor):
            marks = (f" ({each.scope})" if each.scope in NOT_SHIPPED else "" for each in edges)
            used = tuple(graph.label(e.target) + mark for e, mark in zip(edges, marks, strict=True))
            users.setdefault(used, []).append(graph.label(module))
    lines, left = [], 0
    room -= len(HEADING) + len(_MORE)
    for used in sorted(users, key=len, reverse=True):
        line = " " + show_path(f"{', '.join(users[used])} -> {', '.join(used)}")
        if len(line) < room:
            lines.append(line)
            room -= len(line) + 1
        else:
            left += len(users[used])
    return [HEADING, *lines, *([_MORE.format(left)] if left else [])] if lines else []
