"""Which chunk each line of a file counts for in search."""

from collections import Counter
from collections.abc import Sequence

from .model import Chunk

MOST_SHARERS = 4  # up to this many chunks on the same lines each get a copy of them


def own_lines(chunks: Sequence[Chunk], lines: Sequence[str]) -> list[list[str]]:
    """For each chunk, its lines that lie in none of its children.

    Where many chunks share the same lines, as in minified code, the first gets them and the others
    get their signatures. A copy for each would grow with the square of the line's length.
    """
    spans = _own_spans(chunks)
    sharers = Counter(span for own in spans for span in own)
    given: set[range] = set()
    owned: list[list[str]] = []
    for chunk, own in zip(chunks, spans, strict=True):
        kept = [span for span in own if sharers[span] <= MOST_SHARERS or span not in given]
        given.update(kept)
        owned.append([chunk.signature] if len(kept) < len(own) else [])
        for span in kept:
            owned[-1] += lines[span.start : span.stop]
    return owned


def _own_spans(chunks: Sequence[Chunk]) -> list[list[range]]:
    spans: list[list[range]] = [[] for _ in chunks]
    resume = [chunk.first - 1 for chunk in chunks]
    for chunk in chunks:
        if (parent := chunk.parent) >= 0:
            if before := range(resume[parent], min(chunk.first - 1, chunks[parent].last)):
                spans[parent].append(before)
            resume[parent] = max(resume[parent], chunk.last)
    for own, chunk, start in zip(spans, chunks, resume, strict=True):
        if start < chunk.last:
            own.append(range(start, chunk.last))
    return spans
