"""The second stage of a build: a vector for every live chunk."""

import contextlib
import time
from collections.abc import Callable, Generator
from itertools import groupby

import numpy as np
from xxhash import xxh3_64_intdigest

from ..artifacts.store import Store
from ..artifacts.vectors import Vectors, load_vectors, write_vectors
from ..artifacts.view import Layer, View
from ..base.progress import Progress, no_progress
from ..embedding.codes import blank_codes
from ..embedding.model import MODEL_TAG
from ..embedding.text import MAX_TOKENS, chunk_texts
from ..errors import DamagedError
from .workers.executor import Executor

BATCH_TEXTS = 16
SAVE_SECONDS = 10  # the most work that a kill loses


def missing_rows(layer: Layer) -> np.ndarray:
    """The segment's live chunks that have no vector yet."""
    live = np.repeat(np.frombuffer(layer.ranks, np.uint8) > 0, layer.segment.column("chunks"))
    vectors = load_vectors(layer.segment)
    return np.flatnonzero(live & (vectors.keys == 0) if vectors else live)


def count_missing(view: View) -> int:
    return sum(len(missing_rows(layer)) for layer in view.layers)


def share_done(view: View) -> float:
    return 1 - count_missing(view) / max(1, int(view.live_chunks.sum()))


class Filling:
    """The vectors that one layer lacks. Those of texts that the store has seen are copied."""

    def __init__(self, store: Store, layer: Layer) -> None:
        self._store = store
        self._segment = segment = layer.segment
        vectors = load_vectors(segment)
        self._keys = vectors.keys.copy() if vectors else np.zeros(segment.chunk_count, np.uint64)
        self._codes = vectors.codes.copy() if vectors else blank_codes(segment.chunk_count)
        self._rows: dict[int, list[int]] = {}  # by key, most important first
        self._texts: dict[int, str] = {}
        for row, text in _texts(layer):
            key = xxh3_64_intdigest(text.encode(), seed=MAX_TOKENS) or 1
            self._rows.setdefault(key, []).append(row)
            self._texts[key] = text
        self._copy_known()

    def __len__(self) -> int:
        """How many texts are still to be embedded."""
        return len(self._rows)

    def _copy_known(self) -> None:
        for folder in (self._store.path, self._store.worktree):
            for path in folder.glob(f"vectors/*-{MODEL_TAG}.faiss"):
                with contextlib.suppress(DamagedError):
                    known = Vectors(path)
                    wanted = np.array(list(self._rows), np.uint64)
                    for at in np.flatnonzero(np.isin(known.keys, wanted)).tolist():
                        self._put(int(known.keys[at]), known.codes[at])

    def _put(self, key: int, code: np.ndarray) -> int:
        rows = self._rows.pop(key, [])
        for row in rows:
            self._keys[row], self._codes[row] = key, code
        return len(rows)

    def run(self, executor: Executor) -> Generator[int]:
        """Embed, and yield how many rows are left. The work is saved even if the caller stops."""
        keys = list(self._rows)
        batches = [keys[at : at + BATCH_TEXTS] for at in range(0, len(keys), BATCH_TEXTS)]
        texts = ([self._texts[key] for key in batch] for batch in batches)
        left, saved = sum(map(len, self._rows.values())), time.monotonic()
        try:
            with contextlib.closing(executor.embed(texts)) as results:
                for batch, codes in zip(batches, results, strict=False):
                    left -= sum(map(self._put, batch, codes))
                    if time.monotonic() - saved > SAVE_SECONDS:
                        self._save()
                        saved = time.monotonic()
                    yield left
        finally:
            self._save()

    def _save(self) -> None:
        if self._segment.folder.is_dir():  # or else the segment, or the whole store, was removed
            write_vectors(self._segment, self._keys, self._codes)


def fill_vectors(
    store: Store,
    view: View,
    executor: Executor,
    progress: Progress = no_progress,
    should_stop: Callable[[], bool] = lambda: False,
) -> bool:
    """Give every live chunk its vector. False if `should_stop` came first."""
    total = int(view.live_chunks.sum())
    gaps = [(len(missing_rows(layer)), layer) for layer in view.layers]
    later = sum(count for count, _ in gaps)
    for count, layer in sorted(gaps, key=lambda gap: gap[0]):
        if not count:
            continue
        later -= count
        with contextlib.closing(Filling(store, layer).run(executor)) as steps:
            for left in steps:
                progress("Embedding chunks", total - later - left, total)
                if should_stop():
                    return False
    return True


def _texts(layer: Layer) -> list[tuple[int, str]]:
    """The missing rows and their texts: source before tests, then by file rank."""
    view, rows = View([layer]), missing_rows(layer)
    found = []
    for number, group in groupby(rows.tolist(), lambda row: int(view.chunk_files[row])):
        file = View([layer]).file_at(number)  # a view of its own, so that its text is not kept
        texts, first = chunk_texts(file.path, file.chunks, file.lines), view.chunk_starts[number]
        order = file.is_test_or_generated, file.language == "other", -file.rank
        found += [(order, row, texts[row - first]) for row in group]
    return [(row, text) for _, row, text in sorted(found)]
