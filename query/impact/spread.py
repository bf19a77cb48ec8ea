"""Follows a change outwards: to what uses it, to what uses that, and to the tests."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from posixpath import basename

from ...indexer.languages import family_of, is_code
from ...indexer.source.roles import tested_name
from ..deadline import check_deadline, until_deadline
from ..index.snapshot import File, Symbol
from ..resolver.graph import Edge, dependents, subtype_edges
from ..resolver.outline import grouped
from ..resolver.references import refs_named, resolve
from ..resolver.resolver import Resolver
from ..resolver.usages import Certainty, usages_of
from ..resolver.values import Named

AFFECTED = "affected symbols and their tests"  # as the notice of the time limit calls them
MAX_FOLLOWED = 300  # symbols whose users are looked up beyond the first step
FURTHER_FOR_TESTS = 3  # steps past the depth, as long as no test has been reached
_NOT_RUN = ("conftest.py", "__init__.py")


class Spread:
    """`reached` holds each affected symbol once, with its distance."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.reached: dict[tuple[str, str], tuple[int, Edge]] = {}
        self._past_depth: dict[tuple[str, str], tuple[int, Edge]] = {}  # kept only to find tests
        self.is_cut_short = False

    def follow(
        self, origins: Sequence[Sequence[Symbol]], broken: Iterable[Edge], depth: int
    ) -> None:
        """Calls on unknown receivers are not followed: a wrong guess would pull in its users."""
        edges = [*broken, *until_deadline(AFFECTED, self._first_step(origins))]
        followed = {(each.file.path, each.chunk.qualified) for group in origins for each in group}
        limit = len(followed) + MAX_FOLLOWED
        distance, is_tested = 0, False
        while edges:
            distance += 1
            frontier = []
            is_tested = is_tested or any(e.is_traced and _is_test(e.file) for e in edges)
            goes_on = distance < depth + (0 if is_tested else FURTHER_FOR_TESTS)
            for edge in sorted(edges, key=lambda edge: edge.certainty != "resolved"):
                key = edge.file.path, edge.name
                reached = self.reached if distance <= depth else self._past_depth
                _, known = reached.get(key, (0, None))
                is_resolved = edge.certainty == "resolved"
                if known is None or (is_resolved and known.certainty == "possible"):
                    reached[key] = distance, edge
                if not edge.symbol or key in followed or _is_test_case(edge.symbol):
                    continue
                # At any depth, a fixture or a helper stands for the tests that use it.
                if edge.is_traced and (goes_on or _is_test(edge.file)):
                    self.is_cut_short |= len(followed) >= limit
                    if len(followed) < limit:
                        followed.add(key)
                        frontier.append((edge.symbol, is_resolved))
            edges = until_deadline(AFFECTED, self._next_step(frontier))

    def _first_step(self, origins: Sequence[Sequence[Symbol]]) -> Iterator[Edge]:
        for group in origins:
            yield from self._users(group)
            check_deadline()

    def _next_step(self, frontier: Sequence[tuple[Symbol, bool]]) -> Iterator[Edge]:
        """Symbols of one name are searched for together, and so are the subtypes of all."""
        is_alone = self.resolver.types.is_constructor
        for is_resolved in (True, False):
            symbols = [symbol for symbol, is_sure in frontier if is_sure == is_resolved]
            # A constructor is called by the name of its class, so it is searched for alone.
            groups = grouped(symbols, lambda s: s if is_alone(s) else s.chunk.name).values()
            searches = (dependents(self.resolver, each, with_subtypes=False) for each in groups)
            for edges in chain([subtype_edges(self.resolver, symbols)], searches):
                for edge in edges:
                    # What overrides or only imports an affected symbol does not run its code.
                    if edge.relation not in ("import", "override"):
                        yield edge if is_resolved else _as_possible(edge)
                check_deadline()

    def _users(self, symbols: Sequence[Symbol]) -> Iterator[Edge]:
        """Any user of a type may run the methods that the language or a framework calls."""
        edges, types = dependents(self.resolver, symbols), self.resolver.types
        yield from edges
        is_called = any(edge.relation == "call" and edge.is_traced for edge in edges)
        owners = []
        for symbol in symbols:
            owner = types.owner(symbol) if symbol.chunk.kind == "method" else None
            if owner is None or owner.symbol is None or types.is_constructor(symbol):
                continue
            name = symbol.chunk.name
            is_implicit = name.startswith("__") or name in owner.outline.rules.implicit_calls
            may_override = not (self.resolver.ancestry.is_complete(owner) or _is_test_case(symbol))
            if is_implicit or (may_override and not is_called):
                owners.append(owner.symbol)
        users = dependents(self.resolver, owners)
        yield from (_as_possible(edge) for edge in users if edge.relation != "import")

    def tests(self, changed: Sequence[str]) -> list[str]:
        """Test files, the likeliest first: changed, named after a changed file, then reached."""
        snapshot = self.resolver.snapshot
        tests = filter(_is_test, snapshot.files)
        by_subject = grouped(tests, lambda file: (tested_name(file.path), family_of(file.language)))
        files = [file for file in map(snapshot.file, changed) if file and is_code(file.language)]
        found = [file.path for file in files if _is_test(file)]
        for file in files:
            stem = basename(file.path).rpartition(".")[0]
            named = by_subject.get((stem, family_of(file.language)), ()) if stem else ()
            found += [each.path for each in named]
        ranked = [*self.reached.values(), *self._past_depth.values()]
        ranked.sort(key=lambda each: (each[1].certainty != "resolved", each[0]))
        found += [edge.file.path for _, edge in ranked if _is_test(edge.file)]
        return [path for path in dict.fromkeys(found) if basename(path) not in _NOT_RUN]


def left_behind(removed: Sequence[Symbol], old: Resolver, new: Resolver) -> Iterator[Edge]:
    """The code that still uses a definition that is gone."""
    before: dict[tuple[str, str, str], Certainty] = {}
    for usage in usages_of(old, removed).found:
        key = usage.outline.path, usage.outline.name_at(usage.line), usage.name
        before.setdefault(key, usage.certainty)
    chunk, family = removed[0].chunk, old.outline(removed[0].file).family
    for name in dict.fromkeys([chunk.name, *(key[2] for key in before)]):
        for outline, ref in refs_named(new, name):
            value, within = resolve(new, ref, outline), outline.within(ref.line)
            certainty = before.get((outline.path, outline.name_at(ref.line), name))
            if isinstance(value, Named):
                # It has moved, or this use means something else. An inherited method that takes
                # the place of an override does change what the caller runs.
                is_moved = any(each.chunk.qualified == chunk.qualified for each in value.symbols)
                if is_moved or certainty != "resolved":
                    continue
            elif certainty is None:
                earlier = old.snapshot.file(outline.path)
                is_edited = earlier is None or earlier.blob != outline.file.blob
                if not is_edited or name != chunk.name or outline.family != family:
                    continue
                if value is not None and ref.receiver:
                    continue
            yield Edge(outline.file, ref.line, within, ref.role, certainty or "possible")


def _as_possible(edge: Edge) -> Edge:
    """An edge that is no surer than the possible one that led to it."""
    return edge._replace(certainty="possible", is_dispatched=edge.is_traced)


def _is_test(file: File) -> bool:
    return "test" in file.tags and is_code(file.language)


def _is_test_case(symbol: Symbol) -> bool:
    """Nothing but the test runner calls one."""
    return "test" in symbol.file.tags and symbol.chunk.name.lower().startswith("test")
