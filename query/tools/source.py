"""The exact source of symbols, or of lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError
from ..arguments.fields import find_with_fields
from ..arguments.symbols import (
    by_chunk_id,
    file_at_path,
    similar_names,
    whole,
    without_constructors,
)
from ..arguments.syntax import CHUNK_ID, PATH_AND_LINES
from ..browse.passages import Passage, Row, Wanted, at_lines, in_order
from ..deadline import check_deadline
from ..index.snapshot import Symbol
from ..render.source import GAP, heading, numbered, runs
from ..structure.resources import are_variants
from .base import Call, Draft, Page, PagedRequest, PageFields, about
from .listing import check_context

MOST_SYMBOLS = 50
MOST_OVERLOADS = 8
MOST_CANDIDATES = 3  # for an ambiguous name among several
LEAD = 20  # characters shown before a definition, on a line that must be cut
SHORTEST_CUT = 80
CUT = "the line is too long for the budget, and is cut at …"
UNSHOWN = "unknown or ambiguous, so ask for it alone"


class Described(TypedDict):
    id: str
    path: str
    lines: str
    kind: str
    symbol: str
    module: str
    language: str
    signature: str


class SourceChunk(Described):
    source: str
    firstLine: int  # of what is shown, context included
    beforeContext: NotRequired[str]
    afterContext: NotRequired[str]


class Missing(TypedDict):
    symbol: str
    reason: str


class SourceData(PageFields):
    chunkId: NotRequired[str]
    symbol: NotRequired[str]
    before: int
    after: int
    chunks: list[SourceChunk]
    candidates: NotRequired[list[Described]]
    missing: NotRequired[list[Missing]]


def describe(symbol: Symbol) -> Described:
    file, chunk = symbol.file, symbol.chunk
    return {
        "id": symbol.id,
        "path": file.path,
        "lines": symbol.lines,
        "kind": chunk.kind,
        "symbol": chunk.qualified,
        "module": file.module,
        "language": file.language,
        "signature": chunk.signature,
    }


@dataclass(frozen=True, kw_only=True)
class Source(PagedRequest[SourceData]):
    """Exact source of symbols or lines, numbered. Use instead of reading the file."""

    tool = "source"
    answers_early = True

    symbol: str | None = about("name, Class.method, path:name, path:line or path:a-b")
    symbols: Sequence[str] = ()
    chunk_id: str | None = None
    before: int = about("context lines", 0)
    after: int = 0

    def run(self, call: Call) -> Draft[SourceData]:
        check_context("before", self.before)
        check_context("after", self.after)
        more = [self.symbols] if isinstance(self.symbols, str) else self.symbols
        given = [self.chunk_id or self.symbol, *more]
        arguments = list(dict.fromkeys(each for each in given if each is not None))
        if not arguments:
            raise ScroogeError("give a symbol or a chunk_id")
        if len(arguments) > MOST_SYMBOLS:
            raise ScroogeError(f"{len(arguments):,} symbols are too many; give {MOST_SYMBOLS}")
        if len(arguments) > 1:
            return self._several(call, arguments)
        wanted, candidates = self._find(call, arguments[0])
        if candidates:
            return call.page(candidates, self.offset, self._candidates)
        if not wanted.passages:
            reason = _why_none(call, arguments[0])
            return Draft(self._data(Page([], 0, 0), []), reason, found=False)
        return self._show(call, [wanted], [])

    def _find(self, call: Call, argument: str) -> tuple[Wanted, list[Symbol]]:
        """What to show, or else the definitions to choose from."""
        notes: list[str] = []
        if argument == self.chunk_id:
            symbols = [by_chunk_id(call.snapshot, argument, notes)]
        else:
            symbols = find_with_fields(call.snapshot, argument, notes, call.rev, as_fallback=True)
        symbols = without_constructors([whole(each) for each in symbols])
        if symbols and not _is_one_thing(symbols):
            return Wanted([]), symbols
        argument = argument.strip()
        lines = None if CHUNK_ID.fullmatch(argument) else PATH_AND_LINES.fullmatch(argument)
        if lines and symbols:
            wanted = at_lines(symbols[0], int(lines[2]), int(lines[3] or lines[2]))
        else:
            wanted = Wanted([Passage.of(each) for each in symbols])
        if len(wanted.lines) < 2:  # a range takes no chunk in place of a blank line
            call.notes += notes
        return wanted, []

    def _several(self, call: Call, arguments: Sequence[str]) -> Draft[SourceData]:
        found: list[Wanted] = []
        missing: list[Missing] = []
        for argument in arguments:
            check_deadline()
            try:
                wanted, candidates = self._find(call, argument)
            except ScroogeError as error:
                if type(error) is not ScroogeError:  # such as a time limit, which ends them all
                    raise
                missing.append({"symbol": argument, "reason": str(error)})
                continue
            if wanted.passages:
                found.append(wanted)
            else:
                reason = _choice(argument, candidates) if candidates else _why_none(call, argument)
                missing.append({"symbol": argument, "reason": reason})
        # The reasons may take about a quarter of the budget, which is in tokens.
        if sum(len(each["reason"]) for each in missing) > call.budget and found:
            missing = [{"symbol": each["symbol"], "reason": UNSHOWN} for each in missing]
        return replace(self._show(call, found, missing), found=bool(found))

    def _show(
        self, call: Call, wanted: Sequence[Wanted], missing: list[Missing]
    ) -> Draft[SourceData]:
        rows, needed = in_order(wanted, self.before, self.after)
        order = [passage for each in wanted for passage in each.passages]

        def build(page: Page[Row], cut: slice | None = None) -> Draft[SourceData]:
            draft = self._lines(page, cut, order)
            if not missing or self.offset:
                return draft
            draft.data["missing"] = missing
            # It leads, since a text that is too long loses its end.
            return replace(draft, text="\n".join(filter(None, [*_unshown(missing), draft.text])))

        draft = call.page(rows, self.offset, build)
        if self.offset < needed < len(rows) and draft.data["truncated"]:
            draft = call.page(rows, self.offset, build, needed - self.offset)
        if call.fits(draft) or self.offset >= len(rows):
            return draft
        # A page holds at least one line, and this one is too long for the budget.
        passage, number = rows[self.offset]
        length = len(passage.symbol.file.lines[number - 1])
        if length <= SHORTEST_CUT:
            return draft
        page = Page([rows[self.offset]], self.offset, len(rows))
        start = max(0, _column(passage, number) - LEAD)
        return call.fit(length, lambda n: build(page, slice(start, start + n)), SHORTEST_CUT)

    def _lines(
        self, page: Page[Row], cut: slice | None, order: Sequence[Passage]
    ) -> Draft[SourceData]:
        """`cut` is the part to show of the page's only line."""
        shown: dict[Passage, list[int]] = {}
        for passage, line in sorted(page.items, key=lambda row: order.index(row.passage)):
            shown.setdefault(passage, []).append(line)
        chunks, text, spans = [], [], []
        for passage, numbers in shown.items():
            file, about_it = passage.symbol.file, _describe_passage(passage)
            text.append(heading(file.path, about_it["lines"], about_it["symbol"]))
            for place, run in enumerate(runs(numbers)):
                if place or run[0] > passage.first:
                    text.append(GAP)
                parts: dict[str, list[str]] = {"source": []}
                for number in run:
                    part = "afterContext" if number > passage.last else "source"
                    part = "beforeContext" if number < passage.first else part
                    line = file.lines[number - 1]
                    if cut:
                        ending = "…" if cut.stop < len(line) else ""
                        line = ("…" if cut.start else "") + line[cut] + ending
                    parts.setdefault(part, []).append(line)
                    text.append(numbered(number, line))
                texts = {key: "\n".join(each) for key, each in parts.items()}
                chunks.append(about_it | {"firstLine": run[0]} | texts)
                spans.append((file.path, run[0], run[-1]))
            if len(shown) > 1 and max(numbers) < passage.last:  # alone, it has the footer
                text.append(GAP)
        data = self._data(page, chunks)
        data["truncated"] |= bool(cut)
        notes = [CUT] if cut else []
        return Draft(data, "\n".join(text), footer=page.footer("line"), notes=notes, spans=spans)

    def _candidates(self, page: Page[Symbol]) -> Draft[SourceData]:
        text = [f"{page.total} definitions; ask again with one path:line"]
        for each in page.items:
            text.append(
                f"{show_path(each.file.path)}:{each.lines} {each.chunk.kind} {each.chunk.qualified}"
            )
        data = self._data(page, [])
        data["candidates"] = [describe(each) for each in page.items]
        paths = [each.file.path for each in page.items]
        return Draft(data, "\n".join(text), footer=page.footer("definition"), paths=paths)

    def _data(self, page: Page[Symbol] | Page[Row], chunks: list[SourceChunk]) -> SourceData:
        data = SourceData(before=self.before, after=self.after, chunks=chunks, **page.fields())
        if self.chunk_id:
            data["chunkId"] = self.chunk_id
        if self.symbol:
            data["symbol"] = self.symbol
        return data


