"""The exact source of one symbol."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import NotRequired, TypedDict

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ..arguments.fields import Declaration, find_fields
from ..arguments.paths import index_path
from ..arguments.symbols import (
    by_chunk_id,
    find_symbols,
    similar_names,
    whole,
    without_constructors,
)
from ..index.snapshot import Symbol
from .base import Call, Draft, Page, PagedRequest, PageFields, about

MOST_CONTEXT = 200
MOST_OVERLOADS = 8
LEAD = 20  # characters shown before a definition, on a line that must be cut
SHORTEST_CUT = 80
CUT = "the line is too long for the budget, and is cut at …"

_SourceLine = tuple[Declaration, int]  # a line's number, and what it is shown with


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
    beforeContext: NotRequired[str]
    afterContext: NotRequired[str]


class SourceData(PageFields):
    chunkId: NotRequired[str]
    symbol: NotRequired[str]
    before: int
    after: int
    chunks: list[SourceChunk]
    candidates: NotRequired[list[Described]]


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
    """Exact source of one symbol, with line numbers. Use instead of reading the file."""

    tool = "source"

    symbol: str | None = about("name, Class.method, path:name or path:line")
    chunk_id: str | None = None
    before: int = about("context lines", 0)
    after: int = 0

    def run(self, call: Call) -> Draft[SourceData]:
        for name, value in (("before", self.before), ("after", self.after)):
            if not 0 <= value <= MOST_CONTEXT:
                raise ScroogeError(f"{name} is {value}; give 0 to {MOST_CONTEXT} lines")
        if self.chunk_id:
            symbols = [by_chunk_id(call.snapshot, self.chunk_id, call.notes)]
        elif self.symbol is not None:
            symbols = find_symbols(call.snapshot, self.symbol, call.notes, call.rev)
        else:
            raise ScroogeError("give a symbol or a chunk_id")
        symbols = without_constructors([whole(each) for each in symbols])
        if symbols and not _is_one_thing(symbols):
            return call.page(symbols, self.offset, self._candidates)
        found = [Declaration(each, each.chunk.first, each.chunk.last) for each in symbols]
        found = found or find_fields(call.snapshot, self.symbol or "", call.notes, call.rev)
        if not found:
            return Draft(self._data(Page([], 0, 0), []), self._why_none(call), found=False)
        rows = self._rows(found)
        draft = call.page(rows, self.offset, self._lines)
        if call.fits(draft) or self.offset >= len(rows):
            return draft
        # A page holds at least one line, and this one is too long for the budget.
        piece, number = rows[self.offset]
        length = len(piece.symbol.file.lines[number - 1])
        if length <= SHORTEST_CUT:
            return draft
        page = Page([(piece, number)], self.offset, len(rows))
        start = max(0, _column(piece, number) - LEAD)
        return call.fit(length, lambda n: self._lines(page, slice(start, start + n)), SHORTEST_CUT)

    def _why_none(self, call: Call) -> str:
        argument = (self.symbol or "").strip()
        with suppress(ScroogeError):  # it need not be a path at all
            if file := call.snapshot.file(index_path(call.snapshot, argument)):
                shown = show_path(file.path)
                return f"{shown} is a file: try skeleton, or give path:name or path:line."
        near = ", ".join(similar_names(call.snapshot, argument))
        return f"No definition of {argument}. " + (f"Similar: {near}" if near else "Try search.")

    def _rows(self, pieces: Sequence[Declaration]) -> list[_SourceLine]:
        """Each line to show, once, even where the context of two declarations overlaps."""
        rows: list[_SourceLine] = []
        for _, group in groupby(pieces, lambda each: each.symbol.file):
            in_file, last = list(group), 0
            for piece, following in zip(in_file, [*in_file[1:], None], strict=True):
                first = max(piece.first - self.before, last + 1)
                end = following.first - 1 if following else piece.symbol.file.line_count
                last = max(piece.last, min(piece.last + self.after, end))
                rows += [(piece, line) for line in range(first, last + 1)]
        return rows

    def _lines(self, page: Page[_SourceLine], cut: slice | None = None) -> Draft[SourceData]:
        """`cut` is the part to show of the page's only line."""
        shown: dict[Declaration, list[int]] = {}
        for piece, line in page.items:
            shown.setdefault(piece, []).append(line)
        chunks, text, spans = [], [], []
        for piece, numbers in shown.items():
            file, about_it = piece.symbol.file, describe(piece.symbol)
            if piece.field:  # the id and the signature remain its owner's
                about_it["lines"], about_it["kind"] = f"{piece.first}-{piece.last}", "field"
                about_it["symbol"] += f".{piece.field}"
            parts: dict[str, list[str]] = {"source": []}
            text.append(f"{show_path(file.path)}:{about_it['lines']} {about_it['symbol']}".rstrip())
            for number in numbers:
                part = "afterContext" if number > piece.last else "source"
                part = "beforeContext" if number < piece.first else part
                line = file.lines[number - 1]
                if cut:
                    ending = "…" if cut.stop < len(line) else ""
                    line = ("…" if cut.start else "") + line[cut] + ending
                parts.setdefault(part, []).append(line)
                text.append(f"{number} {line}".rstrip())
            chunks.append(about_it | {key: "\n".join(each) for key, each in parts.items()})
            spans.append((file.path, numbers[0], numbers[-1]))
        data = self._data(page, chunks)
        data["truncated"] |= bool(cut)
        notes = [CUT] if cut else []
        return Draft(data, "\n".join(text + page.footer("line")), notes=notes, spans=spans)

    def _candidates(self, page: Page[Symbol]) -> Draft[SourceData]:
        text = [f"{page.total} definitions; ask again with one path:line"]
        for each in page.items:
            text.append(
                f"{show_path(each.file.path)}:{each.lines} {each.chunk.kind} {each.chunk.qualified}"
            )
        data = self._data(page, [])
        data["candidates"] = [describe(each) for each in page.items]
        paths = [each.file.path for each in page.items]
        return Draft(data, "\n".join(text + page.footer("definition")), paths=paths)

    def _data(
        self, page: Page[Symbol] | Page[_SourceLine], chunks: list[SourceChunk]
    ) -> SourceData:
        data = SourceData(before=self.before, after=self.after, chunks=chunks, **page.fields())
        if self.chunk_id:
            data["chunkId"] = self.chunk_id
        if self.symbol:
            data["symbol"] = self.symbol
        return data


def _column(piece: Declaration, number: int) -> int:
    """Where on a line it starts. The index keeps no columns, so its text is looked for."""
    file, index = piece.symbol
    line, texts, column = file.lines[number - 1], [[piece.field]], 0
    # Its owners are found first, since minified code may use one name in many of them.
    while index >= 0 and (chunk := file.chunks[index]).line == number:
        texts.insert(0, [chunk.signature, chunk.name])
        index = chunk.parent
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
    return len(symbols) <= MOST_OVERLOADS and all(
        each.file is first.file and each.chunk.qualified == first.chunk.qualified
        for each in symbols
    )
