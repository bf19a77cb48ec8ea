"""The reranker's signals. Each method gives every candidate a value, mostly from 0 to 1."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import starmap

import numpy as np

from ...indexer.artifacts.file import TOP_RANK
from ...indexer.extract.terms import split_identifier, stem, words
from ...indexer.source.roles import title_path
from .demotion import demotion
from .evidence import Evidence
from .lexical import K1, counts_at, field, places_in
from .rerank import DIGITS, Candidates
from .weights import LATE

# BM25F damps long chunks less than plain BM25 does, as they are the likelier answers.
LENGTH_SHARE = 0.5
PATH_COUNT = 4  # a term in the path is worth this many in the body

PHRASE_WORDS = 3
SURE_PHRASES = 5  # a chunk with this many of the query's phrases gets the full score
MOST_READ, MOST_READ_FOR_ISSUE = 10, 40  # the chunks in which phrases are looked for
MOST_READ_LINES = 300

PREFIX_CREDIT = 0.8  # for `config` when the query says `configuration`
SHORTEST_STEM = 3
LONGEST_PREFIX = 16
FIRST_TERM_CREDIT = 0.3  # a query's first term says less of its subject than a label does
FOLDER_SHARPNESS = 5  # a match that is weaker by a fifth counts 1/e as much for its folder


class Signals:
    def __init__(self, evidence: Evidence, numbers: np.ndarray) -> None:
        self.evidence = evidence
        self.numbers = numbers
        self._view, self._plan, self._catalog = evidence.view, evidence.plan, evidence.catalog
        self._files = evidence.view.chunk_files[numbers]
        # The distinct files, and each candidate's place among them.
        self._distinct, self._file_of = np.unique(self._files, return_inverse=True)
        self._paths = list(map(self._view.column("path").__getitem__, self._distinct.tolist()))
        self._worth = np.array(list(evidence.worth.values()))[:, None]
        self._is_in_title = np.array([term in self._plan.title for term in evidence.worth])
        # By term: whether it is in the gist of the query, which is an issue's title or else all.
        self._is_gist = self._is_in_title | ~self._is_in_title.any()
        self._values: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        """The values of the signal that has this name in `weights.py`, worked out once."""
        if name not in self._values:
            self._values[name] = np.asarray(getattr(self, name)(), float)
        return self._values[name]

    def candidates(self, weights: Mapping[str, float]) -> Candidates:
        """With the values of the signals that have some weight."""
        values = {name: self[name] for name in weights if weights[name] and name not in LATE}
        return Candidates(self._file_of, self._catalog.wholes(self.numbers), values)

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

    def owner(self) -> np.ndarray:
        """The share of its owner's words that the gist of the query has, squared."""
        parts = self._owner_lengths - (self._owner_lengths > 2)  # less the whole compound's term
        return np.minimum(self._in_owner[self._is_gist].sum(axis=0) / parts, 1) ** 2

    def definition(self) -> np.ndarray:
        """It defines an identifier in the query.

        One with many definitions says less, unless the query names the owner too, however far off.
        """
        found = self._defines
        is_owner_named = self._in_owner.sum(axis=0) == self._owner_lengths
        return np.where(is_owner_named & (found > 0), 1, found / 2)

    def exact_name(self) -> np.ndarray:
        return self.evidence.tiers[self.numbers]

    def phrase(self) -> np.ndarray:
        """Words stand there in the query's order, as those of an error message or a snippet do."""
        found, phrases = np.zeros(len(self.numbers)), set(_phrases(self._plan.text))
        most = MOST_READ_FOR_ISSUE if self._plan.shape == "issue" else MOST_READ
        likeliest = np.argsort(-self._first_guess.round(DIGITS), kind="stable")
        for at in likeliest[: most if phrases else 0]:
            lines = self._catalog.opening(int(self.numbers[at]))[:MOST_READ_LINES]
            found[at] = len(phrases.intersection(_phrases(" ".join(lines))))
        return np.minimum(found / SURE_PHRASES, 1) ** 1.5  # one alone may well be chance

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
        """The share of the file's name that the gist spells, and more if the query has its path."""
        asked = self._plan.words
        stems = [each for each in dict.fromkeys(map(stem, asked)) if len(each) >= SHORTEST_STEM]
        prefixes = {word[:end] for word in asked for end in range(SHORTEST_STEM, LONGEST_PREFIX)}
        gist = set(self._plan.title or self._plan.terms)

        @cache  # the candidates' names share many parts
        def credit(part: str, part_stem: str) -> float:
            if part_stem in gist:
                return 1
            if part in prefixes:
                return PREFIX_CREDIT
            return min(1, sum([len(each) for each in stems if each in part]) / len(part))

        titles = list(map(_title_parts, self._paths))
        spelt = {parts: sum(starmap(credit, parts)) / (len(parts) or 1) for parts in set(titles)}
        shares = self._by_file([spelt[parts] for parts in titles])
        return shares**2 + 3 * self.evidence.named_files[self._files]

    def subject(self) -> np.ndarray:
        """The path holds the label of a query such as `parser: accept tabs`, or its first term."""
        label = sum(map(self._path_holds, self._plan.label)) / (len(self._plan.label) or 1)
        return label + FIRST_TERM_CREDIT * self._path_holds(next(iter(self._plan.terms)))

    def file_defines(self) -> np.ndarray:
        best = np.zeros(len(self._distinct))
        np.maximum.at(best, self._file_of, self._defines)
        return best[self._file_of]

    def folder(self) -> np.ndarray:
        """How well the candidates in its folder match, taken together."""
        folders: dict[str, int] = {}
        found = [folders.setdefault(p.rpartition("/")[0], len(folders)) for p in self._paths]
        folder_of = self._by_file(found)
        odds = np.exp(FOLDER_SHARPNESS * (self._first_guess - self._first_guess.max()))
        return np.log(np.bincount(folder_of, odds)[folder_of]) / FOLDER_SHARPNESS

    def file_rank(self) -> np.ndarray:
        return self._view.ranks[self._files] / TOP_RANK

    def file_size(self) -> np.ndarray:
        """A long file matches more by chance."""
        return np.log1p(self._catalog.file_lengths[self._files]) / 10

    def depth(self) -> np.ndarray:
        return np.log1p(self._by_file([path.count("/") for path in self._paths]))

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
        """The share of the gist that a chunk or its path holds, counting terms that none does."""
        matched = (self._in_body + self._in_owner + self._in_path) > 0
        worth = self._worth * self._is_gist[:, None]
        return (worth * matched).sum(axis=0) / worth.sum()

    def _path_holds(self, term: str) -> np.ndarray:
        return counts_at(self.evidence.postings("path", term), self._files) > 0

    def _by_file(self, values: list[float] | list[int]) -> np.ndarray:
        """From a value for each of `_paths` to one for each candidate."""
        return np.array(values)[self._file_of]

    def _counts(self, name: str, numbers: np.ndarray) -> np.ndarray:
        """A row for each term, a column for each candidate."""
        rows = [
            counts_at(self.evidence.postings(name, term), numbers) for term in self.evidence.worth
        ]
        return np.array(rows, float)

    @cached_property
    def _first_guess(self) -> np.ndarray:
        """From words alone, for the signals that compare candidates."""
        return (self["text"] + self["title"] / 2) * self.evidence.shares[self.numbers]

    @cached_property
    def _defines(self) -> np.ndarray:
        """1 for the only definition of an identifier in the query, and less for one of many."""
        found = np.zeros(len(self.numbers))
        for numbers in filter(len, map(self.evidence.definitions, self._plan.names)):
            found[places_in(numbers, self.numbers)[1]] += len(numbers) ** -0.5
        return np.minimum(found, 1)

    @cached_property
    def _matches(self) -> np.ndarray:
        """Each term's part in BM25F."""
        lengths = field(self._view, "body").relative_lengths[self.numbers]
        counts = self._in_body / (1 - LENGTH_SHARE + LENGTH_SHARE * lengths)
        counts += self._in_owner + PATH_COUNT * self._in_path
        return self._worth * counts / (counts + K1)

    @cached_property
    def _owner_lengths(self) -> np.ndarray:
        return np.maximum(self._view.array("owner.lengths")[self.numbers], 1)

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


def _phrases(text: str) -> Iterator[tuple[bytes, ...]]:
    written = words(text.lower())
    return zip(*(written[at:] for at in range(PHRASE_WORDS)), strict=False)


@lru_cache(50_000)
def _title_parts(path: str) -> tuple[tuple[str, str], ...]:
    parts = split_identifier(title_path(path)[-1])
    return tuple((part, stem(part)) for part in parts if not part.isdigit())
