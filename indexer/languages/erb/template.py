"""The Ruby between `<%` and `%>`. A block may start in one tag and end in another."""

import re

from ...extract.embedded import Embedded, Program, Span, trimmed

_TAG = re.compile(rb"<%%|<%(#|==?|-|)(.*?)(?:-?%>|\Z)", re.DOTALL)
_STRING_OR_COMMENT = re.compile(rb""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|(?<!\S)(#)(?!\{)""")


def embed(source: bytes, title: str) -> Embedded:
    program = Program("ruby")
    for tag in _TAG.finditer(source):
        if tag[1] not in (None, b"#"):
            # A line break at the end stays, since a heredoc's last line must hold nothing else.
            code = Span(trimmed(source, *tag.span(2)).start, tag.end(2))
            program.add(_without_last_comment(source, code), b";")
    return Embedded([program])


def _without_last_comment(source: bytes, code: Span) -> Span:
    """A comment ends with its tag, but would hide the next tag on the line from the parser."""
    last_line = max(code.start, source.rfind(b"\n", *code) + 1)
    for found in _STRING_OR_COMMENT.finditer(source[last_line : code.end]):
        if found[1]:
            return Span(code.start, last_line + found.start())
    return code
