"""The second stage of a build: a vector for every live chunk.

A large job makes two passes. The first estimates every vector, which is final for a minor text and
a draft for the others, so that search can use vectors early. The second runs the model.
"""

import contextlib
import time
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from ..artifacts.file import File
from ..artifacts.mapped import release_pages
from ..artifacts.segment import Segment
from ..artifacts.store import Store
from ..artifacts.vectors import Vectors, load_vectors, write_vectors
from ..artifacts.view import Layer, View
from ..base.progress import Progress, no_progress
from ..embedding.codes import ZERO, blank_codes
from ..embedding.estimate import MAP_VERSION
from ..embedding.model import MODEL_TAG
from ..embedding.text import MAX_TOKENS, MinorText, chunk_texts
from ..errors import DamagedError
from .workers.executor import Executor

BATCH_RUNS, BATCH_ESTIMATES = 16, 512  # texts
FEWEST_FOR_DRAFTS = 1000  # chunks without a vector; fewer are done in seconds anyway
# The most work that a kill loses. A save rewrites the whole file, so a large one waits longer.
SAVE_SECONDS = 10
SAVED_BYTES_PER_SECOND = 500_000


class Gaps(NamedTuple):
    missing: int  # live chunks whose vector is still to come
    blank: int  # those among them that have no draft either


def count_gaps(layers: Sequence[Layer]) -> Gaps:
    total = np.zeros(2, int)
    for layer in layers:
        if (gaps := _gaps_by_file(layer.segment)) is not None:
            total += gaps @ (np.frombuffer(layer.ranks, np.uint8) > 0)
    return Gaps(*total.tolist())


def _gaps_by_file(segment: Segment) -> np.ndarray | None:
    """A row for each field of `Gaps`, if any file has one. Kept until the vector file changes."""
    vectors = load_vectors(segment)
    if Gaps not in segment.cache or segment.cache[Gaps][0] is not vectors:
        missing = blank = np.arange(segment.chunk_count)
        if vectors:
            missing = np.flatnonzero(vectors.keys == 0)
            blank = missing[(vectors.codes[missing] == ZERO).all(axis=1)]
            vectors.file.release()
        starts = segment.starts("chunks")
        gaps = np.diff([each.searchsorted(starts) for each in (missing, blank)])
        segment.cache[Gaps] = vectors, gaps if len(missing) else None
    return segment.cache[Gaps][1]


def count_missing(view: View) -> int:
    return count_gaps(view.layers).missing


def share_done(view: View) -> float:
    return 1 - count_missing(view) / max(1, int(view.live_chunks.sum()))


def text_key(text: str) -> int:
    """A text's estimate and its vector from the model have different keys. None is 0."""
    seed = MAX_TOKENS + (MAP_VERSION << 16 if isinstance(text, MinorText) else 0)
    return xxh3_64_intdigest(text.encode(), seed) or 1


