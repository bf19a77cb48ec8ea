"""Numbered source, as `source` and `explore` print it."""

from collections.abc import Iterable
from itertools import groupby

from ...indexer.base.wording import show_path

GAP = "…"  # a line of its own, where some are left out


def heading(path: str, lines: str, symbol: str) -> str:
    return f"{show_path(path)}:{lines} {symbol}".rstrip()


def numbered(number: int, line: str) -> str:
    return f"{number} {line}".rstrip()


def runs(numbers: Iterable[int]) -> list[list[int]]:
    """The numbers in order, split wherever some are left out."""
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [[number for _, number in run] for _, run in groups]
