"""The reranker's signals. Each method gives every candidate a value, mostly from 0 to 1."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import starmap

import numpy as np

from ...indexer.artifacts.file import TOP_RANK
from ...indexer.extract.terms import split_identifier, stem, words
from ...indexer.source.roles import title_path, without_test_affix
from .demotion import demotion
from .evidence import Evidence
from .lexical import K1, counts_at, field

# BM25F damps long chunks less than plain BM25 does, as they are the likelier answers.
LENGTH_SHARE = 0.5
PATH_COUNT = 4  # a term in the path is worth this many in the body
PREFIX_CREDIT = 0.8  # for `config` when the query says `configuration`
SHORTEST_STEM = 3
LONGEST_PREFIX = 16


class Signals:
    def __init__(self, evidence: Evidence, numbers: np.ndarray) -> None:
        self.evidence = evidence
        self.numbers = numbers
        self._view, self._plan, self._catalog = evidence.view, evidence.plan, evidence.catalog
        self._files = evidence.view.chunk_files[numbers]
        # The distinct files, and each candidate's place among them.
        self._distinct, self.file_of = np.unique(self._files, return_inverse=True)
        self._worth = np.array(list(evidence.worth.values()))[:, None]
        self._is_in_title = np.array([term in self._plan.title for term in evidence.worth])
        self._values: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        """The values of the signal that has this name in `weights.py`, worked out once."""
        if name not in self._values:
            self._values[name] = np.asarray(getattr(self, name)(), float)
        return self._values[name]

    # The chunk

    def text(self) -> np.ndarray:
        """BM25F: a term counts wherever it stands, in the body, the owner's name or the path."""
        return _scaled(self._matches.sum(axis=0))

    def title(self) -> np.ndarray:
        """The same, for an issue's first line alone."""
        return _scaled(self._matches[self._is_in_title].sum(axis=0))

    def meaning(self) -> np.ndarray:
        cosines = self.evidence.cosines
        return np.zeros(len(self.numbers)) if cosines is None else cosines[self.numbers]

    def name(self) -> np.ndarray:
        return _scaled(self.evidence.bm25("name")[self.numbers])

    def spelt_out(self) -> np.ndarray:
        """The query is its name with spaces, as `parse header` is `parseHeader`."""
        written = words(self._plan.text.lower())
        if len(written) < 2:
            return np.zeros(len(self.numbers))
        joined = stem(b"".join(written).replace(b"_", b"").decode(errors="ignore"))
        return counts_at(self.evidence.postings("name", joined), self.numbers) > 0

    def whole_name(self) -> np.ndarray:
        """The query has all the words of its name, and few others."""
        counts = self._counts("name", self.numbers)
        matched = (self._worth * (counts + self._in_owner + self._in_path > 0)).sum(axis=0)
        return self._share_in_query("name", counts) * (matched / self._worth.sum()) ** 2

    def owner(self) -> np.ndarray:
        return self._share_in_query("owner", self._in_owner)

    def definition(self) -> np.ndarray:
        """It defines an identifier in the query. One with many definitions says less."""
        found = np.zeros(len(self.evidence.allowed))
        for numbers in map(self.evidence.definitions, self._plan.names):
            if len(numbers):
                found[numbers] += len(numbers) ** -0.5
        return np.minimum(found[self.numbers], 1)

    def exact_name(self) -> np.ndarray:
        return self.evidence.tiers[self.numbers]

    def trace(self) -> np.ndarray:
        found = np.zeros(len(self.numbers))
        for depth, number in enumerate(self.evidence.frames):
            found[self.numbers == number] = 0.5 + 0.5 / (1 + depth)
        return found

    def size(self) -> np.ndarray:
        return np.log1p(self._catalog.last[self.numbers] - self._catalog.first[self.numbers]) / 5

    def function(self) -> np.ndarray:
        return self._catalog.is_callable[self.numbers]

    # Its file

    def file_name(self) -> np.ndarray:
        """The share of the file's name that the query spells."""
        asked = list(dict.fromkeys(self._plan.words))[: 4 * len(self._worth)]
        stems = [each for each in dict.fromkeys(map(stem, asked)) if len(each) >= SHORTEST_STEM]
        prefixes = {word[:end] for word in asked for end in range(SHORTEST_STEM, LONGEST_PREFIX)}

        def credit(part: str, part_stem: str) -> float:
            if part_stem in self._plan.terms:
                return 1
            if part in prefixes:
                return PREFIX_CREDIT
            return min(1, sum([len(each) for each in stems if each in part]) / len(part))

        def spelt(path: str) -> float:
            parts = _title_parts(path)
            return sum(starmap(credit, parts)) / (len(parts) or 1)

        return self._by_path(spelt) ** 2

    def subject(self) -> np.ndarray:
        """The path holds the query's first term, which is most often what it is about."""
        return self._path_holds(next(iter(self._plan.terms)))

    def label(self) -> np.ndarray:
        """The path holds the label of a query such as `parser: accept tabs`."""
        matched = sum(map(self._path_holds, self._plan.label), np.zeros(len(self.numbers)))
        return matched / (len(self._plan.label) or 1)

    def file_terms(self) -> np.ndarray:
        """How much of the query the file holds anywhere, the rare terms weighing most."""
        starts, stops = self._view.chunk_starts[np.array([self._distinct, self._distinct + 1])]
        lists = (self.evidence.postings("body", term)[0] for term in self.evidence.worth)
        # A file holds a term if the term's posting list has a number in the file's range of chunks.
        matched = np.array([each.searchsorted(starts) < each.searchsorted(stops) for each in lists])
        return _scaled((self._worth * matched).sum(axis=0))[self.file_of]

    def file_defines(self) -> np.ndarray:
        return self.best_in_file(self["definition"])

    def file_echo(self) -> np.ndarray:
        """How well the query matches a test or a page that is named after the file."""
        is_secondary = self._catalog.is_secondary[self.numbers]
        topics: dict[str, int] = {}
        topic_of = self._by_path(lambda path: topics.setdefault(_topic(path), len(topics)))
        echoes = np.zeros(len(topics))
        np.maximum.at(echoes, topic_of, self["text"] * is_secondary)
        return echoes[topic_of] * ~is_secondary

    def file_rank(self) -> np.ndarray:
        return self._view.ranks[self._files] / TOP_RANK

    def file_size(self) -> np.ndarray:
        """A long file matches more by chance."""
        return np.log1p(self._catalog.file_lengths[self._files]) / 10

    def depth(self) -> np.ndarray:
        return np.log1p(self._by_path(lambda path: path.count("/")))

    # What is seldom wanted, unless the query asks for it

    def test(self) -> np.ndarray:
        return self._catalog.is_test[self.numbers] * demotion(self._plan, "test")

    def docs(self) -> np.ndarray:
        return self._catalog.is_prose[self.numbers] * demotion(self._plan, "docs")

    def example(self) -> np.ndarray:
        is_code = ~self._catalog.is_prose[self.numbers]
        return self._catalog.is_example[self.numbers] * is_code * demotion(self._plan, "example")

    def data(self) -> np.ndarray:
        return self._catalog.is_data[self.numbers] * demotion(self._plan, "data")

    def legacy(self) -> np.ndarray:
        return self._catalog.is_legacy[self.numbers] * demotion(self._plan, "legacy")

    def generated(self) -> np.ndarray:
        return self._catalog.is_generated[self.numbers]

    def declaration(self) -> np.ndarray:
        return self._catalog.is_declaration[self.numbers]

    # Not signals

    def coverage(self) -> np.ndarray:
        """The share of the query that a chunk or its path holds, counting terms that none does.

        No chunk holds much of an issue, so its title stands for it.
        """
        matched = (self._in_body + self._in_owner + self._in_path) > 0
        worth = self._worth * self._is_in_title[:, None] if self._is_in_title.any() else self._worth
        return (worth * matched).sum(axis=0) / worth.sum()

    def best_in_file(self, values: np.ndarray) -> np.ndarray:
        best = np.full(len(self._distinct), -np.inf)
        np.maximum.at(best, self.file_of, values)
        return best[self.file_of]

    def _share_in_query(self, name: str, counts: np.ndarray) -> np.ndarray:
        """The share of a field's words that the query has, squared."""
        lengths = self._view.array(f"{name}.lengths")[self.numbers]
        parts = np.maximum(lengths - (lengths > 2), 1)  # less the term for the whole compound
        return np.minimum(counts.sum(axis=0) / parts, 1) ** 2

    def _path_holds(self, term: str) -> np.ndarray:
        return counts_at(self.evidence.postings("path", term), self._files) > 0

    def _by_path(self, value: Callable[[str], float]) -> np.ndarray:
        paths = self._view.column("path")
        return np.array([value(paths[number]) for number in self._distinct.tolist()])[self.file_of]

    def _counts(self, name: str, numbers: np.ndarray) -> np.ndarray:
        """A row for each term, a column for each candidate."""
        rows = [
            counts_at(self.evidence.postings(name, term), numbers) for term in self.evidence.worth
        ]
        return np.array(rows, float)

    @cached_property
    def _matches(self) -> np.ndarray:
        """Each term's part in BM25F."""
        lengths = field(self._view, "body").relative_lengths[self.numbers]
        counts = self._in_body / (1 - LENGTH_SHARE + LENGTH_SHARE * lengths)
        counts += self._in_owner + PATH_COUNT * self._in_path
        return self._worth * counts / (counts + K1)

    @cached_property
    def _in_body(self) -> np.ndarray:
        return self._counts("body", self.numbers)

    @cached_property
    def _in_owner(self) -> np.ndarray:
        return self._counts("owner", self.numbers)

    @cached_property
    def _in_path(self) -> np.ndarray:
        return self._counts("path", self._files)


def _scaled(values: np.ndarray) -> np.ndarray:
    return values / (values.max() or 1)


@lru_cache(50_000)
def _title_parts(path: str) -> list[tuple[str, str]]:
    parts = split_identifier(title_path(path)[-1])
    return [(part, stem(part)) for part in parts if not part.isdigit()]


@lru_cache(50_000)
def _topic(path: str) -> str:
    return without_test_affix(title_path(path)[-1]).lower()