def _describe_passage(passage: Passage) -> Described:
    """For a range, the id and the signature remain those of its definition."""
    about_it = describe(passage.symbol)
    about_it["lines"] = f"{passage.first}-{passage.last}"
    if passage.is_range:
        about_it["kind"] = "lines"
        if not Passage.of(passage.symbol).holds(passage.first, passage.last):
            about_it["symbol"] = ""
    return about_it


def _why_none(call: Call, argument: str) -> str:
    argument = argument.strip()
    if file := file_at_path(call.snapshot, argument):
        return f"{show_path(file.path)} is a file: try skeleton, or give path:name or path:line."
    near = ", ".join(similar_names(call.snapshot, argument))
    return f"No definition of {argument}. " + (f"Similar: {near}" if near else "Try search.")


def _choice(argument: str, candidates: Sequence[Symbol]) -> str:
    # The last of several overloads, which is most often the implementation, stands for them.
    distinct = list({(each.file, each.chunk.qualified): each for each in candidates}.values())
    places = [
        f"{show_path(each.file.path)}:{each.chunk.line} {each.chunk.qualified}".rstrip()
        for each in distinct[:MOST_CANDIDATES]
    ]
    places += [GAP] * (len(distinct) > MOST_CANDIDATES)
    return f"{argument} has {count_of(len(candidates), 'definition')}: {', '.join(places)}"


