"""Repairs for Kotlin's grammar that move text, or that need its tree."""

import re

from tree_sitter import Node

from ...extract.recovery.blanking import blank

_DETACHED_CONSTRUCTOR = re.compile(
    rb"(\bclass \w++(?:<[^\n(){}]{1,200}>)?)( *+\n(?:\s++|@[\w:.]++(?:\([^()]*+\))?"
    rb"|public|internal|protected|private|actual|expect"
    rb"|/\*\*(?:[^*]|\*(?!/))*+\*/)*+constructor)\("
)
_ANNOTATION = re.compile(rb'\s*+(@[\w.]++(?:\((?:[^()"]|"[^"\n]*+"|\([^()]*+\))*+\))?)')
_TYPE_ARGUMENTS = re.compile(rb"(?<=\w)<[\w ,.*?<>]{1,200}>(?=\(| ?\{|::)")
_DELEGATION = re.compile(rb"(?<=[\w>])( by )(?:(?! by )[^\n{}]){1,200}( )\{")
_LEADING_BRACKET = re.compile(rb"\n[ \t]++\(")
_ENCLOSURES = ("statements", "value_arguments", "parenthesized_expression", "indexing_suffix")
_CALLEES = ("simple_identifier", "navigation_expression")


def join_constructors(source: bytes) -> bytes:
    """Moves the parenthesis of a primary constructor on a line of its own up to the class."""
    return _DETACHED_CONSTRUCTOR.sub(lambda found: found[1] + b"(" + blank(found[2]), source)


def mend_misreadings(root: Node, source: bytes) -> bytes:
    shown = bytearray(source)
    _hide_annotations(root, source, shown)
    _hide_type_arguments(root, source, shown)
    _free_class_bodies(root, source, shown)
    _end_statements(root, source, shown)
    return bytes(shown)


def _hide_type_arguments(root: Node, source: bytes, shown: bytearray) -> None:
    """The grammar may take `f<T>(x)` for two comparisons, and `a ?: f<T>()` for a call of `a ?: f`.

    The type arguments become a comment that starts with `<`, in which the query finds the names.
    """
    for found in _TYPE_ARGUMENTS.finditer(source):
        start, end = found.span()
        bracket = root.descendant_for_byte_range(start, start + 1)
        if bracket and bracket.type == "<" and bracket.parent and _is_misread(bracket.parent):
            comment = b"/*<".ljust(end - start - 2) + b"*/"
            shown[start:end] = comment if len(comment) == end - start else blank(found[0])


def _is_misread(holder: Node) -> bool:
    outer = holder.parent
    if holder.type != "type_arguments" or outer is None:
        return holder.type == "comparison_expression"
    if outer.type == "call_suffix" and outer.parent:
        return outer.parent.children[0].type not in _CALLEES
    return outer.is_error


def _free_class_bodies(root: Node, source: bytes, shown: bytearray) -> None:
    """In `class A : B by b { }` the body is taken for a lambda. It is shown as `B(b) { }`."""
    for found in _DELEGATION.finditer(source):
        word = root.descendant_for_byte_range(found.start() + 1, found.start() + 3)
        holder = word and word.parent
        if holder and holder.type == "explicit_delegation" and holder.end_byte > found.end():
            shown[found.start(1) : found.end(1)] = b"(   "
            shown[found.start(2)] = ord(")")


def _end_statements(root: Node, source: bytes, shown: bytearray) -> None:
    """A statement that starts with a bracket is taken for the arguments of the line above."""
    for found in _LEADING_BRACKET.finditer(source):
        bracket = root.descendant_for_byte_range(found.end() - 1, found.end())
        outer = bracket and bracket.type == "(" and bracket.parent and bracket.parent.parent
        if not outer or outer.type != "call_suffix":
            continue
        while outer.parent and outer.type not in _ENCLOSURES:
            outer = outer.parent
        if outer.type == "statements":  # within brackets, a line break ends nothing
            shown[found.end() - 2] = ord(";")


def _hide_annotations(root: Node, source: bytes, shown: bytearray) -> None:
    """The grammar may take `@A(x) private fun f() {}` for an expression, with no error.

    The annotations of such a declaration are turned into comments.
    """
    for node in root.named_children:
        end = node.start_byte
        while node.type == "prefix_expression" and (found := _ANNOTATION.match(source, end)):
            start, end = found.span(1)
            if end - start >= len(b"/**/"):
                breaks = b"\n" * found[1].count(b"\n")
                shown[start:end] = (b"/*" + breaks).ljust(end - start - 2) + b"*/"
            elif source[end : end + 1] == b"\n":
                shown[start : start + 2] = b"//"
