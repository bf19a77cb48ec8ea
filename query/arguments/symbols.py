"""From a symbol argument, in any of its forms, to chunks."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...indexer.artifacts.file import File, Symbol
from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.extract.model import DEFINITION, PART
from .paths import composed, index_path, paths_ending, why_not_indexed

if TYPE_CHECKING:
    from ..tools.base import Call

_CHUNK_ID = re.compile(r"(.+):(\d{1,9})-(\d{1,9}):([0-9a-f]+)", re.DOTALL)
_LINES = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", re.DOTALL)
_PATH_AND_NAME = re.compile(r"(.*?[^:]):{1,2}(?![\\/])([^:].*)", re.DOTALL)
_SEPARATOR = re.compile(r"::|#|->|\\|\.")


def find_symbols(call: Call, argument: str) -> list[Symbol]:
    """What a name, `Class.method`, `path:name`, `path:line` or chunk id stands for.

    Source comes before tests, and files that are relied on before others.
    """
    argument = argument.strip()
    if not argument:
        raise ScroogeError("the symbol is empty; give a name, Class.method, path:name or path:line")
    if len(argument) > call.settings.max_query_chars:
        limit = call.settings.max_query_chars
        raise ScroogeError(f"the symbol is over max_query_chars ({limit:,}); give a shorter one")
    if is_chunk_id(argument):
        return [by_chunk_id(call, argument)]
    if (match := _LINES.fullmatch(argument)) and (files := _files(call, match[1], is_sure=True)):
        first = int(match[2])
        return [_at_lines(call, file, first, int(match[3] or first)) for file in files]
    found = _by_name(call, argument)
    if not found and (match := _PATH_AND_NAME.fullmatch(argument)):
        is_sure = "/" in match[1] and " " not in argument
        for file in _files(call, match[1], is_sure):
            found += _by_name(call, match[2], file)
    # Documents head their sections with the names of the code that they describe.
    return sorted([each for each in found if each.chunk.kind != "section"] or found, key=prominence)


def prominence(symbol: Symbol) -> tuple[bool, float, str, int]:
    """A sort key that puts first what a reader most likely means."""
    file = symbol.file
    is_minor = file.is_test_or_generated or file.language == "markdown"
    return is_minor, -file.rank, file.path, symbol.index


def is_chunk_id(argument: str) -> bool:
    return bool(_CHUNK_ID.fullmatch(argument))


def by_chunk_id(call: Call, chunk_id: str) -> Symbol:
    """The chunk that an id named. If its file has changed, the same symbol, and never another."""
    match = _CHUNK_ID.fullmatch(chunk_id.strip())
    if match is None:
        raise ScroogeError("that is no chunk id (path:first-last:hash); take one from an answer")
    file = call.snapshot.file(index_path(call, match[1]))
    if file is None:
        raise ScroogeError(f"{show_path(match[1])} is no longer in the index; search again")
    lines, mark = f"{match[2]}-{match[3]}", match[4]
    symbols = (Symbol(file, index) for index in range(len(file.chunks)))
    named = [each for each in symbols if mark.startswith(each.name_hash)]
    unchanged = [each for each in named if mark == each.name_hash + each.text_hash]
    for each in unchanged:
        if each.lines == lines:
            return each
    # Text that only moved is still itself. Changed text needs a name, and no namesake.
    same = unchanged or [each for each in named if each.chunk.role == DEFINITION]
    if len(same) != 1:
        raise ScroogeError(
            f"{show_path(file.path)} has changed and that chunk is gone; search again"
        )
    call.notes.append(f"the file has changed: now at lines {same[0].lines}")
    return same[0]


def whole(symbol: Symbol) -> Symbol:
    """The definition that a part belongs to."""
    chunk = symbol.chunk
    return Symbol(symbol.file, chunk.parent) if chunk.role == PART and chunk.parent >= 0 else symbol


def without_constructors(symbols: list[Symbol]) -> list[Symbol]:
    """A class already holds its members of the same name."""
    found = set(symbols)
    return [each for each in symbols if Symbol(each.file, each.chunk.parent) not in found]


def similar_names(call: Call, argument: str, most: int = 5) -> list[str]:
    """Names to suggest when nothing is called `argument`."""
    name = _SEPARATOR.split(argument.rpartition(":")[2].removesuffix("()"))[-1]
    snapshot = call.snapshot
    if owned := sorted(snapshot.definitions(name), key=prominence):
        return list(dict.fromkeys(each.chunk.qualified for each in owned[: 4 * most]))[:most]
    near = sorted(snapshot.names_containing(name), key=len) if len(name) > 2 else []
    live = (each for each in near if len(snapshot.postings("symbol", each)[0]))
    return [each for each, _ in zip(live, range(most), strict=False)]


def _files(call: Call, text: str, is_sure: bool) -> list[File]:
    """The file at a path, or else those whose path ends so. `is_sure`: it can only be a path."""
    snapshot, path = call.snapshot, index_path(call, text)
    paths = [path] if snapshot.file(path) else paths_ending(call, path)
    if not paths and is_sure:
        raise ScroogeError(why_not_indexed(call, path))
    return [file for each in paths if (file := snapshot.file(each))]


def _at_lines(call: Call, file: File, first: int, last: int) -> Symbol:
    """The innermost chunk that holds the lines, or else the first of them."""
    where = show_path(file.path)
    if not file.chunks:
        raise ScroogeError(f"{where} has no text in the index ({file.skipped or 'it is empty'})")
    if not 1 <= first <= file.line_count:
        raise ScroogeError(f"{where} has lines 1 to {file.line_count}, not {first}")
    for end in (last, first):
        around = [
            i for i, each in enumerate(file.chunks) if each.first <= first <= end <= each.last
        ]
        if around:
            return whole(Symbol(file, around[-1]))
    call.notes.append(f"line {first} is blank or only punctuation, so a chunk beside it is taken")
    following = (i for i, each in enumerate(file.chunks) if each.first > first)
    return Symbol(file, next(following, len(file.chunks) - 1))


def _by_name(call: Call, text: str, within: File | None = None) -> list[Symbol]:
    def named(name: str) -> list[Symbol]:
        return [each for each in call.snapshot.definitions(name) if within in (None, each.file)]

    if found := named(text):  # some names hold a separator, such as a heading's
        return found
    *owners, name = _SEPARATOR.split(text.strip("`").removesuffix("()"))
    owners = [owner for owner in owners if owner]
    found = named(name)
    if not owners:
        return found
    wanted = ".".join([*owners, name])
    if owned := [each for each in found if f".{each.chunk.qualified}".endswith(f".{wanted}")]:
        return owned
    return [each for each in found if _lies_in(each, owners)]


def _lies_in(symbol: Symbol, owners: list[str]) -> bool:
    """Whether `owners` is the symbol's own owners after some of its package or module's names."""
    own = symbol.chunk.qualified.split(".")[:-1]
    package = owners[: len(owners) - len(own)]
    folders = composed(symbol.file.path).rpartition(".")[0].split("/")
    return bool(package) and owners[len(package) :] == own and composed(package[-1]) in folders
