"""All that `impact` finds out about a symbol or a change, before it is cut into pages."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from posixpath import basename

from ...indexer.extract.terms import terms
from ...indexer.languages import family_of, is_code
from ...indexer.source.roles import is_prose
from ..deadline import until_deadline
from ..index.fields import fields_named
from ..index.snapshot import File, Snapshot, Symbol
from ..resolver.file_uses import spellings
from ..resolver.graph import Edge
from ..resolver.mentions import Occurrence, mentions, occurrences
from ..resolver.resolver import Resolver
from .breakage import (
    Breakage,
    broken_by,
    inherited,
    names_a_type,
    namesakes,
    taken_over,
    without_repeats,
)
from .changes import KINDS, DefinitionChange, changes_in
from .nearest import NearestTests
from .rewiring import rewired
from .spread import AFFECTED, MAX_FOLLOWED, Spread, implicit_owner
from .suite import Suite, is_test_code

MAX_CHANGES_FOLLOWED = 500


class Review:
    """Filled by one call of `of_symbols` or `of_changes`."""

    def __init__(self, resolver: Resolver, depth: int, only_tests: bool) -> None:
        self._new, self._depth, self._only_tests = resolver, depth, only_tests
        self.suite = Suite(resolver)
        self.spread = Spread(resolver, self.suite)
        self.tests = NearestTests(resolver, self.suite, depth, is_complete=only_tests)
        self.names: list[str] = []  # what one would have to search for instead
        self.changes: list[DefinitionChange] = []
        self.broken: list[Breakage] = []
        self.other_files: list[str] = []  # changed, but in no definition
        self.mentions: list[tuple[str, Occurrence]] = []  # with the name

    def of_symbols(self, symbols: Sequence[Symbol]) -> None:
        self.names = list(dict.fromkeys(each.chunk.name for each in symbols))
        self._follow([symbols], [])
        self._find_tests([partial(self.tests.add_symbols, symbols)])
        self._find_mentions(symbols)

    def of_changes(self, old: Resolver, paths: Sequence[str]) -> None:
        new = self._new
        self.changes = until_deadline("changes", changes_in(paths, old.snapshot, new.snapshot))
        self.changes.sort(key=_risk)
        touched = {each.file.path for edit in self.changes for each in (*edit.before, *edit.after)}
        self.other_files = [path for path in paths if path not in touched]
        followed = [each for each in self.changes[:MAX_CHANGES_FOLLOWED] if not each.is_cosmetic]
        self.names = list(dict.fromkeys(edit.symbol.chunk.name for edit in followed if edit.before))
        removed = [change.before for change in followed if change.kind == "removed"]
        breakages = (each for change in followed for each in broken_by(change, old, new))
        suspects = until_deadline("what is broken", breakages)
        self.broken = without_repeats([s for s in suspects if not self._may_mean_another(s)])
        users = [each.edge for each in suspects]
        users += until_deadline(AFFECTED, self._redirected(old, removed, paths))
        # Code that uses a new name has changed too, unless the name overrides an old one.
        origins = (
            each.after for each in followed if each.before or self._may_override(each.symbol)
        )
        self._follow(list(filter(None, origins)), users)
        self._find_tests(self._test_searches(followed, users, paths, old.snapshot))
        self._find_mentions([each[0] for each in removed], are_gone=True)
        self._find_mentions(self.spread.unused)
        gone = [path for path in self.other_files if not new.snapshot.holds(path)]
        if not self._only_tests:
            self.mentions += until_deadline("mentions", self._names_of(gone))

    def overloads_of(self, symbol: Symbol) -> list[Symbol]:
        return namesakes(symbol, self._new)

    def is_in_a_test(self, edge: Edge) -> bool:
        """Whether the list of test files stands for this user."""
        return self.suite.is_test_line(edge.file, edge.line) and bool(
            self.suite.running(edge.file, edge.line)
        )

    def limits_met(self) -> Iterator[str]:
        if len(self.changes) > MAX_CHANGES_FOLLOWED:
            yield f"only the first {MAX_CHANGES_FOLLOWED} changes were followed"
        if self.spread.is_cut_short:
            yield f"only {MAX_FOLLOWED} affected symbols were followed further"
        if self.tests.is_cut_short:
            yield f"the search for indirect tests stopped after {self.tests.max_steps:,} names"

    def _may_mean_another(self, suspect: Breakage) -> bool:
        """An untraced use of a name that other definitions still have is no sign of a fault."""
        symbol = suspect.cause.symbol
        if suspect.problem != "use" or suspect.edge.certainty == "resolved":
            return False
        named = symbol.chunk.name, family_of(symbol.file.language)
        others = [*self._new.definitions(*named), *self._new.fields(*named)]
        if symbol.chunk.kind == "field":  # what is read from an object is no type, and not static
            others = [s for s in others if not (names_a_type(s, self._new) or _is_static(s))]
        return bool(others)

    def _may_override(self, symbol: Symbol) -> bool:
        owner = self._new.types.owner(symbol) if symbol.chunk.kind == "method" else None
        if owner is None:
            return False
        is_inherited = bool(inherited(owner, symbol.chunk.name, self._new))
        return is_inherited or implicit_owner(self._new, symbol, ()) is not None

    def _redirected(
        self, old: Resolver, removed: Iterable[Sequence[Symbol]], paths: Sequence[str]
    ) -> Iterator[Edge]:
        """The code whose text is the same, but which now means something else."""
        edited = {
            (each.file.path, each.chunk.qualified) for edit in self.changes for each in edit.after
        }
        edited -= {
            (edit.symbol.file.path, edit.symbol.chunk.qualified)
            for edit in self.changes
            if edit.is_cosmetic
        }
        searches = [taken_over(symbols, old, self._new) for symbols in removed]
        searches += [rewired(path, old, self._new) for path in paths[:MAX_CHANGES_FOLLOWED]]
        for edges in searches:
            yield from (edge for edge in edges if (edge.file.path, edge.name) not in edited)

    def _follow(self, origins: Sequence[Sequence[Symbol]], users: Sequence[Edge]) -> None:
        if not self._only_tests:
            cases = (self.suite.case_at(each[0].file, each[0].chunk.line) for each in origins)
            used = [each for each, case in zip(origins, cases, strict=True) if not case]
            self.spread.follow(used, users, self._depth)

    def _test_searches(
        self,
        changes: Sequence[DefinitionChange],
        users: Sequence[Edge],
        paths: Sequence[str],
        old: Snapshot,
    ) -> Iterator[Callable[[], None]]:
        searched: set[File] = set()
        for change in changes:
            if change.after:
                searched.add(change.symbol.file)
                yield partial(self.tests.add_symbols, change.after, is_new=not change.before)
        if users:
            yield partial(self.tests.add_users, users, users[0].file)
        cosmetic = {each.symbol.file for each in self.changes if each.is_cosmetic}
        for file in filter(None, map(self._new.snapshot.file, paths)):
            if "test" in file.tags or not (
                file in searched or file in cosmetic or is_prose(file.path)
            ):
                yield partial(self.tests.add_file, file)
        gone = (old.file(path) for path in paths if not self._new.snapshot.holds(path))
        for file in filter(None, gone):
            if not (is_code(file.language) or is_prose(file.path)):
                yield partial(self.tests.add_file, file)

    def _find_tests(self, searches: Iterable[Callable[[], None]]) -> None:
        until_deadline("tests", (search() for search in searches))

    def _find_mentions(self, symbols: Sequence[Symbol], are_gone: bool = False) -> None:
        """Where a name stands in a string or in text that has no references, which may use it."""
        if not self._only_tests:
            self.mentions += until_deadline("mentions", self._mentions(symbols, are_gone))

    def _names_of(self, paths: Sequence[str]) -> Iterator[tuple[str, Occurrence]]:
        """Code uses a template or a data file by spelling its name."""
        for path in paths:
            for each in mentions(spellings(self._new.snapshot, path), ()):
                if each.kind in ("string", "text"):
                    yield basename(path), each

    def _mentions(
        self, symbols: Sequence[Symbol], are_gone: bool
    ) -> Iterator[tuple[str, Occurrence]]:
        snapshot, is_unused = self._new.snapshot, not self.spread.reached
        explained = {(edge.file.path, edge.line) for _, edge in self.spread.reached.values()}
        explained |= {(each.edge.file.path, each.edge.line) for each in self.broken}
        done, sought = {name for name, _ in self.mentions}, set(symbols)
        for name in dict.fromkeys(each.chunk.name for each in symbols):
            defined = [*snapshot.definitions(name), *fields_named(snapshot, name)]
            # The mentions of a name that other definitions share say little, unless they are all.
            if name in done or not (is_unused or sought.issuperset(defined)):
                continue
            own = {(each.file.path, each.chunk.line) for each in defined}
            for each in mentions(occurrences(snapshot, name), explained | own):
                if each.kind not in ("string", "text"):
                    continue
                is_telling = are_gone or not is_prose(each.file.path)
                if is_unused or (is_telling and not _is_plain_word(name, each)):
                    yield name, each


def _is_static(symbol: Symbol) -> bool:
    before_name = symbol.chunk.signature.partition(symbol.chunk.name)[0]
    return symbol.chunk.parent >= 0 and not {"static", "const"}.isdisjoint(before_name.split())


def _is_plain_word(name: str, mention: Occurrence) -> bool:
    """Whether a name such as `of` only stands in a sentence."""
    word, line = re.escape(name), mention.file.lines[mention.line - 1]
    return len(terms(name)) == 1 and not re.search(rf"(?<!\w )\b{word}\b(?! \w)", line)


def _risk(change: DefinitionChange) -> tuple[bool, bool, int, str, int]:
    symbol = change.symbol
    is_test = is_test_code(symbol.file, symbol)
    return (
        is_test,
        change.is_cosmetic,
        KINDS.index(change.kind),
        symbol.file.path,
        symbol.chunk.line,
    )
