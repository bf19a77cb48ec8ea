"""What a symbol depends on, what depends on it, and the call paths from it to another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal, NotRequired, TypedDict, get_args

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN
from ...indexer.base.wording import count_of, show_path
from ...indexer.display.injection import what_it_binds
from ...indexer.errors import ScroogeError
from ..deadline import unfinished, until_deadline
from ..flows.model import Path
from ..flows.paths import MOST_PATHS, find_paths
from ..flows.reach import MOST_FOLLOWED, Direction, Link, Reach
from ..flows.text import CallPath, no_path, path_data, path_lines
from ..index.snapshot import File, Symbol
from ..render.folders import under_folders
from ..resolver.mentions import MentionKind, Occurrence, grep_size, mentions, occurrences
from ..resolver.outline import grouped
from ..resolver.resolver import Resolver
from ..resolver.usages import Certainty
from .base import Call, Draft, Page, PagedRequest, PageFields, about
from .deps_modules import module_answer
from .listing import TOP_LEVEL, more_definitions
from .subject import find_subject, no_definition

HEADINGS = {"forward": "uses", "reverse": "used by"}
# What a relation is called in each direction. A call goes without saying.
LABELS = {
    ("forward", "override"): "overridden",
    ("forward", "inherit"): "base",
    ("reverse", "inherit"): "subtype",
}
TOKENS_PER_DEFINITION = 400  # of the budget, for each one that the answer names
TOKENS_PER_MENTION = 200
MOST_DEPTH = 10


class Node(TypedDict):
    symbol: str
    path: str
    kind: str
    module: str
    line: int
    relation: NotRequired[str]
    certainty: NotRequired[Certainty]
    distance: NotRequired[int]  # from 2 on
    via: NotRequired[str]
    binds: NotRequired[str]


class Mention(TypedDict):
    path: str
    line: int
    kind: MentionKind


class Searched(TypedDict):
    definitions: int
    depth: int
    complete: bool


class Dependencies(PageFields):
    symbol: str
    definitions: list[Node]
    forward: list[Node]
    reverse: list[Node]
    mentions: NotRequired[list[Mention]]
    totalMentions: NotRequired[int]
    paths: NotRequired[list[CallPath]]
    searched: NotRequired[Searched]
    modulePaths: NotRequired[list[list[Node]]]


@dataclass(frozen=True, kw_only=True)
class Deps(PagedRequest[Dependencies]):
    """What a symbol or build module uses (forward) and what uses it (reverse), with overrides."""

    tool = "deps"

    symbol: str
    direction: Literal["forward", "reverse", "both"] = "both"
    depth: int = 1
    to: str | None = about("a symbol: gives call paths to it, through callbacks too")

    def run(self, call: Call) -> Draft[Dependencies]:
        if not 1 <= self.depth <= MOST_DEPTH:
            raise ScroogeError(f"depth is {self.depth}; give 1 to {MOST_DEPTH}")
        if self.to is not None and self.direction == "reverse":
            raise ScroogeError("call paths run forward; for the reverse, swap the two symbols")
        if of_module := module_answer(call, self):
            return of_module
        resolver = Resolver(call.snapshot)
        symbols = find_subject(call, resolver, self.symbol).symbols
        if self.to is None:
            return self._links(call, resolver, symbols)
        return self._paths(call, resolver, symbols, self.to)

    def _links(self, call: Call, resolver: Resolver, symbols: list[Symbol]) -> Draft[Dependencies]:
        directions = [each for each in get_args(Direction) if self.direction in (each, "both")]
        reaches = {each: Reach(resolver, symbols, each, self.depth) for each in directions}
        links = [link for reach in reaches.values() for link in reach.links]
        links.sort(key=lambda link: (link.distance, link.edge.certainty != "resolved"))
        if any(reach.is_cut_short for reach in reaches.values()):
            call.notes.append(f"only the nearest {MOST_FOLLOWED} symbols were followed")
        named = _occurrences(call, symbols) if "reverse" in reaches else []
        hidden = _possible_uses(named, symbols, links)
        mentioned = hidden[: 1 + call.budget // TOKENS_PER_MENTION]
        shown = symbols[: 1 + call.budget // TOKENS_PER_DEFINITION]

        header = [f"{s.chunk.qualified} {show_path(s.file.path)}:{s.lines}" for s in shown]
        if left := len(symbols) - len(shown):
            header.append(more_definitions(left))
        so_far = " so far" if unfinished() else ""
        totals = [f"{HEADINGS[k]} {count_of(len(v.links), 'symbol')}" for k, v in reaches.items()]
        summary = "; ".join(each + so_far for each in totals)
        summary += "; ? is possible" if any(k.edge.certainty == "possible" for k in links) else ""
        header.append(summary if symbols else no_definition(call, self.symbol))
        header += _mention_lines(mentioned, len(hidden))
        # With `rg`, an agent would search for the name, and read the definition.
        read = sum(len(line) + 1 for s in shown for line in s.source) if "forward" in reaches else 0

        def build(page: Page[Link]) -> Draft[Dependencies]:
            data = self._data(shown, page)
            for link in page.items:
                data[link.direction].append(_linked(link))
            if hidden:
                data["mentions"] = [
                    {"path": each.file.path, "line": each.line, "kind": each.kind}
                    for each in ([] if page.offset else mentioned)
                ]
                data["totalMentions"] = len(hidden)
            lines = [*(() if page.offset else header), *_rows(page.items)]
            edges = [link.edge for link in page.items]
            others = (k.edge for k in page.items if k.direction == "forward" or k.distance > 1)
            size = _size_of_lines((edge.file, edge.line) for edge in others)
            size += (grep_size(named) + read) * (len(edges) / page.total if page.total else 1)
            paths, baseline = [edge.file.path for edge in edges], ceil(size / CHARACTERS_PER_TOKEN)
            text, footer = "\n".join(lines), page.footer("symbol")
            return Draft(data, text, bool(symbols), footer=footer, paths=paths, baseline=baseline)

        with call.wrapping_up():
            return call.page(links, self.offset, build)

    def _paths(
        self, call: Call, resolver: Resolver, starts: list[Symbol], to: str
    ) -> Draft[Dependencies]:
        targets = find_subject(call, resolver, to).symbols
        if not (starts and targets):
            reason = no_definition(call, to if starts else self.symbol)
            data = self._data([], Page([], 0, 0))
            data["paths"] = []
            return Draft(data, reason, False, [reason] if call.format == "json" else [])
        search = find_paths(resolver, starts, targets)
        if len(search.paths) == MOST_PATHS:
            call.notes.append(f"the {MOST_PATHS} shortest paths; there may be more")

        def build(page: Page[Path]) -> Draft[Dependencies]:
            data = self._data(starts[:1], page)
            data["paths"] = list(map(path_data, page.items))
            data["searched"] = {
                "definitions": search.definitions,
                "depth": search.depth,
                "complete": search.is_exhausted,
            }
            lines = path_lines(page.items) if page.total else [no_path(self.symbol, to, search)]
            text, footer = "\n".join(lines), page.footer("path")
            paths = [scope.file.path for each in page.items for scope in each.scopes]
            return Draft(
                data,
                text,
                bool(page.total),
                footer=footer,
                paths=paths,
                baseline=_reading(page.items),
            )

        with call.wrapping_up():
            return call.page(search.paths, self.offset, build)

    def _data(self, symbols: Sequence[Symbol], page: Page[Link] | Page[Path]) -> Dependencies:
        return {
            "symbol": self.symbol,
            "definitions": [_node(each.file, each, each.chunk.line) for each in symbols],
            "forward": [],
            "reverse": [],
            **page.fields(),
        }


def _occurrences(call: Call, symbols: Sequence[Symbol]) -> list[Occurrence]:
    names = dict.fromkeys(each.chunk.name for each in symbols)
    return until_deadline("mentions", (o for n in names for o in occurrences(call.snapshot, n)))


def _possible_uses(
    named: Sequence[Occurrence], symbols: Sequence[Symbol], links: Sequence[Link]
) -> list[Occurrence]:
    """Where no user was traced, the strings and unparsed text that may hide one."""
    if any(link.direction == "reverse" and link.edge.is_traced for link in links):
        return []
    own = {(each.file.path, each.chunk.line) for each in symbols}
    return [each for each in mentions(named, own) if each.kind in ("string", "text")]


def _mention_lines(shown: Sequence[Occurrence], total: int) -> Iterator[str]:
    if shown:
        rest = ", all in lookup" if total > len(shown) else ""
        yield f"named in strings or unparsed text on {count_of(total, 'line')}{rest}:"
        by_path = grouped(shown, lambda each: each.file.path).items()
        yield from under_folders({p: ":" + ",".join(str(o.line) for o in os) for p, os in by_path})


def _size_of_lines(places: Iterable[tuple[File, int]]) -> int:
    """The characters that `rg -n` prints for them."""
    return sum(len(f"{file.path}:{line}:{file.lines[line - 1]}\n") for file, line in places)


def _reading(paths: Sequence[Path]) -> int:
    """The tokens of an `rg` line for each definition, and of reading it up to its call."""
    read: dict[Symbol, int] = {}
    for path in paths:
        for scope, step in zip(path.scopes, [*path.steps, None], strict=True):
            if scope.symbol:
                read[scope.symbol] = max(read.get(scope.symbol, 0), step.line if step else 0)
    size = _size_of_lines((each.file, each.chunk.line) for each in read)
    size += sum(len(t) + 1 for s, last in read.items() for t in s.file.lines[s.chunk.line : last])
    return ceil(size / CHARACTERS_PER_TOKEN)


def _node(file: File, symbol: Symbol | None, line: int) -> Node:
    name, kind = (symbol.chunk.qualified, symbol.chunk.kind) if symbol else ("", "generic_block")
    name = name or TOP_LEVEL
    return {"symbol": name, "path": file.path, "kind": kind, "module": file.module, "line": line}


def _linked(link: Link) -> Node:
    edge = link.edge
    node = _node(edge.file, edge.symbol, edge.line)
    node["relation"], node["certainty"] = edge.relation, edge.certainty
    if binds := edge.symbol and what_it_binds(edge.symbol.chunk):
        node["binds"] = binds.removeprefix("binds ")
    if link.via:
        node["distance"], node["via"] = link.distance, link.via
    return node


def _rows(links: Sequence[Link]) -> Iterator[str]:
    """A line for each file."""
    sections = grouped(links, lambda link: (link.direction, link.distance))
    for (direction, distance), section in sorted(sections.items()):
        yield HEADINGS[direction] + (f", {distance} steps away:" if distance > 1 else ":")
        by_path = grouped(section, lambda link: link.edge.file.path)
        yield from under_folders({path: f":{_entries(each)}" for path, each in by_path.items()})


def _entries(links: Sequence[Link]) -> str:
    """An owner is said once, as in `7 Cart.add, 12 .remove`, and so is the way to them."""
    groups, known_owner = [], None
    for via, group in grouped(links, lambda link: link.via).items():
        entries = []
        for direction, edge, *_ in group:
            owner = edge.name.rpartition(".")[0]
            name = edge.name.removeprefix(owner) if owner == known_owner else edge.name
            known_owner = owner or edge.name
            label = LABELS.get((direction, edge.relation), edge.relation)
            label = (edge.symbol and what_it_binds(edge.symbol.chunk)) or label
            hedge = "?" if edge.certainty == "possible" else ""
            remark = "" if label in ("call", "other") else f" ({label})"
            entries.append(f"{edge.line}{hedge} {name or TOP_LEVEL}{remark}")
        groups.append(", ".join(entries) + (f" via {via}" if via else ""))
    return "; ".join(groups)
