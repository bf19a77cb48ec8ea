"""`explore`: from a question, an issue or a stack trace to the source, in one call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from ...indexer.base.shorten import shorten
from ...indexer.base.tokens import CHARACTERS_PER_TOKEN
from ..explore.excerpts import LONGEST_LINE, Excerpt
from ..explore.findings import Explorer
from ..explore.layout import Layout, lay_out
from ..explore.selection import Shown
from ..flows.text import CallPath, path_data
from ..index.snapshot import Symbol
from ..render.source import runs
from ..resolver.graph import Edge
from ..resolver.usages import Certainty
from ..retrieval.filters import Filters
from ..retrieval.pipeline import why_nothing
from .base import Call, Draft, Request
from .search import WEAK, Search

MOVED = "the trace is from another version of the code, so its frames were found by name"


class Place(TypedDict):
    path: str
    lines: str
    symbol: str
    kind: str


class Part(TypedDict):
    lines: str
    source: str


class Definition(Place):
    parts: list[Part]


class Line(TypedDict):
    path: str
    line: int
    symbol: str


class Neighbour(Line):
    certainty: Certainty


class ExploreData(TypedDict):
    definitions: list[Definition]
    paths: list[CallPath]
    frames: list[Line]
    candidates: list[Place]
    callers: list[Neighbour]
    callees: list[Neighbour]
    tests: list[str]
    totalCallers: int | None  # none if they were not looked for
    totalCallees: int | None
    totalFrames: NotRequired[int]  # these two only if their list was cut
    totalTests: NotRequired[int]


@dataclass(frozen=True, kw_only=True)
class Explore(Request[ExploreData]):
    """Start here, with a question, issue, stack trace or names. Gives the best source, call paths,
    callers and tests."""

    tool = "explore"
    default_budget = 2500

    query: str

    def run(self, call: Call) -> Draft[ExploreData]:
        evidence = Search(query=self.query).evidence(call)
        if evidence is None:
            return _nothing(call, "No words to search for; grep finds punctuation.")
        explorer = Explorer(call.snapshot, evidence, lambda t: Search(query=t).evidence(call))
        findings = explorer.findings()
        if not findings.leads:
            return _nothing(call, why_nothing(evidence, Filters()))
        excerpts = [Excerpt(lead, evidence.worth) for lead in findings.leads]
        notes = [WEAK] if findings.is_weak else []
        notes += [MOVED] if any(frame.has_moved for frame in findings.frames) else []

        def build(room: int) -> Draft[ExploreData]:
            layout = lay_out(findings, excerpts, room)
            data = _data(layout)
            spans = [(s.symbol.file.path, r[0], r[-1]) for s in layout.shown for r in runs(s.lines)]
            paths = [each["path"] for each in (*data["candidates"], *data["frames"])]
            all_notes = [*notes, *(layout.remarks if call.format == "json" else ())]
            return Draft(data, layout.text(), notes=all_notes, spans=spans, paths=paths)

        with call.wrapping_up():
            return call.fit(call.budget * CHARACTERS_PER_TOKEN, build)


def _nothing(call: Call, reason: str) -> Draft[ExploreData]:
    data = _data(Layout([], [], [], [], [], [], None, {}))
    return Draft(data, reason, found=False, notes=[reason] if call.format == "json" else [])


def _data(layout: Layout) -> ExploreData:
    near, rows = layout.near, layout.rows
    data: ExploreData = {
        "definitions": list(map(_definition, layout.shown)),
        "paths": list(map(path_data, layout.paths)),
        "frames": [
            {"path": s.file.path, "line": line or s.chunk.line, "symbol": s.chunk.qualified}
            for s, line, _ in layout.frames[: rows.get("frames")]
        ],
        "candidates": list(map(_place, layout.candidates)),
        "callers": _neighbours((near.callers or [])[: rows["callers"]]) if near else [],
        "callees": _neighbours(near.callees[: rows["callees"]]) if near else [],
        "tests": [each.path for each in near.tests[: rows["tests"]]] if near else [],
        "totalCallers": len(near.callers) if near and near.callers is not None else None,
        "totalCallees": len(near.callees) if near else None,
    }
    if len(data["frames"]) < len(layout.frames):
        data["totalFrames"] = len(layout.frames)
    if near and len(data["tests"]) < len(near.tests):
        data["totalTests"] = len(near.tests)
    return data


def _neighbours(edges: Sequence[Edge]) -> list[Neighbour]:
    return [
        {
            "path": each.file.path,
            "line": each.line,
            "symbol": each.name,
            "certainty": each.certainty,
        }
        for each in edges
    ]


def _place(symbol: Symbol) -> Place:
    chunk, path = symbol.chunk, symbol.file.path
    return {"path": path, "lines": symbol.lines, "symbol": chunk.qualified, "kind": chunk.kind}


def _definition(shown: Shown) -> Definition:
    parts: list[Part] = []
    for run in runs(shown.lines):
        first, last = run[0], run[-1]
        lines = (shorten(each, LONGEST_LINE) for each in shown.symbol.file.lines[first - 1 : last])
        parts.append({"lines": f"{first}-{last}", "source": "\n".join(lines)})
    return {**_place(shown.symbol), "parts": parts}
