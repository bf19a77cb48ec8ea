"""A syntax error can make a parser misread all that follows it. Parsing in pieces contains it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Language, Node, Parser, Range

_MAX_PIECES = 5000
_MAX_STEPS = 2000
# A line that starts in the first column, after a blank one. Labels such as `public:` do not count.
_TOP_LEVEL = re.compile(rb"\n[ \t]*+\n(?=[A-Za-z_@#/])(?!\w++:\s|end\b|#\s*+e[nl])")


def has_wide_error(root: Node) -> bool:
    """Whether the parser skipped several lines, or had to close a brace itself."""
    pending = [root] if root.has_error else []
    for _ in range(_MAX_STEPS):
        if not pending:
            return False
        node = pending.pop()
        if node.is_error and node.end_point[0] > node.start_point[0]:
            return True
        if node.is_missing and node.type in ("}", "end"):
            return True
        pending += [child for child in node.children if child.has_error]
    return False


def pieces(language: Language, source: bytes) -> Iterator[Node]:
    """The root of each top-level paragraph, parsed on its own, at its place in the file."""
    starts = [0, *(gap.end() for gap in _TOP_LEVEL.finditer(source))][:_MAX_PIECES]
    row = 0
    for start, end in pairwise([*starts, len(source)]):
        rows = source.count(b"\n", start, end)
        column = end - source.rfind(b"\n", 0, end) - 1
        span = Range((row, 0), (row + rows, column), start, end)
        yield Parser(language, included_ranges=[span]).parse(source).root_node
        row += rows
