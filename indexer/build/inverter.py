"""Turns the words of each row into the arrays that `Postings` reads."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count, islice
from typing import Any

import numpy as np
import pyarrow as pa

from ..artifacts.postings import narrow
from ..artifacts.tables import compute
from ..extract.terms import spaced, word_terms

MOST_COUNTED = 255  # BM25 has long levelled off by then
BLOCK_SIZE = 2_000_000  # bytes of text, or names

# A posting is packed into one number, so that a plain sort orders them: term, row, count.
_ROW_SHIFT, _TERM_SHIFT = np.uint64(8), np.uint64(36)
_ROW_MASK = np.uint64(2**28 - 1)


class Inverter:
    """A field whose rows are lists of exact names. Rows are counted by Arrow, a block at a time."""

    _expand: Callable[[Any], Sequence[str]] = staticmethod(lambda name: [name] if name else [])

    def __init__(self) -> None:
        self._block: list[Any] = []
        self._block_size = self._rows = 0
        self._words: defaultdict[Any, int] = defaultdict(count().__next__)  # numbered as met
        self._widths: list[int] = []  # for each word, how many terms it has
        self._terms: list[str] = []  # those of each word in turn
        self._counted: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []  # word, row, count

    def add(self, row: Any) -> None:
        self._block.append(row)
        self._block_size += len(row)
        if self._block_size >= BLOCK_SIZE:
            self._count_block()

    def _split(self) -> pa.ListArray:
        return pa.array(self._block, pa.list_(pa.string()))

    def _distinct(self, words: pa.Array) -> list[Any]:
        return words.to_pylist()

    def _count_block(self) -> None:
        lists = self._split()
        encoded = compute("dictionary_encode", lists.values)
        known = len(self._words)
        distinct = self._distinct(encoded.dictionary)
        numbers = np.fromiter(map(self._words.__getitem__, distinct), np.uint64, len(distinct))
        expansions = list(map(self._expand, islice(self._words, known, None)))
        self._widths += map(len, expansions)
        self._terms += chain.from_iterable(expansions)

        rows = np.arange(self._rows, self._rows + len(lists), dtype=np.uint64)
        pairs = np.repeat(rows << np.uint64(32), np.diff(lists.offsets.to_numpy()))
        pairs |= numbers[encoded.indices.to_numpy()]
        pairs.sort()
        firsts = _run_starts(pairs)
        counts = np.minimum(np.diff(firsts, append=len(pairs)), MOST_COUNTED).astype(np.uint8)
        pairs = pairs[firsts]
        words, rows = pairs.astype(np.uint32), (pairs >> np.uint64(32)).astype(np.uint32)
        self._counted.append((words, rows, counts))
        self._rows += len(lists)
        self._block, self._block_size = [], 0

    def arrays(self, field: str) -> dict[str, np.ndarray]:
        self._count_block()
        encoded = compute("dictionary_encode", pa.array(self._terms, pa.string()))
        order = compute("array_sort_indices", encoded.dictionary)
        vocabulary = compute("take", encoded.dictionary, order)
        places = np.argsort(order.to_numpy()).astype(np.uint64)[encoded.indices.to_numpy()]
        places <<= _TERM_SHIFT
        widths = np.array(self._widths, np.int32)
        starts = np.cumsum(widths) - widths

        # Each block's rows are its own, so its postings are final once its words are expanded.
        blocks, lengths = [], np.zeros(self._rows)
        while self._counted:
            words, rows, counts = self._counted.pop()
            repeats = widths[words]
            # Where each term of each word stands in `self._terms`.
            picks = np.repeat(starts[words] - (np.cumsum(repeats) - repeats), repeats)
            picks += np.arange(len(picks))
            row_and_count = rows.astype(np.uint64) << _ROW_SHIFT | counts
            packed = places[picks] | np.repeat(row_and_count, repeats)
            packed.sort()
            firsts = _run_starts(packed >> _ROW_SHIFT)
            sums = np.add.reduceat(packed.astype(np.uint8), firsts, dtype=np.uint32)
            sums = np.minimum(sums, MOST_COUNTED)
            keys = packed[firsts] >> _ROW_SHIFT
            lengths += np.bincount((keys & _ROW_MASK).astype(np.intp), sums, self._rows)
            blocks.append(keys << _ROW_SHIFT | sums)
        packed = np.concatenate(blocks)
        del blocks
        packed.sort()

        text = "".join([f"{term}\n" for term in vocabulary.to_pylist()]).encode()
        terms = np.arange(len(vocabulary) + 1, dtype=np.uint64)
        term_bytes = compute("binary_length", vocabulary).to_numpy() + 1
        found = {
            "terms": np.frombuffer(text, np.uint8),
            "term_starts": np.cumsum(np.append(0, term_bytes)),
            "starts": np.searchsorted(packed, terms << _TERM_SHIFT),
            "counts": packed.astype(np.uint8),
            "rows": packed >> _ROW_SHIFT & _ROW_MASK,
            "lengths": lengths,
        }
        return {f"{field}.{name}": narrow(values) for name, values in found.items()}


class TextInverter(Inverter):
    """A field whose rows are texts. Each distinct word is split and stemmed only once."""

    _expand = staticmethod(word_terms)

    def _split(self) -> pa.ListArray:
        texts = pa.array([text and spaced(text) for text in self._block], pa.binary())
        return compute("ascii_split_whitespace", texts.view(pa.string()))

    def _distinct(self, words: pa.Array) -> list[Any]:
        return words.view(pa.binary()).to_pylist()


def _run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])
