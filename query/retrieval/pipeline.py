"""From a query's evidence to its ranked chunks: fuse, rerank, and judge whether any is good."""

from typing import Literal, NamedTuple

from ...indexer.settings import Settings
from ..deadline import check_deadline
from .evidence import Evidence
from .fuse import Candidates, select
from .rerank import rerank
from .signals import Signals
from .weights import WEIGHTS

Retriever = Literal["lexical", "vector", "both"]

CANDIDATES = 300
# A candidate is a real match if it holds enough of the query's terms, or is close enough in
# meaning, or has some of both: its coverage and twice its cosine then add up to 1.
LEAST_COVERAGE = 0.34  # without vectors
LEAST_COSINE = 0.42


class Hit(NamedTuple):
    number: int  # of the chunk
    score: float
    source: Retriever
    parts: dict[str, float]  # what each signal added to the score


class Ranking(NamedTuple):
    hits: list[Hit]
    is_weak: bool = False


def rank(evidence: Evidence, settings: Settings, count: int) -> Ranking:
    size = CANDIDATES
    while True:
        check_deadline()
        candidates = select(evidence, settings.rrf_k, size)
        if not len(candidates.numbers):
            return Ranking([])
        signals = Signals(evidence, candidates.numbers)
        weights = WEIGHTS[evidence.plan.shape]
        placed = rerank(signals, weights, count, settings.max_chunks_per_file)
        # A few large files may have filled the lists, and the cap left too little of them.
        if len(placed) == count or len(candidates.numbers) < size // 2:
            break
        size *= 8
    hits = [
        Hit(int(candidates.numbers[at]), score, _source(candidates, at), dict(parts))
        for at, score, parts in placed
    ]
    return Ranking(hits, _is_weak(signals))


def _source(candidates: Candidates, at: int) -> Retriever:
    if not candidates.in_vector[at]:
        return "lexical"
    return "both" if candidates.in_lexical[at] else "vector"


def _is_weak(signals: Signals) -> bool:
    if signals["exact_name"].any() or signals.evidence.frames:
        return False
    coverage, cosines = signals.coverage(), signals["meaning"]
    if signals.evidence.cosines is None:
        return bool(coverage.max() < LEAST_COVERAGE)
    return bool(cosines.max() < LEAST_COSINE and (coverage + 2 * cosines).max() < 1)
