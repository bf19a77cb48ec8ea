"""Fits the reranker's weights, and scores the fit on corpora that it did not see.

    python benchmarks/weights.py CORPORA QUERIES...

The model is a softmax over a query's candidates, and the fit makes each target likely. A signal
has one weight for topics and tasks alike, plus a difference that is held close to zero.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from labelled import Query, Weights, built_corpora, group_means, retrieve

from scrooge.query.retrieval.weights import FITTED, JUDGED, WEIGHTS

SHARED_RIDGE, DIFFERENCE_RIDGE = 0.05, 0.3
STEPS = 15


class Problem:
    """One softmax for each target. The rows of all are stacked, and `_starts` parts them."""

    def __init__(self, queries: Sequence[Query], names: Sequence[str]) -> None:
        self._names = names
        rows, offsets, wanted, shares, self._roots = [], [], [], [], []
        for query in (each for each in queries if each.shape != "name"):
            signals = query.signals
            symbols = list(map(signals.evidence.view.symbol_at, signals.numbers))
            hits = np.array([list(map(target.is_hit, symbols)) for target in query.case.targets])
            values = np.array([signals[name] for name in names], np.float32).T
            values = np.hstack([values, values * (0.5 if query.shape == "task" else -0.5)])
            judged = sum(WEIGHTS[query.shape][name] * signals[name] for name in JUDGED)
            for hit in hits[hits.any(axis=1)]:
                rivals = hit | ~hits.any(axis=0)  # another target's chunks are no rivals
                rows.append(values[rivals])
                offsets.append(np.asarray(judged)[rivals])
                wanted.append(hit[rivals])
                shares.append(1 / len(hits))
                self._roots.append(query.corpus.root)
        self._rows, self._offsets, self._wanted = map(np.concatenate, (rows, offsets, wanted))
        self._sizes = np.array(list(map(len, rows)))
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._shares = np.array(shares, np.float32)

    def fit(self, left_out: Path | None = None) -> Weights:
        """By Newton's method, with the Fisher information for the curvature."""
        shares = self._shares * np.array([root != left_out for root in self._roots])
        row_shares = np.repeat(shares, self._sizes)
        ridge = 2 * np.repeat([SHARED_RIDGE, DIFFERENCE_RIDGE], len(self._names))
        fitted = np.zeros(len(ridge), np.float32)
        for _ in range(STEPS):
            odds = np.exp(self._rows @ fitted + self._offsets)
            likely, deserved = self._normalised(odds), self._normalised(odds * self._wanted)
            slope = ((likely - deserved) * row_shares) @ self._rows + ridge * fitted
            spread = self._rows * likely[:, None]
            means = np.add.reduceat(spread, self._starts)
            curvature = (spread.T * row_shares) @ self._rows - (means.T * shares) @ means
            step = np.linalg.solve(curvature + np.diag(ridge), slope)
            fitted -= step / max(1, np.linalg.norm(step) / 4)
        shared, difference = fitted.reshape(2, -1)
        topic, task = (
            dict(zip(self._names, (shared + sign * difference).tolist(), strict=True))
            for sign in (-0.5, 0.5)
        )
        return {**WEIGHTS, "topic": WEIGHTS["topic"] | topic, "task": WEIGHTS["task"] | task}

    def _normalised(self, odds: np.ndarray) -> np.ndarray:
        totals = np.repeat(np.add.reduceat(odds, self._starts), self._sizes)
        return (odds / totals).astype(np.float32)


def main() -> None:
    queries = list(retrieve(built_corpora(__doc__)))
    problem = Problem(queries, list(FITTED))
    fitted = problem.fit()
    for name in FITTED:
        print(f'    "{name}": ({", ".join(f"{each[name]:.1f}" for each in fitted.values())}),')
    unseen = {root: problem.fit(root) for root in {query.corpus.root for query in queries}}
    for title, score in (
        ("present weights", lambda query: query.ndcg(WEIGHTS)),
        ("these weights", lambda query: query.ndcg(fitted)),
        ("each corpus left out of the fit", lambda query: query.ndcg(unseen[query.corpus.root])),
    ):
        means = group_means(queries, score)
        print(f"NDCG@10, {title}:", *(f"{group} {mean:.3f}" for group, mean in means.items()))


if __name__ == "__main__":
    main()
