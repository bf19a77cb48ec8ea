"""Reciprocal Rank Fusion of the lexical and the vector list, which selects the candidates."""

from typing import NamedTuple

import numpy as np

from .evidence import Evidence

DEPTH = 100  # of each list, and of their fusion
ASIDE_SHARE = 0.7  # of its score, so that tests and docs cannot crowd the source out of a list


class Candidates(NamedTuple):
    numbers: np.ndarray  # of chunks, ascending
    lexical: np.ndarray  # for each: whether that list held it
    vector: np.ndarray


def select(evidence: Evidence, with_lexical: bool, rrf_k: int, least: int) -> Candidates:
    depth = max(DEPTH, 3 * least)
    share = evidence.allowed * np.where(evidence.catalog.is_aside, ASIDE_SHARE, 1)
    fused = np.zeros((2, len(share)))
    lexical = None
    if with_lexical:
        lexical = evidence.bm25("body") + 0.5 * evidence.bm25("name")
        lexical += 0.5 * evidence.bm25("path")[evidence.view.chunk_files]
    for row, scores in zip(fused, (lexical, evidence.cosines), strict=True):
        if scores is not None:
            numbers, ranks = best(scores * share, depth)
            row[numbers] = 1 / (rrf_k + ranks)
    chosen = np.zeros(len(share), bool)
    chosen[best(fused.sum(axis=0), depth * 3 // 2)[0]] = True
    if with_lexical:
        chosen |= evidence.named > 0
        chosen[list(evidence.placed)] = True
    numbers = np.flatnonzero(chosen & evidence.allowed)
    in_vector = fused[1, numbers] > 0
    return Candidates(numbers, (fused[0, numbers] > 0) | ~in_vector, in_vector)


def best(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the highest scores above 0, and their ranks from 1.

    Equal scores share a rank and stay in or out together, so the numbering decides nothing.
    """
    numbers = np.flatnonzero(scores > 0)
    falling = -scores[numbers]
    if len(numbers) > count:
        kept = falling <= np.partition(falling, count - 1)[count - 1]
        numbers, falling = numbers[kept], falling[kept]
    return numbers, np.searchsorted(np.sort(falling), falling) + 1
