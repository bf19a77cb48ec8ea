"""What an answer of a given size holds, and its text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...indexer.base.shorten import shorten
from ...indexer.base.wording import count_of, show_path
from ..flows.model import Path
from ..flows.text import LONGEST_CODE, path_lines
from ..index.snapshot import File, Symbol
from ..render.folders import under_folders
from ..resolver.graph import Edge
from ..resolver.outline import grouped
from .excerpts import LONGEST_LINE, Excerpt
from .findings import Findings
from .neighbours import Neighbours
from .selection import Shown, select
from .traces import Frame

GAP = "…"
PATH_SHARE = 0.6  # of the room, which call paths may take
# The most rows of each list. They shrink in step with the room, from `FULL_ROOM` characters down.
ROWS = {"frames": 8, "candidates": 6, "callers": 4, "callees": 4, "tests": 2}
FULL_ROOM = 8000
WEAK_ROOM = 800  # for the source of a weak match
LEAST_NAMED = 0.0001  # the odds below which a lead is not worth a line


@dataclass(frozen=True)
class Layout:
    paths: Sequence[Path]
    remarks: Sequence[str]
    shown: Sequence[Shown]
    frames: Sequence[Frame]  # those whose line is not shown
    candidates: Sequence[Symbol]
    near: Neighbours | None  # all of them
    rows: Mapping[str, int]

    def text(self) -> str:
        source = (line for each in self.shown for line in _source(each))
        return "\n".join([*path_lines(self.paths), *self.remarks, *source, *self._lists()])

    def _lists(self) -> Iterator[str]:
        frames = self.frames[: self.rows["frames"]]
        if frames:
            yield _title("other frames, innermost first", len(frames), len(self.frames))
            yield from map(_frame, frames)
        if self.candidates:
            yield "also:"
            yield from _by_file((s.file, f"{s.lines} {s.chunk.qualified}") for s in self.candidates)
        if near := self.near:
            name = near.symbol.chunk.name
            if near.callers is None:
                yield f"{name} is too common a name to trace here: ask deps."
            yield from _edges(f"{name} is used by", near.callers or [], self.rows["callers"])
            yield from _edges(f"{name} calls", near.callees, self.rows["callees"])
            if tests := near.tests[: self.rows["tests"]]:
                yield "nearest tests: " + " ".join(show_path(each.path) for each in tests)


def lay_out(findings: Findings, excerpts: Sequence[Excerpt], room: int) -> Layout:
    """`room` is in characters. The lists are measured first, and source gets what they leave."""
    rows = {name: min(most, most * room // FULL_ROOM) for name, most in ROWS.items()}
    paths, remarks = list(findings.paths), list(findings.remarks)
    while paths and sum(map(len, path_lines(paths))) > PATH_SHARE * room:
        paths.pop()
    if dropped := len(findings.paths) - len(paths):
        remarks.append(f"[{count_of(dropped, 'call path')} left out: raise the token budget]")

    def around(shown: Sequence[Shown]) -> Layout:
        lines = {(each.symbol.file, line) for each in shown for line in each.lines}
        frames = [f for f in findings.frames if (f.symbol.file, f.line) not in lines]
        taken = {each.symbol for each in (*shown, *frames[: rows["frames"]])}
        taken.update(scope.symbol for path in paths for scope in path.scopes if scope.symbol)
        likely = (lead.symbol for lead in findings.leads if lead.odds >= LEAST_NAMED)
        others = [s for s in likely if s not in taken and (s.file, s.chunk.line) not in lines]
        near = findings.neighbours if rows["callers"] else None
        return Layout(paths, remarks, shown, frames, others[: rows["candidates"]], near, rows)

    left = room - len(around([]).text())
    if findings.is_weak:
        excerpts, left = excerpts[:1], min(left, WEAK_ROOM)
    return around(select(excerpts, left, findings.most_shown))


def runs(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """The first and the last of each run of consecutive numbers."""
    found: list[tuple[int, int]] = []
    for number in numbers:
        first = found.pop()[0] if found and found[-1][1] == number - 1 else number
        found.append((first, number))
    return found


def _source(shown: Shown) -> Iterator[str]:
    symbol, following = shown.symbol, shown.symbol.chunk.first
    yield f"{show_path(symbol.file.path)}:{symbol.lines} {symbol.chunk.qualified}".rstrip()
    for number in shown.lines:
        if number > following:
            yield GAP
        yield f"{number} {shorten(symbol.file.lines[number - 1], LONGEST_LINE)}".rstrip()
        following = number + 1
    if following <= symbol.chunk.last:
        yield GAP


def _title(title: str, shown: int, total: int) -> str:
    return f"{title} ({shown} of {total}):" if shown < total else f"{title}:"


def _frame(frame: Frame) -> str:
    symbol, path = frame.symbol, show_path(frame.symbol.file.path)
    if not frame.line:
        return f"{path}:{symbol.lines} {symbol.chunk.qualified}"
    code = shorten(symbol.file.lines[frame.line - 1].strip(), LONGEST_CODE)
    return f"{path}:{frame.line} {symbol.chunk.qualified}".rstrip() + f": {code}"


def _edges(title: str, edges: Sequence[Edge], most: int) -> Iterator[str]:
    if shown := edges[:most]:
        yield _title(title, len(shown), len(edges))
        hedges = ("" if edge.certainty == "resolved" else "?" for edge in shown)
        yield from _by_file(
            (edge.file, f"{edge.line}{hedge} {edge.name}")
            for edge, hedge in zip(shown, hedges, strict=True)
        )


def _by_file(entries: Iterable[tuple[File, str]]) -> Iterator[str]:
    by_path = grouped(entries, lambda entry: entry[0].path).items()
    return under_folders({p: ":" + ", ".join(t.rstrip() for _, t in each) for p, each in by_path})
