"""What a symbol depends on, and what depends on it."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from ...indexer.base.wording import count_of, show_path
from ..deadline import unfinished
from ..index.snapshot import File, Symbol
from ..resolver.graph import Edge, dependencies, dependents
from ..resolver.resolver import Resolver
from ..resolver.usages import Certainty
from .base import Call, Draft, Page, PagedRequest, PageFields
from .listing import TOP_LEVEL, by_file, hedged, more_definitions
from .subject import find_subject, no_definition

HEADINGS = {"forward": "uses", "reverse": "used by"}
# What a relation is called in each direction. A call goes without saying.
LABELS = {
    ("forward", "override"): "overridden",
    ("forward", "inherit"): "base",
    ("reverse", "inherit"): "subtype",
}
TOKENS_PER_DEFINITION = 400  # of the budget, for each one that the answer names


class Node(TypedDict):
    symbol: str
    path: str
    kind: str
    module: str
    line: int
    relation: NotRequired[str]
    certainty: NotRequired[Certainty]


class Dependencies(PageFields):
    symbol: str
    definitions: list[Node]
    forward: list[Node]
    reverse: list[Node]


@dataclass(frozen=True, kw_only=True)
class Deps(PagedRequest[Dependencies]):
    """What a symbol uses (forward) and what uses it (reverse), with subclasses and overrides."""

    tool = "deps"

    symbol: str
    direction: Literal["forward", "reverse", "both"] = "both"

    def run(self, call: Call) -> Draft[Dependencies]:
        resolver = Resolver(call.snapshot)
        symbols = find_subject(call, resolver, self.symbol).symbols
        found = {
            direction: find(resolver, symbols)
            for direction, find in (("forward", dependencies), ("reverse", dependents))
            if self.direction in (direction, "both")
        }
        edges = [(direction, edge) for direction, each in found.items() for edge in each]
        edges.sort(key=lambda pair: pair[1].certainty != "resolved")
        shown = symbols[: 1 + call.budget // TOKENS_PER_DEFINITION]
        header = [f"{s.chunk.qualified} {show_path(s.file.path)}:{s.lines}" for s in shown]
        if left := len(symbols) - len(shown):
            header.append(more_definitions(left))
        so_far = " so far" if unfinished() else ""
        totals = (f"{HEADINGS[k]} {count_of(len(v), 'symbol')}{so_far}" for k, v in found.items())
        header.append("; ".join(totals) if symbols else no_definition(call, self.symbol))

        def build(page: Page[tuple[str, Edge]]) -> Draft[Dependencies]:
            data: Dependencies = {
                "symbol": self.symbol,
                "definitions": [_node(each.file, each, each.chunk.line) for each in shown],
                "forward": [_linked(edge) for key, edge in page.items if key == "forward"],
                "reverse": [_linked(edge) for key, edge in page.items if key == "reverse"],
                **page.fields(),
            }
            rows = by_file(_row(*item) for item in page.items)
            lines = [*(() if page.offset else header), *rows, *page.footer("symbol")]
            paths = [edge.file.path for _, edge in page.items]
            return Draft(data, "\n".join(lines), bool(symbols), paths=paths)

        with call.wrapping_up():
            return call.page(edges, self.offset, build)


def _node(file: File, symbol: Symbol | None, line: int) -> Node:
    name, kind = (symbol.chunk.qualified, symbol.chunk.kind) if symbol else ("", "generic_block")
    name = name or TOP_LEVEL
    return {"symbol": name, "path": file.path, "kind": kind, "module": file.module, "line": line}


def _linked(edge: Edge) -> Node:
    node = _node(edge.file, edge.symbol, edge.line)
    return {**node, "relation": edge.relation, "certainty": edge.certainty}


def _row(direction: str, edge: Edge) -> tuple[str, str, str]:
    heading = hedged(HEADINGS[direction], edge.certainty)
    label = LABELS.get((direction, edge.relation), edge.relation)
    suffix = "" if label in ("call", "other") else f" ({label})"
    return heading, edge.file.path, f"{edge.line} {edge.name or TOP_LEVEL}{suffix}"
