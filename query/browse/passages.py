"""Which lines `source` shows, and which of them come first when the budget is short."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...indexer.errors import ScroogeError
from ..arguments.symbols import whole
from ..index.snapshot import Symbol

AROUND = 30  # lines on each side of a line that is asked for, in a definition that does not fit
SPARE = 40  # a range brings its whole definition if that adds no more lines than this


class Passage(NamedTuple):
    """A definition, a field or a range of lines."""

    symbol: Symbol  # of a range, the definition that holds it or its first line
    first: int
    last: int
    is_range: bool = False

    @classmethod
    def of(cls, symbol: Symbol) -> Passage:
        return cls(symbol, symbol.chunk.first, symbol.chunk.last)

    def holds(self, first: int, last: int) -> bool:
        return self.first <= first <= last <= self.last


class Row(NamedTuple):
    passage: Passage
    line: int


class Wanted(NamedTuple):
    """What one argument stands for."""

    passages: Sequence[Passage]
    lines: range = range(0)  # those that it names by number


def at_lines(symbol: Symbol, first: int, last: int) -> Wanted:
    """`symbol` is the chunk that was found at these lines."""
    if last < first:
        raise ScroogeError(f"the lines {first}-{last} run backwards; give the first one first")
    is_one_line = first == last
    last = min(last, symbol.file.line_count)
    passage, lines = Passage.of(whole(symbol)), range(first, last + 1)
    extra = passage.last - passage.first + 1 - len(lines)
    if not is_one_line and (extra > SPARE or not passage.holds(first, last)):
        passage = Passage(passage.symbol, first, last, is_range=True)
    return Wanted([passage], lines)


def in_order(wanted: Sequence[Wanted], before: int, after: int) -> tuple[list[Row], int]:
    """Every row once, the most needed first, and how many of them make a good first page.

    The arguments take turns, so a long one cannot crowd out the others.
    """
    passages = [passage for each in wanted for passage in each.passages]

    def outermost(passage: Passage) -> Passage:
        around = (
            each
            for each in passages
            if each.symbol.file is passage.symbol.file and each.holds(passage.first, passage.last)
        )
        return max(around, key=lambda each: each.last - each.first)

    # Overloads may share a line, and each still gets its heading.
    home = {each: outermost(each) if len(wanted) > 1 else each for each in passages}
    turns: list[tuple[bool, int, int, Row]] = []
    for number, each in enumerate(wanted):
        near, far = _by_need(each, before, after)
        for turn, row in enumerate(near + far):
            turns.append((turn >= len(near), turn, number, Row(home[row.passage], row.line)))
    turns.sort(key=lambda turn: turn[:3])
    needed = {row for is_far, _, _, row in turns if not is_far}
    return list(dict.fromkeys(row for *_, row in turns)), len(needed)


def _by_need(wanted: Wanted, before: int, after: int) -> tuple[list[Row], list[Row]]:
    """The rows that are asked for, the named lines first; and the rest of a long definition."""
    rows, lines = list(_rows(wanted, before, after)), wanted.lines
    if not lines:
        return rows, []

    def distance(row: Row) -> int:
        return max(0, lines.start - row.line, row.line - lines[-1])

    # Answers cite a definition by its first lines, so those stand for all of it.
    if len(lines) == 1 and lines.start <= wanted.passages[0].symbol.chunk.line:
        return sorted(rows, key=lambda row: row.line not in lines), []
    window = range(lines.start - max(AROUND, before), lines.stop + max(AROUND, after))
    near = sorted((row for row in rows if row.line in window), key=distance)
    return near, [row for row in rows if row.line not in window]


def _rows(wanted: Wanted, before: int, after: int) -> Iterator[Row]:
    """Each line once, even where the context of two passages overlaps."""
    for file, group in groupby(wanted.passages, lambda each: each.symbol.file):
        in_file, last = list(group), 0
        for passage, following in zip(in_file, [*in_file[1:], None], strict=True):
            # A blank line that is asked for lies outside the definition beside it.
            edges = passage.first, passage.last, *wanted.lines[:1]
            first = max(min(edges) - before, last + 1)
            end = following.first - 1 if following else file.line_count
            last = max(*edges, min(max(edges) + after, end))
            yield from (Row(passage, line) for line in range(first, last + 1))
