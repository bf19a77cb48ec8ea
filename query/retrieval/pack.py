"""From a ranking to the results that are worth their tokens, each at a size that fits."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...indexer.artifacts.view import View
from .pipeline import Hit
from .views import Snippets, ViewName

LEAST_RESULTS = 3
FALL = 4.0  # below the best score, past which a result is seldom the one wanted
LEAST_SKETCH = 40  # tokens


class Entry(NamedTuple):
    hit: Hit
    snippets: Snippets
    most_tokens: int


def worthwhile(hits: Sequence[Hit], is_weak: bool) -> list[Hit]:
    """Stop where the scores fall away."""
    if is_weak:
        return list(hits[:LEAST_RESULTS])
    return [
        hit
        for at, hit in enumerate(hits)
        if at < LEAST_RESULTS or hit.score >= hits[0].score - FALL
    ]


class Packer:
    def __init__(
        self, view: View, name: ViewName, query_terms: Collection[str], most_tokens: int
    ) -> None:
        self._view = view
        self._name = name
        self._terms = query_terms
        self._most_tokens = most_tokens

    def entries(self, hits: Sequence[Hit], is_frugal: bool, is_weak: bool) -> list[Entry]:
        """A frugal answer spends less on each later sketch, and leaves out what one shows."""
        entries: list[Entry] = []
        shown: set[int] = set()
        for hit in hits:
            if hit.number in shown:
                continue
            snippets = Snippets(self._view.symbol_at(hit.number), self._terms)
            tokens = self._most_tokens
            if is_frugal and is_weak:
                tokens = min(tokens, LEAST_SKETCH)
            elif is_frugal and self._name == "sketch":
                tokens = min(tokens, max(LEAST_SKETCH, tokens // (len(entries) + 1)))
                start = hit.number - snippets.symbol.index
                members = snippets.sketch(tokens, _beside(snippets, entries)).shown
                shown.update(start + member for member in members)
            entries.append(Entry(hit, snippets, tokens))
        return entries

    def snippet(self, entry: Entry, entries: Sequence[Entry], tokens: int) -> str:
        snippets, tokens = entry.snippets, min(tokens, entry.most_tokens)
        if self._name == "sketch":
            return snippets.sketch(tokens, _beside(snippets, entries)).text
        return snippets.raw(tokens) if self._name == "raw" else snippets.implementation(tokens)


def _beside(snippets: Snippets, entries: Sequence[Entry]) -> list[int]:
    """The other results in the same file."""
    others = (each.snippets.symbol for each in entries if each.snippets is not snippets)
    return [other.index for other in others if other.file is snippets.symbol.file]
