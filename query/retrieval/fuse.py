"""Reciprocal Rank Fusion of the lexical and the vector list, which selects the candidates."""

from typing import NamedTuple

import numpy as np

from .evidence import Evidence

NAME_SHARE = 0.3  # a name is in the body too, and this counts it once more
ASIDE_SHARE = 0.7  # of its score, so that tests and docs cannot crowd the source out of a list
SAMPLE_STEP = 16


class Candidates(NamedTuple):
    numbers: np.ndarray  # of chunks, ascending
    in_lexical: np.ndarray  # for each, whether that list held it
    in_vector: np.ndarray


def select(evidence: Evidence, rrf_k: int, count: int) -> Candidates:
    """The best `count` of both lists, and what the query names or points to."""
    is_aside = evidence.catalog.is_aside
    share = evidence.view.memo("list shares", lambda: np.where(is_aside, ASIDE_SHARE, 1))
    share = share * evidence.allowed
    depth = count * 2 // 3
    nothing = np.zeros(0, np.intp), np.zeros(0, np.intp)
    lexical = best(_lexical(evidence) * share, depth) if evidence.with_lexical else nothing
    vector = nothing if evidence.cosines is None else best(evidence.cosines * share, depth)
    listed, ranks = map(np.concatenate, zip(lexical, vector, strict=True))
    numbers, places = np.unique(listed, return_inverse=True)
    numbers = numbers[best(np.bincount(places, 1 / (rrf_k + ranks)), count)[0]]
    if evidence.with_lexical:
        named = (evidence.definitions(name) for name in evidence.plan.names)
        frames = np.array(evidence.frames, np.intp)
        frames = frames[evidence.allowed[frames]]
        numbers = np.unique(np.concatenate([numbers, evidence.tiers.nonzero()[0], frames, *named]))
    in_vector = np.isin(numbers, vector[0])
    return Candidates(numbers, np.isin(numbers, lexical[0]) | ~in_vector, in_vector)


def _lexical(evidence: Evidence) -> np.ndarray:
    in_path = evidence.bm25("path").take(evidence.view.chunk_files)
    return evidence.bm25("body") + NAME_SHARE * evidence.bm25("name") + in_path


def best(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of the highest scores above 0, and their ranks from 1.

    Equal scores share a rank and stay in or out together, so the numbering decides nothing.
    """
    # No score below the last of a sample's best can be among the best of all.
    floor = _lowest_of_best(scores[::SAMPLE_STEP], count)
    places = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    places = places[scores[places] >= _lowest_of_best(scores[places], count)]
    falling = -scores[places]
    return places, np.sort(falling).searchsorted(falling) + 1


def _lowest_of_best(scores: np.ndarray, count: int) -> float:
    return np.partition(scores, -count)[-count] if len(scores) > count else 0
