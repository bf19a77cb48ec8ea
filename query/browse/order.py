"""The order in which `find` and `grep` list files."""

from collections.abc import Iterable

from ...indexer.artifacts.view import View


def by_rank(view: View, numbers: Iterable[int]) -> list[int]:
    """File numbers, the most relied-on file first, and by path among equals."""
    ranks, paths = view.ranks.tobytes(), view.column("path")
    return sorted(numbers, key=lambda number: (-ranks[number], paths[number]))
