"""`explore`: from a question, an issue or a stack trace to the source, in one call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypedDict

from ...indexer.base.shorten import shorten
from ...indexer.base.tokens import CHARACTERS_PER_TOKEN
from ...indexer.base.wording import show_path
from ..explore.excerpts import LONGEST_LINE, Excerpt
from ..explore.leads import find_leads
from ..explore.selection import Shown, select
from ..index.snapshot import Symbol
from ..retrieval.filters import Filters
from ..retrieval.pipeline import why_nothing
from .base import Call, Draft, Request
from .search import WEAK, Search

SOURCE_SHARE = 0.88  # of the budget
MOST_CANDIDATES = 8
ROOM_PER_CANDIDATE = 800  # characters of the budget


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


class ExploreData(TypedDict):
    definitions: list[Definition]
    candidates: list[Place]


@dataclass(frozen=True, kw_only=True)
class Explore(Request[ExploreData]):
    """Start here. Give a question, issue, stack trace or names: returns the best source."""

    tool = "explore"
    default_budget = 2500

    query: str

    def run(self, call: Call) -> Draft[ExploreData]:
        evidence = Search(query=self.query).evidence(call)
        if evidence is None:
            return _nothing(call, "No words to search for; grep finds punctuation.")
        leads, is_weak = find_leads(evidence, call.settings)
        if not leads:
            return _nothing(call, why_nothing(evidence, Filters()))
        excerpts = [Excerpt(lead, evidence.worth) for lead in leads]

        def build(room: int) -> Draft[ExploreData]:
            shown = select(excerpts[:1] if is_weak else excerpts, int(room * SOURCE_SHARE))
            taken = {each.symbol for each in shown}
            others = [lead.symbol for lead in leads if lead.symbol not in taken]
            others = others[: min(MOST_CANDIDATES, room // ROOM_PER_CANDIDATE)]
            lines = [line for each in shown for line in _source(each)]
            lines += ["also:", *map(_heading, others)] if others else []
            data: ExploreData = {
                "definitions": list(map(_definition, shown)),
                "candidates": list(map(_place, others)),
            }
            spans = [(s.symbol.file.path, *run) for s in shown for run in _runs(s.lines)]
            paths = [each.file.path for each in others]
            notes = [WEAK] if is_weak else []
            return Draft(data, "\n".join(lines), notes=notes, spans=spans, paths=paths)

        return call.fit(call.budget * CHARACTERS_PER_TOKEN, build)


def _nothing(call: Call, reason: str) -> Draft[ExploreData]:
    data: ExploreData = {"definitions": [], "candidates": []}
    return Draft(data, reason, found=False, notes=[reason] if call.format == "json" else [])


def _runs(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """The first and the last of each run of consecutive numbers."""
    runs: list[tuple[int, int]] = []
    for number in numbers:
        first = runs.pop()[0] if runs and runs[-1][1] == number - 1 else number
        runs.append((first, number))
    return runs


def _heading(symbol: Symbol) -> str:
    return f"{show_path(symbol.file.path)}:{symbol.lines} {symbol.chunk.qualified}".rstrip()


def _source(shown: Shown) -> Iterator[str]:
    symbol, following = shown.symbol, shown.symbol.chunk.first
    yield _heading(symbol)
    for number in shown.lines:
        if number > following:
            yield "…"
        yield f"{number} {shorten(symbol.file.lines[number - 1], LONGEST_LINE)}".rstrip()
        following = number + 1
    if following <= symbol.chunk.last:
        yield "…"


def _place(symbol: Symbol) -> Place:
    chunk, path = symbol.chunk, symbol.file.path
    return {"path": path, "lines": symbol.lines, "symbol": chunk.qualified, "kind": chunk.kind}


def _definition(shown: Shown) -> Definition:
    parts: list[Part] = []
    for first, last in _runs(shown.lines):
        lines = (shorten(each, LONGEST_LINE) for each in shown.symbol.file.lines[first - 1 : last])
        parts.append({"lines": f"{first}-{last}", "source": "\n".join(lines)})
    return {**_place(shown.symbol), "parts": parts}
