"""The order of the candidates: a weighted sum of signals, less a cost for repeating a file."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from .evidence import Evidence
from .fuse import Candidates
from .signals import Signals

Source = Literal["lexical", "vector", "both"]

WEIGHTS = {
    "text": 2.0,
    "name": 0.7,
    "path": 1.0,
    "file_text": 2.0,
    "meaning": 6.0,
    "definition": 1.0,
    "trace": 6.0,
    "aside": -2.5,
}
REPEAT_COST = 0.7
WEAK_COVERAGE, WEAK_COSINE = 0.4, 0.35


class Hit(NamedTuple):
    number: int  # of the chunk
    score: float
    source: Source
    parts: Mapping[str, float]  # what each signal added to the score


class Ranking(NamedTuple):
    hits: list[Hit]
    is_weak: bool


def rerank(evidence: Evidence, candidates: Candidates, count: int, per_file: int) -> Ranking:
    numbers = candidates.numbers
    if not len(numbers):
        return Ranking([], False)
    signals = Signals(evidence, numbers)
    parts = {name: weight * getattr(signals, name)() for name, weight in WEIGHTS.items()}
    if evidence.plan.shape == "name":
        parts["definition"] = 20.0 * evidence.named[numbers]
    scores = np.round(sum(parts.values(), np.zeros(len(numbers))), 6)
    files = evidence.catalog.path_order[evidence.view.chunk_files[numbers]]
    seen: Counter[int] = Counter()
    repeats = np.zeros(len(numbers))
    for at in np.lexsort((numbers, files, -scores)).tolist():
        repeats[at] = seen[files[at]]
        seen[files[at]] += 1
    parts["same_file"] = -REPEAT_COST * repeats
    scores = scores + parts["same_file"]
    order = np.lexsort((numbers, files, -scores))
    hits = []
    for at in order[repeats[order] < per_file][:count].tolist():
        in_lexical, in_vector = candidates.lexical[at], candidates.vector[at]
        source = "both" if in_lexical and in_vector else "lexical" if in_lexical else "vector"
        added = {name: float(values[at]) for name, values in parts.items()}
        hits.append(Hit(int(numbers[at]), float(scores[at]), source, added))
    is_weak = signals.coverage.max() < WEAK_COVERAGE and signals.meaning().max() < WEAK_COSINE
    return Ranking(hits, bool(is_weak and not evidence.named[numbers].any()))