class Filling:
    """The vectors that one layer lacks. Those of texts that the store has seen are copied."""

    def __init__(self, store: Store, layer: Layer, others: Sequence[Layer] = ()) -> None:
        """The vector files of `others` are open already, and need not be checked again."""
        self._segment = segment = layer.segment
        vectors = load_vectors(segment)
        self._keys = vectors.keys.copy() if vectors else np.zeros(segment.chunk_count, np.uint64)
        self._codes = vectors.codes.copy() if vectors else blank_codes(segment.chunk_count)
        self._rows: dict[int, list[int]] = {}  # by key, most important first
        self._texts: dict[int, str] = {}
        live = np.repeat(np.frombuffer(layer.ranks, np.uint8) > 0, segment.column("chunks"))
        missing = np.flatnonzero(live & (self._keys == 0))
        self._left = len(missing)
        for row, text in _texts(layer, missing):
            key = text_key(text)
            self._rows.setdefault(key, []).append(row)
            self._texts[key] = text
        self._copy_known(_stored_vectors(store, others))

    @property
    def model_runs(self) -> int:
        return sum(not isinstance(self._texts[key], MinorText) for key in self._rows)

    def _copy_known(self, stored: Iterator[Vectors]) -> None:
        wanted = np.sort(np.array(list(self._rows), np.uint64))
        # An edit wants few keys, so their last 16 bits rule out nearly all others at a glance.
        is_ending = np.zeros(1 << 16, bool)
        is_ending[wanted.astype(np.uint16)] = True
        while self._rows and (known := next(stored, None)):
            rows = np.flatnonzero(is_ending.take(known.keys.astype(np.uint16)))
            nearest = wanted.take(wanted.searchsorted(known.keys[rows]), mode="clip")
            for at in rows[nearest == known.keys[rows]].tolist():
                self._put(int(known.keys[at]), known.codes[at])
            known.file.release()

    def _put(self, key: int, code: np.ndarray) -> None:
        for row in self._rows.pop(key, []):
            self._keys[row], self._codes[row] = key, code
            self._left -= 1

    def _put_estimate(self, key: int, code: np.ndarray) -> None:
        if isinstance(self._texts[key], MinorText):
            self._put(key, code)
        else:
            self._codes[self._rows[key]] = code  # a draft

    def run(self, executor: Executor, estimates_only: bool = False) -> Generator[int]:
        """Embed, and yield how many rows are left. The work is saved even if the caller stops."""
        texts = {key: self._texts[key] for key in self._rows}
        if estimates_only:
            texts = {key: MinorText(text) for key, text in texts.items()}
        minor = [key for key, text in texts.items() if isinstance(text, MinorText)]
        major = [key for key, text in texts.items() if not isinstance(text, MinorText)]
        batches = [*_batches(minor, BATCH_ESTIMATES), *_batches(major, BATCH_RUNS)]
        put = self._put_estimate if estimates_only else self._put
        pause = max(SAVE_SECONDS, self._codes.nbytes / SAVED_BYTES_PER_SECOND)
        saved = time.monotonic()
        try:
            results = executor.embed([texts[key] for key in batch] for batch in batches)
            with contextlib.closing(results):
                for batch, codes in zip(batches, results, strict=False):
                    for key, code in zip(batch, codes, strict=True):
                        put(key, code)
                    if time.monotonic() - saved > pause:
                        self._save()
                        saved = time.monotonic()
                    yield self._left
        finally:
            self._save()

    def _save(self) -> None:
        release_pages()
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
    needs_drafts = count_gaps(view.layers).blank >= FEWEST_FOR_DRAFTS
    for estimates_only in (True, False) if needs_drafts else (False,):
        for layer in sorted(view.layers, key=lambda layer: count_gaps([layer])):
            gaps = count_gaps([layer])
            if not (gaps.blank if estimates_only else gaps.missing):
                continue
            elsewhere = count_missing(view) - gaps.missing
            steps = Filling(store, layer, view.layers).run(executor, estimates_only)
            with contextlib.closing(steps):
                for left in steps:
                    progress("Embedding chunks", total - elsewhere - left, total)
                    if should_stop():
                        return False
    return True


def _stored_vectors(store: Store, open_layers: Sequence[Layer]) -> Iterator[Vectors]:
    """Every sound vector file of the store."""
    loaded = filter(None, (load_vectors(layer.segment) for layer in open_layers))
    by_path = {each.file.path: each for each in loaded}
    for folder in (store.worktree, store.path):
        for path in folder.glob(f"vectors/*-{MODEL_TAG}.faiss"):
            with contextlib.suppress(DamagedError):
                yield by_path.get(path) or Vectors(path)


def _batches(keys: list[int], size: int) -> Iterator[list[int]]:
    return (keys[at : at + size] for at in range(0, len(keys), size))


def _texts(layer: Layer, rows: np.ndarray) -> list[tuple[int, str]]:
    """These rows and their texts: parsed source first, and then by file rank."""
    segment, found = layer.segment, []
    starts = segment.starts("chunks")
    for number, group in groupby(rows.tolist(), lambda row: bisect_right(starts, row) - 1):
        # Not a view's file, whose text would stay in memory.
        file = File(segment, number, number, layer.ranks[number], module="")
        texts, first = chunk_texts(file.path, file.chunks, file.lines), starts[number]
        order = file.language == "other", -file.rank
        found += [(order, row, texts[row - first]) for row in group]
    return [(row, text) for _, row, text in sorted(found)]
