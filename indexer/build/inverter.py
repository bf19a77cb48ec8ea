"""Turns the words of each row into the arrays that `Postings` reads."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, compress, count
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute

from ..artifacts.postings import narrow
from ..extract.terms import spaced, word_terms

compute: Any = pyarrow.compute  # its functions are made at import, unseen by the type checker

MOST_COUNTED = 255  # BM25 has long levelled off by then
BLOCK_SIZE = 1_000_000  # bytes of text, or names

# A word's occurrence is packed into one number, so that a plain sort orders them: term, then row.
_TERM_SHIFT = np.uint64(32)


class Lexicon:
    """Numbers words and their terms as they are met. Each word is expanded only once."""

    def __init__(self, expand: Callable[[Any], Sequence[str]]) -> None:
        self._expand = expand
        self._words: defaultdict[Any, int] = defaultdict(count().__next__)
        self._terms: defaultdict[str, int] = defaultdict(count().__next__)
        self._sorted: tuple[pa.Array, np.ndarray] | None = None
        self._expansions = array("I")  # the terms of each word in turn
        self._starts = array("I", [0])  # where each word's begin among those

    def expand(self, words: list[Any]) -> tuple[np.ndarray, np.ndarray]:
        """How many terms each of these distinct words has, and the numbers of all the terms."""
        known = len(self._words)
        numbers = np.fromiter(map(self._words.__getitem__, words), np.intp, len(words))
        new = list(map(self._expand, compress(words, (numbers >= known).tolist())))
        self._expansions.extend(map(self._terms.__getitem__, chain.from_iterable(new)))
        self._starts.extend(accumulate(map(len, new), initial=self._starts.pop()))
        starts = np.frombuffer(self._starts, np.uintc)
        firsts = starts[numbers].astype(np.intp)
        widths = starts[numbers + 1] - firsts
        return widths, np.frombuffer(self._expansions, np.uintc)[_ranges(firsts, widths)]

    def in_order(self) -> tuple[pa.Array, np.ndarray]:
        """The terms so far, sorted, and the number of each."""
        if self._sorted is None or len(self._sorted[0]) < len(self._terms):
            terms = pa.array(list(self._terms), pa.string())
            order = compute.array_sort_indices(terms)
            self._sorted = terms.take(order), order.to_numpy()
        return self._sorted


class _Block(NamedTuple):
    """The postings of some rows, by term and then by row."""

    terms: np.ndarray  # distinct
    sizes: np.ndarray  # how many postings each has
    rows: np.ndarray
    counts: np.ndarray


class Inverter:
    """A field whose rows are lists of exact names.

    Rows are counted a block at a time, while the parsers still work, so little is left for the end.
    """

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self._lexicon = lexicon or Lexicon(_name_terms)
        self._waiting: list[Any] = []
        self._waiting_size = self._rows = 0
        self._blocks: list[_Block] = []
        self._lengths: list[np.ndarray] = []

    def extend(self, rows: Sequence[Any]) -> None:
        self._waiting += rows
        self._waiting_size += sum(map(len, rows))
        if self._waiting_size >= BLOCK_SIZE:
            self.count_waiting()

    def _split(self) -> pa.ListArray:
        return pa.array(self._waiting, pa.list_(pa.string()))

    def _distinct(self, words: pa.Array) -> list[Any]:
        return words.to_pylist()

    def count_waiting(self) -> None:
        """Make a block of the rows since the last one."""
        lists = self._split()
        encoded = lists.values.dictionary_encode()
        widths, terms = self._lexicon.expand(self._distinct(encoded.dictionary))
        words = encoded.indices.to_numpy()
        repeats = widths[words]
        picks = _ranges((np.cumsum(widths) - widths)[words], repeats)
        packed = (terms.astype(np.uint64) << _TERM_SHIFT)[picks]
        rows = np.repeat(np.arange(len(lists), dtype=np.uint32), np.diff(lists.offsets.to_numpy()))
        packed |= np.repeat(rows, repeats)
        packed.sort()
        firsts, counts = _runs(packed)
        packed, counts = packed[firsts], np.minimum(counts, MOST_COUNTED).astype(np.uint8)
        terms, rows = (packed >> _TERM_SHIFT).astype(np.uint32), packed.astype(np.uint32)
        firsts, sizes = _runs(terms)
        self._lengths.append(np.bincount(rows, counts, len(lists)))
        self._blocks.append(_Block(terms[firsts], sizes, rows + np.uint32(self._rows), counts))
        self._rows += len(lists)
        self._waiting, self._waiting_size = [], 0

    def arrays(self, field: str) -> dict[str, np.ndarray]:
        self.count_waiting()
        vocabulary, numbers = self._lexicon.in_order()
        sizes = np.zeros(len(numbers), np.intp)
        for block in self._blocks:
            sizes[block.terms] += block.sizes
        is_own = sizes[numbers] > 0  # the lexicon may have other fields' terms too
        vocabulary, numbers = vocabulary.filter(pa.array(is_own)), numbers[is_own]
        starts = np.cumsum(np.append(0, sizes[numbers]))

        # The blocks come in the order of their rows, so each adds to the end of a term's list.
        ends = np.zeros_like(sizes)
        ends[numbers] = starts[:-1]
        rows, counts = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.uint8)
        for block in self._blocks:
            places = _ranges(ends[block.terms], block.sizes)
            rows[places], counts[places] = block.rows, block.counts
            ends[block.terms] += block.sizes

        lines = compute.binary_join_element_wise(vocabulary, "", "\n")
        term_starts = np.cumsum(np.append(0, compute.binary_length(lines).to_numpy()))
        found = {
            "terms": np.frombuffer(lines.buffers()[2] or b"", np.uint8, term_starts[-1]),
            "term_starts": term_starts,
            "starts": starts,
            "counts": counts,
            "rows": rows,
            "lengths": np.concatenate(self._lengths),
        }
        return {f"{field}.{name}": narrow(values) for name, values in found.items()}


class TextInverter(Inverter):
    """A field whose rows are texts. Fields that share a lexicon split and stem a word only once."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        super().__init__(lexicon or Lexicon(word_terms))

    def _split(self) -> pa.ListArray:
        texts = pa.array([text and spaced(text) for text in self._waiting], pa.binary())
        return compute.ascii_split_whitespace(texts.view(pa.string()))

    def _distinct(self, words: pa.Array) -> list[Any]:
        return words.view(pa.binary()).to_pylist()


def _name_terms(name: str) -> list[str]:
    return [name] if name and "\n" not in name else []  # a line break ends each stored term


def _ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges with these starts and sizes, one after another."""
    found = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    found += np.arange(len(found))
    return found


def _runs(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values begins, and its length."""
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])
    return starts, np.diff(starts, append=len(ordered))
