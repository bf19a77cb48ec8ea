"""Reciprocal Rank Fusion of the lexical and the vector list, which selects the candidates."""

from typing import Literal, NamedTuple

import numpy as np

from .evidence import Evidence

NAME_SHARE = 0.3  # a name's terms count in the body, and this much again as a name
SAMPLE_STEP = 16  # every 16th score gives a quick lower bound for the best ones
MOST_READ_AHEAD = 10  # chunks


Retriever = Literal["lexical", "vector", "both"]


class Shortlist(NamedTuple):
    numbers: np.ndarray  # of chunks, by path and then line, which is what breaks ties
    lexical: np.ndarray  # the numbers in each list
    vector: np.ndarray

    def source(self, at: int) -> Retriever:
        """Which list held a candidate."""
        if self.numbers[at] not in self.vector:
            return "lexical"
        return "both" if self.numbers[at] in self.lexical else "vector"


def select(evidence: Evidence, rrf_k: int, count: int) -> Shortlist:
    """The best `count` of both lists, and what the query names or points to."""
    # The words go first, as the query's vector is being made meanwhile.
    lexical = _best_of(_lexical(evidence), evidence, count)
    named = _named(evidence)
    evidence.read_while_waiting(lexical[0][np.argsort(lexical[1])[:MOST_READ_AHEAD]])
    vector = _best_of(evidence.cosines, evidence, count)
    numbers = _union(lexical[0], vector[0])
    fused = np.zeros(len(numbers), np.float32)
    for listed, ranks in (lexical, vector):
        fused[numbers.searchsorted(listed)] += 1 / (rrf_k + ranks)
    numbers = _union(numbers[best(fused, count)[0]], *named)
    numbers = numbers[evidence.allowed[numbers]]
    numbers = numbers[np.argsort(evidence.catalog.path_order(numbers), kind="stable")]
    return Shortlist(numbers, lexical[0], vector[0])


def _union(*lists: np.ndarray) -> np.ndarray:
    """Ascending. For lists this short, numpy's own takes several times as long."""
    numbers = np.sort(np.concatenate(lists, dtype=np.intp))
    is_first = np.ones(len(numbers), bool)
    is_first[1:] = numbers[1:] != numbers[:-1]
    return numbers[is_first]


def _best_of(
    scores: np.ndarray | None, evidence: Evidence, count: int
) -> tuple[np.ndarray, np.ndarray]:
    if scores is None:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    return best(scores * evidence.shares, count * 2 // 3)


def _named(evidence: Evidence) -> list[np.ndarray]:
    if not evidence.with_lexical:
        return []
    definitions = map(evidence.definitions, evidence.plan.names)
    return [np.flatnonzero(evidence.tiers > 0), np.array(evidence.frames, np.intp), *definitions]


def _lexical(evidence: Evidence) -> np.ndarray | None:
    if not evidence.with_lexical:
        return None
    scores = evidence.bm25("path").take(evidence.view.chunk_files)
    scores += evidence.bm25("body")
    scores += NAME_SHARE * evidence.bm25("name")
    return scores


def best(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of the highest scores above 0, and their ranks from 1.

    Equal scores share a rank and stay in or out together, so the numbering decides nothing.
    """
    # A score that would not be among the best of a sample is not among the best of all.
    floor = _lowest_of_best(scores[::SAMPLE_STEP], count)
    places = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    places = places[scores[places] >= _lowest_of_best(scores[places], count)]
    falling = -scores[places]
    return places, np.sort(falling).searchsorted(falling) + 1


def _lowest_of_best(scores: np.ndarray, count: int) -> float:
    return np.partition(scores, -count)[-count] if len(scores) > count else 0
