"""The order of the candidates: a weighted sum of signals, then two that depend on that sum."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .weights import LATE

DIGITS = 6  # sums are rounded, as their last bits may depend on how the index was built


class Candidates(NamedTuple):
    """All that their order depends on. Each array has a value for each, by path and then line."""

    files: np.ndarray
    wholes: np.ndarray  # a long definition and its parts share one, and give one result
    signals: Mapping[str, np.ndarray]


class Placed(NamedTuple):
    at: int  # among the candidates
    score: float
    parts: dict[str, float]  # what each signal added to the score


def rerank(
    candidates: Candidates, weights: Mapping[str, float], count: int, per_file: int
) -> list[Placed]:
    names = [name for name, weight in weights.items() if weight and name not in LATE]
    parts = np.zeros((len(names) + len(LATE), len(candidates.files)))  # a row for each signal
    for row, name in zip(parts, names, strict=False):
        np.multiply(candidates.signals[name], weights[name], row)
    scores = parts.sum(axis=0)
    for name, signal in (("support", _support), ("same_file", _repeats)):
        if weights[name]:
            parts[len(names)] = weights[name] * signal(candidates.files, scores)
            scores = scores + parts[len(names)]
            names.append(name)

    placed: list[Placed] = []
    taken: Counter[int] = Counter()
    wholes: set[int] = set()
    for at in _order(scores).tolist():
        file, whole = int(candidates.files[at]), int(candidates.wholes[at])
        if taken[file] < per_file and whole not in wholes:
            taken[file] += 1
            wholes.add(whole)
            added = dict(zip(names, parts[:, at].tolist(), strict=False))
            placed.append(Placed(at, round(float(scores[at]), DIGITS), added))
            if len(placed) == count:
                break
    return placed


def _order(scores: np.ndarray) -> np.ndarray:
    """Best first. Ties stay in the candidates' order."""
    return np.argsort(-scores.round(DIGITS), kind="stable")


def _support(files: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """A file with several good candidates is likelier: the log of their odds against its best."""
    best = np.full(files.max() + 1, -np.inf)
    np.maximum.at(best, files, scores)
    return np.log(np.bincount(files, np.exp(scores - best[files]))[files])


def _repeats(files: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """How many better candidates the file has. Past two, more make no difference."""
    order = _order(scores)
    order = order[np.argsort(files[order], kind="stable")]
    found = np.zeros(len(scores))
    found[order] = np.arange(len(order)) - files[order].searchsorted(files[order])
    return np.minimum(found, 2)
