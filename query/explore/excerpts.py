"""Which lines of a definition to show, when not all of them are worth their tokens."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from ...indexer.extract.terms import terms
from ..deadline import check_deadline
from ..flows.code import Code
from ..flows.graph import members_of
from ..resolver.rules import TYPE_KINDS
from .leads import Lead

LONGEST_LINE = 200  # characters; the rest of a line is cut
MOST_SCORED_LINES = 3000
LONGEST_HEADING = 6  # lines of a signature that are always shown
LONGEST_PROSE = 10  # a longer comment or docstring is folded
SHORTEST_GAP = 3  # lines; marking a shorter gap would save next to nothing
FADE = 0.8  # how much of a line's score passes to the next one, so that runs are chosen
CONTEXT = 2  # lines on each side of one that is chosen
LINES_PER_CONTEXT = 8  # a smaller excerpt has less


class Excerpt:
    """A definition's lines in order of worth. `worth` is that of each term of the query."""

    def __init__(self, lead: Lead, worth: Mapping[str, float]) -> None:
        self.lead, self.symbol = lead, lead.symbol
        self._worth = worth
        self._text = lead.symbol.file.lines
        chunk = lead.symbol.chunk
        self._numbers = range(chunk.first, min(chunk.last, len(self._text)) + 1)
        skipped = max(0, min(lead.focus, default=0) - chunk.first - MOST_SCORED_LINES // 2)
        self._scored = self._numbers[skipped : skipped + MOST_SCORED_LINES]

    def lines(self, most: int) -> list[int]:
        """About `most` line numbers, in order."""
        if len(self._numbers) <= most:
            return list(self._numbers)
        chosen = {*self._heading[:most], *self.lead.focus}
        is_outlined = len(self._numbers) - len(self._folded) > most and self._outline
        for number in self._outline if is_outlined else self._by_worth:
            if len(chosen) >= most:
                break
            reach = 0 if is_outlined else min(CONTEXT, most // LINES_PER_CONTEXT)
            near = (n for n in range(number - reach, number + reach + 1) if n in self._numbers)
            chosen.update([*self._openers(number), *(n for n in near if n not in self._folded)])
        return _without_short_gaps(sorted(chosen))

    @cached_property
    def _code(self) -> list[str]:
        return Code(self.symbol.file).lines

    @cached_property
    def _heading(self) -> list[int]:
        """The line of the name, and the rest of the signature."""
        heading, depth = [], 0
        for number in range(self.symbol.chunk.line, self._numbers.stop)[:LONGEST_HEADING]:
            heading.append(number)
            depth += self._code[number - 1].count("(") - self._code[number - 1].count(")")
            if depth <= 0:
                break
        return heading

    @cached_property
    def _folded(self) -> set[int]:
        """The lines of long comments, past their opening."""
        folded: set[int] = set()
        run: list[int] = []
        for number in [*self._numbers, None]:
            if number and not self._code[number - 1].strip():
                run.append(number)
                continue
            if len(run) > LONGEST_PROSE:
                folded.update(run[2:])
            run = []
        return folded

    @cached_property
    def _by_worth(self) -> list[int]:
        check_deadline()
        numbers = self._scored
        own = [0 if number in self._folded else self._score(number) for number in numbers]
        for line in self.lead.focus:
            if line in numbers:
                own[line - numbers.start] += 2 * max(own) + 1
        scores = dict(zip(numbers, _spread(own), strict=True))
        return sorted((n for n in numbers if n not in self._folded), key=lambda n: -scores[n])

    @cached_property
    def _outline(self) -> list[int]:
        """Of a type, the lines that name its members, those that match the query first."""
        members = members_of(self.symbol) if self.symbol.chunk.kind in TYPE_KINDS else []
        return sorted((each.chunk.line for each in members), key=lambda line: -self._score(line))

    def _score(self, number: int) -> float:
        found = dict.fromkeys(terms(self._text[number - 1][:LONGEST_LINE]))
        return sum(self._worth.get(term, 0) for term in found)

    def _openers(self, number: int) -> list[int]:
        """The lines that open the blocks around one, without which it would be misread."""
        openers = []
        while number := self._opener.get(number, 0):
            openers.append(number)
        return openers

    @cached_property
    def _opener(self) -> dict[int, int]:
        """For each line of code, the nearest above it that is indented less."""
        found: dict[int, int] = {}
        stack: list[tuple[int, int]] = []
        for number in self._scored:
            line = self._text[number - 1]
            if not self._code[number - 1].strip(" \t\r{"):
                continue
            indent = len(line) - len(line.lstrip())
            while stack and stack[-1][0] >= indent:
                stack.pop()
            found[number] = stack[-1][1] if stack else 0
            stack.append((indent, number))
        return found


def _spread(scores: Sequence[float]) -> list[float]:
    """Each score, with a fading share of those before and after it."""
    spread = list(scores)
    for order in (range(len(scores)), reversed(range(len(scores)))):
        carried = 0.0
        for at in order:
            spread[at] += carried
            carried = (carried + scores[at]) * FADE
    return spread


def _without_short_gaps(numbers: Sequence[int]) -> list[int]:
    filled: list[int] = []
    for number in numbers:
        is_near = filled and number - filled[-1] <= SHORTEST_GAP
        filled += range(filled[-1] + 1, number + 1) if is_near else [number]
    return filled
