"""Repairs for Kotlin's grammar that move text, or that need its tree."""

import re

from tree_sitter import Node

from ...extract.recovery.blanking import blank

_DETACHED_CONSTRUCTOR = re.compile(
    rb"(\bclass \w++(?:<[^\n(){}]{1,200}>)?)( *+\n(?:\s++|@[\w:.]++(?:\([^()]*+\))?"
    rb"|public|internal|protected|private|/\*\*(?:[^*]|\*(?!/))*+\*/)*+constructor)\("
)
_ANNOTATION = re.compile(rb'\s*+(@[\w.]++(?:\((?:[^()"]|"[^"\n]*+"|\([^()]*+\))*+\))?)')


def join_constructors(source: bytes) -> bytes:
    """Moves the parenthesis of a primary constructor on a line of its own up to the class."""
    return _DETACHED_CONSTRUCTOR.sub(lambda found: found[1] + b"(" + blank(found[2]), source)


def hide_misread_annotations(root: Node, source: bytes) -> bytes:
    """The grammar may take `@A(x) private fun f() {}` for an expression, with no error.

    The annotations of such a declaration are turned into comments.
    """
    shown = bytearray(source)
    for node in root.named_children:
        end = node.start_byte
        while node.type == "prefix_expression" and (found := _ANNOTATION.match(source, end)):
            start, end = found.span(1)
            if end - start >= len(b"/**/"):
                breaks = b"\n" * found[1].count(b"\n")
                shown[start:end] = (b"/*" + breaks).ljust(end - start - 2) + b"*/"
            elif source[end : end + 1] == b"\n":
                shown[start : start + 2] = b"//"
    return bytes(shown)
