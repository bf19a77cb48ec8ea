"""A syntax error can make a parser misread all that follows it. These contain the damage."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from tree_sitter import Language, Node, Parser, Range, Tree

from ...languages import Spec
from .blanking import blank, blank_all
from .strings import without_open_string

_MAX_PIECES = 5000
_MAX_STEPS = 2000
_MAX_ATTEMPTS = 8
_MAX_REPARSED_BYTES = 600_000
# A line that starts in the first column, after a blank one. Labels such as `public:` do not count.
_TOP_LEVEL = re.compile(rb"\n[ \t]*+\n(?=[A-Za-z_@#/])(?!\w++:\s|end\b|#\s*+e[nl])")
_CONFLICT = re.compile(rb"^(?:<{7} .*|={7}|\|{7} .*|>{7} .*)$", re.MULTILINE)
_LITERALS = re.compile(
    rb'''(?s:/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z))|(?://|#\s).*|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+\''''
)
_BRACKETS = re.compile(rb"[(\[{}\])]")
_PAIRS = {b")": b"(", b"]": b"[", b"}": b"{"}


def repaired(source: bytes, spec: Spec) -> bytes:
    """The source with what the grammar cannot parse rewritten, at the same length.

    Only the parser sees the result. Names and signatures are read from the source as written.
    """
    source = spec.before_parse(source) if spec.before_parse else source
    shown = bytearray(source)
    for pattern, stand_in, fill, end in spec.repairs:
        for match in re.finditer(pattern, source, re.MULTILINE):
            padded = stand_in.ljust(len(match[1]) - len(end), fill) + end
            shown[match.start(1) : match.end(1)] = padded if stand_in else blank(match[1])
    return bytes(shown)


def parse(language: Language, source: bytes, spec: Spec) -> tuple[Tree, bytes]:
    """The tree and what it was parsed from: the repaired source, perhaps with a line blanked."""
    parser = Parser(language)
    source = repaired(source, spec)
    tree = parser.parse(source)
    for _ in range(_MAX_ATTEMPTS):
        mended = spec.after_parse(tree.root_node, source) if spec.after_parse else source
        if mended == source:
            break
        tree, source = parser.parse(mended), mended
    if tree.root_node.has_error and b"\n<<<<<<< " in b"\n" + source:
        source = blank_all(_CONFLICT, source)
        tree = parser.parse(source)
    if not tree.root_node.has_error:
        return tree, source

    for mended in without_open_string(source, spec):
        if not (attempt := parser.parse(mended)).root_node.has_error:
            return attempt, mended

    bare = blank_all(_LITERALS, source)
    is_balanced = all(bare.count(closer) == bare.count(opener) for closer, opener in _PAIRS.items())
    if is_balanced and not has_wide_error(tree.root_node):
        return tree, source
    lines = source.split(b"\n")
    rows = dict.fromkeys([*_unpaired(bare.split(b"\n")), *_error_rows(tree.root_node)])
    for row in islice(rows, min(_MAX_ATTEMPTS, _MAX_REPARSED_BYTES // len(source))):
        if 0 <= row < len(lines):
            mended = b"\n".join([*lines[:row], blank(lines[row]), *lines[row + 1 :]])
            if not (attempt := parser.parse(mended)).root_node.has_error:
                return attempt, mended
    return tree, source


def _unpaired(lines: list[bytes]) -> list[int]:
    """Rows with a quote or a bracket that, going by the indentation, has no partner."""
    rows: list[int] = []
    opened: list[tuple[bytes, int, int]] = []  # bracket, indentation, row
    for row, line in enumerate(lines):
        code = line.lstrip()
        indent = len(line) - len(code)
        if not code or code.startswith(b"#") or code.rstrip().endswith(b":"):
            indent = len(line) + 1000  # blank lines, directives and labels may stand anywhere
        is_closing = code[:1] in _PAIRS
        while opened and opened[-1][1] >= (indent + 1 if is_closing else indent):
            rows.append(opened.pop()[2])
        if b'"' in code or (is_closing and (not opened or opened[-1][1] < indent)):
            rows.append(row)
            continue
        for bracket in _BRACKETS.findall(code):
            if bracket not in _PAIRS:
                opened.append((bracket, indent, row))
            elif opened and opened[-1][0] == _PAIRS[bracket]:
                indent = min(indent, opened.pop()[1])
            else:
                rows.append(row)
    return [*rows, *(row for _, _, row in reversed(opened))][: _MAX_ATTEMPTS // 2 + 1]


def _errors(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    for _ in range(_MAX_STEPS):
        if not pending:
            return
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        pending += [child for child in reversed(node.children) if child.has_error]


def _error_rows(root: Node) -> Iterator[int]:
    for node in islice(_errors(root), _MAX_ATTEMPTS):
        yield from (node.start_point[0], node.end_point[0])


def has_wide_error(root: Node) -> bool:
    """Whether the parser skipped several lines, or had to close a block itself."""
    return any(
        node.end_point[0] > node.start_point[0] or node.type in ("}", "end")
        for node in _errors(root)
    )


def other_readings(language: Language, source: bytes, spec: Spec) -> Iterator[Iterable[Node]]:
    """More ways to parse a file that has a wide error, each as the roots of its trees."""
    yield _pieces(language, source)
    if spec.simplify:
        yield [Parser(language).parse(spec.simplify(source)).root_node]


def _pieces(language: Language, source: bytes) -> Iterator[Node]:
    """The root of each top-level paragraph, parsed on its own, at its place in the file."""
    starts = [0, *(gap.end() for gap in _TOP_LEVEL.finditer(source))][:_MAX_PIECES]
    row = 0
    for start, end in pairwise([*starts, len(source)]):
        rows = source.count(b"\n", start, end)
        column = end - source.rfind(b"\n", 0, end) - 1
        span = Range((row, 0), (row + rows, column), start, end)
        yield Parser(language, included_ranges=[span]).parse(source).root_node
        row += rows
