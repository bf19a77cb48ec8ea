"""The order of the candidates: a weighted sum of signals, then three that depend on that order."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...indexer.extract.terms import words
from .signals import Signals
from .weights import LATE

PHRASE_WORDS = 3
MOST_PHRASES = 40
SURE_PHRASES = 5  # a chunk with this many of the query's phrases gets the full score
MOST_READ = 5  # phrases are looked for in this many of the best chunks by score, and by BM25F
MOST_READ_LINES = 300
DIGITS = 6  # sums are rounded, as their last bits may depend on how the index was built


class Placed(NamedTuple):
    at: int  # among the candidates
    score: float
    parts: dict[str, float]  # what each signal added to the score


def rerank(
    signals: Signals, weights: Mapping[str, float], count: int, per_file: int
) -> list[Placed]:
    parts = {
        name: weight * signals[name]
        for name, weight in weights.items()
        if weight and name not in LATE
    }
    scores = sum(parts.values(), np.zeros(len(signals.numbers)))
    for name, signal in (("phrase", _phrase), ("support", _support), ("same_file", _repeats)):
        if weights[name]:
            parts[name] = weights[name] * signal(signals, scores)
            scores = scores + parts[name]

    placed: list[Placed] = []
    taken: Counter[int] = Counter()
    wholes: set[int] = set()
    for at in _order(signals, scores).tolist():
        # A long definition and its parts give one result between them.
        file, whole = int(signals.file_of[at]), signals.evidence.catalog.whole(signals.numbers[at])
        if taken[file] < per_file and whole not in wholes:
            taken[file] += 1
            wholes.add(whole)
            added = {name: float(values[at]) for name, values in parts.items()}
            placed.append(Placed(at, round(float(scores[at]), DIGITS), added))
            if len(placed) == count:
                break
    return placed


def _order(signals: Signals, scores: np.ndarray) -> np.ndarray:
    """Best first. Ties go by path, then by line."""
    evidence = signals.evidence
    paths = evidence.catalog.path_order[evidence.view.chunk_files[signals.numbers]]
    return np.lexsort((signals.numbers, paths, -scores.round(DIGITS)))


def _phrase(signals: Signals, scores: np.ndarray) -> np.ndarray:
    """The query's words stand there in the same order, as those of an error message do."""
    found = np.zeros(len(scores))
    written = words(signals.evidence.plan.text.lower())
    runs = (written[at : at + PHRASE_WORDS] for at in range(len(written) - PHRASE_WORDS + 1))
    phrases = list(dict.fromkeys(b" %s " % b" ".join(run) for run in runs))[-MOST_PHRASES:]
    if not phrases:
        return found
    for at in {*_order(signals, scores)[:MOST_READ], *_order(signals, signals["text"])[:MOST_READ]}:
        lines = signals.evidence.catalog.opening(int(signals.numbers[at]))[:MOST_READ_LINES]
        text = b" %s " % b" ".join(words(" ".join(lines).lower()))
        found[at] = sum(phrase in text for phrase in phrases)
    return np.minimum(found / SURE_PHRASES, 1) ** 1.5  # one alone may well be chance


def _support(signals: Signals, scores: np.ndarray) -> np.ndarray:
    """A file with several good candidates is likelier: the log of their odds against its best."""
    odds = np.exp(scores - signals.best_in_file(scores))
    return np.log(np.bincount(signals.file_of, odds))[signals.file_of]


def _repeats(signals: Signals, scores: np.ndarray) -> np.ndarray:
    """How many better candidates the file has. Past two, more make no difference."""
    order = _order(signals, scores)
    order = order[np.argsort(signals.file_of[order], kind="stable")]
    files = signals.file_of[order]
    found = np.zeros(len(scores))
    found[order] = np.arange(len(order)) - files.searchsorted(files)
    return np.minimum(found, 2)
