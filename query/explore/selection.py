"""Shares the room for source among the leads."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from ..impact.suite import is_test_code
from ..index.snapshot import Symbol
from ..resolver.rules import TYPE_KINDS
from .excerpts import LONGEST_LINE, Excerpt

WHOLE_LINES = 50  # a definition up to this long is not cut, if there is room
WHOLE_LINES_OF_BEST = 80  # if the others leave room
EXCERPT_LINES = 40
LEAST_ODDS = 0.02  # a lead with less is only named
_HEADING_SIZE = 12  # characters of a heading, besides the path and the name


class Shown(NamedTuple):
    symbol: Symbol
    lines: Sequence[int]

    @property
    def size(self) -> int:
        """In characters, near enough."""
        file, chunk = self.symbol.file, self.symbol.chunk
        texts = (min(len(file.lines[n - 1]), LONGEST_LINE) + len(str(n)) + 2 for n in self.lines)
        return len(file.path) + len(chunk.qualified) + _HEADING_SIZE + sum(texts)


def select(excerpts: Sequence[Excerpt], room: int, most: int) -> list[Shown]:
    """The best lead, then those that are likeliest for their size, within `room` characters."""
    likely = [*excerpts[:1], *filter(_is_worth_showing, excerpts[1:])]
    if not likely:
        return []
    usual = {each: _usual(each) for each in likely}
    best, *others = likely
    others.sort(key=lambda each: -each.lead.odds / sqrt(usual[each].size))
    chosen = {best: _within(best, usual[best], room)}
    room -= chosen[best].size
    for each in others:
        is_new = not any(_overlap(usual[each], other) for other in chosen.values())
        if is_new and usual[each].size <= room and (len(chosen) < most or each.lead.is_named):
            chosen[each] = usual[each]
            room -= usual[each].size
    for each, shown in chosen.items():  # spare room completes the best and the named functions
        chunk = each.symbol.chunk
        whole = Shown(each.symbol, each.lines(chunk.last))
        is_wanted = each.lead.is_named or (each is best and len(whole.lines) <= WHOLE_LINES_OF_BEST)
        if is_wanted and chunk.kind not in TYPE_KINDS and whole.size - shown.size <= room:
            room -= whole.size - shown.size
            chosen[each] = whole
    return [chosen[each] for each in likely if each in chosen]


def _is_worth_showing(excerpt: Excerpt) -> bool:
    """A long class or a test matches many a text, and answers few."""
    chunk, lead = excerpt.symbol.chunk, excerpt.lead
    is_long_type = chunk.kind in TYPE_KINDS and chunk.last - chunk.first >= WHOLE_LINES
    is_aside = is_long_type or is_test_code(excerpt.symbol.file, excerpt.symbol)
    return lead.odds >= LEAST_ODDS and (not is_aside or lead.is_named or bool(lead.focus))


def _usual(excerpt: Excerpt) -> Shown:
    chunk = excerpt.symbol.chunk
    is_short = chunk.last - chunk.first < WHOLE_LINES
    return Shown(excerpt.symbol, excerpt.lines(WHOLE_LINES if is_short else EXCERPT_LINES))


def _within(excerpt: Excerpt, shown: Shown, room: int) -> Shown:
    most = len(shown.lines)
    while shown.size > room and most > 1:
        most = most * 3 // 4
        shown = Shown(excerpt.symbol, excerpt.lines(most))
    return shown


def _overlap(one: Shown, other: Shown) -> bool:
    """A class's outline shares only a line with a method, and both are worth showing."""
    shared = (
        set(one.lines).intersection(other.lines) if one.symbol.file is other.symbol.file else ()
    )
    return 2 * len(shared) > min(len(one.lines), len(other.lines))
