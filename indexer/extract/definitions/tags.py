"""Tags and framework kinds, read from a definition's annotations, signature and imports."""

import re
from collections.abc import Sequence
from functools import cache

from ...languages.spec import TagRule
from ..model import Chunk


def classify(
    chunks: Sequence[Chunk], rules: Sequence[TagRule], imports: Sequence[str], lines: Sequence[str]
) -> list[Chunk]:
    """The chunks with their tags and final kinds. What lies inside a test is a test."""
    imported = "\n".join(imports)
    rules = [rule for rule in rules if not rule.imports or re.search(rule.imports, imported)]

    @cache
    def by_kind(kind: str) -> list[tuple[TagRule, re.Pattern[str]]]:
        return [
            (rule, re.compile(rule.head)) for rule in rules if kind in (rule.of or kind).split()
        ]

    @cache  # thousands of definitions may share one long line
    def occurs(pattern: str, first: int, last: int) -> bool:
        return bool(re.search(pattern, "\n".join(lines[first - 1 : last])))

    done: list[Chunk] = []
    for chunk in chunks:
        kind, tags = chunk.kind, list(chunk.tags)
        head = " ".join((*chunk.annotations, chunk.signature))
        for rule, pattern in by_kind(chunk.kind):
            if pattern.search(head) and (
                not rule.body or occurs(rule.body, chunk.first, chunk.last)
            ):
                kind = rule.kind or kind
                tags += rule.tags.split()
        if chunk.parent >= 0 and "test" in done[chunk.parent].tags:
            tags.append("test")
        if tags or kind != chunk.kind:
            chunk = chunk._replace(kind=kind, tags=tuple(dict.fromkeys(tags)))
        done.append(chunk)
    return done
