"""`grep`: the lines that match a pattern, in every indexed text file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, TypedDict

from ...indexer.base.wording import around, count_of, show_path
from ...indexer.git.entries import ABSENT
from ..arguments.globs import PathFilter, from_root
from ..arguments.limits import check_count, check_length
from .base import Call, Draft, Page, PagedRequest, PageFields, about

# Arrow's compute module is slow to import, so `browse` is imported only when a grep runs.
if TYPE_CHECKING:
    import numpy as np

    from ..browse.pattern import LinePattern
    from ..browse.scan import MatchedLine
    from ..index.snapshot import Snapshot

LONGEST_LINE = 240
_POSIX_OPERATOR = re.compile(r"\\[|<>]")


class Line(TypedDict):
    line: int
    text: str


class FileMatches(TypedDict):
    path: str
    rank: float
    matches: list[Line]


class GrepData(PageFields):
    files: list[FileMatches]


@dataclass(frozen=True, kw_only=True)
class Grep(PagedRequest[GrepData]):
    """Lines matching an RE2 regex in all text files, most important files first."""

    tool = "grep"

    pattern: str
    ext: Sequence[str] = ()
    ignore_case: bool = False
    fixed: bool = False
    file_pattern: str | None = about("glob or path part; ! negates")
    max_results: int | None = None

    def run(self, call: Call) -> Draft[GrepData]:
        from ..browse.pattern import LinePattern
        from ..browse.scan import Matches

        check_length("pattern", self.pattern, call.settings)
        check_length("file pattern", self.file_pattern or "", call.settings)
        check_count("max_results", self.max_results)
        pattern = LinePattern(self.pattern, fixed=self.fixed, ignore_case=self.ignore_case)
        snapshot = call.snapshot
        wanted = self._wanted(snapshot)
        matches = Matches(snapshot, pattern, wanted)
        notes = _unsearched(snapshot, wanted)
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
            return Draft(data, reason, found=False, notes=notes)
        width = min(LONGEST_LINE, call.budget)  # in characters, so about a quarter of the budget

        @cache
        def line_of(match: MatchedLine) -> Line:
            text = match.file.lines[match.line - 1]
            if len(text) > width:  # finding the column runs the pattern again
                text = around(text, pattern.column(text), width)
            return {"line": match.line, "text": text}

        def build(page: Page[MatchedLine]) -> Draft[GrepData]:
            files: list[FileMatches] = [
                {"path": file.path, "rank": round(file.rank, 2), "matches": [*map(line_of, found)]}
                for file, found in groupby(page.items, lambda match: match.file)
            ]
            lines = []
            for file in files:
                lines.append(show_path(file["path"]))
                lines += [f"{each['line']}: {each['text'].strip()}" for each in file["matches"]]
            text = "\n".join(lines + page.footer("match"))
            paths = [file["path"] for file in files]
            return Draft({"files": files, **page.fields()}, text, notes=notes, paths=paths)

        return call.page(matches, self.offset, build, self.max_results)

    def _wanted(self, snapshot: Snapshot) -> np.ndarray:
        wanted = snapshot.ranks > 0
        if wanted.any() and (self.ext or self.file_pattern):
            pattern = from_root(snapshot.repo.root, self.file_pattern or "")
            wanted &= list(map(PathFilter(self.ext, pattern).accepts, snapshot.column("path")))
        return wanted

    def _why_none(self, snapshot: Snapshot, pattern: LinePattern, wanted: np.ndarray) -> str:
        from ..browse.scan import Matches

        filtered = (snapshot.ranks > 0) & ~wanted
        if not wanted.any() and filtered.any():
            return "No indexed file passes ext and file_pattern; `find` lists the paths."
        if filtered.any() and (others := Matches(snapshot, pattern, filtered)):
            return f"No matches within ext and file_pattern; {len(others)} in other files."
        reason = f"No matches in {count_of(int(wanted.sum()), 'indexed file')}."
        if not self.fixed and (operator := _POSIX_OPERATOR.search(self.pattern)):
            reason += rf" In RE2, {operator[0]} is plain text: | means or, \b a word's edge."
        return reason


def _unsearched(snapshot: Snapshot, wanted: np.ndarray) -> list[str]:
    """A notice of files that may hold text, but whose text the index lacks."""

    def find_unread() -> list[int]:
        files = enumerate(zip(snapshot.column("skipped"), snapshot.column("size"), strict=True))
        limit = snapshot.settings.max_file_bytes
        return [number for number, (skipped, size) in files if skipped == ABSENT or size > limit]

    unread = snapshot.memo("unread", find_unread)
    count = int(wanted[unread].sum())
    return [f"{count_of(count, 'skipped file')} not searched; see status"] if count else []
