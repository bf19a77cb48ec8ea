"""From a query's evidence to its ranked chunks: fuse, rerank, and judge whether any is good."""

from typing import Literal, NamedTuple

import numpy as np

from ...indexer.settings import Settings
from ..deadline import check_deadline
from .evidence import Evidence
from .filters import Filters
from .fuse import Retriever, select
from .plan import Shape
from .rerank import rerank
from .screen_text import quoted_resources
from .signals import Signals
from .weights import WEIGHTS

Mode = Literal["hybrid", "lexical", "vector"]

CANDIDATES = 300
# A candidate is a real match if it holds enough of the query's terms, or is close enough in
# meaning, or has some of both: its coverage and twice its cosine then add up to 1.
LEAST_COVERAGE = 0.34  # without vectors
LEAST_COSINE = 0.42
# An estimated vector understates a paraphrase, so the model is asked about a few near misses.
NEAR_COSINE, MOST_NEAR = 0.3, 3


class Hit(NamedTuple):
    number: int  # of the chunk
    score: float
    source: Retriever
    parts: dict[str, float]  # what each signal added to the score


def rank(evidence: Evidence, settings: Settings, count: int) -> tuple[list[Hit], bool]:
    """The best chunks, and whether all of them are weak matches."""
    size, shape = CANDIDATES, evidence.plan.shape
    while True:
        check_deadline()
        candidates = select(evidence, settings.rrf_k, size)
        if not len(candidates.numbers):
            return [], False
        signals = Signals(evidence, candidates.numbers)
        weights = WEIGHTS[shape]
        placed = rerank(signals.candidates(weights), weights, count, most_per_file(shape, settings))
        # If a few large files filled the lists, the cap on results per file leaves too few results.
        if len(placed) == count or len(candidates.numbers) < size // 2:
            break
        size *= 8
    hits = [
        Hit(int(candidates.numbers[at]), score, candidates.source(at), parts)
        for at, score, parts in placed
    ]
    if quoted := quoted_resources(evidence) if evidence.with_lexical else []:
        best = hits[0].score if hits else 1.0
        first = [Hit(number, best, "lexical", {"quoted_text": best}) for number in quoted]
        return [*first, *(each for each in hits if each.number not in quoted)][:count], False
    return hits, _is_weak(signals)


def most_per_file(shape: Shape, settings: Settings) -> int:
    """An issue often leaves open which of a file's functions is at fault."""
    return settings.max_chunks_per_file * (2 if shape == "issue" else 1)


def why_nothing(evidence: Evidence, filters: Filters) -> str:
    if not evidence.view.live_chunks.any():
        return "Nothing is indexed here; status says what was skipped."
    if not evidence.allowed.any():
        return f"Everything is filtered out by {filters}; drop a filter."
    if evidence.plan.is_wordless:
        return "No words to search for, and no definition of this name; grep finds punctuation."
    if within := str(filters):
        return f"No matches within {within}; drop a filter, or try other words."
    return "No matches; try other words, or grep."


def _is_weak(signals: Signals) -> bool:
    if signals["exact_name"].any() or signals.evidence.frames:
        return False
    coverage, cosines = signals.coverage(), signals["meaning"]
    if signals.evidence.cosines is None:
        return bool(coverage.max() < LEAST_COVERAGE)

    def is_match(at: int | slice, cosine: np.ndarray | float) -> bool:
        return bool(np.any((cosine >= LEAST_COSINE) | (coverage[at] + 2 * cosine >= 1)))

    if is_match(slice(None), cosines):
        return False
    nearest = np.argsort(-cosines, kind="stable")[:MOST_NEAR]
    near = nearest[cosines[nearest] >= NEAR_COSINE].tolist()
    exact = map(signals.evidence.model_cosine, signals.numbers[near].tolist())
    return not any(map(is_match, near, exact))
