"""What the model would make of a text, estimated from its tokens without running it.

The tokens' rows in the model's own input table are summed, and a linear map takes the sum's
direction to the model's output. `benchmarks/estimate.py` fits that map.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from .model import DIMENSIONS, TOKEN_TABLE_OFFSET, VOCABULARY

MAP_PATH = Path(__file__).with_name("estimate.npy")  # whole numbers; the last row is a constant
MAP_VERSION = 1  # stored estimates are found by it, so another map needs another number
_TABLE_ZERO = 128


class Estimator:
    def __init__(self, network: Path) -> None:
        table = np.fromfile(network, np.uint8, VOCABULARY * DIMENSIONS, offset=TOKEN_TABLE_OFFSET)
        table -= _TABLE_ZERO  # wraps round, and so gives the signed bytes
        self._table = table.view(np.int8).reshape(-1, DIMENSIONS)

    @cached_property
    def _map(self) -> np.ndarray:
        return np.load(MAP_PATH).astype(float)

    def inputs(self, texts: Sequence[np.ndarray]) -> np.ndarray:
        """For each text's token ids: the sum of the rows between its end marks, then its length."""
        rows = (self._table.take(ids[0, 1:-1], axis=0) for ids in texts)
        # Two bytes hold the sum of 256 rows, and no text has as many tokens.
        sums = np.array([each.sum(axis=0, dtype=np.int16) for each in rows], float)
        lengths = np.rint(np.linalg.norm(sums, axis=1))
        return np.column_stack([sums, np.maximum(lengths, 1)])

    def vectors(self, texts: Sequence[np.ndarray]) -> np.ndarray:
        """Of length 1. The product is of whole numbers, so it is exact whatever the batch."""
        found = self.inputs(texts) @ self._map
        return found / np.linalg.norm(found, axis=1, keepdims=True)
