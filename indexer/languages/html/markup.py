"""Reads the tags and expressions of HTML, and of the templates that are built on it.

It never fails, and takes linear time on any input: what it cannot read is passed over as text.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...extract.embedded import Span, trimmed

VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
_OPENING = re.compile(rb"<!--|<(/?)([A-Za-z][^\s/<>{}]*+)|\{")
_ATTRIBUTE = re.compile(rb"""\s*+(?:(/?>)|(?=[<{])|([^\s=<>{/]++)(\s*+=\s*+)?|.|\Z)""", re.DOTALL)
_BARE_VALUE = re.compile(rb"(?:[^\s>/]|/(?!>))*+")
_IN_CODE = re.compile(
    rb"""[{}`]|(?<!\w)'(?:[^'\\\n]|\\.){0,2000}+'|"(?:[^"\\\n]|\\.){0,2000}+"|(?<![:\w])//[^\n]*+"""
    rb"""|/\*(?s:.*?)(?:\*/|\Z)"""
    rb"""|(?<=[(,=])[ ]?/(?![*>])(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,80}+\]){1,200}+/"""
)
_IN_BACKTICKS = re.compile(rb"\\.|`|\$\{", re.DOTALL)
_IN_QUOTES = {quote: re.compile(rb"[{%b]" % quote) for quote in (b'"', b"'")}


class Attribute(NamedTuple):
    name: bytes  # empty for a lone expression, as in `<a {...rest}>`
    start: int
    value: Span | None  # without its quotes
    expressions: list[Span]  # those in braces


class Tag(NamedTuple):
    name: bytes
    place: Span  # of the name
    attributes: list[Attribute]
    is_closing: bool
    is_empty: bool  # no closing tag will follow


class Markup:
    """`braces` tells how an expression is written: `{a}`, `{{ a }}` in text only, or not at all."""

    def __init__(self, source: bytes, braces: Literal["", "{", "{{"], start: int = 0) -> None:
        self._source, self._braces, self._at = source, braces, start
        self._is_balanced = True
        self._absent: set[bytes] = set()

    def __iter__(self) -> Iterator[Tag | Span]:
        """Tags, and the expressions between them."""
        source = self._source
        while found := _OPENING.search(source, self._at):
            self._at = found.end()
            if found[2]:
                yield self._tag(found)
            elif found[0] == b"<!--":
                self._until(b"-->")
            elif self._braces == "{":
                yield self._expression()
            elif self._braces and source.startswith(b"{", self._at):
                self._at += 1
                yield trimmed(source, *self._until(b"}}"))

    def raw_text(self, tag: Tag) -> Span:
        """Takes all up to the tag's end as its content, as for a script."""
        start = end = self._at
        if not tag.is_empty and not tag.is_closing:
            closing = re.compile(rb"</%b\s*+>" % re.escape(tag.name), re.IGNORECASE)
            found = closing.search(self._source, start)
            end, self._at = found.span() if found else (len(self._source),) * 2
        return trimmed(self._source, start, end)

    def value(self, tag: Tag, name: bytes) -> bytes | None:
        for each in tag.attributes:
            if each.name.lower() == name:
                return self._source[slice(*each.value)] if each.value else b""
        return None

    def _until(self, closer: bytes) -> Span:
        """The span up to `closer`, which is passed. Empty if there is none."""
        start = self._at
        end = -1 if closer in self._absent else self._source.find(closer, start)
        if end < 0:
            self._absent.add(closer)
            return Span(start, start)
        self._at = end + len(closer)
        return Span(start, end)

    def _tag(self, opening: re.Match[bytes]) -> Tag:
        attributes: list[Attribute] = []
        ending = None
        while not ending and (found := _ATTRIBUTE.match(self._source, self._at)):
            self._at, ending = found.end(), found[1]
            if found[2]:
                value, expressions = self._value() if found[3] else (None, [])
                attributes.append(Attribute(found[2], found.start(2), value, expressions))
            elif not ending and self._source.startswith(b"{", self._at):
                start = self._at = self._at + 1
                if self._braces == "{":
                    attributes.append(Attribute(b"", start, None, [self._expression()]))
            elif not found[0].strip():
                break  # at another tag, or at the end of the file
        is_empty = ending == b"/>" or opening[2] in VOID
        return Tag(opening[2], Span(*opening.span(2)), attributes, bool(opening[1]), is_empty)

    def _value(self) -> tuple[Span, list[Span]]:
        source, start = self._source, self._at
        mark = source[start : start + 1]
        if mark == b"{" and self._braces == "{":
            self._at += 1
            return (expression := self._expression()), [expression]
        if mark not in _IN_QUOTES:
            bare = _BARE_VALUE.match(source, start)
            self._at = bare.end() if bare else start
            return Span(start, self._at), []
        self._at += 1
        if self._braces != "{":
            return self._until(mark), []
        expressions = []
        while found := _IN_QUOTES[mark].search(source, self._at):
            self._at = found.end()
            if found[0] == mark:
                break
            expressions.append(self._expression())
        return Span(start + 1, max(start + 1, self._at - 1)), expressions

    def _expression(self) -> Span:
        """From after an opening brace. Once one is not closed, each ends at the nearest."""
        start = self._at
        end = _closing_brace(self._source, start) if self._is_balanced else None
        if end is None:
            self._is_balanced = False
            return trimmed(self._source, *self._until(b"}"))
        self._at = end + 1
        return trimmed(self._source, start, end)


def _closing_brace(source: bytes, at: int) -> int | None:
    """Where the JavaScript that starts after an opening brace ends."""
    opened = [b"{"]
    while found := (_IN_BACKTICKS if opened[-1] == b"`" else _IN_CODE).search(source, at):
        at = found.end()
        if found[0] == b"}" or found[0] == opened[-1] == b"`":
            opened.pop()
            if not opened:
                return found.start()
        elif found[0] in (b"{", b"${", b"`"):
            opened.append(found[0])
    return None