def _unshown(missing: Sequence[Missing]) -> list[str]:
    if all(each["reason"] != UNSHOWN for each in missing):
        return [f"[{each['reason']}]" for each in missing]
    names = ", ".join(show_path(each["symbol"]) for each in missing)
    return [f"[{UNSHOWN}: {names}]"]


def _column(passage: Passage, number: int) -> int:
    """Where on a line it starts. The index keeps no columns, so its text is looked for."""
    file, chunk = passage.symbol.file, passage.symbol.chunk
    line, texts, column = file.lines[number - 1], [], 0
    # Its owners are found first, since minified code may use one name in many of them.
    while chunk and chunk.line == number:
        texts.insert(0, [chunk.name] if chunk.kind == "field" else [chunk.signature, chunk.name])
        chunk = file.chunks[chunk.parent] if chunk.parent >= 0 else None
    for choices in texts:
        found = (_loosely(text).search(line, column) for text in choices if text)
        column = next((match.start() for match in found if match), column)
    return column


def _loosely(text: str) -> re.Pattern[str]:
    """Matches a signature however it is spaced, and never within a longer name."""
    tokens = re.findall(r"[\w$]+|\S", re.sub(r"[\w$]*….*", "", text))
    ending = r"(?![\w$])" if tokens and re.match(r"[\w$]", tokens[-1]) else ""
    return re.compile(r"(?<![\w$])" + r"\s*".join(map(re.escape, tokens)) + ending)


def _is_one_thing(symbols: Sequence[Symbol]) -> bool:
    """Overloads, or a property's getter and setter, are one symbol in several pieces."""
    first = symbols[0]
    if len(symbols) <= MOST_OVERLOADS and are_variants([*symbols]):
        return True
    return len(symbols) <= MOST_OVERLOADS and all(
        each.file is first.file and each.chunk.qualified == first.chunk.qualified
        for each in symbols
    )
