"""How a query matches the whole index, as arrays by chunk or file number."""

from collections.abc import Iterator
from concurrent.futures import Future
from functools import cached_property

import numpy as np

from ...indexer.embedding.codes import cosine
from ...indexer.embedding.embedder import load_embedder
from ...indexer.embedding.text import chunk_texts
from ...indexer.extract.terms import terms
from ...indexer.languages.display import constructor_name
from ..deadline import check_deadline
from ..index.snapshot import Snapshot
from .catalog import Catalog
from .frames import WrittenFrame
from .lexical import PostingList, counts_at, field
from .nearness import start_scan
from .plan import Name, QueryPlan

MOST_TERMS = 400  # a longer query keeps those that are worth most, and the answer says so
MOST_PARTIAL_NAMES = 20  # of the names that contain the queried one, the shortest are kept
SHORTEST_PART = 3  # characters
# Tests, examples and docs keep this much of their scores, so they cannot crowd out the source.
# They read much like an issue, and would match it too well.
SECONDARY_SHARE, SECONDARY_SHARE_FOR_ISSUE = 0.7, 0.4

# How well a definition answers a query that is one name.
OWNED, EXACT, CONSTRUCTOR, RESPELT, PARTIAL = 5, 4, 3, 2, 1


class Evidence:
    def __init__(
        self,
        view: Snapshot,
        plan: QueryPlan,
        allowed: np.ndarray,
        query_vector: Future[np.ndarray] | None,
        with_lexical: bool = True,
    ) -> None:
        self.view = view
        self.plan = plan
        self.allowed = allowed
        self._query_vector = query_vector
        self._cosines = query_vector and start_scan(view, query_vector)
        self.with_lexical = with_lexical  # whether words select candidates, or vectors alone
        self.catalog = view.memo(Catalog, lambda: Catalog(view))
        self._postings: dict[tuple[str, str], PostingList] = {}
        self._scores: dict[str, np.ndarray] = {}
        frequency = {term: len(self.postings("body", term)[0]) for term in plan.terms}
        body, title = field(view, "body"), set(plan.title)
        worth = {term: plan.terms[term] * body.idf(frequency[term]) for term in plan.terms}
        kept = sorted(worth, key=lambda t: (not frequency[t], t not in title, -worth[t]))
        # What each term is worth: its weight in the plan, times its rarity.
        self.worth = {term: worth[term] for term in kept[:MOST_TERMS]}
        self.terms_left_out = sum(frequency[term] > 0 for term in kept[MOST_TERMS:])

    def postings(self, name: str, term: str) -> PostingList:
        if (name, term) not in self._postings:
            check_deadline()
            self._postings[name, term] = self.view.postings(name, term)
        return self._postings[name, term]

    def bm25(self, name: str) -> np.ndarray:
        """A field's score, by chunk or file number."""
        if name not in self._scores:
            found = ((self.plan.terms[term], self.postings(name, term)) for term in self.worth)
            self._scores[name] = field(self.view, name).bm25(found)
        return self._scores[name]

    @property
    def cosines(self) -> np.ndarray | None:
        """By chunk number. A chunk that has no vector yet scores 0."""
        return self._cosines and self._cosines.result()

    def read_while_waiting(self, numbers: np.ndarray) -> None:
        """Until the cosines are ready, unpack the files of chunks that are likely to be results."""
        for number in numbers.tolist():
            if self._cosines is None or self._cosines.done():
                return
            self.view.symbol_at(number).file.unpack()

    def model_cosine(self, number: int) -> float:
        """A chunk's cosine by a run of the model, even if its stored vector is an estimate."""
        assert self._query_vector is not None
        file, index = self.view.symbol_at(number)
        text = str(chunk_texts(file.path, file.chunks, file.lines)[index])
        return cosine(load_embedder().embed([text])[0], self._query_vector.result())

    @cached_property
    def shares(self) -> np.ndarray:
        """By chunk number: how much of its score counts when candidates are chosen."""
        share = SECONDARY_SHARE_FOR_ISSUE if self.plan.shape == "issue" else SECONDARY_SHARE
        view, is_secondary = self.view, self.catalog.is_secondary
        live = view.memo(
            ("shares", share),
            lambda: np.where(is_secondary, np.float32(share), 1) * view.live_chunks,
        )
        return live if self.allowed is view.live_chunks else live * self.allowed

    def definitions(self, name: Name) -> np.ndarray:
        """The chunks that a name may mean: those in its owner, or else all of that name."""
        owned = self.owned(name)
        return owned if len(owned) else self._defining(name.simple)

    @cached_property
    def tiers(self) -> np.ndarray:
        """By chunk number, for a query that is one name: `EXACT` and so on, or else 0."""
        found = np.zeros(len(self.allowed), np.uint8)
        if self.plan.shape == "name":
            for tier, numbers in self._matches():
                found[numbers] = np.maximum(found[numbers], tier)
        return found

    def _matches(self) -> Iterator[tuple[int, np.ndarray]]:
        if "." in self.plan.text and self._files_called(self.plan.text):
            return  # `package.json` names no member called `json`
        for name in self.plan.names:
            yield OWNED, self.owned(name)
            yield EXACT, self._defining(name.simple)
            yield CONSTRUCTOR, self._constructors(self.definitions(name))
        wanted = self.plan.names[-1]
        if wanted.owner or not self.plan.words or len(wanted.simple) < SHORTEST_PART:
            return
        has_exact, left = len(self._defining(wanted.simple)), MOST_PARTIAL_NAMES
        for other in sorted(self.view.names_containing(wanted.simple), key=len):
            numbers = self._defining(other)
            # The same name in another case, or with the underscores that make it private.
            if not has_exact and len(other.strip("_$")) == len(wanted.simple):
                yield RESPELT, numbers
            elif len(numbers):
                yield PARTIAL, numbers[~self.catalog.is_test[numbers]]
                left -= 1
                if not left:
                    break

    def _defining(self, name: str) -> np.ndarray:
        numbers = self.postings("symbol", name)[0]
        return numbers[self.allowed[numbers] & ~self.catalog.is_prose[numbers]]

    def owned(self, name: Name) -> np.ndarray:
        """The definitions that lie in a type, or a path, of the owner's name."""
        numbers = self._defining(name.simple)
        if not (owner := terms(name.owner)):
            return numbers[:0]
        in_type = counts_at(self.postings("owner", owner[-1]), numbers)
        in_path = counts_at(self.postings("path", owner[-1]), self.view.chunk_files[numbers])
        return numbers[(in_type if in_type.any() else in_path) > 0]

    def _constructors(self, types: np.ndarray) -> np.ndarray:
        """Constructors such as `__init__` rank as those do that bear their type's name."""
        languages = self.view.column("language")
        names = {
            constructor_name(languages[each]) for each in self.view.chunk_files[types].tolist()
        }
        numbers = np.concatenate([types[:0], *map(self._defining, names)])
        return numbers[np.isin(self.catalog.parents(numbers), types)]

    @cached_property
    def frames(self) -> list[int]:
        """The chunks that a stack trace points into, innermost first."""
        found = []
        for frame in self.plan.frames:
            for number in self._files_called(frame.path):
                found += self._frame(number, frame)
        return list(dict.fromkeys(found))

    def _frame(self, file: int, frame: WrittenFrame) -> list[int]:
        """The innermost chunk at the line, unless the function that the frame names has moved."""
        start, stop = self.view.chunk_starts[file : file + 2]
        first, last, line = self.catalog.first, self.catalog.last, frame.line
        around = start + np.flatnonzero((first[start:stop] <= line) & (line <= last[start:stop]))
        lists = [self.postings("symbol", name)[0] for name in frame.names]
        named = np.concatenate(lists) if lists else around
        named = named[(start <= named) & (named < stop) & self.catalog.is_callable[named]]
        if len(named) and not np.isin(named, around).any():
            return [int(named[np.abs(first[named].astype(int) - line).argmin()])]
        return around[-1:].tolist()

    @cached_property
    def named_files(self) -> np.ndarray:
        """By file number: 1 if the query gives its path, and less if that fits several files."""
        found = np.zeros(len(self.view.ranks))
        for numbers in filter(None, map(self._files_called, self.plan.paths)):
            found[numbers] = np.maximum(found[numbers], 1 / len(numbers))
        return found

    def _files_called(self, path: str) -> list[int]:
        """The files whose path shares the longest ending with one in a trace."""
        paths, path = self.view.column("path"), "/" + path.removeprefix("./")
        lists = (self.postings("path", term)[0] for term in terms(path.rpartition("/")[2]))
        holders = min(lists, key=len, default=np.zeros(0, int)).tolist()
        check_deadline()
        shared = {
            number: min(len(own), len(path))
            for number in holders
            if (own := f"/{paths[number]}").endswith(path) or path.endswith(own)
        }
        most = max(shared.values(), default=0)
        return sorted((each for each in shared if shared[each] == most), key=paths.__getitem__)
