"""File rank: PageRank over the names that files define and use.

Rank flows from a file to the names that it uses, and from a name to the files that define it, so
the work is linear in the rows of the `names` tables however many files share a name.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..languages import is_code
from ..source.roles import is_auxiliary
from .links import OFFERED

if TYPE_CHECKING:
    from ..artifacts.view import View

# Below the usual 0.85, at which rank drains into the small utilities at the bottom of the graph.
DAMPING = 0.7
ROUNDS = 12
# Every file counts this many links that lead nowhere, so a lone import does not get all its rank.
DUMMY_LINKS = 3
STRENGTH = 64  # of a link through a name that is used once and defined once
# Ranks are whole numbers of these parts. Sums of whole numbers do not depend on their order, so
# neither do ranks depend on how the files are spread over segments.
PARTS = 2.0**44

SLOTS = 1 << 24  # of the table that says which keys may be in use

FILE_LINES = 40, 2500  # within this range, a longer file is weightier
CODE_WEIGHT = 64  # a file of documents or data has a weight of 1
# Tests, examples and generated code keep this much of their weight, and of the rank that they earn.
AUXILIARY_SHARE = 0.1


class Uses(NamedTuple):
    """Each row is a file that uses a key, which is a name in a scope."""

    files: np.ndarray
    keys: np.ndarray
    shares: np.ndarray  # of the file's rank


class Offers(NamedTuple):
    """Each row is a file that defines a key."""

    files: np.ndarray
    keys: np.ndarray
    names: np.ndarray


class Graph:
    """The links between the live files of a view, by file number."""

    def __init__(
        self, view: View, paths: Sequence[str] = (), groups: np.ndarray | None = None
    ) -> None:
        """By file number, `paths` give the roles, and no link leads out of one of the `groups`."""
        self.size = len(view.ranks)
        self.is_auxiliary = np.array(
            [*map(is_auxiliary, paths or view.column("path"), view.column("tags"))], bool
        )
        self.weights = _own_weights(view, self.is_auxiliary)
        files, names, keys, weights = _linked_rows(view, groups)
        offered = weights == OFFERED
        known, offer_keys, self._definers = np.unique(
            keys[offered], return_inverse=True, return_counts=True
        )
        rows, use_keys = _find(known, keys, ~offered)
        kept = _most_specific(files[rows], names[rows], self._definers[use_keys])
        rows, use_keys = rows[kept], use_keys[kept]
        # A name that many files define is a common word, and says little about any of them.
        strengths = np.ceil(weights[rows] * float(STRENGTH) / self._definers[use_keys])
        totals = np.bincount(files[rows], strengths, self.size) + DUMMY_LINKS * STRENGTH
        self.uses = Uses(files[rows], use_keys, DAMPING * strengths / totals[files[rows]])
        used = np.bincount(use_keys, minlength=len(known))[offer_keys] > 0
        self.offers = Offers(files[offered][used], offer_keys[used], names[offered][used])

    def start(self, weights: np.ndarray) -> np.ndarray:
        """Whole-number weights, scaled to the rank that each file has before any link."""
        return np.floor(weights * (PARTS / max(1, weights.sum())))

    def rank(self, start: np.ndarray) -> np.ndarray:
        """PageRank with jumps in proportion to `start`, up to a constant factor."""
        rank = start
        for _ in range(ROUNDS):
            rank = start + np.bincount(self.offers.files, self.earnings(rank), self.size)
        return rank

    def earnings(self, rank: np.ndarray) -> np.ndarray:
        """The rank that flows into each row of `offers`."""
        given = np.floor(rank[self.uses.files] * self.uses.shares)
        flow = np.bincount(self.uses.keys, given, len(self._definers))
        return np.floor(flow / self._definers)[self.offers.keys]


def rank_files(view: View) -> np.ndarray:
    """The rank of each live file, from 1 to 255, by file number; 0 for a dead one."""
    live = view.ranks > 0
    if not live.any():
        return view.ranks
    graph = Graph(view)
    start = graph.start(graph.weights)
    rank = start + (graph.rank(start) - start) * np.where(graph.is_auxiliary, AUXILIARY_SHARE, 1)
    level = np.log(np.where(live, rank / rank[live].min(), 1))
    return (live * (1 + np.round(254 * level / (level.max() or 1)))).astype(np.uint8)


def _own_weights(view: View, is_auxiliary: np.ndarray) -> np.ndarray:
    """What each file counts for before any link: a whole number, and 0 for a dead file."""
    code = list(map(is_code, view.column("language")))
    factors = np.where(code, CODE_WEIGHT * np.where(is_auxiliary, AUXILIARY_SHARE, 1), 1)
    sizes = np.sqrt(np.clip(view.column("line_count"), *FILE_LINES))
    return np.ceil(sizes * factors) * (view.ranks > 0)


def _linked_rows(view: View, groups: np.ndarray | None) -> list[np.ndarray]:
    """As `_rows`, in one piece, without nearly all the offers of keys that no file uses.

    In a large repository those are most rows, so the tables are read twice rather than held whole.
    """

    def slots(keys: np.ndarray) -> np.ndarray:
        return (keys ^ keys >> np.uint64(32)) % np.uint64(SLOTS)

    is_used = np.zeros(SLOTS, bool)
    for _, _, keys, weights in _rows(view, groups):
        is_used[slots(keys[weights != OFFERED])] = True
    parts = [[np.zeros(0, kind) for kind in (np.intp, np.uint32, np.uint64, np.int16)]]
    for columns in _rows(view, groups):
        kept = is_used[slots(columns[2])]
        parts.append([column[kept] for column in columns])
    return list(map(np.concatenate, zip(*parts, strict=True)))


def _rows(view: View, groups: np.ndarray | None) -> Iterator[list[np.ndarray]]:
    """For each segment: the file, name, key and weight of the live files' rows."""
    for layer, base in zip(view.layers, view.file_bases, strict=False):
        table = layer.segment.tables["names"]
        files, names, scopes, weights = (
            table.column(name).to_numpy() for name in ("file", "name", "scope", "weight")
        )
        files = np.add(files, base, dtype=np.intp)
        if groups is not None:
            scopes = scopes ^ groups[files]  # a scope is a hash, so each group gets others
        keys = names.astype(np.uint64) << np.uint64(32) | scopes
        live = view.ranks[files] > 0
        yield [column[live] for column in (files, names, keys, weights)]


def _find(known: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The wanted rows whose key is among the sorted `known`, and where."""
    rows = np.flatnonzero(wanted & (len(known) > 0))
    places = np.minimum(np.searchsorted(known, keys[rows]), len(known) - 1)
    found = known[places] == keys[rows]
    return rows[found], places[found]


def _most_specific(files: np.ndarray, names: np.ndarray, definers: np.ndarray) -> np.ndarray:
    """Of each file's adjacent rows for one name, the first that has the fewest definers."""
    if not len(files):
        return np.zeros(0, np.intp)
    starts = np.flatnonzero(np.r_[True, (files[1:] != files[:-1]) | (names[1:] != names[:-1])])
    # One number holds a row's count and then its place, so a group's least number gives both.
    packed = definers * len(files) + np.arange(len(files))
    return np.minimum.reduceat(packed, starts) % len(files)
