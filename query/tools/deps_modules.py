"""`deps` of a build module: the modules that it uses, and those that use it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import TYPE_CHECKING, get_args

from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError
from ..arguments.fields import find_with_fields
from ..arguments.limits import check_length
from ..arguments.paths import index_path
from ..resolver.outline import grouped
from ..structure.model import BuildModule, Dependency
from ..structure.modules import Direction, ModuleGraph, Reached, module_graph
from .base import Call, Draft, Page

if TYPE_CHECKING:
    from .deps import Dependencies, Deps, Node

PREFIX = "module:"  # asks for the module, where a symbol has the same name
MOST_LISTED = 8
MOST_UNREAD = 3
_HEADINGS = {"forward": "uses", "reverse": "used by"}


def module_answer(call: Call, request: Deps) -> Draft[Dependencies] | None:
    """None if the request is about symbols."""
    text = request.symbol.strip()
    check_length("symbol", text, call.settings)
    graph = module_graph(call.snapshot)
    is_explicit = any(each.startswith(PREFIX) for each in (text, request.to or ""))
    if not is_explicit and not _named(call, graph, text) and not text.startswith(":"):
        return None
    if not is_explicit and _is_symbol(call, text):
        if _named(call, graph, text):
            call.notes.append(f"for the build module, ask for {PREFIX}{show_path(text)}")
        return None
    if text.startswith("::") and not is_explicit:  # a global name of C++
        return None
    module = _the_module(call, graph, text)
    if unread := graph.unread_around(module):
        places = _some([show_path(each) for each in unread], MOST_UNREAD)
        call.notes.append(f"not followed, and may add dependencies: {places}")
    if request.to is None:
        return _links(call, request, graph, module)
    return _ways(call, request, graph, module, _the_module(call, graph, request.to.strip()))


def _is_symbol(call: Call, text: str) -> bool:
    """A README's heading has no dependencies, so it does not hide the module that it names."""
    with suppress(ScroogeError):
        found = find_with_fields(call.snapshot, text, [], call.rev)
        return any(each.chunk.kind != "section" for each in found)
    return False


def _named(call: Call, graph: ModuleGraph, text: str) -> list[BuildModule]:
    path = None
    with suppress(ScroogeError):  # it need not be a path at all
        path = index_path(call.snapshot, text) if text else None
    return graph.named(text, path)


def _the_module(call: Call, graph: ModuleGraph, argument: str) -> BuildModule:
    text = argument.removeprefix(PREFIX)
    found = _named(call, graph, text)
    if len(found) == 1:
        return found[0]
    if found:
        choices = _some([show_path(graph.label(each)) for each in found], MOST_LISTED)
        raise ScroogeError(f"{len(found)} modules are called {show_path(text)}; give {choices}")
    near = get_close_matches(text, list(map(graph.label, graph.modules)), MOST_LISTED, 0)
    hint = f"the nearest are {show_path(', '.join(near))}" if near else "there are none"
    raise ScroogeError(f"no build module is called {show_path(text)}; {hint}")


def _some(items: Sequence[str], most: int) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def _links(
    call: Call, request: Deps, graph: ModuleGraph, module: BuildModule
) -> Draft[Dependencies]:
    directions = [each for each in get_args(Direction) if request.direction in (each, "both")]
    reached = {each: graph.reach(module, each, request.depth) for each in directions}
    links = [(direction, each) for direction, found in reached.items() for each in found]
    links.sort(key=lambda link: link[1].distance)
    totals = (f"{_HEADINGS[k]} {count_of(len(v), 'module')}" for k, v in reached.items())
    header = [f"module {show_path(module.name)} {show_path(module.manifest)}", "; ".join(totals)]

    def build(page: Page[tuple[Direction, Reached]]) -> Draft[Dependencies]:
        data = _data(request, graph, module, page)
        for direction, each in page.items:
            node = _node(graph, each.module, each.edge)
            node["relation"], node["certainty"] = each.scope or "dependency", "resolved"
            if each.distance > 1:
                node["distance"], node["via"] = each.distance, graph.label(each.via)
            data[direction].append(node)
        text = "\n".join([*(() if page.offset else header), *_rows(graph, page.items)])
        paths = [module.manifest, *(each.edge.path for _, each in page.items)]
        return Draft(data, text, footer=page.footer("module"), paths=paths)

    return call.page(links, request.offset, build)


def _rows(graph: ModuleGraph, links: Sequence[tuple[Direction, Reached]]) -> Iterator[str]:
    """A direct dependency has the line that declares it. Those further off go by their way."""
    sections = grouped(links, lambda link: (link[0], link[1].distance))
    for (direction, distance), section in sorted(sections.items()):
        yield _HEADINGS[direction] + (f", {distance} steps away:" if distance > 1 else ":")
        for via, group in grouped((each for _, each in section), lambda each: each.via).items():
            names = [_marked(graph, each.module, each.scope) for each in group]
            if distance > 1:
                yield f" {', '.join(names)} via {show_path(graph.label(via))}"
                continue
            for name, (other, edge, *_) in zip(names, group, strict=True):
                if direction == "reverse" or edge.path != via.manifest:
                    yield f" {name} {show_path(edge.path)}:{edge.line}"
                else:
                    yield f" {name} {show_path(other.folder or '.')}/"


def _marked(graph: ModuleGraph, module: BuildModule, scope: str) -> str:
    return show_path(graph.label(module) + (f" ({scope})" if scope else ""))


def _ways(
    call: Call, request: Deps, graph: ModuleGraph, start: BuildModule, end: BuildModule
) -> Draft[Dependencies]:
    first, last = show_path(graph.label(start)), show_path(graph.label(end))
    reverse = f", but {last} depends on {first}" if graph.ways(end, start) else ""

    def build(page: Page[list[Dependency]]) -> Draft[Dependencies]:
        data = _data(request, graph, start, page)
        data["modulePaths"] = []
        lines = []
        for way in page.items:
            nodes = [_node(graph, edge.target, edge) for edge in way]
            for node, edge in zip(nodes, way, strict=True):
                node["relation"] = edge.scope or "dependency"
            data["modulePaths"].append(nodes)
            lines.append(" -> ".join([first, *(_marked(graph, e.target, e.scope) for e in way)]))
        text = "\n".join(lines) if page.total else f"{first} does not depend on {last}{reverse}."
        paths = [edge.path for way in page.items for edge in way]
        return Draft(data, text, bool(page.total), footer=page.footer("path"), paths=paths)

    return call.page(graph.ways(start, end), request.offset, build)


def _data(request: Deps, graph: ModuleGraph, module: BuildModule, page: Page) -> Dependencies:
    return {
        "symbol": request.symbol,
        "definitions": [_node(graph, module)],
        "forward": [],
        "reverse": [],
        **page.fields(),
    }


def _node(graph: ModuleGraph, module: BuildModule, edge: Dependency | None = None) -> Node:
    """Its place is where the dependency is declared."""
    path, line = (edge.path, edge.line) if edge else (module.manifest, 1)
    name = graph.label(module)
    return {"symbol": name, "path": path, "kind": "module", "module": module.folder, "line": line}
