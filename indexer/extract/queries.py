"""Loads a dialect's grammar and queries, and runs them."""

from functools import cache
from pathlib import Path
from typing import Any, Literal, cast

from tree_sitter import Language, Node, Query, QueryCursor
from tree_sitter_language_pack import get_language

from ..languages import FOLDER, Spec

QueryName = Literal["definitions", "references"]

# A query's cost for each node grows with the node's depth, so queries stop at a fixed depth.
MAX_TREE_DEPTH = 1000
TOO_DEEP = f"what is nested over {MAX_TREE_DEPTH:,} deep"


@cache
def load_grammar(name: str) -> Language:
    return get_language(cast(Any, name))


@cache
def query_files(spec: Spec, name: QueryName) -> list[Path]:
    """Those of the folders that the spec lists, or else its own folder's, if there is one."""
    listed = [Path(FOLDER, folder, f"{name}.scm") for folder in getattr(spec, name).split()]
    return listed or list(Path(FOLDER, spec.language).glob(f"{name}.scm"))


@cache
def load_query(spec: Spec, name: QueryName) -> Query | None:
    text = "\n".join(path.read_text("utf-8") for path in query_files(spec, name))
    return Query(load_grammar(spec.grammar), text) if text else None


def query_matches(query: Query, root: Node) -> list[tuple[int, dict[str, list[Node]]]]:
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(MAX_TREE_DEPTH)
    return cursor.matches(root)


def is_too_deep(root: Node) -> bool:
    """Visits only the nodes that have enough descendants to reach past the limit."""
    level = [root]
    for room in range(MAX_TREE_DEPTH, -1, -1):
        level = [each for node in level if node.descendant_count > room for each in node.children]
        if not level:
            return False
    return True
