"""What is shown of a result: its sketch, its lines that match, or all of it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

from ...indexer.artifacts.file import Symbol
from ...indexer.extract.model import PART
from ...indexer.extract.sketch import Sketch, sketch
from ...indexer.extract.text import shorten
from ...indexer.terms import terms
from ...indexer.tokens import CHARACTERS_PER_TOKEN

ViewName = Literal["sketch", "implementation", "raw"]

SKETCH_LINES = 3  # of a chunk that has no signature
IMPLEMENTATION_LINES = 12
LONGEST_LINE = 160
MOST_SCORED_LINES = 2000
MOST_USES = 12


class Snippets:
    """One result's views, each within a number of tokens."""

    def __init__(self, symbol: Symbol, query_terms: Collection[str]) -> None:
        self.symbol = symbol
        self._terms = list(query_terms)
        self._chunk = chunk = symbol.chunk
        self.signature = (
            symbol.file.chunks[chunk.parent] if chunk.role == PART else chunk
        ).signature

    def sketch(self, tokens: int, without: Collection[int] = ()) -> Sketch:
        """`without` are members that the answer shows by themselves."""
        file = self.symbol.file
        if not self._chunk.signature:
            return Sketch(self._excerpt(SKETCH_LINES, tokens * CHARACTERS_PER_TOKEN))
        chunks = list(file.chunks)
        for index in without:
            chunks[index] = chunks[index]._replace(signature="")
        return sketch(chunks, self.symbol.index, file.language, tokens)

    def implementation(self, tokens: int) -> str:
        room = tokens * CHARACTERS_PER_TOKEN
        uses = f"\nuses: {', '.join(self._uses)}" if self._uses else ""
        uses = uses if len(uses) <= room // 3 else ""
        return self._excerpt(IMPLEMENTATION_LINES, room - len(uses)) + uses

    def raw(self, tokens: int) -> str:
        room, lines = tokens * CHARACTERS_PER_TOKEN, self.symbol.source
        whole = "\n".join(lines)
        if len(whole) <= room:
            return whole
        marker = "… {} more lines: source"
        room -= len(marker.format(len(lines))) + 1
        if room <= 0:
            return ""
        kept = whole[: room + 1].rpartition("\n")[0] or shorten(whole, room)
        left = len(lines) - kept.count("\n") - 1
        return f"{kept}\n{marker.format(left)}" if left else kept

    def _excerpt(self, count: int, room: int) -> str:
        """The signature, then the best lines that fit, in order and with their numbers."""
        if room <= 0:
            return ""
        head = [shorten(self.signature, room)] if self.signature else []
        room -= sum(map(len, head))
        chosen = {}
        for number in self._best_lines[:count]:
            line = shorten(f"{number}: {self.symbol.file.lines[number - 1].strip()}", LONGEST_LINE)
            if not head and not chosen:
                line = shorten(line, max(1, room - 1))
            room -= len(line) + 1
            if room < 0:
                break
            chosen[number] = line
        return "\n".join([*head, *(chosen[number] for number in sorted(chosen))])

    @cached_property
    def _best_lines(self) -> list[int]:
        """Lines that match the query, best first, then those nearest to them."""
        from rank_bm25 import BM25Plus

        chunk, lines = self._chunk, self.symbol.file.lines
        signature = "".join(self.signature.split())
        numbers = [
            number
            for number in range(chunk.first, chunk.last + 1)[:MOST_SCORED_LINES]
            if (text := "".join(lines[number - 1].split()))
            and any(map(str.isalnum, text))
            and not (signature and _is_heading(text, signature, number - chunk.line))
        ]
        documents = [terms(lines[number - 1][: 4 * LONGEST_LINE]) for number in numbers]
        if not any(documents):
            return numbers
        scores: Sequence[float] = BM25Plus(documents, delta=0).get_scores(self._terms).tolist()
        best = numbers[scores.index(max(scores))]
        order = sorted(
            zip(scores, numbers, strict=True),
            key=lambda each: (-each[0], abs(each[1] - best), each[1]),
        )
        return [number for _, number in order]

    @cached_property
    def _uses(self) -> list[str]:
        chunk = self._chunk
        names = (
            ref.name
            for ref in self.symbol.file.refs
            if chunk.first <= ref.line <= chunk.last
            and ref.role in ("call", "inherit", "type")
            and ref.name not in self.signature
        )
        return list(dict.fromkeys(names))[:MOST_USES]


def _is_heading(text: str, signature: str, lines_below_name: int) -> bool:
    """Whether a line, without its spaces, only repeats the signature."""
    return lines_below_name == 0 or (
        0 < lines_below_name <= signature.count(",") + 2 and text.rstrip(",:{") in signature
    )
