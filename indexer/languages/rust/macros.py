"""The grammar leaves a macro's arguments as bare tokens, though most are plain expressions."""

import re

from tree_sitter import Node, Parser, Tree

_INVOCATION = re.compile(rb"(?<=\w)!(?=\()|\bvec!(?=\[)")


def with_macros_as_calls(parser: Parser, tree: Tree, source: bytes) -> Tree:
    """The tree in which `f!(a)` reads as the call `f?(a)`, and `vec![a]` as an array.

    A macro whose arguments do not parse like that stays as it is.
    """
    marks = (
        tree.root_node.descendant_for_byte_range(*m.span()) for m in _INVOCATION.finditer(source)
    )
    macros = dict.fromkeys(filter(None, map(_invocation, filter(None, marks))))
    for _ in range(2):
        if not macros:
            break
        attempt = parser.parse(_respelt(source, [*macros]))
        parsed = {each: None for each in macros if _is_expression(attempt.root_node, each)}
        if len(parsed) == len(macros) and attempt.root_node.has_error <= tree.root_node.has_error:
            return attempt
        macros = parsed
    return tree


def _invocation(mark: Node) -> Node | None:
    """None for a mark in a string or in another macro, or where no expression may stand."""
    node = mark.parent if mark.type == "!" else mark
    if node is None or node.type != "macro_invocation":
        return None
    holder = node.parent
    return None if holder is None or holder.type == "declaration_list" else node


def _respelt(source: bytes, macros: list[Node]) -> bytes:
    shown = bytearray(source)
    for macro in macros:
        for mark in _INVOCATION.finditer(source, *macro.byte_range):
            shown[mark.start() : mark.end()] = b"?" if mark[0] == b"!" else b"    "
    return bytes(shown)


def _is_expression(root: Node, macro: Node) -> bool:
    arguments = macro.child(macro.child_count - 1) or macro
    found = root.descendant_for_byte_range(*arguments.byte_range)
    is_whole = found is not None and found.byte_range == arguments.byte_range
    return found is not None and is_whole and not found.has_error
