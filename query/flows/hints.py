"""Which steps the path so far speaks against.

No values are tracked, so every override and every branch is a step. Names tell which is meant.
"""

import re
from collections.abc import Iterator, Sequence

from ...indexer.extract.terms import split_identifier, stem, terms
from ..resolver.outline import grouped
from .model import Path, Step

LONGEST_LINE = 200  # characters that are read
_CASE = re.compile(r"\b([A-Z]\w*)(?:\.|::)[A-Z]\w*")  # such as `Action.Save`, with its type


def unlikely(path: Path, steps: Sequence[Step]) -> set[Step]:
    """`steps` lead on from the path's end."""
    taken = zip(path.scopes, path.steps, strict=False)
    lines = (scope.file.lines[step.line - 1][:LONGEST_LINE] for scope, step in taken)
    said = "\n".join([path.start.name, *lines])
    return {*_other_overrides(said, steps), *_other_branches(said, path, steps)}


def _other_overrides(said: str, steps: Sequence[Step]) -> Iterator[Step]:
    """After `load(Formats.JSON)`, `JsonReader.read` is likelier to run than its rivals."""
    calls = grouped((each for each in steps if each.rivals > 1), lambda s: (s.line, s.through))
    seen = set(terms(said)) if calls else set()

    def is_hinted(step: Step) -> bool:
        own = set(map(stem, split_identifier(step.to.name))) - set(terms(step.through))
        return bool(own) and own <= seen

    for rivals in calls.values():
        if any(map(is_hinted, rivals)):
            yield from (each for each in rivals if not is_hinted(each))


def _other_branches(said: str, path: Path, steps: Sequence[Step]) -> Iterator[Step]:
    """After `send(Action.Save)`, a function that tells actions apart runs the branch for it."""
    sent = {found[0]: found[1] for found in _CASE.finditer(said)}
    if not (sent and steps and path.end.symbol) or path.end.part:
        return
    types, chunk = set(sent.values()), path.end.symbol.chunk
    is_sent: dict[int, bool] = {}  # by line, for the last case that was named up to there
    for number, line in enumerate(path.end.symbol.source, chunk.first):
        cases = [found[0] for found in _CASE.finditer(line[:LONGEST_LINE]) if found[1] in types]
        if cases or number - 1 in is_sent:
            is_sent[number] = not sent.keys().isdisjoint(cases) if cases else is_sent[number - 1]
    if any(is_sent.values()):
        yield from (each for each in steps if not is_sent.get(each.line, True))
