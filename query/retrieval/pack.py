"""From a ranking to the results that are worth their tokens, each at a size that fits."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import inf
from typing import NamedTuple

from ...indexer.artifacts.file import File, Symbol
from ...indexer.artifacts.view import View
from .pipeline import Hit
from .views import Snippets, ViewName

LEAST_RESULTS = 3
FALL = 4.5  # below the best score, past which a result is seldom the one wanted
LEAST_SKETCH = 60  # tokens
WEAK_SNIPPET = 40


class PackedResult(NamedTuple):
    hit: Hit
    snippets: Snippets
    most_tokens: int


def _worthwhile(hits: Sequence[Hit], is_weak: bool) -> list[Hit]:
    """Stop where the scores fall away. A definition of the queried name is always worth a line."""
    floor = inf if is_weak else hits[0].score - FALL
    later = (
        hit for hit in hits[LEAST_RESULTS:] if hit.score >= floor or hit.parts.get("exact_name")
    )
    return [*hits[:LEAST_RESULTS], *later]


class Packer:
    def __init__(
        self, view: View, name: ViewName, query_terms: Collection[str], most_tokens: int
    ) -> None:
        self._view = view
        self._name = name
        self._terms = query_terms
        self._most_tokens = most_tokens

    def entries(self, hits: Sequence[Hit], is_frugal: bool, is_weak: bool) -> list[PackedResult]:
        """A frugal answer spends less on each later sketch, and repeats nothing."""
        entries: list[PackedResult] = []
        shown: set[int] = set()
        for hit in _worthwhile(hits, is_weak) if is_frugal else hits:
            symbol, tokens = self._view.symbol_at(hit.number), self._most_tokens
            snippets = Snippets(symbol, self._terms)
            if is_frugal:
                earlier = _by_file(entries)[symbol.file]
                if hit.number in shown or (self._name == "raw" and _overlaps(symbol, earlier)):
                    continue
                if is_weak:
                    tokens = min(tokens, WEAK_SNIPPET)
                elif self._name == "sketch":
                    tokens = min(tokens, max(LEAST_SKETCH, tokens // (len(entries) + 1)))
                if self._name == "sketch":
                    start = hit.number - symbol.index
                    shown.update(start + each for each in snippets.sketch(tokens, earlier).shown)
            entries.append(PackedResult(hit, snippets, tokens))
        return entries

    def snippets(self, entries: Sequence[PackedResult], most_tokens: int) -> Iterator[str]:
        results = _by_file(entries)
        for _, snippets, own_most in entries:
            tokens = min(most_tokens, own_most)
            if self._name == "sketch":
                yield snippets.sketch(tokens, results[snippets.symbol.file]).text
            elif self._name == "implementation":
                yield snippets.implementation(tokens)
            else:
                yield snippets.raw(tokens)


def _by_file(entries: Sequence[PackedResult]) -> defaultdict[File, list[int]]:
    """The results' places among their files' chunks."""
    found: defaultdict[File, list[int]] = defaultdict(list)
    for file, index in (each.snippets.symbol for each in entries):
        found[file].append(index)
    return found


def _overlaps(symbol: Symbol, indexes: Sequence[int]) -> bool:
    chunk, others = symbol.chunk, map(symbol.file.chunks.__getitem__, indexes)
    return any(other.first <= chunk.last and chunk.first <= other.last for other in others)
