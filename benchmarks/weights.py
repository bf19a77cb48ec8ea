"""Fits the reranker's weights, and scores the fit on projects that it did not see.

    python benchmarks/weights.py CORPORA QUERIES... [--cache DIR] [--no-vectors]

The model is a softmax over a query's candidates, and the fit makes each target likely. A signal
has one weight for topics and tasks alike, plus a difference that is held close to zero. Issues
have a fit of their own. A weight of 0 in `weights.py` stays 0.
"""

from collections.abc import Collection, Sequence

import numpy as np
from labelled import Query, Weights, argument_parser, figures, labelled_queries

from scrooge.query.retrieval.plan import Shape
from scrooge.query.retrieval.weights import FITTED, JUDGED, SHAPES, WEIGHTS

SHARED_RIDGE, DIFFERENCE_RIDGE = 0.05, 0.3
MOST_STEPS = 20
LEAST_STEP = 0.02
# For the shapes that are fitted together: how much of the difference each gets.
FAMILIES: tuple[dict[Shape, float], ...] = ({"topic": -0.5, "task": 0.5}, {"issue": 0})


class Problem:
    """One softmax for each target. The rows of all are stacked, and `_starts` parts them."""

    def __init__(self, queries: Sequence[Query], signs: dict[Shape, float], start: Weights) -> None:
        self._signs = signs
        self._names = [name for name in FITTED if any(start[shape][name] for shape in signs)]
        rows, offsets, wanted, shares, self._projects = [], [], [], [], []
        for query in (each for each in queries if each.shape in signs):
            signals, hits = query.candidates.signals, query.hits
            values = np.array([signals[name] for name in self._names], np.float32).T
            if len(signs) > 1:
                values = np.hstack([values, values * np.float32(signs[query.shape])])
            judged = [start[query.shape][name] * signals[name] for name in JUDGED]
            for hit in hits[hits.any(axis=1)]:
                rivals = hit | ~hits.any(axis=0)  # another target's chunks are no rivals
                rows.append(values[rivals])
                offsets.append(np.sum(judged, axis=0)[rivals])
                wanted.append(hit[rivals])
                shares.append(1 / len(hits))
                self._projects.append(query.project)
        self._rows, self._offsets, self._wanted = map(np.concatenate, (rows, offsets, wanted))
        self._sizes = np.array(list(map(len, rows)))
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._shares = np.array(shares, np.float32)
        self._ridge = 2 * np.repeat(
            [SHARED_RIDGE, DIFFERENCE_RIDGE][: len(signs)], len(self._names)
        )
        self._whole = self._solve(np.zeros(len(self._ridge), np.float32), "")

    def weights(self, left_out: str = "") -> Weights:
        fitted = self._solve(self._whole, left_out) if left_out in self._projects else self._whole
        parts = fitted.reshape(-1, len(self._names))
        return {
            shape: dict(zip(self._names, (parts[0] + sign * parts[-1]).tolist(), strict=True))
            for shape, sign in self._signs.items()
        }

    def _solve(self, start: np.ndarray, left_out: str) -> np.ndarray:
        """By Newton's method, with the Fisher information for the curvature."""
        shares = self._shares * (np.array(self._projects) != left_out)
        row_shares, fitted = np.repeat(shares, self._sizes), start.copy()
        for _ in range(MOST_STEPS):
            odds = np.exp(self._rows @ fitted + self._offsets)
            likely, deserved = self._normalised(odds), self._normalised(odds * self._wanted)
            slope = ((likely - deserved) * row_shares) @ self._rows + self._ridge * fitted
            spread = self._rows * likely[:, None]
            means = np.add.reduceat(spread, self._starts)
            curvature = (spread.T * row_shares) @ self._rows - (means.T * shares) @ means
            step = np.linalg.solve(curvature + np.diag(self._ridge), slope)
            fitted -= step / max(1, np.linalg.norm(step) / 4)
            if np.abs(step).max() < LEAST_STEP:
                break
        return fitted

    def _normalised(self, odds: np.ndarray) -> np.ndarray:
        totals = np.repeat(np.add.reduceat(odds, self._starts), self._sizes)
        return (odds / totals).astype(np.float32)


class Fit:
    """The weights for some queries, without some signals."""

    def __init__(self, queries: Sequence[Query], without: Collection[str] = ()) -> None:
        self._queries = queries
        self._start = {shape: each | dict.fromkeys(without, 0.0) for shape, each in WEIGHTS.items()}
        # Both modes share the weights, and the default mode decides them where it can.
        hybrid = {(each.group, each.corpus) for each in queries if each.mode == "hybrid"}
        queries = [e for e in queries if e.mode == "hybrid" or (e.group, e.corpus) not in hybrid]
        shapes = {query.shape for query in queries}
        families = (signs for signs in FAMILIES if not shapes.isdisjoint(signs))
        self._problems = [Problem(queries, signs, self._start) for signs in families]

    def weights(self, left_out: str = "") -> Weights:
        weights = dict(self._start)
        for problem in self._problems:
            weights |= {
                shape: weights[shape] | own for shape, own in problem.weights(left_out).items()
            }
        return weights

    def left_out_figures(self) -> dict[str, float]:
        """Each query is scored with weights that were fitted without its project."""
        unseen = {name: self.weights(name) for name in {query.project for query in self._queries}}
        return figures(self._queries, lambda query: unseen[query.project])


def main() -> None:
    queries = labelled_queries(argument_parser(__doc__))
    fit = Fit(queries)
    fitted = fit.weights()
    for name in FITTED:
        row = (f"{round(fitted[shape][name], 1):g}" for shape in SHAPES)
        print(f'    "{name}": ({", ".join(row)}),')
    columns = figures(queries, lambda _: WEIGHTS), figures(queries, lambda _: fitted)
    print(f"{'':44} present  fitted  left out")
    for title, left_out in fit.left_out_figures().items():
        print(f"{title:44} {columns[0][title]:7.3f} {columns[1][title]:7.3f} {left_out:9.3f}")


if __name__ == "__main__":
    main()
