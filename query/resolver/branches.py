"""Definitions in different branches of one `#if`, which no build has both of."""

import re
from bisect import bisect_right

from ..index.snapshot import File, Snapshot, Symbol

_DIRECTIVE = re.compile(r"[ \t]*#[ \t]*(if|elif|else|endif)\b")
MAX_DEPTH = 16  # of the conditionals that are compared
Branches = tuple[tuple[int, int], ...]  # the lines of each `#if` around a line, and of its branch


def are_exclusive(snapshot: Snapshot, first: Symbol | None, second: Symbol | None) -> bool:
    if first is None or second is None or first.file is not second.file:
        return False
    lines, branches = snapshot.memo(("branches", first.file), lambda: _branches(first.file))
    mine, its = (branches[bisect_right(lines, each.chunk.line) - 1] for each in (first, second))
    return any(a[0] == b[0] and a != b for a, b in zip(mine, its, strict=False))


def _branches(file: File) -> tuple[list[int], list[Branches]]:
    """The lines of the directives, and the branches that are open from each on."""
    lines: list[int] = [0]
    branches: list[Branches] = [()]
    around: list[tuple[int, int]] = []
    for number, text in enumerate(file.lines if "#" in file.text else (), 1):
        if directive := _DIRECTIVE.match(text):
            start = around.pop()[0] if around and directive[1] != "if" else number
            if directive[1] != "endif":
                around.append((start, number))
            lines.append(number)
            branches.append(tuple(around[:MAX_DEPTH]))
    return lines, branches
