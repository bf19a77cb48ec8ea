"""Turns the words of each row into the arrays that `Postings` reads."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np

from .postings import narrow

MOST_COUNTED = 255  # BM25 has long levelled off by then


class Inverter:
    """Counts words as they come. Each distinct word is expanded to its terms only once."""

    def __init__(self, expand: Callable[[bytes], Sequence[str]]) -> None:
        self._expand = expand
        self._numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._words = array("I")
        self._counts = array("I")
        self._sizes = array("I")

    def add(self, words: Iterable[bytes]) -> None:
        """Add the next row."""
        counted = Counter(words) if words else {}
        self._words.extend(map(self._numbers.__getitem__, counted))
        self._counts.extend(counted.values())
        self._sizes.append(len(counted))

    def arrays(self, field: str) -> dict[str, np.ndarray]:
        expansions = list(map(self._expand, self._numbers))
        vocabulary = sorted({term for terms in expansions for term in terms})
        place = dict(zip(vocabulary, count(), strict=False))
        expanded = np.array([place[term] for terms in expansions for term in terms], np.uint64)
        widths = np.array(list(map(len, expansions)), np.int32)
        firsts = np.cumsum(widths, dtype=np.int32) - widths

        # One entry for each term of each counted word, packed so that a plain sort orders them:
        # term, row, count, in 28, 28 and 8 bits.
        words = np.asarray(self._words)
        repeats = widths[words]
        picks = np.repeat(firsts[words] - (np.cumsum(repeats, dtype=np.int32) - repeats), repeats)
        picks += np.arange(len(picks), dtype=np.int32)
        row_of_word = np.repeat(np.arange(len(self._sizes), dtype=np.uint64), self._sizes)
        packed = expanded[picks] << np.uint64(36)
        packed |= np.repeat(
            row_of_word << np.uint64(8) | np.minimum(np.asarray(self._counts), MOST_COUNTED),
            repeats,
        )
        del picks, row_of_word
        packed.sort()

        counts = packed.astype(np.uint8)
        packed >>= np.uint64(8)
        distinct = np.flatnonzero(
            np.concatenate([[True], packed[1:] != packed[:-1]])[: len(packed)]
        )
        counts = np.minimum(np.add.reduceat(counts, distinct, dtype=np.uint32), MOST_COUNTED)
        packed = packed[distinct]
        rows = (packed & np.uint64(2**28 - 1)).astype(np.int32)
        packed >>= np.uint64(28)

        encoded = [term.encode() + b"\n" for term in vocabulary]
        found = {
            "terms": np.frombuffer(b"".join(encoded), np.uint8),
            "term_starts": np.cumsum([0, *map(len, encoded)]),
            "starts": np.searchsorted(packed, np.arange(len(vocabulary) + 1, dtype=np.uint64)),
            "rows": rows,
            "counts": counts,
            "lengths": np.bincount(rows, counts, len(self._sizes)),
        }
        return {f"{field}.{name}": narrow(values) for name, values in found.items()}
