"""From a ranking to the results that are worth their tokens, each at a size that fits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...indexer.artifacts.file import File, Symbol
from ...indexer.settings import Settings
from .evidence import Evidence
from .pipeline import Hit, rank
from .views import Snippets, ViewName

VIEW_RESULTS = {"sketch": 8, "implementation": 4, "raw": 4}
LEAST_RESULTS = 3
LEAST_RESULT_TOKENS = 4  # so that the budget bounds how many results are ranked
FALL = 4.5  # a result that scores this much below the best is seldom the one wanted
LEAST_SKETCH = 60  # tokens
WEAK_SNIPPET = 40


class PackedResult(NamedTuple):
    hit: Hit
    snippets: Snippets
    most_tokens: int


class Packer:
    """The results of a search in one view. `entries` is empty if nothing matches."""

    def __init__(
        self, evidence: Evidence, settings: Settings, view: ViewName, count: int | None, budget: int
    ) -> None:
        """Without a `count`, poor results and repeats are left out."""
        self._view = view
        self._shown: set[int] = set()  # the chunks that earlier sketches have listed
        self.entries: list[PackedResult] = []
        most = count or settings.max_results or VIEW_RESULTS[view]
        hits, self.is_weak = rank(evidence, settings, min(most, budget // LEAST_RESULT_TOKENS))
        tokens = settings.sketch_max_tokens if view == "sketch" else budget
        for place, hit in enumerate(hits):
            is_poor = self.is_weak or hit.score < hits[0].score - FALL
            if not count and place >= LEAST_RESULTS and is_poor and not hit.parts.get("exact_name"):
                continue
            snippets = Snippets(evidence.view.symbol_at(hit.number), evidence.plan.terms)
            if count:
                self.entries.append(PackedResult(hit, snippets, tokens))
            else:
                self._add_if_new(hit, snippets, tokens)

    def _add_if_new(self, hit: Hit, snippets: Snippets, tokens: int) -> None:
        """Skip what an earlier result already shows, and spend less on each later sketch."""
        symbol = snippets.symbol
        earlier = _by_file(self.entries)[symbol.file]
        if hit.number in self._shown or (self._view == "raw" and _overlaps(symbol, earlier)):
            return
        if self.is_weak:
            tokens = min(tokens, WEAK_SNIPPET)
        elif self._view == "sketch":
            tokens = min(tokens, max(LEAST_SKETCH, tokens // (len(self.entries) + 1)))
        if self._view == "sketch":
            start = hit.number - symbol.index
            self._shown.update(start + each for each in snippets.sketch(tokens, earlier).shown)
        self.entries.append(PackedResult(hit, snippets, tokens))

    def snippets(self, entries: Sequence[PackedResult], most_tokens: int) -> Iterator[str]:
        results = _by_file(entries)
        for _, snippets, own_most in entries:
            tokens = min(most_tokens, own_most)
            if self._view == "sketch":
                yield snippets.sketch(tokens, results[snippets.symbol.file]).text
            elif self._view == "implementation":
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
