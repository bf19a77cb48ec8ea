"""What is shown of a result: its sketch, its lines that match, or all of it."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from ...indexer.artifacts.file import Symbol
from ...indexer.base.shorten import shorten
from ...indexer.base.tokens import CHARACTERS_PER_TOKEN
from ...indexer.base.wording import count_of
from ...indexer.display.sketch import Sketch, sketch
from ...indexer.extract.model import PART
from ...indexer.extract.terms import word_terms, words

ViewName = Literal["sketch", "implementation", "raw"]

SKETCH_LINES = 3  # of a chunk that has no signature
IMPLEMENTATION_LINES = 12
LONGEST_LINE = 160
MOST_SCORED_LINES = 2000
MOST_USES = 12

_word_terms = lru_cache(20_000)(word_terms)


class Snippets:
    """One result's views, each within a number of tokens."""

    def __init__(self, symbol: Symbol, query_terms: Collection[str]) -> None:
        self.symbol = symbol
        self._terms = list(query_terms)
        self._sketches: dict[tuple[int, frozenset[int]], Sketch] = {}
        self._chunk = chunk = symbol.chunk
        self.signature = (
            symbol.file.chunks[chunk.parent] if chunk.role == PART else chunk
        ).signature

    def sketch(self, tokens: int, without: Collection[int] = ()) -> Sketch:
        """`without` are chunks of the file that the answer shows by themselves."""
        key = tokens, frozenset(without) - {self.symbol.index}
        if key not in self._sketches:
            self._sketches[key] = self._sketch(*key)
        return self._sketches[key]

    def _sketch(self, tokens: int, without: Collection[int]) -> Sketch:
        file = self.symbol.file
        if not self._chunk.signature:
            return Sketch(
                self._excerpt(self._best_lines[:SKETCH_LINES], tokens * CHARACTERS_PER_TOKEN)
            )
        chunks = list(file.chunks)
        for index in without:
            chunks[index] = chunks[index]._replace(signature="")
        return sketch(chunks, self.symbol.index, file.language, tokens)

    def implementation(self, tokens: int) -> str:
        room = tokens * CHARACTERS_PER_TOKEN
        uses = f"\nuses: {', '.join(self._uses)}" if self._uses else ""
        uses = uses if len(uses) <= room // 3 else ""
        # After the lines that match come those that do something, and only then comments.
        active = {ref.line for ref in self.symbol.file.refs}
        best = sorted(self._best_lines, key=lambda n: not (self._scores[n] or n in active))
        return self._excerpt(best[:IMPLEMENTATION_LINES], room - len(uses)) + uses

    def raw(self, tokens: int) -> str:
        room, lines = tokens * CHARACTERS_PER_TOKEN, self.symbol.source
        whole = "\n".join(lines)
        if len(whole) <= room:
            return whole
        room -= len(_cut_notice(len(lines))) + 1
        if room <= 0:
            return ""
        kept = whole[: room + 1].rpartition("\n")[0] or shorten(whole, room)
        left = len(lines) - kept.count("\n") - 1
        return f"{kept}\n{_cut_notice(left)}" if left else kept

    def _excerpt(self, numbers: Sequence[int], room: int) -> str:
        """The signature, then as many of these lines as fit, in order and with their numbers."""
        if room <= 0:
            return ""
        head = [shorten(self.signature, room)] if self.signature else []
        room -= sum(map(len, head))
        lines = [self.symbol.file.lines[number - 1].rstrip() for number in numbers]
        margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
        chosen = {}
        for number, line in zip(numbers, lines, strict=True):
            longest = LONGEST_LINE if head or chosen else min(LONGEST_LINE, room - 1)
            line = shorten(f"{number}: {line[margin:]}", longest)
            room -= len(line) + 1
            if room < 0:
                break
            chosen[number] = line
        return "\n".join([*head, *(chosen[number] for number in sorted(chosen))])

    @cached_property
    def _best_lines(self) -> list[int]:
        """The lines that match the query, best first, then those nearest to the best."""
        scores = self._scores
        best = max(scores, key=scores.__getitem__, default=0)
        return sorted(scores, key=lambda number: (-scores[number], abs(number - best), number))

    @cached_property
    def _scores(self) -> dict[int, float]:
        """By line number, for the lines that add to the signature: BM25, each line a document."""
        from rank_bm25 import BM25Plus

        chunk, lines = self._chunk, self.symbol.file.lines
        signature = "".join(self.signature.split())
        documents = {}
        for number in range(chunk.first, chunk.last + 1)[:MOST_SCORED_LINES]:
            line = lines[number - 1][: 4 * LONGEST_LINE]
            is_repeat = self._chunk.signature and _is_heading(line, signature, number - chunk.line)
            if not is_repeat and (found := [t for word in words(line) for t in _word_terms(word)]):
                documents[number] = found
        if not documents:
            return {}
        scores = BM25Plus(list(documents.values()), delta=0).get_scores(self._terms)
        return dict(zip(documents, scores.tolist(), strict=True))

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


def _cut_notice(lines_left: int) -> str:
    return f"… {count_of(lines_left, 'more line')}: source"


def _is_heading(line: str, signature: str, lines_below_name: int) -> bool:
    """Whether a line only repeats the signature, which comes without its spaces."""
    is_near = 0 < lines_below_name <= signature.count(",") + 2
    return not lines_below_name or (is_near and "".join(line.split()).rstrip(",:{") in signature)
