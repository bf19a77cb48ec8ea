"""Conditional compilation. Every branch is read, since any of them may be the one that is built.

Most branches can be parsed one after the other. Those that split a declaration cannot, so the file
is parsed again with another of them showing, and what each parse finds is put together.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from ...languages import Spec
from ..lines import in_source_order
from ..model import Chunk
from .blanking import DIRECTIVE, blank, without_literals

_STATEMENT_ENDS = (b"", b";", b"{", b"}")
_BOUNDARIES = (*_STATEMENT_ENDS, b",", b":")


class _Checkpoint(NamedTuple):
    """A conditional directive, and the state of the code just before it."""

    directive: re.Match[bytes]
    depth: tuple[int, int]  # of the open braces and parentheses
    last: bytes  # the last character
    stretches: int  # how many stretches of code lie between the directives so far


class Branch(NamedTuple):
    start: int
    end: int
    is_balanced: bool
    last: bytes  # the last character of its code; empty if it has none

    @property
    def is_whole(self) -> bool:
        return self.is_balanced and self.last in _STATEMENT_ENDS


class Conditional(NamedTuple):
    directives: list[re.Match[bytes]]
    branches: list[Branch]
    follows: bytes  # the last character of the code before it


def conditionals(bare: bytes) -> Iterator[Conditional]:
    """The conditionals of a source whose comments and strings are blanked, inner ones first."""
    unclosed: list[list[_Checkpoint]] = []
    for point in _checkpoints(bare):
        word = point.directive[1]
        if word.startswith(b"if"):
            unclosed.append([point])
        elif unclosed:
            unclosed[-1].append(point)
            if word.startswith(b"end"):
                points = unclosed.pop()
                branches = [_branch(above, below) for above, below in pairwise(points)]
                yield Conditional([each.directive for each in points], branches, points[0].last)


def _checkpoints(bare: bytes) -> Iterator[_Checkpoint]:
    braces = parentheses = stretches = position = 0
    last = b""
    for directive in DIRECTIVE.finditer(bare):
        if code := bare[position : directive.start()].rstrip():
            braces += code.count(b"{") - code.count(b"}")
            parentheses += code.count(b"(") - code.count(b")")
            last, stretches = code[-1:], stretches + 1
        position = directive.end()
        if directive[1].startswith((b"if", b"el")) or directive[1] in (b"endif", b"end"):
            yield _Checkpoint(directive, (braces, parentheses), last, stretches)


def _branch(above: _Checkpoint, below: _Checkpoint) -> Branch:
    last = below.last if below.stretches > above.stretches else b""
    return Branch(above.directive.end(), below.directive.start(), above.depth == below.depth, last)


def configurations(source: bytes, spec: Spec) -> Iterator[bytes]:
    """The source with one branch of each splitting conditional, until all have been shown.

    The others are blanked, so every offset stays as it is.
    """
    found = conditionals(without_literals(source)) if spec.conditionals else ()
    is_punctuated = spec.conditionals == "punctuation"
    splitting = [_grouped(each) for each in found if _splits(each, is_punctuated)]
    shown: set[Branch] = set()
    for turn in count():
        hidden, is_last = _choose(splitting, shown, turn)
        text, position = bytearray(source), 0
        for start, end in sorted(hidden):
            if end > position:  # or else it lies in a branch that is blank already
                text[start:end], position = blank(source[start:end]), end
        yield bytes(text)
        if is_last:
            return


def _splits(conditional: Conditional, is_punctuated: bool) -> bool:
    """Whether its branches would make no sense one after the other."""
    filled = [branch for branch in conditional.branches if branch.last]
    if len(filled) < 2 and not _is_commented_out(conditional):
        return False
    edges = [conditional.follows, *(branch.last for branch in filled)] if is_punctuated else []
    is_between_declarations = all(edge in _BOUNDARIES for edge in edges)
    return not (is_between_declarations and all(branch.is_balanced for branch in filled))


def _grouped(conditional: Conditional) -> Conditional:
    """Neighbouring branches of whole statements as one, so that one parse serves them all."""
    if conditional.follows not in _STATEMENT_ENDS or _is_commented_out(conditional):
        return conditional
    branches: list[Branch] = []
    for branch in conditional.branches:
        if branches and branches[-1].is_whole and branch.is_whole:
            branches[-1] = branches[-1]._replace(end=branch.end)
        else:
            branches.append(branch)
    return conditional._replace(branches=branches)


def _is_commented_out(conditional: Conditional) -> bool:
    """The first branch of `#if 0` is never built, and may hold anything."""
    return conditional.directives[0][2].strip() == b"0"


def _choose(
    splitting: Sequence[Conditional], shown: set[Branch], turn: int
) -> tuple[list[tuple[int, int]], bool]:
    """The spans to hide in one turn, and whether no branch is left for another.

    A branch joins `shown` once it has been seen with every branch of the conditionals inside it.
    """
    hidden: list[tuple[int, int]] = []
    chosen: list[tuple[Branch, list[Branch]]] = []
    for conditional in splitting:
        live = conditional.branches[1 if _is_commented_out(conditional) else 0 :]
        # Once all were shown, keep in step with the others, which may test the same thing.
        waiting = [branch for branch in live if branch not in shown] or live[turn:] or live[-1:]
        chosen += [(branch, live) for branch in waiting[:1]]
        hidden += [directive.span() for directive in conditional.directives]
        hidden += [branch[:2] for branch in conditional.branches if branch not in waiting[:1]]

    # A chosen branch is not visible if it lies inside a hidden one.
    visible, spans, reach = [], iter(sorted(hidden)), 0
    span = next(spans, None)
    for branch, live in sorted(chosen):
        while span and span[0] < branch.start:
            reach, span = max(reach, span[1]), next(spans, None)
        if reach <= branch.start:
            visible.append((branch, live))
    unfinished = None  # where the nearest later conditional with branches to come starts
    for branch, live in reversed(visible):
        if unfinished is None or unfinished >= branch.end:
            shown.add(branch)
        if not shown.issuperset(live):
            unfinished = branch.start
    return hidden, unfinished is None


def joined(chunks: Sequence[Chunk], others: Sequence[Chunk]) -> list[Chunk]:
    """`chunks`, with the definitions and fields that only another configuration has."""
    rows = list(chunks)
    known = {(chunk.line, chunk.name): index for index, chunk in enumerate(rows)}
    moved = {-1: -1}
    for index, chunk in enumerate(others):
        moved[index] = place = known.get((chunk.line, chunk.name), len(rows))
        if place < len(rows):
            fields = tuple(dict.fromkeys((*rows[place].fields, *chunk.fields)))
            rows[place] = rows[place]._replace(fields=fields)
            continue
        parent = moved[chunk.parent]
        while parent >= 0 and not _holds(rows[parent], chunk):
            parent = rows[parent].parent
        rows.append(chunk._replace(parent=parent))
    return in_source_order(rows)


def _holds(outer: Chunk, inner: Chunk) -> bool:
    return outer.first <= inner.first and inner.last <= outer.last
