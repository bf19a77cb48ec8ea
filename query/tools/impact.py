"""What a change may break, and which tests to run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypedDict

from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError
from ...indexer.git.command import git
from ...indexer.git.revisions import resolve_commit
from ..arguments.symbols import find_symbols
from ..deadline import unfinished, until_deadline
from ..impact.changes import KINDS, DefinitionChange, Kind, changed_paths, changes_in
from ..impact.rewiring import rewired
from ..impact.spread import AFFECTED, MAX_FOLLOWED, Spread, left_behind
from ..resolver.graph import Edge
from ..resolver.resolver import Resolver
from ..resolver.usages import Certainty, listing_order
from .base import Call, Draft, Page, PagedRequest, PageFields, about
from .listing import TOP_LEVEL, by_file, hedged
from .subject import find_subject, no_definition

MAX_DEPTH = 10
MAX_CHANGES_FOLLOWED = 500
FIRST_SYMBOLS = 30  # changed, and directly affected, ahead of the first tests
FIRST_TESTS = 10


class Changed(TypedDict):
    symbol: str
    path: str
    change: Kind
    line: int


class Affected(TypedDict):
    symbol: str
    path: str
    line: int
    distance: int
    certainty: Certainty


class Blast(PageFields):
    changed: list[Changed]
    affected: list[Affected]
    tests: list[str]
    otherFiles: list[str]  # changed, but in no definition


class _Row(NamedTuple):
    field: str  # of the JSON
    value: Changed | Affected | str
    heading: str
    path: str
    text: str = ""


_Start = tuple[str, list[_Row], list[str]]  # a title, the changes, and their files


@dataclass(frozen=True, kw_only=True)
class Impact(PagedRequest[Blast]):
    """What a symbol, or the changes since a commit, may break, and which tests to run."""

    tool = "impact"

    symbol: str | None = None
    base: str | None = about("default HEAD")
    depth: int = 2

    def run(self, call: Call) -> Draft[Blast]:
        if not 1 <= self.depth <= MAX_DEPTH:
            raise ScroogeError(f"depth is {self.depth}; give 1 to {MAX_DEPTH}")
        if self.symbol is not None and self.base is not None:
            raise ScroogeError("both a symbol and a base were given; give one of them")
        spread = Spread(Resolver(call.snapshot))
        symbol = self.symbol if self.base is None else _symbol_in_place_of(call, self.base)
        if symbol is None:
            title, changed, paths = self._since_base(call, spread)
        else:
            title, changed, paths = self._of_symbol(call, spread, symbol)
        if spread.is_cut_short:
            call.notes.append(f"only {MAX_FOLLOWED} affected symbols were followed further")
        reached = sorted(spread.reached.values(), key=_order)
        tests = [_Row("tests", path, "tests", path) for path in spread.tests(paths)]
        if paths:
            title += f": {len(reached)} affected within distance {self.depth}"
            title += f", {count_of(len(tests), 'test file')}"
            title += " so far" if unfinished() else ""
        near = sum(distance == 1 and edge.certainty == "resolved" for distance, edge in reached)
        affected = [_affected(*each) for each in reached]
        # A large change must not push what it breaks, or its tests, off the first page.
        near = min(near, FIRST_SYMBOLS)
        rows = changed[:FIRST_SYMBOLS] + affected[:near] + tests[:FIRST_TESTS]
        rows += changed[FIRST_SYMBOLS:] + affected[near:] + tests[FIRST_TESTS:]
        with call.wrapping_up():
            return call.page(rows, self.offset, lambda page: _draft(title, page, bool(paths)))

    def _of_symbol(self, call: Call, spread: Spread, symbol: str) -> _Start:
        symbols = find_subject(call, spread.resolver, symbol).symbols
        if not symbols:
            return no_definition(call, symbol), [], []
        spread.follow([symbols], (), self.depth)
        paths = list(dict.fromkeys(each.file.path for each in symbols))
        if len(symbols) > 1:
            return f"{symbol} ({len(symbols)} definitions)", [], paths
        return f"{symbols[0].chunk.qualified} {show_path(paths[0])}:{symbols[0].lines}", [], paths

    def _since_base(self, call: Call, spread: Spread) -> _Start:
        base = self.base or (f"{self.rev}~1" if self.rev else "HEAD")
        if self.base:
            base = _fork_point(call, base)
        old, new = Resolver(call.snapshot_at(base)), spread.resolver
        paths = changed_paths(old.snapshot, new.snapshot)
        if not paths:
            return f"Nothing has changed since {base}. Give an earlier base, or a symbol.", [], []
        compared: list[str] = []

        def compare() -> Iterator[DefinitionChange]:
            for path in paths:
                yield from changes_in(path, old.snapshot, new.snapshot)
                compared.append(path)

        changes = until_deadline("changes", compare())
        changes.sort(key=lambda change: KINDS.index(change.kind))
        followed = changes[:MAX_CHANGES_FOLLOWED]
        if len(followed) < len(changes):
            call.notes.append(f"only the first {len(followed)} changes were followed")
        # A call that no longer fits a signature is broken, like one whose function is gone.
        gone = [change.before for change in followed if change.kind in ("removed", "signature")]
        callers = (edge for symbols in gone for edge in left_behind(symbols, old, new))
        broken = until_deadline(AFFECTED, callers)
        edited = {(each.file.path, each.chunk.qualified) for c in changes for each in c.after}
        by_path = (rewired(path, old, new) for path in paths[:MAX_CHANGES_FOLLOWED])
        rewirings = until_deadline(AFFECTED, chain.from_iterable(by_path))
        broken += [edge for edge in rewirings if (edge.file.path, edge.name) not in edited]
        # Code that uses a new name has changed too, but a new method may override an old one.
        origins = (c.after for c in followed if c.before or c.symbol.chunk.kind == "method")
        spread.follow(list(filter(None, origins)), broken, self.depth)
        rows = [_changed(change) for change in changes]
        others = sorted(set(compared) - {change.symbol.file.path for change in changes})
        rows += [_Row("otherFiles", path, "changed outside definitions", path) for path in others]
        title = f"{count_of(len(changes), 'symbol')} in {count_of(len(paths), 'file')}"
        return f"{title} changed since {base}", rows, paths


def _symbol_in_place_of(call: Call, base: str) -> str | None:
    """`scrooge impact Flask.run` means the symbol, since there is no such revision."""
    try:
        resolve_commit(call.repo, base)
    except ScroogeError:
        if not base.strip() or not find_symbols(call.snapshot, base, call.notes, call.rev):
            raise
        return base
    return None


def _fork_point(call: Call, base: str) -> str:
    """The base; or where this branch left it, so that its later commits do not seem undone."""
    commit, head = resolve_commit(call.repo, base), call.snapshot.commit
    if not head or head == commit:
        return base
    fork = git(call.repo, "merge-base", commit, head, accept=(0, 1)).decode().strip()
    if fork in ("", commit, head):
        return base
    call.notes.append(f"{base} has diverged: compared with the merge base")
    return fork[:12]


def _order(reached: tuple[int, Edge]) -> tuple:
    distance, edge = reached
    is_possible, *place = listing_order(edge.certainty, edge.file, edge.line)
    return is_possible, distance, *place


def _changed(change: DefinitionChange) -> _Row:
    path, chunk, kind = change.symbol.file.path, change.symbol.chunk, change.kind
    value: Changed = {"symbol": chunk.qualified, "path": path, "change": kind, "line": chunk.line}
    heading = kind if kind in ("added", "removed") else f"{kind} changed"
    return _Row("changed", value, heading, path, f"{chunk.line} {chunk.qualified}")


def _affected(distance: int, edge: Edge) -> _Row:
    name, path = edge.name or TOP_LEVEL, edge.file.path
    value: Affected = {
        "symbol": name,
        "path": path,
        "line": edge.line,
        "distance": distance,
        "certainty": edge.certainty,
    }
    heading = hedged(f"affected, distance {distance}", edge.certainty)
    note = f" ({edge.relation})" if edge.relation in ("import", "override", "subtype") else ""
    return _Row("affected", value, heading, path, f"{edge.line} {name}{note}")


def _draft(title: str, page: Page[_Row], found: bool) -> Draft[Blast]:
    def values(field: str) -> list:
        return [row.value for row in page.items if row.field == field]

    data: Blast = {
        "changed": values("changed"),
        "affected": values("affected"),
        "tests": values("tests"),
        "otherFiles": values("otherFiles"),
        **page.fields(),
    }
    lines = [*([] if page.offset else [title]), *_grouped(page.items), *page.footer("entry")]
    return Draft(data, "\n".join(lines), found, paths=[row.path for row in page.items])


def _grouped(rows: Sequence[_Row]) -> list[str]:
    """The rows of one page, with each heading said once."""
    headings = list(dict.fromkeys(row.heading for row in rows))
    last = {"affected": 1, "tests": 2}
    ordered = sorted(rows, key=lambda row: (last.get(row.field, 0), headings.index(row.heading)))
    return list(by_file((row.heading, row.path, row.text) for row in ordered))
