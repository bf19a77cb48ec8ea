"""What a change has broken, what else it may affect, and which tests to run."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from typing import NotRequired

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN
from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError
from ...indexer.git.command import git
from ...indexer.git.revisions import has_commit, resolve_commit
from ..arguments.fields import find_with_fields
from ..deadline import TimeLimitError, unfinished
from ..impact.changes import changed_paths
from ..impact.review import Review
from ..resolver.mentions import grep_size, occurrences
from ..resolver.resolver import Resolver
from .base import Call, Draft, Page, PagedRequest, PageFields, about
from .impact_rows import Affected, Broken, Changed, Field, Mention, Row, rows_of, test_rows
from .impact_text import footer, sections
from .subject import find_subject, no_definition

MAX_DEPTH = 10
NAMES_IN_BASELINE = 20  # nobody would search for more, one by one


class Blast(PageFields):
    broken: list[Broken]
    changed: list[Changed]
    affected: list[Affected]
    mentions: list[Mention]
    tests: list[str]
    otherFiles: list[str]  # changed, but in no definition
    cutShort: NotRequired[bool]  # with `tests`: a limit stopped the search


@dataclass(frozen=True, kw_only=True)
class Impact(PagedRequest[Blast]):
    """Review changes since a commit, or a symbol: what broke, users, mentions, nearest tests."""

    tool = "impact"

    symbol: str | None = None
    base: str | None = about("default HEAD")
    depth: int = 2
    tests: bool = about("all test files", False)

    def run(self, call: Call) -> Draft[Blast]:
        if not 1 <= self.depth <= MAX_DEPTH:
            raise ScroogeError(f"depth is {self.depth}; give 1 to {MAX_DEPTH}")
        if self.symbol is not None and self.base is not None:
            raise ScroogeError("both a symbol and a base were given; give one of them")
        resolver = Resolver(call.snapshot)
        review = Review(resolver, self.depth, self.tests)
        symbol = self.symbol if self.base is None else _symbol_in_place_of(call, self.base)
        if symbol is None:
            title, found = self._since_base(call, review)
        else:
            title, found = _of_symbol(call, review, resolver, symbol)
        call.notes += review.limits_met()
        baseline = _baseline(call, review.names, self.tests)
        is_cut_short = bool(unfinished()) or any(review.limits_met())
        with call.wrapping_up():
            if self.tests:
                return self._only_tests(
                    call, review, "" if found else title, baseline, is_cut_short
                )
            rows, listed = rows_of(review, call.budget)
            if found:
                title += f": {self._counts(review, rows)}"

            def draft(page: Page[Row]) -> Draft[Blast]:
                lines = [*([] if page.offset else [title]), *sections(page.items)]
                return _draft(page, lines, footer(page, rows), found, baseline)

            is_brief = call.format == "text" and self.offset < listed
            return call.page(rows, self.offset, draft, listed - self.offset if is_brief else None)

    def _since_base(self, call: Call, review: Review) -> tuple[str, bool]:
        base = self.base or (f"{self.rev}~1" if self.rev else "HEAD")
        if self.base:
            base = _fork_point(call, base)
        old = Resolver(call.snapshot_at(base))
        paths = changed_paths(old.snapshot, call.snapshot)
        if not paths:
            return f"Nothing has changed since {base}. Give an earlier base, or a symbol.", False
        review.of_changes(old, paths)
        symbols = sum(not (each.counterpart and each.before) for each in review.changes)
        title = f"{count_of(symbols, 'symbol')} in {count_of(len(paths), 'file')}"
        return f"{title} changed since {base}", True

    def _counts(self, review: Review, rows: Sequence[Row]) -> str:
        def count(field: Field) -> int:
            return sum(row.field == field and bool(row.heading) for row in rows)

        edges = [each.edge for each in review.broken]  # a line may be broken in several ways
        sure = {(edge.file, edge.line) for edge in edges if edge.certainty == "resolved"}
        possible = {(edge.file, edge.line) for edge in edges} - sure
        parts = [f"{len(sure):,} broken"] if sure else []
        parts += [f"{len(possible):,} possibly broken"] if possible else []
        besides = (
            f" outside {'these and ' if review.changes else ''}tests"
            if review.spread.reached
            else ""
        )
        where = besides if not count("affected") else f" within distance {self.depth}"
        parts.append(f"{count('affected'):,} affected{where}")
        parts += [count_of(count("mentions"), "mention")] if count("mentions") else []
        parts.append(count_of(count("tests"), "test file"))
        farther = " (the nearest; --tests lists all)" if review.tests.is_partial else ""
        return ", ".join(parts) + farther + (" so far" if unfinished() else "")

    def _only_tests(
        self, call: Call, review: Review, failure: str, baseline: int | None, is_cut_short: bool
    ) -> Draft[Blast]:
        rows = test_rows(review)
        empty = failure or "No test file was traced to it; tests may still run it indirectly."

        def draft(page: Page[Row]) -> Draft[Blast]:
            lines = [show_path(row.path) for row in page.items] if rows else [empty]
            found = _draft(page, lines, page.footer("test file"), bool(rows), baseline)
            if is_cut_short:
                found.data["cutShort"] = True
            return found

        return call.page(rows, self.offset, draft)


def _of_symbol(call: Call, review: Review, resolver: Resolver, symbol: str) -> tuple[str, bool]:
    symbols = find_subject(call, resolver, symbol).symbols
    if not symbols:
        return no_definition(call, symbol), False
    review.of_symbols(symbols)
    if len(symbols) > 1:
        return f"{symbol} ({len(symbols)} definitions)", True
    first = symbols[0]
    return f"{first.chunk.qualified} {show_path(first.file.path)}:{first.lines}", True


def _symbol_in_place_of(call: Call, base: str) -> str | None:
    """`scrooge impact Flask.run` means the symbol, since there is no such revision."""
    try:
        resolve_commit(call.repo, base)
    except ScroogeError:
        clones = [] if call.repo.is_git else call.snapshot.parts.values()
        if any(has_commit(each.repo, base) for each in clones):
            return None
        if not base.strip() or not find_with_fields(call.snapshot, base, call.notes, call.rev):
            raise
        return base
    return None


def _fork_point(call: Call, base: str) -> str:
    """The base; or where this branch left it, so that its later commits do not seem undone."""
    if not call.repo.is_git:
        return base  # each clone in a folder has its own
    commit, head = resolve_commit(call.repo, base), call.snapshot.commit
    if not head or head == commit:
        return base
    fork = git(call.repo, "merge-base", commit, head, accept=(0, 1)).decode().strip()
    if fork in ("", commit, head):
        return base
    call.notes.append(f"{base} has diverged: compared with the merge base")
    return fork[:12]


def _baseline(call: Call, names: Sequence[str], only_tests: bool) -> int | None:
    """One `rg -nw` for each name, or `rg -lw` among the tests. It reaches only direct users."""
    with suppress(TimeLimitError):
        found = {each for n in names[:NAMES_IN_BASELINE] for each in occurrences(call.snapshot, n)}
        tests = {each.file.path for each in found if "test" in each.file.tags}
        size = sum(len(path) + 1 for path in tests) if only_tests else grep_size(found)
        return ceil(size / CHARACTERS_PER_TOKEN)
    return None


def _draft(
    page: Page[Row], lines: Sequence[str], ending: Sequence[str], found: bool, baseline: int | None
) -> Draft[Blast]:
    def values(field: Field) -> list:
        return [row.value for row in page.items if row.field == field]

    data: Blast = {
        "broken": values("broken"),
        "changed": values("changed"),
        "affected": values("affected"),
        "mentions": values("mentions"),
        "tests": values("tests"),
        "otherFiles": values("otherFiles"),
        **page.fields(),
    }
    paths = [row.path for row in page.items if row.heading]
    baseline = 0 if page.offset else baseline  # the first page has stood for the search
    return Draft(data, "\n".join(lines), found, footer=ending, paths=paths, baseline=baseline)
