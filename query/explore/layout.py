"""What an answer of a given size holds, and its text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...indexer.base.shorten import shorten
from ...indexer.base.wording import count_of, show_path
from ..flows.model import Path
from ..flows.text import LONGEST_CODE, path_lines
from ..index.snapshot import File, Symbol
from ..render.folders import under_folders
from ..render.source import GAP, heading, numbered, runs
from ..resolver.graph import Edge
from ..resolver.outline import grouped
from .excerpts import LONGEST_LINE, Excerpt
from .findings import Findings
from .neighbours import Neighbours
from .selection import Shown, select
from .traces import Frame

PATH_SHARE = 0.6  # of the room, which call paths may take
# The most rows of each list. They shrink in step with the room, from `FULL_ROOM` characters down.
ROWS = {"frames": 8, "candidates": 6, "callers": 4, "callees": 4, "tests": 2}
FULL_ROOM = 8000
WEAK_ROOM = 800  # for the source of a weak match
LEAST_NAMED = 0.0001  # the odds below which a lead is not worth a line


@dataclass(frozen=True)
class Layout:
    paths: Sequence[Path]
    path_text: Sequence[str]
    remarks: Sequence[str]
    shown: Sequence[Shown]
    frames: Sequence[Frame]  # those whose line is not shown
    candidates: Sequence[Symbol]
    near: Neighbours | None
    rows: Mapping[str, int]  # how many of the frames, and of each list of neighbours, are given

    def text(self) -> str:
        source = (line for each in self.shown for line in _source(each))
        return "\n".join([*self.path_text, *self.remarks, *source, *self._lists()])

    def _lists(self) -> Iterator[str]:
        frames = self.frames[: self.rows["frames"]]
        if frames:
            yield _title("other frames, innermost first", len(frames), len(self.frames))
            yield from map(_frame, frames)
        if self.candidates:
            yield "also:"
            yield from _by_file((s.file, f"{s.lines} {s.chunk.qualified}") for s in self.candidates)
        if (near := self.near) and self.rows["callers"]:
            name = near.symbol.chunk.name
            if near.callers is None:
                yield f"{name} is too common a name to trace here: ask deps."
            yield from _edges(f"{name} is used by", near.callers or [], self.rows["callers"])
            yield from _edges(f"{name} calls", near.callees, self.rows["callees"])
            if tests := near.tests[: self.rows["tests"]]:
                title = _title("nearest tests", len(tests), len(near.tests))
                yield " ".join([title, *(show_path(each.path) for each in tests)])
        totals = {"frames": len(self.frames)}
        if near:
            totals |= {"callers": len(near.callers or ()), "callees": len(near.callees)}
            totals |= {"tests": len(near.tests)}
        if unlisted := [name for name in totals if totals[name] and not self.rows[name]]:
            yield _left_out(", ".join(unlisted))


def lay_out(findings: Findings, excerpts: Sequence[Excerpt], room: int) -> Layout:
    """`room` is in characters. The lists are measured first, and source gets what they leave."""
    rows = {name: min(most, most * room // FULL_ROOM) for name, most in ROWS.items()}
    paths = list(findings.paths)
    while sum(map(len, path_text := _path_text(paths, findings.are_rivals))) > PATH_SHARE * room:
        paths.pop()
    named = [lead.symbol for lead in findings.leads if lead.is_named]

    def around(shown: Sequence[Shown]) -> Layout:
        lines = {(each.symbol.file, line) for each in shown for line in each.lines}
        frames = [f for f in findings.frames if (f.symbol.file, f.line) not in lines]
        taken = {each.symbol for each in (*shown, *frames[: rows["frames"]])}
        taken.update(scope.symbol for path in paths for scope in path.scopes if scope.symbol)
        likely = (lead.symbol for lead in findings.leads if lead.odds >= LEAST_NAMED)
        others = [s for s in likely if s not in taken and (s.file, s.chunk.line) not in lines]
        unshown = [each for each in named if (each.file, each.chunk.line) not in lines]
        counts = {"call path": len(findings.paths) - len(paths), "named definition": len(unshown)}
        cut = ", ".join(count_of(count, noun) for noun, count in counts.items() if count)
        remarks = [*findings.remarks, *([_left_out(cut)] if cut else [])]
        candidates = others[: rows["candidates"]]
        return Layout(
            paths, path_text, remarks, shown, frames, candidates, findings.neighbours, rows
        )

    left = room - len(around([]).text())
    if findings.is_weak:
        excerpts, left = excerpts[:1], min(left, WEAK_ROOM)
    return around(select(excerpts, left, findings.most_shown))


def _path_text(paths: Sequence[Path], are_rivals: bool) -> list[str]:
    groups = [paths] if are_rivals else [[each] for each in paths]
    return [line for group in groups for line in path_lines(group)]


def _left_out(what: str) -> str:
    return f"[{what} left out: raise the token budget]"


def _source(shown: Shown) -> Iterator[str]:
    file, chunk = shown.symbol.file, shown.symbol.chunk
    yield heading(file.path, shown.symbol.lines, chunk.qualified)
    for run in runs(shown.lines):
        if run[0] > chunk.first:
            yield GAP
        yield from (numbered(n, shorten(file.lines[n - 1], LONGEST_LINE)) for n in run)
    if max(shown.lines, default=0) < chunk.last:
        yield GAP


def _title(title: str, shown: int, total: int) -> str:
    return f"{title} ({shown} of {total}):" if shown < total else f"{title}:"


def _frame(frame: Frame) -> str:
    symbol = frame.symbol
    if not frame.line:
        return heading(symbol.file.path, symbol.lines, symbol.chunk.qualified)
    code = shorten(symbol.file.lines[frame.line - 1].strip(), LONGEST_CODE)
    return f"{heading(symbol.file.path, str(frame.line), symbol.chunk.qualified)}: {code}"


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
