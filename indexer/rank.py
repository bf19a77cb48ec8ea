"""File rank: PageRank over the names that files define and use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from math import isqrt
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from .extract.model import DEFINITION, Chunk

if TYPE_CHECKING:
    from .artifacts.view import View

DAMPING = 0.85
ROUNDS = 20
# Ranks are whole numbers of these parts. Sums of whole numbers do not depend on their order, so
# neither do ranks depend on how the files are spread over segments.
PARTS = 2.0**44


def file_names(
    path: str,
    language: str,
    tags: Sequence[str],
    chunks: Sequence[Chunk],
    refs: Mapping[str, Sequence[Any]],
) -> dict[int, int]:
    """A file's rows of the `names` table: a name's hash, and -1 if defined here or else its use."""
    used = {name: isqrt(times) for name, times in Counter(refs.get("name", ())).items()}
    defined = {each.name: -1 for each in chunks if each.role == DEFINITION and each.parent < 0}
    return {crc32(name.encode()): weight for name, weight in (used | defined).items()}


def rank_files(view: View) -> np.ndarray:
    """The rank of each live file, from 1 to 255, by file number; 0 for a dead one."""
    live = view.ranks > 0
    total = int(live.sum())
    if not total:
        return view.ranks
    tables = [layer.segment.tables["names"] for layer in view.layers]
    files, names, weights = (
        [table.column(column).to_numpy() for table in tables]
        for column in ("file", "name", "weight")
    )
    files = np.concatenate(
        [each + base for each, base in zip(files, view.file_bases, strict=False)]
    )
    names, weights = np.concatenate(names), np.concatenate(weights)

    defines = live[files] & (weights < 0)
    known, defined, definers = np.unique(names[defines], return_inverse=True, return_counts=True)
    uses = live[files] & (weights > 0) & np.isin(names, known)
    used, users, owners = np.searchsorted(known, names[uses]), files[uses], files[defines]
    strength = np.ceil(weights[uses] * 64.0 / definers[used])
    share = strength / np.bincount(users, strength, len(live))[users]

    rank = live * np.floor(PARTS / total)
    for _ in range(ROUNDS):
        flow = np.bincount(used, np.floor(rank[users] * share * DAMPING), len(known))
        rank = np.bincount(owners, np.floor(flow / definers)[defined], len(live))
        rank = rank + live * np.floor((PARTS - rank.sum()) / total)
    level = np.log(np.where(live, rank / rank[live].min(), 1))
    return (live * (1 + np.round(254 * level / (level.max() or 1)))).astype(np.uint8)
