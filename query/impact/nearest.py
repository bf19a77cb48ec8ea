"""Ranks the test files by how surely they run some code.

A search walks from the code to its users, and on to theirs. Each step multiplies a weight, which
starts at 1, by how much that kind of step can be trusted. The heaviest path is always taken next.
A review stops once the paths are much lighter than the best; a complete search goes on to the end.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from math import inf, log
from posixpath import basename, dirname
from sys import float_info

from ...indexer.extract.terms import split_identifier, stem, terms
from ...indexer.languages import CALLABLE_KINDS, family_of, is_code
from ...indexer.source.roles import is_example, tested_name, title_path
from ..deadline import check_deadline
from ..index.roles import role_path
from ..index.snapshot import File, Symbol
from ..resolver.graph import Edge, dependents, subtype_edges
from ..resolver.mentions import occurrences
from ..resolver.outline import closeness, grouped
from ..resolver.resolver import Resolver
from .spread import implicit_owner, search_groups
from .suite import Suite, is_test_code

# The weights of steps.
CALLER = 0.6  # the caller may take another branch
HELPER = 0.9  # a fixture or a helper exists to be run
BY_RELATION = {"type": 0.3, "import": 0.3, "override": 0.3, "subtype": 0.6}
DISPATCHED = 0.6  # through a base type
UNTRACED = 0.6  # only the name matches; shared among the definitions that have it
ELSEWHERE = 0.2  # and it does so in another build unit
IMPLICIT = 0.5  # from a method that the language or a framework calls, to its type
MEMBER = 0.05  # from any other member to its type
NAMED_AFTER = 0.3  # a test file that has the name of the changed file or class
IN_A_STRING = 0.2  # a test that spells the name out, as to patch it
SAME_WORDS = 1.5  # at most, for a test file that speaks of what the changed definition does
TELLING = 0.25  # the share of that which lists a file although no path has led to it

DIRECT = 0.7  # a file with so much weight is always listed
FILES_PER_DEPTH = 2  # of the others, apart from the nearest one to each change
LEAST_WEIGHT = 0.002
STEPS_PER_CHANGE = 80
MAX_STEPS = 400  # names whose users are looked up, besides the changed ones
# A complete search follows any number of calls, unless the doubts along them leave less than this.
LEAST_TRUST = 0.01
MAX_STEPS_IF_COMPLETE = 2000

Step = tuple[Edge, float]
Scores = dict[File, float]


class NearestTests:
    """Each `add` is for one change, so that a well-tested one crowds out no other's test."""

    def __init__(
        self, resolver: Resolver, suite: Suite, depth: int, is_complete: bool = False
    ) -> None:
        self._resolver, self._suite, self._depth = resolver, suite, depth
        self._share = CALLER ** (2 * depth)  # of the best file's score, which another must have
        self._steps: dict[tuple[Symbol, ...], list[Step]] = {}
        self._is_complete = is_complete
        self._steps_left = self.max_steps = MAX_STEPS_IF_COMPLETE if is_complete else MAX_STEPS
        self._has_stopped_early = False
        self._scores: Scores = defaultdict(float)  # summed over the changes
        self._sure: set[File] = set()  # direct, or the nearest to some change
        self._near: set[File] = set()
        self.edited: set[File] = set()  # the test files whose own test code changed
        self.is_cut_short = False

    def ranked(self) -> list[File]:
        def order(file: File) -> tuple[bool, float, str]:
            return file not in self.edited, -self._scores.get(file, 0), file.path

        if self._is_complete:
            return sorted(self.edited | self._scores.keys(), key=order)
        listed = self.edited | self._sure
        others = sorted(self._near - listed, key=order)
        return sorted([*listed, *others[: FILES_PER_DEPTH * self._depth - 1]], key=order)

    @property
    def is_partial(self) -> bool:
        """Whether a complete search may list more."""
        return self._has_stopped_early or not self._scores.keys() <= set(self.ranked())

    def add_symbols(self, symbols: Sequence[Symbol], is_new: bool = False) -> None:
        """A matching name in old code says nothing of a symbol that is new."""
        first = symbols[0]
        if is_test_code(first.file, first):
            self.edited.update(self._suite.running(first.file, first.chunk.line))
            if self._suite.case_at(first.file, first.chunk.line):
                return
        steps = self._weighed(symbols, dependents(self._resolver, symbols))
        scores = self._search((s for s in steps if s[0].is_traced or not is_new), symbols)
        if not is_test_code(first.file, first):
            self._add_hints(scores, first)
        self._pick(scores, first.file)

    def add_users(self, edges: Sequence[Edge], origin: File) -> None:
        """For code that a change reaches without a definition to start from."""
        self._pick(self._search([(edge, self._trust(edge, origin)) for edge in edges]), origin)

    def add_file(self, file: File) -> None:
        """For a change outside every definition."""
        if "test" in file.tags and self._suite.is_collected(file):
            self.edited.add(file)
        elif is_code(file.language):
            self._pick(dict.fromkeys(self._named_after(file), NAMED_AFTER), file)
        else:
            self._pick(dict.fromkeys(self._spelling(basename(file.path)), IN_A_STRING), file)

    def _pick(self, scores: Scores, origin: File) -> None:
        def order(file: File) -> tuple[float, int, str]:
            return -scores[file], -closeness(file.path, origin.path), file.path

        def is_sample(file: File) -> bool:
            return is_example(role_path(self._resolver.snapshot, file.path))

        # An example's tests have a set-up of their own, and seldom run along with the project's.
        own = [each for each in scores if is_sample(origin) or not is_sample(each)]
        files = sorted(own or scores, key=order)
        for file in scores:
            self._scores[file] += scores[file]
        self._sure.update(files[:1], (each for each in files if scores[each] >= DIRECT))
        self._near.update(each for each in files if scores[each] >= scores[files[0]] * self._share)

    def _search(self, first: Iterable[Step], origins: Sequence[Symbol] = ()) -> Scores:
        hits: dict[File, dict[object, float]] = defaultdict(dict)  # by file, then by case
        # A path's weight, and what that would be if its length did not count. Both are negated.
        waiting: list[tuple[tuple[float, float], int, Symbol]] = []
        done, ticket, best = set(origins), count(), 0.0

        def take(steps: Iterable[Step], weight: float, trusted: float) -> None:
            nonlocal best
            for edge, trust in steps:
                check_deadline()
                reach, case = weight * trust, None
                is_test = self._suite.is_test_line(edge.file, edge.line)
                if is_test:
                    case = self._suite.case_at(edge.file, edge.line)
                    here, key = reach if case else reach * HELPER, case or edge.symbol
                    for file in self._suite.running(edge.file, edge.line):
                        hits[file][key] = max(here, hits[file].get(key, 0))
                        best = max(best, here)
                if edge.symbol and not case and trusted * trust >= LEAST_TRUST:
                    onward = reach * (HELPER if is_test else CALLER)
                    heappush(waiting, ((-onward, -trusted * trust), next(ticket), edge.symbol))

        take(first, 1, 1)
        most = inf if self._is_complete else len(done) + STEPS_PER_CHANGE
        while waiting and len(done) < most:
            path, tier = waiting[0][0], []
            if not self._is_complete and -path[0] < max(LEAST_WEIGHT, best * self._share):
                break
            while waiting and waiting[0][0] == path and len(done) < most:
                if (symbol := heappop(waiting)[2]) not in done:
                    done.add(symbol)
                    tier.append(symbol)
            take(self._steps_beyond(tier), max(-path[0], float_info.min), -path[1])
        self._has_stopped_early |= any(symbol not in done for *_, symbol in waiting)
        return {file: _combined(list(cases.values())) for file, cases in hits.items()}

    def _steps_beyond(self, tier: Sequence[Symbol]) -> Iterator[Step]:
        """Symbols of one name are searched for together, and so are the subtypes of all."""
        yield from ((e, self._trust(e, e.file)) for e in subtype_edges(self._resolver, tier))
        for group in map(tuple, search_groups(self._resolver, tier)):
            if group not in self._steps:
                self._steps_left -= 1
                if self._steps_left < 0:
                    self.is_cut_short = True
                    continue
                edges = dependents(self._resolver, group, with_subtypes=False)
                self._steps[group] = self._weighed(group, edges)
            # What overrides or only imports a user of the change does not run its code.
            yield from (
                s for s in self._steps[group] if s[0].relation not in ("import", "override")
            )

    def _weighed(self, symbols: Sequence[Symbol], users: Sequence[Edge]) -> list[Step]:
        first, resolver = symbols[0], self._resolver
        named = first.chunk.name, family_of(first.file.language)
        rivals = max(1, len(resolver.definitions(*named)) + len(resolver.fields(*named)))
        steps = [(edge, self._trust(edge, first.file, rivals)) for edge in users]
        # One traced call among them is all that matters on the way outwards.
        calls = [edge for edge in users if edge.relation == "call" and edge.is_traced]
        return steps + [s for each in symbols for s in self._outwards(each, (calls or users)[:1])]

    def _outwards(self, symbol: Symbol, users: Sequence[Edge]) -> Iterator[Step]:
        """To the function or the type around a symbol, whose users may run it unseen."""
        owner = self._resolver.types.owner(symbol)
        if owner and owner.symbol:
            # A class that is never called by its name is passed to what makes its instances.
            is_passed = self._resolver.types.is_constructor(symbol) and not users
            is_implicit = is_passed or implicit_owner(self._resolver, symbol, users)
            yield _member_of(owner.symbol), IMPLICIT if is_implicit else MEMBER
        elif symbol.chunk.parent >= 0:
            outer = Symbol(symbol.file, symbol.chunk.parent)
            if outer.chunk.kind in CALLABLE_KINDS:
                yield _member_of(outer), 1

    def _trust(self, edge: Edge, used: File, rivals: int = 1) -> float:
        trust = BY_RELATION.get(edge.relation, 1)
        if edge.certainty == "resolved":
            return trust
        if edge.is_dispatched:
            return trust * DISPATCHED
        return trust * UNTRACED / rivals * (1 if edge.file.module == used.module else ELSEWHERE)

    def _add_hints(self, scores: Scores, symbol: Symbol) -> None:
        """What names say. They decide where calls cannot be traced, and break near ties."""
        chunk, best = symbol.chunk, max(scores.values(), default=0)
        hints: Scores = defaultdict(float)
        for file in self._named_after(symbol.file, chunk.qualified.partition(".")[0]):
            hints[file] += NAMED_AFTER
        if best < DIRECT and self._is_distinctive(symbol):
            for file in self._spelling(chunk.name):
                hints[file] += IN_A_STRING
        if best < DIRECT:
            for file, likeness in self._with_words_of(symbol).items():
                if file in scores or likeness >= TELLING:
                    hints[file] += SAME_WORDS * likeness
        for file, hint in hints.items():
            if self._resolver.reaches.sees(file, symbol.file.path):
                scores[file] = scores.get(file, 0) * (1 + hint) + hint * min(1, max(best, 0.1))

    def _with_words_of(self, symbol: Symbol) -> Scores:
        """From 0 to 1: how much each test file has of the words in a definition's name.

        A word counts by how often the definition repeats it, and by how few test files have it.
        """
        snapshot, tests = self._resolver.snapshot, self._test_files
        said = Counter(terms("\n".join(symbol.source)))
        words = {word: said[word] for word in map(stem, split_identifier(symbol.chunk.name))}
        found: Scores = defaultdict(float)
        for word, repeats in words.items():
            holders = snapshot.chunk_files[snapshot.postings("body", word)[0]].tolist()
            chunks = Counter(number for number in holders if number in tests)
            if not repeats or not 0 < len(chunks) < len(tests):
                continue
            weight = repeats / sum(words.values()) * (1 - log(len(chunks), len(tests)))
            for number, times in chunks.items():
                found[tests[number]] += weight * times / (times + 3)
        return {file: each for file, each in found.items() if self._suite.is_collected(file)}

    @cached_property
    def _test_files(self) -> dict[int, File]:
        files = self._resolver.snapshot.files
        return {
            each.number: each for each in files if "test" in each.tags and is_code(each.language)
        }

    def _is_distinctive(self, symbol: Symbol) -> bool:
        name = symbol.chunk.name
        return len(terms(name)) > 1 and len(self._resolver.snapshot.definitions(name)) == 1

    def _named_after(self, file: File, *names: str) -> list[File]:
        """Of several with one name, those in the nearest folder."""
        found = [file] if self._suite.is_collected(file) else []
        for name in dict.fromkeys(map(_plain, (title_path(file.path)[-1], *names))):
            named = self._by_subject.get((name, family_of(file.language)), ())
            near = grouped(filter(self._suite.is_collected, named), lambda f: _kinship(f, file))
            found += near[max(near)] if near else ()
        return list(dict.fromkeys(found))

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str], list[File]]:
        tests = self._test_files.values()
        return grouped(tests, lambda f: (_plain(tested_name(f.path)), family_of(f.language)))

    def _spelling(self, name: str) -> list[File]:
        found = occurrences(self._resolver.snapshot, name)
        strings = (each for each in found if each.kind == "string" and "test" in each.file.tags)
        files = (file for each in strings for file in self._suite.running(each.file, each.line))
        return list(dict.fromkeys(files))


def _member_of(outer: Symbol) -> Edge:
    return Edge(outer.file, outer.chunk.line, outer, "other")


def _combined(weights: Sequence[float]) -> float:
    """A file's score: that of its nearest case, and a little more for having many."""
    best = max(weights)
    return best * (1 + 0.1 * log(sum(weights) / best))


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def _kinship(file: File, other: File) -> int:
    """How many folder names two paths share, wherever they stand."""
    return len(set(dirname(file.path).split("/")) & set(dirname(other.path).split("/")))
