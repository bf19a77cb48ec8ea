"""What some definitions have in common: how the project writes that kind of code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ..artifacts.file import Symbol

MOST_COMMON = 8
LEAST_SHARE = 0.25  # of the sample; anything rarer is no pattern


class Conventions(NamedTuple):
    """Each list is commonest first."""

    annotations: list[str]  # without their arguments
    tags: list[str]
    imports: list[str]
    examples: list[Symbol]  # the whole sample, most typical first


def find_conventions(sample: Sequence[Symbol], share: float = LEAST_SHARE) -> Conventions:
    """Each symbol's file is read, so keep the sample to a few dozen."""
    files = {symbol.file.path: symbol.file for symbol in sample}
    annotations = _common([_annotations(symbol) for symbol in sample], share)
    imports = _common([file.imports for file in files.values()], share)
    tags = _common([symbol.chunk.tags for symbol in sample], share)

    def oddness(symbol: Symbol) -> tuple[int, int, str, int]:
        return (
            -len(set(_annotations(symbol)).intersection(annotations)),
            -len(set(symbol.file.imports).intersection(imports)),
            symbol.file.path,
            symbol.index,
        )

    return Conventions(annotations, tags, imports, sorted(sample, key=oddness))


def _annotations(symbol: Symbol) -> list[str]:
    return [_without_arguments(each) for each in symbol.chunk.annotations]


def _without_arguments(annotation: str) -> str:
    name, arguments, _ = annotation.partition("(")
    return f"{name}]" if arguments and "[" in name else name  # as in `#[derive(Debug)]`


def _common(groups: Sequence[Iterable[str]], share: float) -> list[str]:
    counts = Counter(item for group in groups for item in set(group))
    # One use is a pattern only in a sample of one or two, which has no more to go by.
    least = max(2, share * len(groups)) if len(groups) > 2 else int(share * len(groups)) + 1
    found = [item for item, count in counts.items() if count >= least]
    return sorted(found, key=lambda item: (-counts[item], item))[:MOST_COMMON]
