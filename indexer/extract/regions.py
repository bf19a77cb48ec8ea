"""The parts of a file that are not code, or that the parser could not read as code.

A name that stands in one of them is a mention. Offsets count the bytes of the file's text in UTF-8.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

CODE, STRING, COMMENT, UNREAD = range(4)
KIND_BITS = 2
_KINDS = {"string": STRING, "comment": COMMENT, "doc": COMMENT}  # by capture

Region = tuple[int, int, int]  # start, end and kind


def find_regions(
    root: Node, source: bytes, parsed: bytes, captures: Iterable[Mapping[str, Sequence[Node]]]
) -> bytes:
    """The regions, packed. Where two overlap, the later one counts."""
    regions = [(0, len(source.rstrip()), CODE), *_errors(root)]
    kinds: dict[tuple[int, int], int] = {}
    for match in captures:
        for label in match:
            if kind := _KINDS.get(label):
                place = match[label][0].byte_range
                if kind == COMMENT or place not in kinds:  # a docstring is a comment
                    kinds[place] = kind
    outermost_first = sorted([(start, -end, kind) for (start, end), kind in kinds.items()])
    regions += [(start, -end, kind) for start, end, kind in outermost_first]
    if parsed != source:
        regions += _hidden_lines(source, parsed)
    return pack_regions(regions)


def pack_regions(regions: Iterable[Region]) -> bytes:
    numbers: list[int] = []
    previous = 0
    for start, end, kind in regions:
        # Distances are small numbers, which compress better than offsets.
        numbers += start - previous, (end - start) << KIND_BITS | kind
        previous = start
    return array("i", numbers).tobytes()


def kinds_by_offset(packed: bytes, size: int) -> bytearray:
    """The kind of each byte of a text. All of a file that has no regions is unread."""
    numbers = array("i", packed[: len(packed) // 8 * 8])
    kinds = bytearray([UNREAD]) * size
    for start, code in zip(accumulate(numbers[::2]), numbers[1::2], strict=True):
        length, kind = divmod(code, 1 << KIND_BITS)
        if 0 <= start <= start + length <= size:  # a bundle may hold any numbers
            kinds[start : start + length] = bytes([kind]) * length
    return kinds


def _errors(root: Node) -> Iterator[Region]:
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        if node.is_error:
            yield node.start_byte, node.end_byte, UNREAD
        else:
            waiting += (child for child in node.children if child.has_error)


def _hidden_lines(source: bytes, parsed: bytes) -> Iterator[Region]:
    """The lines that a repair changed, such as an `#if` or a macro that the grammar misreads."""
    start = 0
    for line in source.split(b"\n"):
        if not parsed.startswith(line, start):
            yield start, start + len(line), UNREAD
        start += len(line) + 1
