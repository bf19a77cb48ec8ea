"""Which chunk each line of a file counts for in search."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from .model import Chunk

MOST_SHARERS = 4  # up to this many chunks on the same lines each get a copy of them

_Span = tuple[int, int]  # start and stop, as in a slice of the lines


def own_lines(chunks: Sequence[Chunk], lines: Sequence[str]) -> list[list[str]]:
    """For each chunk, its lines that lie in none of its children.

    Where many chunks share the same lines, as in minified code, the first gets them and the others
    get their signatures. A copy for each would grow with the square of the line's length.
    """
    spans = _own_spans(chunks)
    sharers = Counter(chain.from_iterable(spans))
    given: set[_Span] = set()
    owned: list[list[str]] = []
    for chunk, own in zip(chunks, spans, strict=True):
        kept: list[str] = []
        is_cut = False
        for span in own:
            if span in given:
                is_cut = True
                continue
            kept += lines[span[0] : span[1]]
            if sharers[span] > MOST_SHARERS:
                given.add(span)
        owned.append([chunk.signature, *kept] if is_cut else kept)
    return owned


def _own_spans(chunks: Sequence[Chunk]) -> list[list[_Span]]:
    spans: list[list[_Span]] = [[] for _ in chunks]
    resume = [chunk.first - 1 for chunk in chunks]
    for chunk in chunks:
        if (parent := chunk.parent) >= 0:
            if resume[parent] < (stop := min(chunk.first - 1, chunks[parent].last)):
                spans[parent].append((resume[parent], stop))
            resume[parent] = max(resume[parent], chunk.last)
    for own, chunk, start in zip(spans, chunks, resume, strict=True):
        if start < chunk.last:
            own.append((start, chunk.last))
    return spans
