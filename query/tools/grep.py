"""`grep`: the lines that match a pattern, in every indexed text file."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Literal, NotRequired, TypedDict

import numpy as np

from ...indexer.base.wording import around, count_of
from ...indexer.errors import ScroogeError
from ..arguments.globs import PathFilter, from_root, path_test
from ..arguments.limits import check_count, check_length
from ..arguments.paths import index_path, is_folder
from ..browse.hits import Hit, hit_lines, ripgrep_tokens, with_context
from ..browse.pattern import LinePattern
from ..browse.scan import MatchedLine, Matches
from ..browse.unsearched import Unsearched, notice_of, unless_ruled_out, unsearched_files
from ..deadline import check_deadline
from ..index.snapshot import File, Snapshot
from ..render.folders import under_folders
from .base import Call, Draft, Page, PagedRequest, PageFields, about
from .listing import check_context, listing_tokens

LONGEST_LINE = 240
MOST_PATHS = 1000
_POSIX_OPERATOR = re.compile(r"\\[|<>]")


class Line(TypedDict):
    line: int
    text: str


class FileMatches(TypedDict):
    path: str
    rank: float
    matches: list[Line]
    context: NotRequired[list[Line]]
    count: NotRequired[int]


class GrepData(PageFields):
    files: list[FileMatches]


@dataclass(frozen=True, kw_only=True)
class Grep(PagedRequest[GrepData]):
    """Every line matching an RE2 regex, most important files first. Says what it skipped."""

    tool = "grep"
    answers_early = True

    pattern: str
    path: Sequence[str] = ()
    ext: Sequence[str] = ()
    ignore_case: bool = False
    fixed: bool = False
    word: bool = False
    context: int = 0
    output: Literal["files", "count"] | None = None
    file_pattern: str | None = about("glob or path part; ! negates")
    max_results: int | None = None

    def run(self, call: Call) -> Draft[GrepData]:
        check_length("pattern", self.pattern, call.settings)
        check_length("file pattern", self.file_pattern or "", call.settings)
        check_count("max_results", self.max_results)
        check_context("context", self.context)
        pattern = LinePattern(
            self.pattern, fixed=self.fixed, ignore_case=self.ignore_case, word=self.word
        )
        snapshot = call.snapshot
        wanted, unsearched = self._scope(call)
        matches = Matches(snapshot, pattern, wanted)
        unsearched = unless_ruled_out(snapshot, call.rev, unsearched, pattern.is_in)
        # Images, links and keys are worth a word only where they might explain an empty answer.
        notes = notice_of([each for each in unsearched if each.is_expected or not matches])
        if letter := pattern.unfolded:
            both = f"[{letter}{letter.swapcase()}]"
            notes.append(
                f"{letter} matches only in that case; a regex with {both} folds all letters"
            )
        if not matches:
            data: GrepData = {"files": [], **Page([], 0, 0).fields()}
            reason = self._why_none(snapshot, pattern, wanted)
            if call.format == "json":
                notes.append(reason)
            return Draft(data, reason, found=False, notes=notes, baseline=0)
        if self.output:
            return self._files(call, matches, notes)
        return self._lines(call, pattern, matches, notes)

    def _scope(self, call: Call) -> tuple[np.ndarray, list[Unsearched]]:
        """By file number, which files to search; and those that were asked for but cannot be."""
        snapshot = call.snapshot
        wanted, unsearched = snapshot.ranks > 0, unsearched_files(snapshot, call.rev)
        paths = [self.path] if isinstance(self.path, str) else list(filter(None, self.path))
        if len(paths) > MOST_PATHS:
            raise ScroogeError(f"{len(paths):,} paths are over {MOST_PATHS:,}; quote the glob")
        for each in paths:
            check_length("path", each, call.settings)
        unsearched += _ignored_by_git(call, paths, unsearched)
        tests = _path_tests(call, paths, [each.path for each in unsearched])
        if self.ext or self.file_pattern:
            pattern = from_root(snapshot.repo.root, self.file_pattern or "")
            tests.append(PathFilter(self.ext, pattern).accepts)
        for accepts in tests:
            if wanted.any():
                wanted &= list(map(accepts, snapshot.column("path")))
            unsearched = [each for each in unsearched if accepts(each.path)]
        named = {index_path(snapshot, each) for each in paths}
        return wanted, [
            each._replace(is_expected=True) if {each.path, each.name.rstrip("/")} & named else each
            for each in unsearched
        ]

    def _lines(
        self, call: Call, pattern: LinePattern, matches: Matches, notes: list[str]
    ) -> Draft[GrepData]:
        width = min(LONGEST_LINE, call.budget)  # in characters, so about a quarter of the budget

        @cache
        def hit(file: File, line: int, is_match: bool) -> Hit:
            text = file.lines[line - 1]
            if len(text) > width:  # finding the column runs the pattern again
                text = around(text, pattern.column(text) if is_match else 0, width)
            return Hit(line, text, is_match)

        def build(page: Page[MatchedLine], context: int = self.context) -> Draft[GrepData]:
            files: list[FileMatches] = []
            by_path: dict[str, list[Hit]] = {}
            for file, group in groupby(page.items, lambda match: match.file):
                found = dict.fromkeys(match.line for match in group)
                lines = with_context([*found], matches.lines_in(file), context, file.line_count)
                hits = by_path[file.path] = [hit(file, line, line in found) for line in lines]
                files.append(_described(file, hits, has_context=self.context > 0))
            cut = [f"context cut to {context} for the budget"] if context < self.context else []
            return Draft(
                {"files": files, **page.fields()},
                "\n".join(hit_lines(by_path, self.context > 0)),
                footer=page.footer("match"),
                notes=notes + cut,
                paths=list(by_path),
                baseline=ripgrep_tokens(by_path),
            )

        draft = call.page_by_rank(matches, self.offset, build, self.max_results)
        if call.fits(draft):
            return draft
        page = Page(matches[self.offset : self.offset + 1], self.offset, len(matches))
        return call.fit(self.context, lambda context: build(page, context), least=0)

    def _files(self, call: Call, matches: Matches, notes: list[str]) -> Draft[GrepData]:
        def build(page: Page[tuple[int, int]]) -> Draft[GrepData]:
            files: list[FileMatches] = [
                {**_described(call.snapshot.file_at(number), []), "count": count}
                for number, count in page.items
            ]
            is_counted = self.output == "count"
            endings = {each["path"]: f":{each.get('count')}" * is_counted for each in files}
            return Draft(
                {"files": files, **page.fields()},
                "\n".join(under_folders(endings)),
                footer=page.footer("file"),
                notes=notes,
                paths=list(endings),
                baseline=listing_tokens(path + ending for path, ending in endings.items()),
            )

        counted = list(zip(matches.numbers, matches.counts, strict=True))
        return call.page_by_rank(counted, self.offset, build, self.max_results)

    def _why_none(self, snapshot: Snapshot, pattern: LinePattern, wanted: np.ndarray) -> str:
        given = {"path": self.path, "ext": self.ext, "file_pattern": self.file_pattern}
        filters = " and ".join(name for name, value in given.items() if value)
        filtered = (snapshot.ranks > 0) & ~wanted
        if not wanted.any() and filtered.any():
            return f"No indexed file passes {filters}; `find` lists the paths."
        if filtered.any() and (others := Matches(snapshot, pattern, filtered)):
            return f"No matches within {filters}; {len(others)} in other files."
        reason = f"No matches in {count_of(int(wanted.sum()), 'indexed file')}."
        if not self.fixed and (operator := _POSIX_OPERATOR.search(self.pattern)):
            reason += rf" In RE2, {operator[0]} is plain text: | means or, \b a word's edge."
        if not self.fixed and r"\r" in self.pattern:
            reason += " Line endings are not part of the indexed text."
        return reason


def _described(file: File, hits: Sequence[Hit], has_context: bool = False) -> FileMatches:
    def lines(is_match: bool) -> list[Line]:
        return [{"line": hit.line, "text": hit.text} for hit in hits if hit.is_match == is_match]

    described: FileMatches = {
        "path": file.path,
        "rank": round(file.rank, 2),
        "matches": lines(True),
    }
    if has_context:
        described["context"] = lines(False)
    return described


def _path_tests(
    call: Call, arguments: Sequence[str], unindexed: Sequence[str]
) -> list[Callable[[str], bool]]:
    """A path must pass one of the plain arguments, and every one that starts with `!`."""
    any_of, all_of = [], []
    for argument in arguments:
        check_deadline()
        test = path_test(call.snapshot, argument, call.rev, unindexed)
        (all_of if argument.startswith("!") else any_of).append(test)
    if any_of:
        all_of.append(lambda path: any(accepts(path) for accepts in any_of))
    return all_of


def _ignored_by_git(
    call: Call, arguments: Sequence[str], known: Sequence[Unsearched]
) -> list[Unsearched]:
    """The arguments that are on disk but in no listing. A shell's `*` often gives some."""
    snapshot, found = call.snapshot, []
    for argument in arguments if call.rev is None else ():
        path = index_path(snapshot, argument)
        if not path or snapshot.file(path) or is_folder(snapshot, path):
            continue
        is_known = any(f"{each.path}/".startswith(f"{path}/") for each in known)
        if not is_known and os.path.lexists(snapshot.repo.root / path):
            found.append(Unsearched(path, "not indexed", path))
    return found
