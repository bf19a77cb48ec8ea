"""Reads arguments and parameters from a file's text, which the index does not store.

Requests load no grammar, so this goes by brackets and commas, which most languages share.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...indexer.extract import regions
from ..index.snapshot import File

_NEWLINE, _SPACE = b"\n "
_BRACKET = re.compile(r"[()\[\]{}]")
# Commas that part no arguments: those of `Map<K, V>`, of `|a, b|` and of `lambda a, b:`.
_INNER_COMMAS = re.compile(
    r"(?<=\w)<[\w ,.?*:&'<>\[\]]{1,200}>|(?<=[(, ])\|[\w ,:&]{1,80}\||\blambda [\w ,*=]{1,80}:"
)
_TYPE_ARGUMENTS = r"(?:(?:::)?<[^()\n]{0,200}>|\[[^()\n]{0,200}\])?"
_LABEL = re.compile(r"\s*([\w$]+)\s*(?:=(?![=>])|:(?!:))")
_ATTRIBUTE = re.compile(r"([\w$]+)=(?=\{)")
_BLOCK = re.compile(r"[ \t]*\{")


class Span(NamedTuple):
    """Offsets into a `Code`'s text."""

    start: int
    end: int


class Argument(NamedTuple):
    label: str  # the parameter's name, where the call gives it
    span: Span
    is_trailing: bool = False  # a block after the parentheses


class Code:
    """A file with spaces in place of its strings and comments. Every line keeps its number."""

    def __init__(self, file: File) -> None:
        source = np.frombuffer(file.text.encode(), np.uint8)
        kinds = np.frombuffer(regions.kinds_by_offset(file.regions, len(source)), np.uint8)
        is_hidden = np.isin(kinds, (regions.STRING, regions.COMMENT)) & (source != _NEWLINE)
        self.text = np.where(is_hidden, np.uint8(_SPACE), source).tobytes().decode(errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text)), len(self.text) + 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def of_lines(self, first: int, last: int) -> Span:
        most = len(self._starts) - 1
        return Span(self._starts[min(first, most) - 1], self._starts[min(last, most)] - 1)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def find(self, name: str, span: Span, followed_by: str = "") -> Iterator[re.Match[str]]:
        """Where a name stands as a whole word. `followed_by` is a regular expression."""
        return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$]){followed_by}").finditer(
            self.text, *span
        )

    def inside(self, opening: int) -> Span:
        """What a bracket encloses."""
        return Span(opening + 1, self._closing.get(opening, opening + 1))

    @cached_property
    def _closing(self) -> dict[int, int]:
        closing, opened = {}, []
        for bracket in _BRACKET.finditer(self.text):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif opened:
                closing[opened.pop()] = bracket.start()
        return closing

    @cached_property
    def _without_inner_commas(self) -> str:
        return _INNER_COMMAS.sub(lambda found: found[0].replace(",", " "), self.text)

    def up_to(self, stops: str, span: Span) -> Span:
        """The start of a span, up to one of these characters or a bracket that closes around it."""
        pattern, at = re.compile(rf"[{stops}()\[\]{{}}]"), span.start
        while found := pattern.search(self._without_inner_commas, at, span.end):
            if found[0] not in "([{":
                return Span(span.start, found.start())
            at = self.inside(found.start()).end + 1
        return span

    def items(self, span: Span) -> list[Span]:
        """The parts between commas, without a blank one at the end."""
        found = []
        while span.start < span.end:
            found.append(self.up_to(",", span))
            span = Span(found[-1].end + 1, span.end)
        return found[:-1] if len(found) > 1 and self[found[-1]].isspace() else found

    def expression(self, start: int) -> Span:
        """From the first token on, to the end of its line, or of the brackets that it opens."""
        token = re.compile(r"\S|\Z").search(self.text, start)
        return self.up_to(",;\n", Span(token.start() if token else start, len(self.text)))

    def calls(self, name: str, line: int) -> Iterator[list[Argument]]:
        """The arguments of each call of a name on a line."""
        for found in self.find(name, self.of_lines(line, line), _TYPE_ARGUMENTS + r"[ \t]*"):
            if self.text[found.start() - 1 : found.start()] == "<":
                yield self._attributes(found.end())
                continue
            at, arguments = found.end(), []
            if self.text.startswith("(", at):
                arguments = list(map(self._argument, self.items(self.inside(at))))
                at = self.inside(at).end + 1
            if block := _BLOCK.match(self.text, at):
                opening = block.end() - 1
                arguments.append(Argument("", Span(opening, self.inside(opening).end + 1), True))
            yield arguments

    def members(self, span: Span) -> list[Argument]:
        """Those of an object literal, in which `{ a }` is short for `{ a: a }`."""
        text = self[span]
        if not text.lstrip().startswith("{"):
            return []
        members = map(self._argument, self.items(self.inside(span.start + text.index("{"))))
        return [each._replace(label=each.label or self[each.span].strip()) for each in members]

    def _argument(self, span: Span) -> Argument:
        label = _LABEL.match(self.text, *span)
        return Argument(label[1], Span(label.end(), span.end)) if label else Argument("", span)

    def _attributes(self, start: int) -> list[Argument]:
        """Those of an element such as `<Button onClick={save}>`."""
        tag = self.up_to(">", Span(start, len(self.text)))
        found, at = [], tag.start
        while attribute := _ATTRIBUTE.search(self.text, at, tag.end):
            found.append(Argument(attribute[1], self.inside(attribute.end())))
            at = found[-1].span.end
        return found


def code_of(file: File) -> Code:
    return file.memo(Code, lambda: Code(file))
