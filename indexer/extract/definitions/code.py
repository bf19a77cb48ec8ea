"""A file's bytes, and where its comments and annotations lie among them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from .text import one_line

_BLANK_LINE = re.compile(rb"\n[ \t]*+\n")
_READ_AHEAD = 2000  # bytes; no more of a span is read to put it on one line
_MOST_TRIVIA = 200
_FILE_DOC = (b"//!", b"/*!", b"#!")  # these speak of the file, not of what follows them


class Trivia(NamedTuple):
    """A comment or an annotation: no part of a signature, but part of the definition below it."""

    start: int
    end: int
    is_comment: bool


class Code:
    def __init__(self, source: bytes, parsed: bytes, trivia: Iterable[Trivia]) -> None:
        self.source = source
        self._parsed = parsed  # the source as repaired for the parser
        self._trivia: list[Trivia] = []
        for each in sorted(trivia):
            if not self._trivia or each.start >= self._trivia[-1].end:
                self._trivia.append(each)
        self._starts = [each.start for each in self._trivia]
        self._breaks = list(map(re.Match.start, re.finditer(rb"\n", source)))

    def breaks(self, start: int, end: int) -> int:
        """How many line breaks a span holds. It is not scanned, as many may share a long one."""
        return max(0, bisect_left(self._breaks, end) - bisect_left(self._breaks, start))

    def text(self, start: int, end: int) -> str:
        return self.source[start : min(end, start + _READ_AHEAD)].decode(errors="ignore")

    def line(self, start: int, end: int, limit: int, annotated_from: int = 0) -> str:
        """A span on one line. Comments are dropped, and annotations up to `annotated_from`."""
        pieces: list[str] = []
        size = 0
        for each in self.within(start, end):
            if not each.is_comment and each.start >= annotated_from:
                continue
            pieces.append(self.text(start, each.start))
            size += len(pieces[-1])
            start = each.end + 1 if self.source.startswith(b" ", each.end) else each.end
            if size >= _READ_AHEAD:
                break
        else:
            pieces.append(self.text(start, end))
        return one_line("".join(pieces), limit)

    def within(self, start: int, end: int) -> list[Trivia]:
        """The comments and annotations that start in a span, up to more than a signature shows."""
        first = bisect_left(self._starts, start)
        return self._trivia[first : min(bisect_left(self._starts, end), first + _MOST_TRIVIA)]

    def above(self, start: int) -> list[Trivia]:
        """The comments and annotations that stand directly before a position."""
        found: list[Trivia] = []
        for index in range(bisect_left(self._starts, start) - 1, -1, -1):
            each = self._trivia[index]
            if start - each.end > _READ_AHEAD or self._parsed[each.end : start].strip():
                break
            if each.is_comment and not self._introduces(each, start):
                break
            found.append(each)
            start = each.start
        return found[::-1]

    def line_start(self, position: int) -> int:
        floor = max(0, position - _READ_AHEAD)
        return max(floor, self.source.rfind(b"\n", floor, position) + 1)

    def with_hidden_prefix(self, start: int) -> int:
        """Where a definition starts, counting what a repair hid on its line, such as a macro."""
        begin = self.line_start(start)
        if self._parsed[begin:start].strip():
            return start
        return start - len(self.source[begin:start].lstrip())

    def last_character(self, start: int, end: int) -> int:
        """Where a span ends without the blanks and comments that some grammars count in."""
        while end > start:
            index = bisect_left(self._starts, end) - 1
            if index >= 0 and self._trivia[index].end >= end and self._trivia[index].is_comment:
                end = self._starts[index]
            elif self.source[end - 1] in b" \t\n":
                end -= 1
            else:
                break
        return max(start, end)

    def _introduces(self, comment: Trivia, start: int) -> bool:
        source = self.source
        if source.startswith(_FILE_DOC, comment.start) and comment.start == 0:
            return False
        if source[self.line_start(comment.start) : comment.start].strip():
            return False  # it ends a line of code, and speaks of that
        if not _BLANK_LINE.search(source, comment.end - 1, start):
            return True
        # A blank line cuts a comment off, unless it is marked as documentation.
        return comment.start > 0 and source.startswith((b"/**\n", b"/** "), comment.start)
