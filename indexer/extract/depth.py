"""A query's cost for each node grows with the node's depth, so queries stop at a fixed depth."""

from tree_sitter import Node, Query, QueryCursor

MAX_TREE_DEPTH = 1000
TOO_DEEP = f"what is nested over {MAX_TREE_DEPTH:,} deep"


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
