"""Reciprocal Rank Fusion of the lexical and the vector list, which selects the candidates."""

from typing import Literal, NamedTuple

import numpy as np

from .evidence import Evidence

NAME_SHARE = 0.3  # a name's terms count in the body, and this much again as a name
SAMPLE_STEP = 16  # every 16th score gives a quick lower bound for the best ones


Retriever = Literal["lexical", "vector", "both"]


class Shortlist(NamedTuple):
    numbers: np.ndarray  # of chunks, by path and then line, which is what breaks ties
    sources: list[Retriever]  # which list held each


def select(evidence: Evidence, rrf_k: int, count: int) -> Shortlist:
    """The best `count` of both lists, and what the query names or points to."""
    shares = evidence.shares
    fused = np.zeros(len(shares), np.float32)
    in_lexical, in_vector, chosen = np.zeros((3, len(shares)), bool)
    for scores, listed in ((_lexical(evidence), in_lexical), (evidence.cosines, in_vector)):
        if scores is not None:
            numbers, ranks = best(scores * shares, count * 2 // 3)
            fused[numbers] += 1 / (rrf_k + ranks)
            listed[numbers] = True
    numbers = np.flatnonzero(in_lexical | in_vector)
    chosen[numbers[best(fused[numbers], count)[0]]] = True
    if evidence.with_lexical:
        chosen |= evidence.tiers > 0
        for numbers in (evidence.frames, *map(evidence.definitions, evidence.plan.names)):
            chosen[numbers] = True
    numbers = np.flatnonzero(chosen & evidence.allowed)
    paths = evidence.catalog.path_order[evidence.view.chunk_files[numbers]]
    numbers = numbers[np.argsort(paths, kind="stable")]
    with_vector = np.where(in_lexical[numbers], "both", "vector")
    return Shortlist(numbers, np.where(in_vector[numbers], with_vector, "lexical").tolist())


def _lexical(evidence: Evidence) -> np.ndarray | None:
    if not evidence.with_lexical:
        return None
    scores = evidence.bm25("path").repeat(evidence.catalog.chunk_counts)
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
