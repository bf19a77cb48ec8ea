"""Definitions for a grammar that has no query, judged by the customary names of its nodes."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ...extract.definitions.reader import DefinitionMatch
from ...extract.model import Chunk
from .. import CALLABLE_KINDS

_MAX_DEPTH = 8
_MIN_BLOCK_LINES = 3
_MAX_NAME_DEPTH = 4
# Searched in order, in a node's type or else in the keyword that opens it.
_KINDS = {
    kind: re.compile(pattern)
    for kind, pattern in {
        "": r"call|import|export|parameter|argument|clause$|body|list|expression|invocation|_use"
        r"|\w_constructor|^record$|^type_descriptor|_specifier$|_name$|^structure$",
        "function": r"^(?:(?:local_)?function|func|fun|method|subroutine|proc|procedure|sub"
        r"|macro|constructor|modifier|bind|signature|value_de|def(?:n|n-|un|ine|macro|method)?$)",
        "interface": r"^(?:def)?(?:interface|protocol|service)",
        "trait": r"^trait",
        "enum": r"^enum(?!.*(?:field|case|member|value|constant))",
        "struct": r"^(?:def)?(?:struct|record|data_type|newtype)(?!_(?:field|member|name))",
        "class": r"^(?:def)?(?:class(?!_decl$)|contract|library)|^object_type",
        "extension": r"^(?:instance$|extension)",
        "object": r"^(?:object_definition|module_de|defmodule)",
        "type_alias": r"^(?:type_(?:alias|syno|de[cf])|deftype)",
    }.items()
}
_TYPE_ONLY = frozenset({"signature", "data_type", "newtype"})  # they have no body to leave out
_COMMENT = re.compile(r"comment|haddock")
_NAME = re.compile(r"(?i)(?:identifier|name|variable|symbol|atom|bareword)$")
# A Lisp defines by a call, which the grammar does not tell from any other.
_DEFINING_CALL = re.compile(rb"\(?(def[a-z]*-?)[ \t]+(?:\^\S+ )?\(?([^\s(),\[\]]+)")


def generic_matches(root: Node, source: bytes) -> Iterator[DefinitionMatch]:
    pending = [(node, 0) for node in root.named_children]
    while pending:
        node, depth = pending.pop()
        if _COMMENT.search(node.type):
            yield 0, {"comment": [node]}
            continue
        kind, name = _identify(node, source)
        if name and kind == "extension":  # it defines members of its name, but not the name
            yield depth, {"block.extension": [node], "owner": [name], "first_line": [node]}
        elif name:
            whole = "head" if node.type in _TYPE_ONLY else "first_line"
            yield depth, {f"definition.{kind}": [node], "name": [name], whole: [node]}
        elif node.start_point[1] == 0 and _is_statement(node):
            yield depth, {"block.generic_block": [node], "first_line": [node]}
        is_leaf = name and kind in CALLABLE_KINDS
        if not is_leaf and depth < _MAX_DEPTH and (name or node.end_point[0] > node.start_point[0]):
            pending += [(child, depth + 1) for child in node.named_children]


def _is_statement(node: Node) -> bool:
    """Whether a node is one long top-level statement, rather than a list of them."""
    rows = {child.start_point[0] for child in node.named_children if child.start_point[1] == 0}
    is_long = node.end_point[0] - node.start_point[0] >= _MIN_BLOCK_LINES - 1
    return is_long and len(rows - {node.end_point[0]}) <= 1 and node.named_child_count > 1


def _identify(node: Node, source: bytes) -> tuple[str, Node | None]:
    if node.type in ("list", "list_lit", "defun"):
        call = _DEFINING_CALL.match(source, node.start_byte, node.end_byte)
        kind = _kind(call[1].decode()) if call else ""
        return kind, node.descendant_for_byte_range(*call.span(2)) if call and kind else None
    value = node.child_by_field_name("rhs")
    if value and _kind(value.type) == "function":  # R's `name <- function(...)`
        return "function", node.child_by_field_name("lhs")
    kind = _kind(node.type)
    return kind, _name(node) if kind else None


def _kind(word: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(word)), "")


def _name(node: Node) -> Node | None:
    """The node's name, or that of the header or first clause that it opens with."""
    for _ in range(_MAX_NAME_DEPTH):
        named = node.child_by_field_name("name") or node.child_by_field_name("declarator")
        children = node.named_children[:4]
        named = named or next((child for child in children if _NAME.search(child.type)), None)
        if named or not children:
            return named if named and named.is_named else None
        node = children[0]
    return None


def join_clauses(chunks: Sequence[Chunk]) -> list[Chunk]:
    """Neighbours of one name, such as a Haskell signature and its equations, as one chunk."""
    joined: list[Chunk] = []
    moved = {-1: -1}
    for index, chunk in enumerate(chunks):
        chunk = chunk._replace(parent=moved[chunk.parent])
        above = joined[-1] if joined else None
        is_clause = (
            above and chunk.name and (above.name, above.parent) == (chunk.name, chunk.parent)
        )
        if above and is_clause and above.kind == chunk.kind and chunk.first <= above.last + 2:
            joined[-1] = above._replace(last=chunk.last)
        else:
            joined.append(chunk)
        moved[index] = len(joined) - 1
    return joined
